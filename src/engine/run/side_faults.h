/*
 * A side fault, such as a body that breaks its schema, says nothing against the model. If it ended
 * runs, one that every response has would hide all else. So a run that explores puts it by and goes
 * on, and any other run stops only at the one that it seeks.
 */
#ifndef HPT_ENGINE_RUN_SIDE_FAULTS_H
#define HPT_ENGINE_RUN_SIDE_FAULTS_H

#include "engine/run/run_state.h"

/* For a call: notes a failure (taken) of its response from this operation. */
void hpt_target_side_fault(hpt_target *target, hpt_tally *tally, int status, hpt_verdict verdict);

/* Deals with those of the latest step. True if that ended the run. */
bool hpt_side_faults_judge(hpt_run *run, hpt_target *target, const hpt_rule *rule);

/* Keeps a copy of any failure for the end of the campaign, unless it is known or muted. */
void hpt_side_faults_put_by(hpt_results *results, const hpt_failure *failure);

/* Whether one that was put by is of the same fault. */
bool hpt_side_faults_explain(hpt_results *results, const hpt_failure *failure);

/* Takes out a failure that was put by, the shortest of its signature; NULL if there is none. */
hpt_failure *hpt_side_faults_next(hpt_results *results);

#endif
