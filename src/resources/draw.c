#include "resources/draw.h"

#include "openapi/document/path.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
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
    return arguments;
}

json_t *hpt_with_namespace(const hpt_schema *schema, const json_t *value)
{
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (!json_is_string(value) || !text ||
        g_str_has_prefix(json_string_value(value), HPT_NAMESPACE))
        return hpt_json_ref(value);
    g_autofree char *whole = g_strconcat(HPT_NAMESPACE, json_string_value(value), NULL);
    g_autofree char *cut =
        g_utf8_substring(whole, 0, (glong)MIN((size_t)g_utf8_strlen(whole, -1), text->length.max));
    json_auto_t *named = json_string(cut);
    return hpt_json_ref(g_str_has_prefix(cut, HPT_NAMESPACE) &&
                                hpt_schema_accepts(schema, named, HPT_ASSERT_FORMATS)
                            ? named
                            : value);
}
