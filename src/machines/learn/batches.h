/* Learning which operations create, patch or delete several instances of a resource at once. */
#ifndef HPT_MACHINES_LEARN_BATCHES_H
#define HPT_MACHINES_LEARN_BATCHES_H

#include "machines/learn/learner.h"

void hpt_learn_batches(hpt_learner *learner, const hpt_resource *resource);

#endif
