/* Times in responses, in the forms that services give them. Pure. */
#ifndef HPT_MACHINES_COMPARE_TIMES_H
#define HPT_MACHINES_COMPARE_TIMES_H

#include "machines/compare/transcript.h"

#define HPT_DAY (24 * 60 * 60.0)

/* A time inside a text, as a part of a regular expression. */
#define HPT_TIME_IN_TEXT                                                                       \
    "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?:Z|[+-]\\d\\d:?\\d\\d)?|" \
    "[a-z]{3}, \\d\\d [a-z]{3} \\d{4} \\d\\d:\\d\\d:\\d\\d (?:GMT|[+-]\\d{4})"

/* How a time is written. Its zone and its precision are no part of that. */
typedef enum hpt_time_form {
    HPT_NO_TIME,
    HPT_TIME_DATE,
    HPT_TIME_ZONED,
    HPT_TIME_NAIVE,
    HPT_TIME_SPACED, /* with a space for the T */
    HPT_TIME_HTTP,
    HPT_TIME_SECONDS, /* since 1970, as are the rest */
    HPT_TIME_MILLISECONDS,
    HPT_TIME_MICROSECONDS,
    HPT_TIME_NANOSECONDS,
} hpt_time_form;

typedef struct hpt_moment {
    hpt_time_form form;
    double seconds; /* since 1970 */
} hpt_moment;

/* A number is taken for a time only if its key suggests one, or it is within a day of `now`. */
hpt_moment hpt_moment_of(const json_t *value, const char *key, double now);

/* Whether a key is that of a time which the server stamps on an instance. */
bool hpt_key_is_stamp(const char *key);

/* When a run began by the service's own clock, which may be set quite otherwise than ours. */
double hpt_clock_of(const hpt_transcript *transcript);

#endif
