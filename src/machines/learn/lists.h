/* Learning what the optional parameters of a resource's list do, and where it is counted. */
#ifndef HPT_MACHINES_LEARN_LISTS_H
#define HPT_MACHINES_LEARN_LISTS_H

#include "machines/learn/learner.h"

void hpt_learn_list_parameters(hpt_learner *learner, const hpt_resource *resource);

#endif
