/*
 * How instances depend on one another: the keys `embeds`, `totals`, `integrity` and `adjusts`,
 * which docs/resources.md describes. Each is an object of entries, and an entry of `false` is
 * none.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_DERIVED_H
#define HPT_RESOURCES_DESCRIPTION_DERIVED_H

#include "resources/description/description.h"

#define HPT_EACH_ENTRY(entries, name, entry)               \
    json_object_foreach ((json_t *)(entries), name, entry) \
        if (!json_is_false(entry))

bool hpt_has_entries(const json_t *entries);

/* Whether one resource totals the other, holds a copy of it, or has to keep a reference to it. */
bool hpt_resource_relies_on(const hpt_resource *resource, const hpt_resource *other);

/*
 * A new array of the ids that an item shows for the reference `by`, such as owner_id: under that
 * name, or in an object or a list called owner or owners. NULL if it has no such field.
 */
json_t *hpt_ids_named(const json_t *item, const char *by, const hpt_resource *referent);

/* Whether a field is one of those that hpt_ids_named() looks at. */
bool hpt_field_shows_reference(const char *field, const char *by);

/* The id (borrowed) in an object that stands for an instance, or NULL. */
json_t *hpt_id_within(const json_t *object, const hpt_resource *resource);

/* Whether any create or update declares a field, and not as read-only. */
bool hpt_resource_takes(const hpt_resource *resource, const char *field);

/* Whether a number is within the bounds of a field, both as it is read and as it is written. */
bool hpt_resource_allows_number(const hpt_resource *resource, const char *field, double number);

/* Whether a deleted instance may come back, so that what it had is not free yet. */
bool hpt_resource_is_restorable(const hpt_resource *resource);

/* Whether what the document says of a field, or of an operation (may be NULL), has a pattern. */
bool hpt_field_is_described_as(const hpt_resource *resource, const char *field,
                               const char *pattern);
bool hpt_operation_is_described_as(const hpt_operation *operation, const char *pattern);

/* Refuses entries that are ill-formed; and those that name what is not there. */
bool hpt_derived_check_form(const json_t *description, GError **error);
bool hpt_derived_check_names(const hpt_resources *resources, GError **error);

/* Takes the entries that name a resource out of another's description. */
void hpt_derived_forget(json_t *description, const char *name);

#endif
