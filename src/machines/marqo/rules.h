/* What the rules of the Marqo machines have in common. */
#ifndef HPT_MACHINES_MARQO_RULES_H
#define HPT_MACHINES_MARQO_RULES_H

#include "machines/marqo/machines.h"
#include "models/marqo/states.h"
#include "resources/requests/result.h"
#include "util/json_edit.h"

#include <glib.h>
#include <hippothesis/http.h>

/* A machine's `data` is NULL, or the JSON of hpt_marqo_assuming(). */
json_t *hpt_marqo_model(const hpt_machine *machine);
json_t *hpt_marqo_definition(const hpt_machine *machine, const json_t *rule_names);

/* False for a step whose outcome the model cannot say. */
bool hpt_marqo_permits(const json_t *model, const hpt_step *step);

/* For each machine's initialiser. */
#define HPT_MARQO_MODEL                                                                \
    .new_model = hpt_marqo_model, .states = hpt_model_states, .uses_deleted = true,    \
    .deadline = 120, .definition = hpt_marqo_definition, .permits = hpt_marqo_permits, \
    .states_of = hpt_model_states_of

/* What a call may know of the model: its assumptions (borrowed; may be NULL). */
const json_t *hpt_premises_of(const hpt_target *target);

/* In place of the id of something that the service does not list. */
#define HPT_UNKNOWN_ID "00000000-0000-4000-8000-000000000000"

/* The server's name (borrowed) for the first instance that a step uses, and for the second. */
const char *hpt_first(hpt_target *target, const hpt_step *step);
const char *hpt_second(hpt_target *target, const hpt_step *step);

/* The label of the instance that a step makes or, failing that, of the last that it uses. */
const char *hpt_subject(const hpt_step *step);

/* The first item (borrowed) of an array that has this text at the pointer, or NULL. */
json_t *hpt_item_with(const json_t *items, const char *pointer, const char *text);

/* hpt_walk_pages() for an index's query configs. `limit` and `cursor` may be NULL. */
json_t *hpt_walk_configs(hpt_target *target, const char *index, json_t *limit, json_t *cursor);

/* Hints and preconditions about the step's first index. */
bool hpt_when_live(const json_t *model, const hpt_step *step);
bool hpt_when_deleted(const json_t *model, const hpt_step *step);
bool hpt_when_store(const json_t *model, const hpt_step *step);
bool hpt_when_ever_store(const json_t *model, const hpt_step *step); /* it is set up, or once was */

/* No page gives the statuses, so these go by their class. */
bool hpt_is_refusal(int status);
hpt_verdict hpt_expect_like(const json_t *seen, int status, const char *message);

/* A settings record (new) as the model has it: its blocks, `feature_flags` and `aliases`. */
json_t *hpt_record_in(const json_t *shown);

/* The same (new) of an index in a model. */
json_t *hpt_record_expected(const json_t *model, const char *index);

/* The most query configs that one page may be asked for. */
#define HPT_LARGEST_CONFIG_PAGE 100

/* Judges the status of a write that has just been applied to the model. */
hpt_verdict hpt_check_write(json_t *model, const hpt_step *step, const json_t *seen, int status);

/* Turns a refusal (taken) into a pass, for a rule that is there to be refused. */
hpt_verdict hpt_refusal_is_the_aim(hpt_verdict verdict);

/*
 * Judges a read that never lags. It should get 404 if `expected` is NULL, and otherwise 200 and
 * show that value. Both values are taken. `path` is where `observed` came from; `what` names it.
 */
hpt_verdict hpt_check_read(const json_t *model, const json_t *seen, const char *path,
                           json_t *expected, json_t *observed, const char *what);

/* What a read (new) should show in a scene of models/marqo/proxy.h, given what it did show. */
typedef json_t *hpt_expectation(const json_t *scene, const json_t *args, const json_t *observed);

/* The same for a read through search_proxy, which is "not yet" while it shows an earlier scene. */
hpt_verdict hpt_check_proxy_read(const json_t *model, const hpt_step *step, const json_t *seen,
                                 const char *path, hpt_expectation *expectation, json_t *observed,
                                 const char *what);

/* A copy (new) in which each array is sorted and has no element twice. */
json_t *hpt_as_sets(const json_t *value);

/* Waits for as long as the controller and admin_lambda have been seen to lag. */
void hpt_await_records(hpt_target *target);

#endif
