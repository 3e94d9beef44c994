/* How to exercise each operation of the catalog. */
#ifndef HPT_MACHINES_MARQO_STATELESS_RECIPE_H
#define HPT_MACHINES_MARQO_STATELESS_RECIPE_H

#include "machines/marqo/stateless/shared_indexes.h"
#include "machines/stateless/strategy.h"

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
    bool uses_up;             /* see hpt_setup */

    const char *fixed;    /* YAML: hpt_draw_options.fixed */
    const char *larger;   /* YAML: the same, to lay over it with --allow-expensive */
    const char *products; /* a place for the ids of documents that exist */
    const char *searches; /* a place for the objects that must have a `q` */
    const char *patches;  /* a place for an array of changes, each to another document */

    hpt_listing lists;
    const char *shows; /* YAML: field of the response -> its value, or <an argument or a given> */
    hpt_verdict (*check)(const json_t *response);
    const hpt_postcondition *postcondition;

    /* Where it makes or needs an index. With none, it is HPT_STAGE_USE_INDEX. See hpt_setup. */
    hpt_index_stage stage, stage_if_short;
} hpt_recipe;

extern const hpt_strategy hpt_recipe_strategy;

/* Never NULL: an operation with no recipe has an empty one. */
const hpt_recipe *hpt_recipe_of(const char *id);

extern const hpt_postcondition hpt_index_gets_ready, hpt_index_is_modified, hpt_index_goes,
    hpt_fork_gets_ready, hpt_job_completes, hpt_search_shows_it, hpt_post_agrees, hpt_pages_end;

/* Pure, as are all below. A response is an example's observation. */
hpt_verdict hpt_check_recipe(const hpt_recipe *recipe, const json_t *response);

hpt_verdict hpt_check_listing(const hpt_listing *listing, const json_t *response);
hpt_verdict hpt_check_each_search(const json_t *response);
hpt_verdict hpt_check_seed_absent(const json_t *response);
hpt_verdict hpt_check_events(const json_t *response);
hpt_verdict hpt_check_ids_asked_for(const json_t *response);
hpt_verdict hpt_check_job_filter(const json_t *response);
hpt_verdict hpt_check_blocks(const json_t *response);
hpt_verdict hpt_check_batch(const json_t *response);
hpt_verdict hpt_check_page(const json_t *response);

/* The name of the index (borrowed) that an example is about. */
const char *hpt_sent_index(const json_t *response);

/* The value (borrowed) called `name` in the body, the query or the path that was sent, or given. */
json_t *hpt_sent(const json_t *response, const char *name);

#endif
