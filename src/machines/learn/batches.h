/*
 * Learning which operations create, patch or delete several instances of a resource at once.
 *
 * An operation is tried if its path follows that of the collection and its body has an array, and
 * counts once it has carried out an item. A DELETE of the collection itself is never tried: a
 * service that ignores its body would delete everything.
 */
#ifndef HPT_MACHINES_LEARN_BATCHES_H
#define HPT_MACHINES_LEARN_BATCHES_H

#include "machines/learn/learner.h"

void hpt_learn_batches(hpt_learner *learner, const hpt_resource *resource);

#endif
