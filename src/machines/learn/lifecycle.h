/* The states that a resource's actions lead through, found by trying each action in each state. */
#ifndef HPT_MACHINES_LEARN_LIFECYCLE_H
#define HPT_MACHINES_LEARN_LIFECYCLE_H

#include "machines/learn/learner.h"

/*
 * Adds what it saw to the lessons' `lifecycles`, if the actions change a state. A run is not held
 * to that, since it may be the very bug: it is for the team to correct.
 */
void hpt_learn_lifecycle(hpt_learner *self, const hpt_resource *resource,
                         const GPtrArray *operations);

#endif
