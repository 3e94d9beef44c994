/*
 * The queries that steps put to a list. One is drawn before the values that the service chooses are
 * known, so a filter's value may be "that of our n-th instance". Pure.
 *
 *     {"where": {"state": [{"of": 1}], "min_price": [9]}, "sort": {"order_by": "-price"}}
 */
#ifndef HPT_MACHINES_LAWS_LIST_QUERIES_H
#define HPT_MACHINES_LAWS_LIST_QUERIES_H

#include "machines/laws/draws.h"
#include "resources/description/list_parameters.h"

/* One of the resource's parameters that pass a test; all zero if none does. */
hpt_list_parameter hpt_draw_list_parameter(hpt_draft *draft, hpt_list_parameter_test *test);

/* Each adds to a drawn query, if the resource has such a parameter. */
void hpt_draw_list_filter(hpt_draft *draft, json_t *drawn, bool may_be_several);
void hpt_draw_list_sort(hpt_draft *draft, json_t *drawn);

/*
 * The parameters (new) of a drawn query's filters, without those that have no value yet. `rows` are
 * the items that are ours, oldest first.
 */
json_t *hpt_filters_of(const hpt_resource *resource, const json_t *drawn, const json_t *rows);

/* The same with its sort. */
json_t *hpt_query_of(const hpt_resource *resource, const json_t *drawn, const json_t *rows);

/* A field's value (new) as the option takes it, or NULL if it does not. */
json_t *hpt_as_option(const hpt_list_option *option, const json_t *value);

/* Values (borrowed) as one value (new) of the option: an array, or a text with commas. */
json_t *hpt_as_several(const hpt_list_option *option, const json_t *values);

/* The value (new) of a selection of these fields, with the id if the option can name that. */
json_t *hpt_as_selection(const hpt_resource *resource, const hpt_list_option *option,
                         const json_t *fields);

/* The order that a query asks for. `field` is NULL if it asks for none. */
typedef struct hpt_sorting {
    hpt_list_parameter parameter;
    const char *field;
    bool descends, is_ranked;
} hpt_sorting;
hpt_sorting hpt_sorting_of(const hpt_resource *resource, const json_t *query);

/* The query (new) for the opposite order, or NULL. */
json_t *hpt_reversed_query(const hpt_resource *resource, const json_t *query);

/* A query as it reads in a URL (new), without escapes. */
char *hpt_query_text(const json_t *query);

#endif
