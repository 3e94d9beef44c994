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

/* Takes out a failure that was put by, the shortest of its signature; NULL if there is none. */
hpt_failure *hpt_side_faults_next(hpt_results *results);

#endif
