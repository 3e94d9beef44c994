/* A long run that gets all it can out of a few expensive instances. */
#ifndef HPT_ENGINE_RUN_PLAN_H
#define HPT_ENGINE_RUN_PLAN_H

#include "engine/run/run.h"

/*
 * Plays steps that make at most `share` of those. Each step is chosen against the model, for the
 * pairs of a rule and a state that it covers, and an instance is not changed for good or deleted
 * while a cheaper step has something new to show. `random` is borrowed. It ends early once it has
 * more steps than `longest`, which another thread may lower.
 */
void hpt_plan(hpt_run *run, hpt_random *random, unsigned share, const int *longest);

/* The creations that such a run needs to play each rule once, and those that it could well use. */
unsigned hpt_plan_needs(const hpt_rulebook *book);
unsigned hpt_plan_wants(const hpt_rulebook *book);

/* Whether some of its instances can be leases. */
bool hpt_plan_can_lease(const hpt_rulebook *book);

#endif
