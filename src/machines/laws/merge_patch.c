/* RFC 7396. The model merges by itself; this law draws such patches, and follows their nulls. */
#include "machines/laws/kinds.h"
#include "machines/laws/law.h"
#include "openapi/document/wire.h"
#include "openapi/generate/sample.h"
#include "resources/description/inputs.h"
#include "resources/follow_recipe.h"
#include "util/json_edit.h"
#include "util/namespace.h"

#define ID "merge-patch"
#define NESTED_CHANCE 0.5
#define ALONE_CHANCE 0.9
#define MOST_MEMBERS 4
#define DEEPEST 2
#define SAMPLES 3

/*
 * The keys of an instance's memory, which lasts until the next write: the patch, and by
 * pointer each member that it took away, as [its old value, whether it is declared].
 */
#define PATCH "patch"
#define CLEARED "cleared"

static bool takes_merge_patch(const hpt_operation *patch)
{
    return patch && patch->body && strstr(patch->body->media_type, "merge-patch");
}

/* The PATCH with a merge patch as its body, where it usually has another; or NULL. */
static const hpt_operation *second_form(const hpt_resource *resource)
{
    const hpt_operation *patch = resource->operations[HPT_ROLE_PATCH];
    return patch ? patch->as_merge_patch : NULL;
}

static bool applies(const hpt_resource *resource)
{
    return takes_merge_patch(resource->operations[HPT_ROLE_PATCH]) || second_form(resource);
}

static json_t *draw_members(hpt_choices *choices, const hpt_schema *schema, int depth);

/* A value (new), a null that takes the member away, or NULL to leave it as it is. */
static json_t *draw_member(hpt_choices *choices, const hpt_field *member, int depth)
{
    enum {
        LEAVE,
        SET,
        CLEAR
    };
    static const unsigned weights[] = {3, 4, 2};
    size_t what = member->required ? SET : hpt_draw_weighted(choices, weights, HPT_COUNT(weights));
    if (what != SET)
        return what == CLEAR ? json_null() : NULL;
    if (depth < DEEPEST && hpt_schema_means(member->schema, HPT_TYPE_OBJECT))
        return draw_members(choices, member->schema, depth + 1);
    unsigned n = (unsigned)hpt_draw_index(choices, SAMPLES);
    return member->schema ? hpt_sample(member->schema, member->name, n)
                          : json_sprintf(HPT_NAMESPACE "%c", 'a' + n);
}

/* Few members, so that one patch meets those of another. */
static json_t *draw_members(hpt_choices *choices, const hpt_schema *schema, int depth)
{
    static const char *const keys[] = {"a", "b", "c"};
    const hpt_shape *shape = hpt_object_shape(schema);
    json_t *object = json_object();
    for (size_t i = 0; i < (shape->field_count ? shape->field_count : HPT_COUNT(keys)); i++) {
        hpt_field member = shape->field_count
                               ? shape->fields[i]
                               : (hpt_field){keys[i], hpt_shape_member(shape, keys[i])};
        hpt_span_begin(choices, "optional");
        if (!hpt_shape_of(member.schema)->read_only && (member.required || i < MOST_MEMBERS))
            json_object_set_new(object, member.name, draw_member(choices, &member, depth));
        hpt_span_end(choices);
    }
    return object;
}

static bool has_members(const hpt_part *part, const hpt_field *field)
{
    return hpt_schema_means(field->schema, HPT_TYPE_OBJECT) &&
           !hpt_shape_of(field->schema)->read_only && !hpt_recipe_is_choosy(part, field->name) &&
           !json_object_get(part->resource->references, field->name) &&
           !json_object_get(part->resource->fixed, field->name);
}

static void draw_nested(hpt_draft *draft, double chance)
{
    for (size_t i = 0;
         draft->body && takes_merge_patch(draft->part->operation) && i < draft->shape->field_count;
         i++) {
        const hpt_field *field = &draft->shape->fields[i];
        if (!has_members(draft->part, field))
            continue;
        hpt_span_begin(draft->choices, "optional");
        if (hpt_draw_bool(draft->choices, chance))
            json_object_set_new(draft->body, field->name,
                                draw_members(draft->choices, field->schema, 1));
        hpt_span_end(draft->choices);
    }
}

static void draw_nested_patch(hpt_draft *draft)
{
    draw_nested(draft, NESTED_CHANCE);
}

/* It sends nothing else that is optional, which could have it refused. */
static void draw_members_alone(hpt_draft *draft)
{
    for (size_t i = 0; draft->body && i < draft->shape->field_count; i++) {
        const char *name = draft->shape->fields[i].name;
        if (!hpt_part_at(draft->part, hpt_part_place(draft->part, name)).required)
            json_object_del(draft->body, name);
    }
    draw_nested(draft, ALONE_CHANCE);
}

static const hpt_operation *either_form(const hpt_resource *resource)
{
    return second_form(resource) ? second_form(resource) : resource->operations[HPT_ROLE_PATCH];
}

static bool has_nested_field(const hpt_part *part)
{
    const hpt_shape *sent = hpt_object_shape(hpt_part_sent(part));
    for (size_t i = 0; i < sent->field_count; i++)
        if (has_members(part, &sent->fields[i]))
            return true;
    return false;
}

static void note_cleared(json_t *cleared, const char *above, const json_t *patch, const json_t *old,
                         const hpt_schema *schema)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)patch, key, member) {
        g_autofree char *pointer = hpt_pointer_below(above, key);
        json_t *had = json_object_get(old, key);
        if (json_is_null(member) && had && !json_is_null(had))
            json_object_set_new(
                cleared, pointer,
                json_pack("[o, b]", json_deep_copy(had), hpt_shape_field(shape, key) != NULL));
        note_cleared(cleared, pointer, member, had, hpt_shape_member(shape, key));
    }
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    if (seen->refused)
        return hpt_pass();
    json_object_del(seen->store.model, ID);
    const json_t *instance = hpt_store_instance(seen->store, seen->label);
    if (!seen->write.merges || !seen->write.fields || seen->write.deferred ||
        hpt_store_state(instance) != HPT_LIVE)
        return hpt_pass();
    json_t *memory = hpt_law_memory(ID, seen->store, seen->label), *member;
    json_auto_t *old = hpt_store_values(instance);
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(seen->part->resource));
    const char *name;
    json_object_set_new(memory, PATCH, json_deep_copy(seen->write.fields));
    json_object_foreach (seen->write.fields, name, member) {
        const hpt_traits *traits = hpt_store_traits(seen->store, instance, name);
        g_autofree char *pointer = hpt_pointer_below("", name);
        if (!traits->ignored && !traits->normalised &&
            !(traits->behaviours & ~(unsigned)HPT_EXACT) &&
            !hpt_names_have(seen->write.unknown, name))
            note_cleared(hpt_object_under(memory, CLEARED), pointer, member,
                         json_object_get(old, name), hpt_shape_member(shown, name));
    }
    return hpt_pass();
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    const char *label = json_string_value(hpt_get(seen->instance, HPT_KEY_LABEL));
    const json_t *sent =
        json_object_get(json_object_get(hpt_law_recall(ID, seen->store, label), PATCH), seen->name);
    hpt_comparison comparison = hpt_comparison_for(seen->traits);
    if (seen->listed || seen->expected != seen->value)
        return hpt_pass();
    if (json_is_null(sent))
        return hpt_wrong_field(seen, HPT_BY_LAW, "/cleared",
                               "was not cleared by a merge patch's null");
    if (!json_is_object(sent) || !hpt_alike(sent, seen->read, &comparison))
        return hpt_pass();
    return hpt_wrong_field(seen, HPT_BY_LAW, "/merged",
                           "has lost members that a merge patch did not name");
}

/* A declared member may go back to a default that is its old value, and may be shown as null. */
static hpt_verdict check_read(const hpt_read_seen *seen)
{
    const char *pointer;
    json_t *had;
    json_object_foreach (json_object_get(hpt_law_recall(ID, seen->store, seen->label), CLEARED),
                         pointer, had) {
        const json_t *old = json_array_get(had, 0), *now = hpt_json_at(seen->item, pointer);
        bool is_declared = json_is_true(json_array_get(had, 1)), is_kept = hpt_json_equal(old, now);
        if (is_kept ? !is_declared || hpt_namespace_within(old, HPT_NAMESPACE)
                    : !is_declared && json_is_null(now))
            return hpt_not_yet_if(
                is_kept, hpt_with_variant(
                             seen->store, NULL, HPT_BY_LAW,
                             hpt_expect("/cleared", json_object(), json_pack("{s:O}", pointer, now),
                                        "a merge patch's null did not take %s out of %s", pointer,
                                        seen->label)));
    }
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"patch", HPT_ROLE_PATCH, 14, "_by_merge_patch", .only_in_focus = true,
     .operation = second_form},
    {"patch", HPT_ROLE_PATCH, 12, "_members", .only_in_focus = true, .operation = either_form,
     .fits = has_nested_field, .draw = draw_members_alone},
    {0},
};

const hpt_law hpt_merge_patch = {
    ID,
    "A merge patch merges nested objects, and clears by null",
    applies,
    steps,
    .draw = draw_nested_patch,
    .check_write = check_write,
    .check_field = check_field,
    .check_read = check_read,
};
