/*
 * The operations that create, patch or delete several instances at once: a resource's `batches`.
 * docs/resources.md gives the YAML form.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_BATCHES_H
#define HPT_RESOURCES_DESCRIPTION_BATCHES_H

#include "resources/description/description.h"

/* Everything is borrowed. */
typedef struct hpt_batch {
    const hpt_operation *operation; /* NULL if there is no such batch */
    const char *at;                 /* a JSON pointer to the array in its body */
    const char *id;        /* the field of an item that names its instance; "" if it is the id */
    const char *fields_at; /* of a patch: a pointer into the item, or with bare ids the body */
    bool is_partial;       /* it may carry out some items, and yet answer with a refusal */
} hpt_batch;

/*
 * There is none if its effects cannot be seen at once, or its document (a trace's) lacks the
 * operation.
 */
hpt_batch hpt_batch_of(const hpt_resource *resource, hpt_role role);

/* The same for one entry of `batches`. */
hpt_batch hpt_batch_described(const hpt_resource *resource, hpt_role role, const json_t *entry);

/* The schema that it has for an instance's fields, or NULL. */
const hpt_schema *hpt_batch_fields(const hpt_batch *batch, hpt_role role);

/* The entries (a new array) that the document suggests for a role. */
json_t *hpt_infer_batches(const hpt_resource *resource, hpt_role role);

bool hpt_batches_check(const hpt_resource *resource, GError **error);

#endif
