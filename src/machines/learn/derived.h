/* The experiments that learn how instances depend on one another. */
#ifndef HPT_MACHINES_LEARN_DERIVED_H
#define HPT_MACHINES_LEARN_DERIVED_H

#include "machines/learn/learner.h"

/* Learns a resource's `unique`, and proposes the rest in `notes`: see proposals.h. */
void hpt_learn_derived(hpt_learner *self, const hpt_resource *resource, json_t *notes);

#endif
