/*
 * How to exercise each operation of the catalog. A *place* is a JSON pointer into the arguments, in
 * which * stands for every element of an array.
 */
#ifndef HPT_MACHINES_MARQO_STATELESS_RECIPE_H
#define HPT_MACHINES_MARQO_STATELESS_RECIPE_H

#include "machines/stateless/strategy.h"

/* Something that an operation needs. `make` adds to `given` the values that stand for it. */
typedef struct hpt_fixture {
    void (*make)(hpt_target *target, json_t *given);
    const struct hpt_fixture *after; /* made first */
    const char *sends;               /* the ids of the writes that make and delete it */
} hpt_fixture;

/* How to delete what an operation creates: see hpt_undo. With no `param`, by a list of ids. */
typedef struct hpt_recipe_undo {
    const char *operation, *param, *id_at, *list, *name_at;
} hpt_recipe_undo;

/* What later requests should show of a success. `follow` adds to the response for `check`. */
typedef struct hpt_postcondition {
    void (*follow)(hpt_target *target, json_t *response);
    hpt_verdict (*check)(const json_t *response);
} hpt_postcondition;

/* An array in the response. No two items share a key, and there are no more than were asked for. */
typedef struct hpt_listing {
    const char *at, *key;
    const char *includes; /* the given value that must be among the keys, or NULL */
    const char *limit;    /* the argument that bounds it; NULL is "limit" */
} hpt_listing;

/* A write may be sent if it has a fixture to write to, or a undo. */
typedef struct hpt_recipe {
    const char *id;
    const hpt_fixture *needs; /* without one of its own, an index is the existing one */
    bool reads;               /* although it is not a GET */

    const char *fixed;    /* YAML: hpt_draw_options.fixed */
    const char *names;    /* the place of what it creates or deletes, to start with the namespace */
    const char *products; /* a place for the ids of documents that exist */
    const hpt_recipe_undo *undo_by;

    hpt_listing lists;
    const char *shows; /* YAML: field of the response -> its value, or <an argument or a given> */
    hpt_verdict (*check)(const json_t *response);
    const hpt_postcondition *postcondition;
} hpt_recipe;

/* Never NULL: an operation with no recipe has an empty one. */
const hpt_recipe *hpt_recipe_of(const char *id);

/* Sends a catalog operation, with what its recipe creates in the ledger first. */
json_t *hpt_recipe_send(hpt_target *target, hpt_call call);

/* The fixtures. Each index but the existing one is the run's own. */
extern const hpt_fixture hpt_some_products, hpt_a_document, hpt_a_job, hpt_a_config,
    hpt_two_configs, hpt_a_collection, hpt_a_webhook, hpt_a_key, hpt_an_index, hpt_a_fork,
    hpt_a_cutover, hpt_a_write_target, hpt_a_profile, hpt_a_view;

extern const hpt_postcondition hpt_index_gets_ready, hpt_index_is_modified, hpt_index_goes,
    hpt_fork_gets_ready, hpt_job_completes, hpt_search_finds_it, hpt_search_loses_it,
    hpt_post_agrees, hpt_pages_end;

/* Pure, as are all below. A response has its arguments under "sent". */
hpt_verdict hpt_check_recipe(const hpt_recipe *recipe, const json_t *response);

hpt_verdict hpt_check_each_search(const json_t *response);
hpt_verdict hpt_check_seed_absent(const json_t *response);
hpt_verdict hpt_check_events(const json_t *response);
hpt_verdict hpt_check_ids_asked_for(const json_t *response);
hpt_verdict hpt_check_job_filter(const json_t *response);
hpt_verdict hpt_check_batch(const json_t *response);
hpt_verdict hpt_check_page(const json_t *response);

/* The value (borrowed) called `name` in the body, the query or the path that was sent, or given. */
json_t *hpt_sent(const json_t *response, const char *name);

#endif
