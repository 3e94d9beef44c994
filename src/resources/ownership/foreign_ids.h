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

/* An id (new) that the schema accepts and that no instance has, or NULL. */
json_t *hpt_unused_id(const hpt_schema *schema);

/* Such an id (new) for the path of a read, or on a disposable target of a delete; or NULL. */
json_t *hpt_missing_id(const hpt_part *part, bool disposable);

/* Whether an input's name, description or type suggests that it holds an id. */
bool hpt_may_be_an_id(const hpt_resources *resources, const char *name, const hpt_schema *schema);

#endif
