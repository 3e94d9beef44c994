/* Where a resource's reads have their entity tags, and whether they answer 304. */
#ifndef HPT_MACHINES_LEARN_CONDITIONS_H
#define HPT_MACHINES_LEARN_CONDITIONS_H

#include "machines/learn/learner.h"

/* Learns a resource's `conditional`, if its document speaks of tags and the settings do not. */
void hpt_learn_conditions(hpt_learner *self, const hpt_resource *resource);

#endif
