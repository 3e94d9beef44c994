/* What it takes to delete an instance that a write has left in a state which forbids that. */
#ifndef HPT_MACHINES_LEARN_UNDO_H
#define HPT_MACHINES_LEARN_UNDO_H

#include "machines/learn/learner.h"

/*
 * After an action's first accepted trial: deletes its instance, with other actions first if it
 * must. An action after which nothing works is from then on only for a disposable target.
 */
void hpt_learn_undo(hpt_learner *self, const hpt_attempt *action, const hpt_trial *trial);

/* Has cleanup clear the flags that sound like a lock, if a delete is refused. */
void hpt_learn_unlocking(hpt_learner *self, const hpt_resource *resource);

#endif
