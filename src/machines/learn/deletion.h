/* What a delete means, and what an instance that is not there looks like. */
#ifndef HPT_MACHINES_LEARN_DELETION_H
#define HPT_MACHINES_LEARN_DELETION_H

#include "machines/learn/learner.h"

/* Deletes a resource's fixture, and reads it before and after. Returns whether it could. */
bool hpt_learn_deletion(hpt_learner *self, const hpt_resource *resource);

/* What an update does to a deleted instance, and what becomes of children that have their own
 * paths. */
void hpt_learn_aftermath(hpt_learner *self, const hpt_resource *resource);

/*
 * After an experiment on a resource has left something behind. Only two may be left, so learning
 * makes no more, and a lead spends the other on showing why.
 */
void hpt_learn_from_leak(hpt_learner *self, const hpt_resource *resource);

#endif
