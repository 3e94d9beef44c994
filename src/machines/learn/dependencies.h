/* The experiments that derived.c runs. Each has a file. */
#ifndef HPT_MACHINES_LEARN_DEPENDENCIES_H
#define HPT_MACHINES_LEARN_DEPENDENCIES_H

#include "machines/learn/proposals.h"
#include "machines/learn/specimens.h"

/* In this order. `first` is the whole's one part, and `empty` the whole as it was before that. */
void hpt_learn_totals(hpt_link *link, const json_t *empty, const char *first);
void hpt_learn_embeds(hpt_link *link, const char *first);
void hpt_learn_integrity(hpt_link *link, const char *first); /* it deletes the whole */

void hpt_learn_unique(hpt_learner *self, const hpt_resource *resource);
void hpt_learn_adjustments(hpt_learner *self, const hpt_resource *resource, json_t *notes);

#endif
