/*
 * Values in a write that could be the id of somebody else's instance: in a later path parameter,
 * the query, a header, or at any depth of the body.
 */
#ifndef HPT_RESOURCES_OWNERSHIP_FOREIGN_IDS_H
#define HPT_RESOURCES_OWNERSHIP_FOREIGN_IDS_H

#include "resources/description/description.h"

/*
 * Pure. Makes each such value in drawn arguments one that no instance has: it gets HPT_NAMESPACE,
 * or becomes a number or UUID that no server has given out. An optional one that can be neither is
 * left out.
 */
void hpt_disarm_ids(const hpt_part *part, json_t *arguments);

/* Whether the value at a top-level key of the body is known to name an instance of ours. */
typedef bool hpt_is_own_id(const char *key, const json_t *value, void *data);

/* The name (new) of the first such value in whole arguments that may name one, or NULL. */
char *hpt_foreign_id(const hpt_part *part, const json_t *arguments, const char *run,
                     hpt_is_own_id *is_own, void *data);

#endif
