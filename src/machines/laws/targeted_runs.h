/*
 * An inferred machine may have over a hundred rules, and many need an instance in a certain state.
 * Random runs are slow to reach those. So at first every second run is targeted: it fills a list
 * for the laws of lists, and then takes the other laws' steps and the actions in turn, makes what
 * each needs, and plays it a few times with random values.
 */
#ifndef HPT_MACHINES_LAWS_TARGETED_RUNS_H
#define HPT_MACHINES_LAWS_TARGETED_RUNS_H

#include "engine/run/run.h"

/* The `direct` of an inferred machine's rulebook. */
bool hpt_play_targeted_run(hpt_run *run, unsigned number);

#endif
