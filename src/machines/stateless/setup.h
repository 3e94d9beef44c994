/*
 * What it takes for one operation to succeed: valid arguments, the fixtures that they refer to, and
 * a way to undo it all. The write rules of docs/safety.md are kept here, for any operation.
 *
 *     draw:  args = hpt_setup_draw(setup, choices);
 *     call:  arguments = hpt_setup_prepare(target, setup, args);
 *            response = hpt_setup_send(target, setup, (hpt_call){.arguments = arguments});
 */
#ifndef HPT_MACHINES_STATELESS_SETUP_H
#define HPT_MACHINES_STATELESS_SETUP_H

#include "machines/stateless/strategy.h"

/* `catalog` is the strategy for the catalog's operations. All are borrowed, and may be NULL. */
hpt_setups *hpt_setups_new(const hpt_selection *selection, const json_t *values,
                           const hpt_strategy *catalog);
void hpt_setups_free(hpt_setups *setups);

/* The setup (borrowed from `setups`) of a route. It sends nothing, and fails on bad settings. */
const hpt_setup *hpt_setup_of(hpt_setups *setups, hpt_route *route, GError **error);

/* Makes a rule's entry decide the status of the operation, and skips it if the setup says so. */
void hpt_setup_report_as(const hpt_setup *setup, hpt_entry *entry);

/* How many examples or rounds it gets, where an operation that costs nothing gets `usual`. */
unsigned hpt_setup_rounds(const hpt_setup *setup, const hpt_session *session, unsigned usual);

/*
 * Pure. New arguments in the form of openapi/document/wire.h, fit for a trace: the path parameters
 * that name a fixture are left out, and elsewhere a fixture stands as "<its name>".
 */
json_t *hpt_setup_draw(const hpt_setup *setup, hpt_choices *choices);

/*
 * Makes the fixtures, and returns the whole arguments (new), perhaps with more keys of its own.
 * Returns NULL once the target has given up, with HPT_REFUSED if the service refused to make one.
 */
json_t *hpt_setup_prepare(hpt_target *target, const hpt_setup *setup, const json_t *args);

/*
 * hpt_client_call() with the route and the undo filled in. The arguments may have been changed
 * since they were prepared; if they now name what is not the run's own, it gives up as refused.
 */
json_t *hpt_setup_send(hpt_target *target, const hpt_setup *setup, hpt_call call);

/*
 * Whether the value at `pointer`, such as "/body/items/[]/id", must be sent as it was drawn:
 * otherwise the write could reach what is not the run's own, or make what cleanup would not find.
 * `removed` says that it would be left out, and not changed.
 */
bool hpt_setup_guards(const hpt_setup *setup, const char *pointer, bool removed);

/* The route called `name` in a trace's definition, or with NULL in the catalog. */
hpt_route *hpt_setups_route(hpt_setups *setups, hpt_client *client, const char *name,
                            const json_t *definition, GError **error);

#endif
