/* What a count or a sum of other instances should be. An `entry` is one of a resource's `totals`.
 */
#ifndef HPT_MODELS_STORE_TOTALS_H
#define HPT_MODELS_STORE_TOTALS_H

#include "util/json.h"

/* A number, or a text of one, as a double. NAN for any other value. */
double hpt_amount_of(const json_t *value);

/* The same the other way (new): an integer where it is one. */
json_t *hpt_amount_new(double amount);

/* Whether two amounts are the same, but for what floating point loses. False with a NAN. */
bool hpt_same_amount(double a, double b);

/* Whether each field of `conditions` has one of its values in an item. An absent field is null. */
bool hpt_meets(const json_t *item, const json_t *conditions);

/* What a part adds if it is counted: the product of the fields in `sum`, and so 1 with none. */
double hpt_share_of(const json_t *part, const json_t *sum);

typedef struct hpt_total {
    double least, most; /* NAN if nothing can be said */
    double slack;       /* for rounding */
} hpt_total;

/* `parts` belong to the whole. So may `doubtful` more, of which nothing is known. */
hpt_total hpt_total_of(const json_t *entry, const json_t *parts, size_t doubtful);

/* Whether a value that the service shows fits. Null is 0. */
bool hpt_total_allows(hpt_total total, const json_t *shown);

#endif
