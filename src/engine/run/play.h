/* One step: its call, its check in every world, the wait for a lagging view, and the verdict. */
#ifndef HPT_ENGINE_RUN_PLAY_H
#define HPT_ENGINE_RUN_PLAY_H

#include "engine/run/run_state.h"

/*
 * Plays a step and ends the run if its verdict says so. `record` gets the observation; an
 * invariant's has no entry. The outcome is HPT_SKIP for a step that was left out.
 */
hpt_outcome hpt_play(hpt_run *run, hpt_record *record, const hpt_step *step);

/* Calls once and judges in every world. `seen` gets the observation in place of its own. */
hpt_verdict hpt_play_attempt(hpt_run *run, hpt_target *target, const hpt_step *step, json_t **seen);

/* The call alone, with the run's namespace put in and taken out. Returns what it saw (new). */
json_t *hpt_play_call(hpt_target *target, const hpt_step *step);

/* End the run, as a failure of the steps so far or as inconclusive. */
void hpt_run_fail(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                  const hpt_verdict *verdict);
void hpt_run_abandon(hpt_run *run, const char *reason);

#endif
