/* Calling the branches of a race at the same time, and judging what they saw. */
#ifndef HPT_ENGINE_RUN_RACE_H
#define HPT_ENGINE_RUN_RACE_H

#include "engine/run/run_state.h"

/*
 * Races the run's steps from `first` on, and gives each its outcome. The run goes on in the worlds
 * of every legal order; with none it fails.
 */
void hpt_race(hpt_run *run, int first, hpt_outcome *outcomes);

#endif
