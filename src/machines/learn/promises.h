/* What only the descriptions in a document promise. A trace carries no descriptions, so each
 * becomes a key of its resource. */
#ifndef HPT_MACHINES_LEARN_PROMISES_H
#define HPT_MACHINES_LEARN_PROMISES_H

#include "machines/learn/learner.h"

void hpt_learn_promises(hpt_learner *self, const hpt_resource *resource);

#endif
