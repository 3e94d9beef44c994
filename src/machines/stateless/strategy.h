/* The ways to set an operation up, behind setup.h. */
#ifndef HPT_MACHINES_STATELESS_STRATEGY_H
#define HPT_MACHINES_STATELESS_STRATEGY_H

#include "machines/stateless/setup.h"

struct hpt_setups {
    const hpt_selection *selection;
    const json_t *values;
    GPtrArray *setups;
    GHashTable *resources; /* hpt_resources by document: inferred, or from a trace */
};

/* `plan` fills in the setup. `follow` and `check` are only for a 2xx; they and `guards` may be
 * NULL. */
typedef struct hpt_strategy {
    void (*plan)(hpt_setup *setup);
    json_t *(*draw)(const hpt_setup *setup, hpt_choices *choices);
    json_t *(*prepare)(hpt_target *target, const hpt_setup *setup, const json_t *args);
    json_t *(*send)(hpt_target *target, const hpt_setup *setup, hpt_call call);

    /* Adds to the response what later requests show of its effect. */
    void (*follow)(hpt_target *target, const hpt_setup *setup, json_t *response);
    /* Pure. The response has its arguments under "sent". */
    hpt_verdict (*check)(const hpt_setup *setup, const json_t *response);
    /* hpt_setup_guards(), for a write. */
    bool (*guards)(const hpt_setup *setup, const char *pointer, bool removed);
} hpt_strategy;

/* From the catalog's recipes; from a document's inferred resources; for auth-sensitive routes. */
extern const hpt_strategy hpt_recipe_strategy, hpt_inferred_strategy, hpt_auth_sensitive_strategy;

bool hpt_is_auth_sensitive(const hpt_route *route);

/* The first reason stands. */
void hpt_setup_skip(hpt_setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Skips it unless the target is disposable. `reason` says what would not be undone. */
void hpt_setup_needs_disposable(hpt_setup *setup, const char *reason);

/* Skips it if --exclude names an operation that it must send. */
void hpt_setup_needs_route(hpt_setup *setup, const hpt_route *route);

/* hpt_note_refusal(), and gives up as refused. */
json_t *hpt_give_up_refused(hpt_target *target, const char *what, const json_t *response);

#endif
