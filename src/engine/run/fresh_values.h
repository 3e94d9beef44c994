/*
 * A bug may leave a unique value taken, and then its own steps are refused the next time. A name
 * escapes that through the namespace. A number, a date or a short code cannot, so each run gets a
 * newly drawn value for it, the same wherever the steps had the old one.
 */
#ifndef HPT_ENGINE_RUN_FRESH_VALUES_H
#define HPT_ENGINE_RUN_FRESH_VALUES_H

#include "engine/run/run_state.h"

/* A key of a divergence: the names of the arguments that needed this. */
#define HPT_FRESH_KEY "fresh"

typedef struct hpt_fresh_values hpt_fresh_values;

/* For the arguments of these names (an array), at any depth. */
hpt_fresh_values *hpt_fresh_values_new(const json_t *names);
void hpt_fresh_values_free(hpt_fresh_values *fresh); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_fresh_values, hpt_fresh_values_free)

json_t *hpt_fresh_values_names(const hpt_fresh_values *fresh); /* borrowed */

/* The names (a new array) of a step's arguments that could be taken. */
json_t *hpt_takeable_arguments(const hpt_record *step);

/* Gives step `at` of a run, which is about to be played, the run's fresh values. */
void hpt_fresh_values_apply(hpt_run *run, int at);

/* The first write, before any race, that was refused in `played` and not in `plan`; or HPT_NONE. */
int hpt_newly_refused(const hpt_sequence *plan, const hpt_sequence *played);

#endif
