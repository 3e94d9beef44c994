/* Making up a run: which rules, on which instances. */
#ifndef HPT_ENGINE_RUN_EXPLORE_H
#define HPT_ENGINE_RUN_EXPLORE_H

#include "engine/run/run.h"

/* Plays up to `steps` random steps with their read-backs, and then reads everything back. */
void hpt_explore(hpt_run *run, hpt_random *random, unsigned steps);

/* Whether --max-time has passed. */
bool hpt_explore_time_is_up(const hpt_session *session);

#endif
