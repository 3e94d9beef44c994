/* Which signatures recent runs had, and what the team has been told. See docs/ci.md. */
#ifndef HPT_REPORT_HISTORY_H
#define HPT_REPORT_HISTORY_H

#include "util/json.h"

#define HPT_HISTORY_FORMAT 1
#define HPT_MAX_HISTORY_BYTES ((size_t)16 << 20)
/* Slack asks for no more, and splits or cuts what is longer. */
#define HPT_LONGEST_ALERT 4000

/* A signature recurs once `times` of the last `runs` had it, and recovers after `times` without. */
typedef struct hpt_threshold {
    unsigned times, runs;
} hpt_threshold;

/* The history in a file (new). A file that is missing or empty is an empty history. */
json_t *hpt_history_read(const char *path, GError **error);

/* Adds a run. It counts against a signature only if it ran to its end and reached the operation. */
void hpt_history_add(json_t *history, const json_t *report, hpt_threshold threshold);

/* One message (new) in Slack's spelling about all that is due for this report's runs, or NULL. */
char *hpt_history_alert(const json_t *history, const json_t *report, hpt_threshold threshold);

/* Notes that this message was delivered, so that it is not due again. */
void hpt_history_told(json_t *history, const json_t *report, hpt_threshold threshold);

#endif
