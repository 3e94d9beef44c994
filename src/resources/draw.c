#include "resources/draw.h"

#include "openapi/document/path.h"
#include "openapi/generate/generate.h"
#include "openapi/generate/sample.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/target.h>

static void fix(json_t *fixed, const char *group, const char *name, json_t *value)
{
    g_autofree char *place = g_strconcat("/", group, "/", name, NULL);
    json_object_set_new(fixed, place, value);
}

/* An id starts with the namespace whatever its field is called. */
static json_t *draw_id(hpt_choices *choices, const hpt_schema *schema)
{
    return schema
               ? hpt_draw_value(choices, schema, "id", &(hpt_draw_options){.prefix = HPT_NAMESPACE})
               : json_sprintf(HPT_NAMESPACE "%c", (char)('a' + hpt_draw_index(choices, 8)));
}

static void fix_fields(hpt_choices *choices, const hpt_part *part, json_t *fixed)
{
    const char *id = hpt_part_id_field(part), *name;
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    json_t *value;
    json_object_foreach (part->resource->references, name, value)
        if (!hpt_recipe_pins(part->recipe, hpt_part_place(part, name)))
            fix(fixed, "body", name, json_null());
    json_object_foreach (part->resource->fixed, name, value)
        fix(fixed, "body", name, json_incref(value));
    const char *shown = part->resource->id.shown_as;
    const hpt_field *field = sent ? hpt_shape_field(sent, shown) : NULL;
    if (field && (!field->required || !hpt_part_makes(part)))
        fix(fixed, "body", shown, json_null());
    if (*id)
        fix(fixed, "body", id,
            hpt_part_makes(part) ? draw_id(choices, hpt_shape_member(sent, id)) : json_null());
}

static json_t *wrapped(json_t *value, const char *pointer)
{
    g_auto(GStrv) keys = g_strsplit(pointer, "/", -1);
    for (guint i = g_strv_length(keys); i-- > 1;)
        value = g_str_equal(keys[i], "0") ? json_pack("[o]", value)
                                          : json_pack("{s:o}", keys[i], value);
    return value;
}

static void leave_out_optional(hpt_choices *choices, const hpt_part *part, json_t *fixed)
{
    const hpt_parameters *parameters = &part->operation->parameters;
    for (size_t i = 0; i < parameters->count; i++)
        if (!parameters->at[i].required)
            fix(fixed, hpt_location_names[parameters->at[i].in], parameters->at[i].name,
                json_null());
    /* A document may call a field optional that the server needs, so some are tried. */
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    if (!sent || hpt_shape_of(hpt_part_sent(part))->alternatives.count ||
        hpt_draw_bool(choices, 0.3))
        return;
    for (size_t i = 0; i < sent->field_count; i++)
        if (!sent->fields[i].required && !hpt_name_among(sent->fields[i].name, HPT_WORDS_TITLE))
            fix(fixed, "body", sent->fields[i].name, json_null());
}

json_t *hpt_part_draw(hpt_choices *choices, const hpt_part *part, const json_t *values, bool plain)
{
    const hpt_operation *operation = part->operation;
    const hpt_resource *resource = part->resource;
    json_auto_t *fixed = json_object();
    size_t path_parameters = hpt_path_parameter_count(operation->path);
    size_t filled = hpt_part_filled_parameters(part);
    for (size_t i = 0; i < path_parameters && (i < filled || part->role == HPT_ROLE_CREATE); i++)
        fix(fixed, "path", operation->parameters.at[i].name,
            i < filled ? json_null() : draw_id(choices, operation->parameters.at[i].schema));
    if (plain)
        leave_out_optional(choices, part, fixed);
    if (resource && part->role != HPT_ROLE_ACTION)
        fix_fields(choices, part, fixed);

    /* The generator is shown the instance without its envelope. */
    hpt_operation bare = *operation;
    hpt_content content = operation->body ? *operation->body : (hpt_content){0};
    const char *envelope = hpt_part_envelope(part), *id = hpt_part_id_field(part);
    if (*envelope) {
        content = (hpt_content){content.media_type, hpt_part_sent(part)};
        bare.body = &content;
    }
    bool names = hpt_part_makes(part) || part->role == HPT_ROLE_REPLACE;
    json_t *arguments = hpt_draw_arguments(
        choices, &bare, &(hpt_draw_options){values, fixed, names ? HPT_NAMESPACE : NULL});
    /* A batch may leave its items open, and an instance is an object all the same. */
    if (*envelope && !json_is_object(json_object_get(arguments, "body")))
        json_object_set_new(arguments, "body", json_object());
    json_t *body = json_object_get(arguments, "body");
    g_autofree char *place = g_strconcat("/body/", id, NULL);
    if (*id && hpt_part_makes(part))
        json_object_set(body, id, json_object_get(fixed, place));
    if (body && *envelope)
        json_object_set_new(arguments, "body", wrapped(json_incref(body), envelope));
    hpt_follow_recipe(choices, part, arguments, plain);
    return arguments;
}

/* Gives the namespace to a text field that reads show: one that was drawn, or else any. */
static void put_namespace(const hpt_part *part, json_t *body)
{
    const hpt_resource *resource = part->resource;
    const hpt_shape *sent = hpt_shape_of(hpt_part_sent(part)),
                    *shown = hpt_object_shape(hpt_resource_shown(resource));
    json_auto_t *plain = json_string("a");
    for (int adds = 0; adds < 2 && !sent->alternatives.count; adds++) {
        for (const hpt_field *field = sent->fields;
             field && field < sent->fields + sent->field_count; field++) {
            json_t *value = json_object_get(body, field->name);
            if ((adds ? value && !hpt_text_is(value, "", "") : !json_string_length(value)) ||
                !hpt_schema_means(field->schema, HPT_TYPE_STRING) ||
                hpt_shape_of(field->schema)->read_only ||
                (shown->field_count && !hpt_shape_field(shown, field->name)) ||
                json_object_get(resource->references, field->name) ||
                json_object_get(resource->fixed, field->name) ||
                hpt_recipe_is_choosy(part, field->name) ||
                g_str_equal(field->name, resource->id.shown_as) ||
                (!value && !hpt_name_among(field->name, HPT_WORDS_FREE_TEXT)))
                continue;
            json_auto_t *marked =
                hpt_with_namespace(field->schema, json_string_length(value) ? value : plain);
            if (hpt_carries_namespace(marked, HPT_NAMESPACE) &&
                json_object_set(body, field->name, marked) == 0)
                return;
        }
    }
}

/* To become the default, an instance of ours would take that from somebody else's. */
static void lower_sole_flags(const hpt_resource *resource, json_t *body)
{
    const char *name;
    json_t *value;
    json_object_foreach (body, name, value)
        if (json_is_true(value) && (hpt_name_among(name, HPT_WORDS_SOLE_FLAG) ||
                                    hpt_resource_behaviours(resource, name) & HPT_SOLE))
            json_object_set_new(body, name, json_false());
}

void hpt_part_make_safe(const hpt_part *part, json_t *arguments)
{
    hpt_disarm_ids(part, arguments);
    if (!part->resource || part->resource->nested)
        return;
    lower_sole_flags(part->resource, hpt_part_body(part, arguments));
    hpt_part_mark(part, arguments);
}

void hpt_part_mark(const hpt_part *part, json_t *arguments)
{
    json_t *body = hpt_part_body(part, arguments);
    if (part->role == HPT_ROLE_CREATE && json_is_object(body) &&
        !hpt_carries_namespace(body, HPT_NAMESPACE) &&
        !hpt_carries_namespace(json_object_get(arguments, "path"), HPT_NAMESPACE))
        put_namespace(part, body);
}
