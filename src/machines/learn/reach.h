/* Finding a request that an operation accepts. */
#ifndef HPT_MACHINES_LEARN_REACH_H
#define HPT_MACHINES_LEARN_REACH_H

#include "machines/learn/learner.h"

/* The learner's `work_out`. After a create, it also learns the id and tries the delete. */
void hpt_work_out(hpt_learner *self, const hpt_operation *operation);

#endif
