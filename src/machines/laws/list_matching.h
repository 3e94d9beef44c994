/*
 * Whether an item passes a filter, and which of two values comes first. Services differ on
 * collation, nulls, time zones and precision, so each answer may be "not sure". Pure.
 */
#ifndef HPT_MACHINES_LAWS_LIST_MATCHING_H
#define HPT_MACHINES_LAWS_LIST_MATCHING_H

#include "resources/description/list_parameters.h"

typedef enum hpt_truth {
    HPT_SURELY_NOT,
    HPT_PERHAPS,
    HPT_SURELY,
} hpt_truth;

typedef enum hpt_order {
    HPT_LESS = -1,
    HPT_SAME,
    HPT_GREATER,
    HPT_UNORDERED,
} hpt_order;

/* The scalars (a new array) in a field such as "labels.name", through any arrays, but no null. */
json_t *hpt_field_values(const json_t *item, const char *field);

/* The only one (borrowed), or NULL. */
const json_t *hpt_field_value(const json_t *item, const char *field);

/* Whether no service would take a value for an operator, a list, "any", or another number. */
bool hpt_is_plain_value(const json_t *value);

/* The order of numbers, decimals, times, flags and texts, where all collations agree on it. */
hpt_order hpt_order_of(const json_t *a, const json_t *b, bool ignores_case);

/* Whether two values are surely not the same to any service. */
bool hpt_surely_differ(const json_t *a, const json_t *b);

/* Whether an item belongs in the list for which a filter has this value. */
hpt_truth hpt_passes(const hpt_list_parameter *filter, const json_t *value, const json_t *item);

#endif
