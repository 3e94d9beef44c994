/*
 * The optional parameters of a resource's list: those that its document offers, and what its
 * `list_parameters` say that they do. docs/resources.md gives the YAML form. Pointers are
 * borrowed.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_LIST_PARAMETERS_H
#define HPT_RESOURCES_DESCRIPTION_LIST_PARAMETERS_H

#include "resources/description/description.h"

/* An optional query parameter that does not page, or a member of one, such as filter[state]. */
typedef struct hpt_list_option {
    const char *name, *description;
    const hpt_schema *schema, *element; /* the two differ if it takes an array */
} hpt_list_option;

/* A new array of them. */
GArray *hpt_list_options(const hpt_resource *resource);

/* How a filter holds a field against its value. */
typedef enum hpt_relation {
    HPT_IS_EQUAL,
    HPT_IS_OTHER,
    HPT_STARTS_WITH,
    HPT_CONTAINS,
    HPT_HAS_WORD,
    HPT_IS_FROM, /* at least or above: which of the two is not known */
    HPT_IS_AT_LEAST,
    HPT_IS_ABOVE,
    HPT_IS_UNTIL, /* at most or below */
    HPT_IS_AT_MOST,
    HPT_IS_BELOW,
    HPT_RELATIONS,
} hpt_relation;

extern const char *const hpt_relation_names[HPT_RELATIONS];

typedef struct hpt_list_parameter {
    hpt_list_option option;
    bool ignores_case;

    const json_t *filters; /* a field, or an array of the fields of which one must match */
    hpt_relation by;
    const json_t *except; /* the values that switch the filter off */
    bool takes_several;   /* as an array, or with commas between them */
    bool has_wildcards;
    bool lags; /* it reads an index that follows the writes */

    const json_t *sorts;      /* by value, the field; "-" before it means descending */
    const json_t *ranked;     /* the fields among those that have an order of their own */
    const char *direction;    /* another parameter, or "" */
    const json_t *directions; /* its values: the one that keeps that order, and the reverse */

    const json_t *selects; /* the fields that can be asked for */
} hpt_list_parameter;

/* All zero if the resource has no such parameter, or `name` is NULL. */
hpt_list_parameter hpt_list_parameter_of(const hpt_resource *resource, const char *name);

/* The fields (a new array) that it filters. */
json_t *hpt_filtered_fields(const hpt_list_parameter *parameter);

/* Whether it looks for words or parts of a text. */
bool hpt_is_search(const hpt_list_parameter *parameter);

/* The names (a new array) of those that pass a test. */
typedef bool hpt_list_parameter_test(const hpt_list_parameter *parameter);
json_t *hpt_list_parameters_that(const hpt_resource *resource, hpt_list_parameter_test *test);
bool hpt_has_list_parameter(const hpt_resource *resource, hpt_list_parameter_test *test);
bool hpt_parameter_filters(const hpt_list_parameter *parameter);
bool hpt_parameter_sorts(const hpt_list_parameter *parameter);

/* The GET that counts what the list shows, such as /books/count; or NULL. */
const hpt_operation *hpt_count_operation(const hpt_resource *resource);

/* Refuses ill-formed `list_parameters` or `counts`. */
bool hpt_list_parameters_check(const hpt_resource *resource, GError **error);

#endif
