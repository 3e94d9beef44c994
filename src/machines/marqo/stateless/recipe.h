/* How to exercise each operation of the catalog. */
#ifndef HPT_MACHINES_MARQO_STATELESS_RECIPE_H
#define HPT_MACHINES_MARQO_STATELESS_RECIPE_H

#include "machines/marqo/stateless/writes.h"
#include "machines/stateless/strategy.h"

/* Something that an operation needs. `make` adds to `given` the values that stand for it. */
typedef struct hpt_fixture {
    void (*make)(hpt_target *target, json_t *given);
    const struct hpt_fixture *after; /* made first */
    const char *sends;               /* the ids of the writes that make and delete it */
} hpt_fixture;

/* What later requests should show of a success. `follow` makes the observation (new). */
typedef struct hpt_postcondition {
    json_t *(*follow)(hpt_target *target, const json_t *response);
    hpt_verdict (*check)(const json_t *response);
} hpt_postcondition;

/* An array in the response. No two items share a key, and there are no more than were asked for. */
typedef struct hpt_listing {
    const char *at, *key;
    const char *includes; /* the given value that must be among the keys, or NULL */
    const char *limit;    /* the argument that bounds it; NULL is "limit" */
} hpt_listing;

/* A write may be sent if it has a fixture to write to, or an undo. */
typedef struct hpt_recipe {
    const char *id;
    const hpt_fixture *needs; /* without one of its own, an index is the existing one */
    bool reads;               /* although it is not a GET */

    const char *fixed;    /* YAML: hpt_draw_options.fixed */
    const char *products; /* a place for the ids of documents that exist */

    hpt_listing lists;
    const char *shows; /* YAML: field of the response -> its value, or <an argument or a given> */
    hpt_verdict (*check)(const json_t *response);
    const hpt_postcondition *postcondition;
} hpt_recipe;

extern const hpt_strategy hpt_recipe_strategy;

/* Never NULL: an operation with no recipe has an empty one. */
const hpt_recipe *hpt_recipe_of(const char *id);

/* The fixtures. Each index but the existing one is the run's own. */
extern const hpt_fixture hpt_some_products, hpt_a_document, hpt_a_job, hpt_a_config,
    hpt_two_configs, hpt_a_collection, hpt_a_webhook, hpt_a_key, hpt_an_index, hpt_a_fork,
    hpt_a_cutover, hpt_a_write_target, hpt_a_profile, hpt_a_view;

extern const hpt_postcondition hpt_index_gets_ready, hpt_index_is_modified, hpt_index_goes,
    hpt_fork_gets_ready, hpt_job_completes, hpt_search_shows_it, hpt_post_agrees, hpt_pages_end;

/* Pure, as are all below. A response is an example's observation. */
hpt_verdict hpt_check_recipe(const hpt_recipe *recipe, const json_t *response);

hpt_verdict hpt_check_listing(const hpt_listing *listing, const json_t *response);
hpt_verdict hpt_check_search(const json_t *response);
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
