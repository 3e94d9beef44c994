/* Which value is an instance's id, and where reads and lists show the instance. */
#ifndef HPT_MACHINES_LEARN_IDENTITY_H
#define HPT_MACHINES_LEARN_IDENTITY_H

#include "machines/learn/learner.h"

/*
 * After a resource's first accepted create: finds the id that reads what was made, corrects the
 * description, and has the trial take the instance over by it.
 */
void hpt_learn_identity(hpt_learner *self, const hpt_attempt *create, hpt_trial *trial);

/* Finds the instance in its list, and tries a POST that lists where there is no other. */
void hpt_learn_list(hpt_learner *self, const hpt_resource *resource, const char *label);

#endif
