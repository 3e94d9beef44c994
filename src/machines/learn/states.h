/*
 * Leading an instance to the state that an operation needs.
 *
 * A refused operation is tried again after each action, each create of a child, and each update of
 * a state or a flag.
 */
#ifndef HPT_MACHINES_LEARN_STATES_H
#define HPT_MACHINES_LEARN_STATES_H

#include "machines/learn/learner.h"

/*
 * Tries an operation that was refused once more after each write that could change its instance's
 * state, unless it has been tried after that before. Returns whether it now has a working request.
 */
bool hpt_learn_state(hpt_learner *self, const hpt_operation *operation);

#endif
