/* Whether a value that was read is the one that was written, give or take what does no harm. */
#ifndef HPT_MODELS_STORE_COMPARE_H
#define HPT_MODELS_STORE_COMPARE_H

#include "util/json_edit.h"

typedef struct hpt_comparison {
    bool partial;    /* what was read is a summary, and may lack members of objects */
    bool slug;       /* text may lose its accents and punctuation */
    bool single;     /* a number is kept in 32 bits */
    bool wide;       /* an integer is declared to have 64 bits */
    bool decimal;    /* a text is declared to be a number */
    bool repeats;    /* a list is no set */
    bool serialised; /* any value is shown as a text */
    const char *how; /* set by hpt_alike(): a way in which the two differ, such as "trimmed" */
} hpt_comparison;

/* `read` is NULL for a member that is absent. An object may have gained members. */
bool hpt_alike(const json_t *written, const json_t *read, hpt_comparison *comparison);

/* The same for two values that the service showed, of which either may be a summary. */
bool hpt_agree(const json_t *answered, const json_t *read, hpt_comparison comparison);

/* What became of a value that is not alike: "dropped", "truncated", "coerced" or "changed". */
const char *hpt_damage(const json_t *written, const json_t *read);

/* Whether it is text of a kind that servers make up: a UUID, a time, a token, a mask. */
bool hpt_looks_generated(const json_t *value);
bool hpt_is_time(const json_t *value);

/* The date or time (new) that a text is, or NULL. */
GDateTime *hpt_time_of(const json_t *value);

/* Whether it is a text of a number, such as "-7.50". */
bool hpt_is_decimal_text(const json_t *value);

/* Whether `value` is text that was made from `source`, as a slug is from a title. */
bool hpt_looks_derived(const json_t *value, const json_t *source);

#endif
