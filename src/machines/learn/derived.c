#include "machines/learn/derived.h"

#include "machines/learn/dependencies.h"
#include "util/json_edit.h"

/* Whether the document leaves room for a field of these types that the service sets itself. */
static bool may_derive(const hpt_learner *self, const hpt_resource *resource, const char *key,
                       unsigned types)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    bool has_one = !shown->field_count;
    for (const hpt_field *field = shown->fields;
         field && field < shown->fields + shown->field_count; field++)
        has_one |= hpt_shape_as(field->schema, types) &&
                   !g_str_equal(field->name, resource->id.shown_as) &&
                   !hpt_shape_of(field->schema)->choices &&
                   !g_str_has_prefix(hpt_shape_as(field->schema, types)->format
                                         ? hpt_shape_as(field->schema, types)->format
                                         : "",
                                     "date") &&
                   hpt_is_servers_own(self, resource, field->name);
    return has_one && resource->operations[HPT_ROLE_READ] && hpt_key_is_open(resource, key);
}

static void study_link(hpt_learner *self, const hpt_resource *part, const hpt_resource *whole,
                       const char *by, json_t *notes)
{
    bool totals =
        whole != part && may_derive(self, whole, "totals", HPT_TYPE_NUMBER | HPT_TYPE_STRING);
    bool embeds = may_derive(self, part, "embeds", HPT_TYPE_ANY & ~HPT_TYPE_NULL) &&
                  hpt_working_update(self, whole);
    bool integrity = *by && part->operations[HPT_ROLE_READ] && hpt_key_is_open(part, "integrity");
    json_auto_t *cast = json_object();
    hpt_link link = {self, part, whole, by, .cast = cast, .notes = notes};
    if (!(totals || embeds || integrity) || !hpt_link_begin(&link))
        return;
    json_auto_t *empty = totals ? hpt_specimen_item(self, link.label) : NULL;
    const char *first = hpt_link_add_part(&link, 1, 3);
    json_auto_t *item = *by ? hpt_specimen_item(self, first) : NULL;
    if (!first || (*by && !hpt_link_names(&link, item, hpt_specimen_id(self, link.label))))
        return;
    if (totals)
        hpt_learn_totals(&link, empty, first);
    if (embeds)
        hpt_learn_embeds(&link, first);
    if (integrity)
        hpt_learn_integrity(&link, first);
}

/* Whether a create or an update is known to take an id of ours in a field. */
static bool is_sent(hpt_learner *self, const hpt_resource *resource, const char *field)
{
    hpt_link link = {self, resource, .by = field};
    return hpt_link_place(&link, hpt_working_write(self, resource, HPT_ROLE_CREATE)) ||
           hpt_link_place(&link, hpt_working_update(self, resource));
}

void hpt_learn_derived(hpt_learner *self, const hpt_resource *resource, json_t *notes)
{
    if (resource->singleton || !hpt_working_write(self, resource, HPT_ROLE_CREATE))
        return;
    json_auto_t *references = json_copy(resource->references);
    bool names_parent = false;
    const char *field;
    json_t *name;
    json_object_foreach (references, field, name) {
        hpt_referent referent = hpt_referent_of(name);
        const hpt_resource *whole = hpt_resources_find(self->resources, referent.resource);
        if (*referent.field || whole->singleton || !is_sent(self, resource, field) ||
            (whole == resource->parent && resource->nested))
            continue;
        names_parent |= whole == resource->parent;
        study_link(self, resource, whole, field, notes);
    }
    if (resource->parent && !names_parent)
        study_link(self, resource, resource->parent, "", notes);
    json_object_clear(self->fixtures);
    if (hpt_key_is_open(resource, "unique"))
        hpt_learn_unique(self, resource);
    if (hpt_key_is_open(resource, "adjusts") && resource->operations[HPT_ROLE_READ] &&
        !resource->lag && !resource->task.read && !hpt_resource_defers(resource))
        hpt_learn_adjustments(self, resource, notes);
}
