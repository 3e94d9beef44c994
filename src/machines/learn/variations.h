/* What an operation accepts beyond its simplest request. */
#ifndef HPT_MACHINES_LEARN_VARIATIONS_H
#define HPT_MACHINES_LEARN_VARIATIONS_H

#include "machines/learn/fields.h"

/* Takes away the inferred references of a resource that no id of their target fits. */
void hpt_check_references(hpt_learner *self, const hpt_resource *resource);

/*
 * Sends the operation's inputs in rounds, and adds to its recipe what the refusals show. `study`
 * (may be NULL) gets the writes, and then there are more rounds.
 */
void hpt_vary(hpt_learner *self, const hpt_operation *operation, hpt_field_study *study);

#endif
