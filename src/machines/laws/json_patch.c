/*
 * A JSON Patch is applied to the instance's last read, and the model is told what that comes to.
 *
 * It has up to three of add, replace, remove and a test that fails. A failed test must be refused,
 * and a refused patch must change nothing. It is not modelled where reads lag or have an envelope.
 */
#include "machines/laws/json_patch.h"

#include "machines/laws/law.h"
#include "openapi/document/wire.h"
#include "openapi/generate/sample.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "resources/follow_recipe.h"
#include "util/json_edit.h"
#include "util/json_patch.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define ID "json-patch"
#define MORE_CHANCE 0.4
#define MOST_OPERATIONS 3
#define FILLED_CHANCE 0.6
/* Of a list or a map against that of a plain field. */
#define CONTAINER_WEIGHT 4
#define SAMPLES 4
/* No write sends this, so a test for it must fail. */
#define NEVER HPT_NAMESPACE "never written"

/*
 * The keys of an instance's memory: what it should be now; whether that was worked out and not
 * read; and the fields that a patch has touched since its last read.
 */
#define ITEM "item"
#define PREDICTED "predicted"
#define TOUCHED "touched"

/* The write whose body says which fields there are to patch. */
static hpt_part writer_of(const hpt_resource *resource)
{
    hpt_role role = resource->operations[HPT_ROLE_REPLACE] ? HPT_ROLE_REPLACE : HPT_ROLE_CREATE;
    return hpt_resource_part(resource, role, resource->operations[role]);
}

static bool takes_json_patch(const hpt_operation *patch)
{
    return patch && patch->body && strstr(patch->body->media_type, "json-patch") &&
           hpt_schema_means(patch->body->schema, HPT_TYPE_ARRAY);
}

static bool can_be_modelled(const hpt_resource *resource)
{
    return !*resource->item_at && resource->operations[HPT_ROLE_READ] &&
           writer_of(resource).operation;
}

/* That form has no recipe of its own, and so nothing to say that it is unsafe. */
const hpt_operation *hpt_json_patch_form(const hpt_resource *resource)
{
    const hpt_operation *patch = resource->operations[HPT_ROLE_PATCH];
    const json_t *recipe = hpt_resource_part(resource, HPT_ROLE_PATCH, patch).recipe;
    return patch && takes_json_patch(patch->as_json_patch) && can_be_modelled(resource) &&
                   !json_is_true(hpt_recipe_get(recipe, HPT_RECIPE_STRANDS))
               ? patch->as_json_patch
               : NULL;
}

static bool applies(const hpt_resource *resource)
{
    return (takes_json_patch(resource->operations[HPT_ROLE_PATCH]) && can_be_modelled(resource)) ||
           hpt_json_patch_form(resource);
}

static GPtrArray *free_fields(const hpt_part *writer)
{
    const hpt_resource *resource = writer->resource;
    const hpt_shape *sent = hpt_object_shape(hpt_part_sent(writer));
    GPtrArray *fields = g_ptr_array_new();
    for (size_t i = 0; i < sent->field_count; i++) {
        const char *name = sent->fields[i].name;
        hpt_input input = hpt_part_at(writer, hpt_part_place(writer, name));
        if (!hpt_shape_of(input.schema)->read_only && !hpt_input_is_reserved(writer, &input) &&
            !hpt_recipe_is_choosy(writer, name) && !json_object_get(resource->fixed, name) &&
            !g_str_equal(name, resource->id.sent_as) && !g_str_equal(name, resource->id.shown_as))
            g_ptr_array_add(fields, (void *)&sent->fields[i]);
    }
    return fields;
}

/* A value (new) for a field, or NULL. In a patch, nothing would show that it could be an id. */
static json_t *draw_value(hpt_choices *choices, const hpt_part *writer, const hpt_field *field)
{
    const char *place = hpt_part_place(writer, field->name);
    json_auto_t *arguments = json_object();
    hpt_json_put(
        arguments, place,
        hpt_sample(field->schema, field->name, (unsigned)hpt_draw_index(choices, SAMPLES)));
    json_auto_t *sample = json_deep_copy(hpt_json_at(arguments, place));
    hpt_part_make_safe(writer, arguments);
    return hpt_json_equal(sample, hpt_json_at(arguments, place)) ? json_incref(sample) : NULL;
}

static json_t *operation_on(const char *op, const char *path, const char *below,
                            const json_t *value)
{
    return json_pack("{s:s, s:s+, s:O*}", "op", op, "path", path, below, "value", value);
}

/* One operation (new) on an element of a list, or on a member of a map. */
static json_t *draw_inside(hpt_choices *choices, const char *path, const hpt_field *field,
                           json_t *value)
{
    static const char *const places[] = {"/-", "/0", "/1"}, *const keys[] = {"/a", "/b", "/a~1b"};
    const hpt_shape *object = hpt_object_shape(field->schema);
    bool removes = hpt_draw_bool(choices, 0.3);
    if (json_is_array(value)) {
        const char *place = places[removes + hpt_draw_index(choices, HPT_COUNT(places) - removes)];
        return operation_on(removes ? "remove" : "add", path, place,
                            removes ? NULL : json_array_get(value, 0));
    }
    void *member = json_object_iter(value);
    g_autofree char *own = hpt_pointer_below("", json_object_iter_key(member));
    const char *key = object->field_count ? own : HPT_ONE_OF(choices, keys);
    removes &= !object->field_count;
    return operation_on(removes ? "remove" : "add", path, key,
                        removes ? NULL : json_object_iter_value(member));
}

static json_t *draw_operation(hpt_choices *choices, const hpt_part *writer, const hpt_field *field)
{
    enum {
        REPLACE,
        ADD,
        INSIDE,
        REMOVE,
        FAIL
    };
    json_auto_t *value = draw_value(choices, writer, field);
    g_autofree char *path = hpt_pointer_below("", field->name);
    /* A name stays, since it shows whose the instance is. */
    bool may_go = !field->required && !hpt_name_among(field->name, HPT_WORDS_NAMESPACED);
    const unsigned weights[] = {4, 1, json_array_size(value) || json_object_size(value) ? 12 : 0,
                                may_go ? 2 : 0, 1};
    size_t what = hpt_draw_weighted(choices, weights, HPT_COUNT(weights));
    json_auto_t *never = json_string(NEVER);
    if (what == FAIL)
        return operation_on("test", path, "", never);
    if (!value)
        return NULL;
    if (what == INSIDE)
        return draw_inside(choices, path, field, value);
    return operation_on(what == REMOVE ? "remove"
                        : what == ADD  ? "add"
                                       : "replace",
                        path, "", what == REMOVE ? NULL : value);
}

/* An index into an empty list tells nothing, so a list is often filled first. */
static void draw_on_field(hpt_choices *choices, const hpt_part *writer, const hpt_field *field,
                          json_t *patch)
{
    g_autofree char *path = hpt_pointer_below("", field->name);
    json_auto_t *list =
        hpt_schema_means(field->schema, HPT_TYPE_ARRAY) && hpt_draw_bool(choices, FILLED_CHANCE)
            ? draw_value(choices, writer, field)
            : NULL;
    if (json_array_size(list) == 1)
        json_array_append_new(patch, operation_on("add", path, "", list));
    json_array_append_new(patch, draw_operation(choices, writer, field));
}

void hpt_draw_json_patch(hpt_draft *draft)
{
    hpt_part writer = writer_of(draft->part->resource);
    g_autoptr(GPtrArray) fields =
        takes_json_patch(draft->part->operation) ? free_fields(&writer) : NULL;
    if (!fields || !fields->len)
        return;
    g_autofree unsigned *weights = g_new(unsigned, fields->len);
    for (guint i = 0; i < fields->len; i++)
        weights[i] = hpt_schema_means(((const hpt_field *)fields->pdata[i])->schema,
                                      HPT_TYPE_ARRAY | HPT_TYPE_OBJECT)
                         ? CONTAINER_WEIGHT
                         : 1;
    json_t *patch = json_array();
    bool more = true;
    for (int i = 0; more && i < MOST_OPERATIONS; i++) {
        hpt_span_begin(draft->choices, "optional");
        more = !i || hpt_draw_bool(draft->choices, MORE_CHANCE);
        if (more)
            draw_on_field(draft->choices, &writer,
                          fields->pdata[hpt_draw_weighted(draft->choices, weights, fields->len)],
                          patch);
        hpt_span_end(draft->choices);
    }
    json_object_set_new(draft->arguments, "body", patch);
}

/* The names (a new set) of the fields that a patch writes. NULL if it writes the whole instance. */
static json_t *touched_by(const json_t *patch)
{
    json_auto_t *names = json_object();
    for (size_t i = 0; i < json_array_size(patch); i++) {
        const json_t *operation = json_array_get(patch, i);
        g_auto(GStrv) to = hpt_pointer_keys(hpt_json_text(operation, "/path")),
                      from = hpt_pointer_keys(hpt_json_text(operation, "/from"));
        if (!*to)
            return NULL;
        if (!hpt_text_is(operation, "/op", "test"))
            json_object_set(names, *to, json_true());
        if (*from && hpt_text_is(operation, "/op", "move"))
            json_object_set(names, *from, json_true());
    }
    return json_incref(names);
}

/* A server may keep a list as a set, so only a read tells what is at an index. */
static bool goes_by_index(const json_t *patch)
{
    for (size_t i = 0; i < json_array_size(patch); i++)
        if (hpt_text_matches("/\\d+(/|$)", hpt_json_text(json_array_get(patch, i), "/path")))
            return true;
    return false;
}

/* The instance (new) as the write should leave it, or NULL if that is not known. */
static json_t *result_of(const hpt_write_seen *seen)
{
    const json_t *memory = hpt_law_recall(ID, seen->store, seen->label),
                 *item = json_object_get(memory, ITEM);
    if (!item || seen->part->role != HPT_ROLE_PATCH ||
        (json_object_get(memory, PREDICTED) && goes_by_index(seen->body)))
        return NULL;
    return hpt_json_patched(item, seen->body);
}

static json_t *interpret(const hpt_write_seen *seen)
{
    json_auto_t *result = result_of(seen);
    json_t *fields = result ? touched_by(seen->body) : NULL, *mark;
    const char *name;
    json_object_foreach (fields, name, mark)
        json_object_set(fields, name,
                        json_object_get(result, name) ? json_object_get(result, name)
                                                      : json_null());
    return fields;
}

static bool has_failing_test(const json_t *patch)
{
    for (size_t i = 0; i < json_array_size(patch); i++)
        if (hpt_text_is(json_array_get(patch, i), "/op", "test") &&
            hpt_text_is(json_array_get(patch, i), "/value", NEVER))
            return true;
    return false;
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    if (seen->refused)
        return hpt_pass();
    if (seen->part->role == HPT_ROLE_PATCH && !seen->write.deferred &&
        has_failing_test(seen->body) &&
        hpt_store_state(hpt_store_instance(seen->store, seen->label)) == HPT_LIVE)
        return hpt_fail("/test", "a JSON Patch of %s was accepted, though its test fails",
                        seen->label);
    json_auto_t *result = seen->write.fields && json_is_array(seen->body) ? result_of(seen) : NULL;
    /* Any other write may change any instance, as by taking a tag off it. */
    if (seen->part->role != HPT_ROLE_PATCH && seen->part->role != HPT_ROLE_CREATE)
        json_object_del(seen->store.model, ID);
    json_object_del(json_object_get(seen->store.model, ID),
                    seen->holder ? seen->holder : seen->label);
    if (result)
        json_object_update_new(hpt_law_memory(ID, seen->store, seen->label),
                               json_pack("{s:o, s:b, s:o}", ITEM, json_deep_copy(result), PREDICTED,
                                         true, TOUCHED, touched_by(seen->body)));
    return hpt_pass();
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    const char *label = json_string_value(hpt_get(seen->instance, HPT_KEY_LABEL));
    if (seen->listed || seen->expected != seen->value ||
        !json_object_get(json_object_get(hpt_law_recall(ID, seen->store, label), TOUCHED),
                         seen->name))
        return hpt_pass();
    g_autofree char *path = g_strconcat("/", hpt_field_name(seen), NULL);
    return hpt_wrong_field(seen, HPT_BY_LAW, path, "is not what its JSON Patch makes of it");
}

static hpt_verdict check_read(const hpt_read_seen *seen)
{
    if (!applies(seen->kind->resource))
        return hpt_pass();
    json_t *memory = hpt_law_memory(ID, seen->store, seen->label);
    json_object_clear(memory);
    if (!seen->kind->lags)
        json_object_set_new(memory, ITEM, json_deep_copy(seen->item));
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"patch", HPT_ROLE_PATCH, 14, "_by_json_patch", .only_in_focus = true,
     .operation = hpt_json_patch_form, .draw = hpt_draw_json_patch},
    {0},
};

const hpt_law hpt_json_patch = {
    ID,
    "A JSON Patch does what its operations say, or nothing",
    applies,
    steps,
    .draw = hpt_draw_json_patch,
    .check_write = check_write,
    .check_field = check_field,
    .check_read = check_read,
    .interpret = interpret,
};
