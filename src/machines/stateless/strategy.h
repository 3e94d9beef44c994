/* The strategies that set an operation up, behind setup.h, and what they have in common. */
#ifndef HPT_MACHINES_STATELESS_STRATEGY_H
#define HPT_MACHINES_STATELESS_STRATEGY_H

#include "machines/stateless/pool.h"
#include "resources/description/selection.h"
#include "resources/requests/result.h"

#include <hippothesis/choices.h>

/* What the setups of one command share. It must outlast them. */
typedef struct hpt_setups {
    const hpt_selection *selection;
    const json_t *values;
    const struct hpt_strategy *catalog;
    GPtrArray *setups;
    GHashTable *resources; /* hpt_resources by document: inferred, or from a trace */
    hpt_pool *pool;
} hpt_setups;

typedef struct hpt_setup {
    hpt_route *route;
    char *skip; /* why it may not or cannot be sent here, or NULL */
    bool writes;
    bool expensive;  /* it or a fixture creates something that is billed */
    bool is_billed;  /* its own request does */
    bool shape_only; /* auth-sensitive: its arguments cannot succeed, and go with no credential */

    /* Where it adds to the pool or borrows from it. Stage 0 does neither. See stages.h. */
    unsigned stage;
    unsigned stage_if_short; /* a later one, for when the budget may not reach; or 0 */
    unsigned creations;      /* that an example makes if there is nothing to borrow */
    bool borrows;
    bool is_repeatable; /* further examples cost no creation and no wait */
    bool uses_up;       /* a success leaves its fixture unfit for another example */
    bool is_slow;       /* besides its creations, it waits as long as one takes */

    /* For the strategies alone. */
    hpt_setups *shared;
    const struct hpt_strategy *strategy;
    const void *plan; /* the strategy's */
} hpt_setup;

/* One valid request of an exerciser, and what came of it. Everything is borrowed. */
typedef struct hpt_example {
    const json_t *response; /* or its observation */
    const json_t *sent;     /* the arguments */
    bool retried;           /* an earlier attempt at the write may have happened */
    bool followed;          /* the strategy's later requests were sent */
} hpt_example;

/* As hpt_observation() and hpt_result_of(). */
json_t *hpt_example_observation(hpt_example example);
hpt_example hpt_example_of(const json_t *observation);

/* `plan` fills in the setup. `follow` and `check` are for a 2xx; they and `guards` may be NULL. */
typedef struct hpt_strategy {
    void (*plan)(hpt_setup *setup);
    json_t *(*draw)(const hpt_setup *setup, hpt_choices *choices);
    json_t *(*prepare)(hpt_target *target, const hpt_setup *setup, const json_t *args);
    json_t *(*send)(hpt_target *target, const hpt_setup *setup, hpt_call call);

    /* An example's observation (new), with what later requests show of its effect. */
    json_t *(*follow)(hpt_target *target, const hpt_setup *setup, const json_t *response);
    /* Pure. The response is an example's observation. */
    hpt_verdict (*check)(const hpt_setup *setup, const json_t *response);
    /* hpt_setup_guards(), for a write. */
    bool (*guards)(const hpt_setup *setup, const char *pointer, bool removed);

    /* What one example of each of its operations costs at most, by sharing. */
    unsigned most_creations, most_waits;
    const char
        *column; /* of --values, folded, which it takes although generators do not; or NULL */
} hpt_strategy;

/* From a document's inferred resources; for auth-sensitive routes. */
extern const hpt_strategy hpt_inferred_strategy, hpt_auth_sensitive_strategy;

bool hpt_is_auth_sensitive(const hpt_route *route);

/* The first reason stands. */
void hpt_setup_skip(hpt_setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Skips it unless the target is disposable. `reason` says what would not be undone. */
void hpt_setup_needs_disposable(hpt_setup *setup, const char *reason);

/* Skips it if --exclude names an operation that it must send. */
void hpt_setup_needs_route(hpt_setup *setup, const hpt_route *route);

/* Whether a response is a redirect that its operation does not declare, as to a login page. */
bool hpt_setup_is_diverted(const hpt_setup *setup, const json_t *response);

/* Notes that `what` was refused. */
void hpt_explain_response(hpt_target *target, const char *what, const json_t *response);

/* The same, or skips if that shows a guessed route to be wrong. */
void hpt_note_refusal(hpt_target *target, const char *what, const json_t *response);

/* What a trace must carry for hpt_setups_route() (new); NULL for an operation of the catalog. */
json_t *hpt_setup_definition(const hpt_setup *setup);

/* hpt_note_refusal(), and gives up as refused. */
json_t *hpt_give_up_refused(hpt_target *target, const char *what, const json_t *response);

#endif
