/* What the other user may do with the first one's instances. */
#ifndef HPT_MACHINES_LEARN_OTHER_USER_H
#define HPT_MACHINES_LEARN_OTHER_USER_H

#include "machines/learn/learner.h"

/* Learns a resource's `shared`, if there is another user and the settings do not have it. */
void hpt_learn_sharing(hpt_learner *self, const hpt_resource *resource);

#endif
