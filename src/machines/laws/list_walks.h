/* Walking a list under a query, and keeping what that shows of the run's own instances. */
#ifndef HPT_MACHINES_LAWS_LIST_WALKS_H
#define HPT_MACHINES_LAWS_LIST_WALKS_H

#include "resources/client.h"

/* Everything is borrowed. */
typedef struct hpt_lister {
    hpt_target *target;
    hpt_service *service;
    const hpt_resource *resource;
    const json_t *arguments; /* of the list, with its path and what else it requires */
    bool is_short;           /* a page that is not full may be taken for the last */
} hpt_lister;

/* What a walk showed. Everything is borrowed. */
typedef struct hpt_walk {
    const json_t *query;
    json_t *response; /* the first page */
    json_t *rows;     /* the items that have an id which the run has held, as they came */
    json_t *ids;      /* of all items */
    json_int_t size;  /* of a page, if a small one was asked for */
    json_int_t first; /* how many items the first page had */
    json_t *counted;  /* the response of the operation that counts, if that was asked */
    bool whole;       /* it was accepted, and met the end */
} hpt_walk;

/* A walk (new) as an observation can carry it. A `size` of 0 takes the fewest pages. */
json_t *hpt_walk_list(const hpt_lister *self, const json_t *query, json_int_t size);
hpt_walk hpt_walk_of(const json_t *walk);

/* Adds to a walk what the operation that counts says of its query, if that takes all of it. */
void hpt_walk_count(const hpt_lister *self, json_t *walk);

/* A walk's rows (new) in the order in which the run made them. */
json_t *hpt_rows_by_age(const hpt_lister *self, const json_t *walk);

/* The first of some items that has the id of `row`, or NULL; and its place, or their number. */
json_t *hpt_row_among(const hpt_resource *resource, const json_t *items, const json_t *row);
size_t hpt_place_among(const hpt_resource *resource, const json_t *items, const json_t *row);

#endif
