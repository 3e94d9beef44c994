/* From what the experiments of totals.c have seen to an entry of `totals`. */
#ifndef HPT_MACHINES_LEARN_TOTAL_FIT_H
#define HPT_MACHINES_LEARN_TOTAL_FIT_H

#include "machines/learn/specimens.h"

typedef struct hpt_total_study {
    hpt_link *link;
    json_t *candidates; /* by name, the whole's own numbers that were 0 without parts */
    json_t *first;      /* the first part, and the whole with only that */
    json_t *alone;
    const char *second;
    json_t *sights; /* [whole, second part] after its create and after each change */
    json_t *after;  /* the whole before and after a part's delete, or NULL */
    json_t *latest; /* the whole as it was last read */
} hpt_total_study;

/* Proposes what one of the candidates is a total of, if it is one. */
void hpt_total_conclude(const hpt_total_study *self, const char *field);

/* A field as hpt_amount_of() has it, but 0 for null. */
double hpt_amount_in(const json_t *item, const char *field);

/* Whether each word of a name is a word for counting, or for the part, or is among `more`. */
bool hpt_name_says_only(const char *field, const hpt_resource *part, const char *more);

/* Whether a name has the part's noun in it. */
bool hpt_name_mentions(const char *field, const hpt_resource *part);

/* Whether a write to a part may be slow to show in its whole. */
bool hpt_link_lags(const hpt_link *link);

#endif
