/* Making up a run: which rules, on which instances. */
#ifndef HPT_ENGINE_RUN_EXPLORE_H
#define HPT_ENGINE_RUN_EXPLORE_H

#include "engine/run/run.h"

/* Plays up to `steps` random steps with their read-backs, and then reads everything back. */
void hpt_explore(hpt_run *run, hpt_random *random, unsigned steps);

#endif
