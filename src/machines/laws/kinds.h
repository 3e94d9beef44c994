/* From schemas and names to what the store model is told of each resource and field. */
#ifndef HPT_MACHINES_LAWS_KINDS_H
#define HPT_MACHINES_LAWS_KINDS_H

#include "models/store/store.h"
#include "resources/description/description.h"

/* A new array of an hpt_kind for each resource, in order. It borrows from them. */
GArray *hpt_kinds_of(const hpt_resources *resources);

/* Whether a resource is one value, such as a list of words, and no object with fields. */
bool hpt_resource_is_value(const hpt_resource *resource);

/* An instance as the model has its fields (new), or NULL. */
json_t *hpt_as_fields(const hpt_resource *resource, json_t *instance);

/* The same of what a write sent. Members inside a field that no read declares are left out. */
json_t *hpt_as_written(const hpt_resource *resource, json_t *body);

/* Whether an array of names has this one. */
bool hpt_names_have(const json_t *names, const char *name);

#endif
