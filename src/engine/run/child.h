/*
 * The three ways into the system under test. For a forked machine they lead into a child process,
 * one for each run, while draws, checks and the model stay here. If the child crashes, hangs or has
 * a sanitizer's report, the target gives up with that divergence.
 */
#ifndef HPT_ENGINE_RUN_CHILD_H
#define HPT_ENGINE_RUN_CHILD_H

#include "engine/run/target.h"

void hpt_system_set_up(hpt_target *target);

/* The observation (new), or NULL. */
json_t *hpt_system_call(hpt_target *target, const hpt_step *step);

/* False if the child crashed, hung or leaked; the target's verdict then says how. */
bool hpt_system_tear_down(hpt_target *target);

#endif
