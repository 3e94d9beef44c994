/* Values that the service's own lists give for an input. */
#ifndef HPT_MACHINES_LEARN_LISTINGS_H
#define HPT_MACHINES_LEARN_LISTINGS_H

#include "machines/learn/learner.h"

/* A list without path parameters whose path ends in this noun, or NULL. */
const hpt_operation *hpt_listing_of_noun(const hpt_document *document, const char *noun);

/* Whether a list is of things that the service offers to all: nothing adds to it, and no people. */
bool hpt_is_catalog(const hpt_operation *list);

/* The items (borrowed) of the first page of a list (may be NULL) that the run did not make. */
const json_t *hpt_foreign_items(hpt_learner *self, const hpt_operation *list);

/* A new array of what those items go by, for an input of this name and schema. */
json_t *hpt_listed_keys(hpt_learner *self, const hpt_operation *list, const char *name,
                        const hpt_schema *schema);

#endif
