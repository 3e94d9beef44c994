/*
 * Writes are sent one invalid field among valid ones, a reference to nothing, or a text that
 * another instance has. If they are refused, none of their fields may have been stored.
 */
#include "machines/laws/law.h"
#include "resources/description/inputs.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/namespace.h"

#define INVALID_CHANCE 0.12
#define DANGLING_CHANCE 0.1

extern const hpt_law hpt_refused_write_changes_nothing;
static const hpt_law *const law = &hpt_refused_write_changes_nothing;

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_CREATE] ||
           hpt_resource_has(resource, HPT_ROLE_PATCH, HPT_ROLE_ACTION);
}

/* Gives an optional reference an id that nothing has. Returns its field, or NULL. */
static const char *draw_dangling(hpt_draft *draft)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    const char *name;
    json_t *referent;
    json_object_foreach (draft->part->resource->references, name, referent) {
        const hpt_field *field = hpt_shape_field(draft->shape, name);
        if (field && !hpt_part_at(draft->part, hpt_part_place(draft->part, name)).required &&
            !json_object_get(draft->part->resource->fixed, name))
            g_ptr_array_add(fields, (void *)field);
    }
    if (!fields->len || draft->part->with || draft->part->role == HPT_ROLE_COPY ||
        !hpt_draw_bool(draft->choices, DANGLING_CHANCE))
        return NULL;
    const hpt_field *field = fields->pdata[hpt_draw_index(draft->choices, fields->len)];
    bool is_list = hpt_schema_means(field->schema, HPT_TYPE_ARRAY);
    json_t *id = hpt_unused_id(is_list ? hpt_schema_at(field->schema, "/0") : field->schema);
    return json_object_set_new(draft->body, field->name, is_list ? json_pack("[o]", id) : id) == 0
               ? field->name
               : NULL;
}

/* The same for one that the request needs, which the step gets as the place to put it. */
static void draw_dangling_need(hpt_draft *draft)
{
    json_auto_t *references = hpt_part_references(draft->part), *places = json_array();
    const char *place;
    json_t *referent;
    json_object_foreach (references, place, referent)
        json_array_append_new(places, json_string(place));
    if (json_array_size(places) && draft->part->role != HPT_ROLE_COPY &&
        hpt_draw_bool(draft->choices, DANGLING_CHANCE))
        json_object_set(
            draft->arguments, HPT_DANGLING_PLACE,
            json_array_get(places, hpt_draw_index(draft->choices, json_array_size(places))));
}

/*
 * Text that another instance has may have to be unique, and one field may be invalid or refer to
 * nothing.
 */
static void draw_grounds_for_refusal(hpt_draft *draft)
{
    if (!draft->body)
        return;
    const json_t *precedent = hpt_part_makes(draft->part) ? NULL : hpt_draft_precedent(draft);
    if (precedent)
        hpt_draft_borrow_text(draft, precedent);
    if (!draft->aimed && hpt_draw_bool(draft->choices, INVALID_CHANCE))
        json_object_set_new(draft->arguments, HPT_INVALID_FIELD,
                            json_string(hpt_draft_edge(draft, false)));
    else if (!draft->aimed)
        json_object_set_new(draft->arguments, HPT_INVALID_FIELD, json_string(draw_dangling(draft)));
    if (!draft->aimed)
        draw_dangling_need(draft);
}

/* Keeps what a refused create would have made, where our names would tell it from others. */
static hpt_verdict check_write(const hpt_write_seen *seen)
{
    if (seen->refused && !hpt_part_makes(seen->part))
        hpt_law_mark(law, hpt_store_instance(seen->store, seen->label), HPT_UNTIL_READ);
    if (!seen->refused || seen->part->role != HPT_ROLE_CREATE)
        return hpt_pass();
    json_auto_t *attempt = hpt_store_new_instance(seen->store, seen->kind, seen->parent);
    const char *name;
    json_t *value;
    json_object_foreach (seen->write.fields, name, value)
        if (json_is_string(value) && hpt_namespace_within(value, HPT_NAMESPACE))
            hpt_store_set_field(attempt, name, value, true, false);
    if (json_object_size(hpt_get(attempt, HPT_KEY_FIELDS)))
        json_array_append(hpt_array_under(seen->store.model, law->id), attempt);
    return hpt_pass();
}

static bool was_refused(hpt_store store, const json_t *here, const json_t *item)
{
    const char *label;
    json_t *other;
    size_t i;
    HPT_EACH_INSTANCE (store, label, other)
        if (hpt_store_kind(store, other) == hpt_store_kind(store, here) &&
            hpt_store_resemblance(store, other, item) > 0)
            return false;
    json_array_foreach (json_object_get(store.model, law->id), i, other)
        if (hpt_store_are_siblings(store, other, here) &&
            hpt_store_resemblance(store, other, item) > 0)
            return true;
    return false;
}

static hpt_verdict check_list(const hpt_list_seen *seen)
{
    json_auto_t *here = hpt_store_new_instance(seen->store, seen->kind, seen->parent);
    if (!hpt_list_is_tracked(seen) ||
        hpt_get(hpt_store_parent(seen->store, here), HPT_KEY_UNLABELLED))
        return hpt_pass();
    json_t *item;
    size_t i;
    json_array_foreach (seen->rest, i, item)
        if (was_refused(seen->store, here, item))
            return hpt_wrong_item("/refused", "not in this list", item, seen->kind->name,
                                  "is in the list, though its create was refused");
    return hpt_pass();
}

const hpt_law hpt_refused_write_changes_nothing = {
    "refused-write-changes-nothing",  "A refused write changes nothing", applies,
    .draw = draw_grounds_for_refusal, .check_write = check_write,        .check_list = check_list,
};
