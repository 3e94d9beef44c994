#include "openapi/generate/draw.h"

#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"

static hpt_carrier carrier_of(const hpt_parameter *parameter)
{
    const hpt_shape *shape = hpt_shape_as(parameter->schema, HPT_TYPE_ARRAY | HPT_TYPE_OBJECT);
    if (parameter->whole_query)
        return HPT_CARRIED_AS_TEXT;
    bool paired = parameter->in == HPT_IN_QUERY &&
                  (parameter->explode || parameter->style >= HPT_STYLE_DEEP_OBJECT);
    if ((shape && shape->likely != HPT_TYPE_ANY && !paired) || parameter->style == HPT_STYLE_COOKIE)
        return HPT_CARRIED_IN_LIST;
    if (parameter->in == HPT_IN_QUERY)
        return HPT_CARRIED_AS_TEXT;
    return parameter->in == HPT_IN_PATH ? HPT_CARRIED_IN_PATH : HPT_CARRIED_IN_HEADER;
}

/* In /{sha}.{format}, a value with a dot would be read as part of its neighbour. */
static bool blurs_path(const char *path, const hpt_parameter *parameter, const json_t *value)
{
    if (parameter->in != HPT_IN_PATH || !json_is_string(value))
        return false;
    g_autofree char *braced = g_strconcat("{", parameter->name, "}", NULL);
    const char *at = strstr(path, braced);
    return at && strpbrk(json_string_value(value), (char[]){at[-1], at[strlen(braced)], '\0'}) &&
           (at[-1] != '/' || !strchr("/", at[strlen(braced)]));
}

/* For a schema such as ^shelves/[a-z]+$, which has no value without a slash. It goes as %2F. */
static json_t *draw_with_slashes(hpt_drawer *drawer, const hpt_parameter *parameter, hpt_slot slot)
{
    slot.carrier = HPT_CARRIED_AS_LINE;
    for (; slot.nudge < HPT_DRAW_TRIES; slot.nudge++) {
        json_auto_t *value = hpt_draw_in(drawer, parameter->schema, slot);
        if (!json_is_string(value))
            return NULL;
        g_autofree char *escaped = g_uri_escape_string(json_string_value(value), NULL, FALSE);
        if (!hpt_path_has_dot_segment(escaped))
            return json_incref(value);
    }
    return NULL;
}

static json_t *draw_parameter(hpt_drawer *drawer, const hpt_operation *operation,
                              const hpt_parameter *parameter)
{
    const json_t *fixed =
        hpt_fixed_value(drawer, hpt_location_names[parameter->in], parameter->name);
    if (fixed)
        return hpt_fixed_copy(fixed);
    hpt_slot slot = {parameter->name, carrier_of(parameter), 1};
    json_t *value = NULL;
    hpt_span_begin(drawer->choices, "optional");
    if (parameter->required ||
        hpt_draw_bool(drawer->choices, hpt_optional_chance(operation->parameters.count))) {
        value = hpt_draw_example(drawer, parameter->schema, parameter->examples, slot);
        value = value ? value : hpt_draw_in(drawer, parameter->schema, slot);
    }
    for (int tries = 0; tries < HPT_DRAW_TRIES && blurs_path(operation->path, parameter, value);
         tries++) {
        json_decref(value);
        value = hpt_draw_in(drawer, parameter->schema, slot);
    }
    if (!value && parameter->in == HPT_IN_PATH)
        value = draw_with_slashes(drawer, parameter, slot);
    hpt_span_end(drawer->choices);
    hpt_assume(drawer->choices, value || !parameter->required);
    return value;
}

static json_t *draw_body(hpt_drawer *drawer, const hpt_operation *operation)
{
    const json_t *fixed = json_object_get(drawer->options.fixed, "/body");
    if (fixed)
        return hpt_fixed_copy(fixed);
    const hpt_content *content = operation->body;
    const hpt_shape *object = hpt_shape_as(content->schema, HPT_TYPE_OBJECT);
    /* Documents often forget to say that a body with required fields is itself required. */
    bool needed = operation->body_required || drawer->options.prefix;
    for (size_t i = 0; object && i < object->field_count; i++)
        needed |=
            object->fields[i].required || hpt_fixed_value(drawer, "body", object->fields[i].name);
    if (!needed && !hpt_draw_bool(drawer->choices, 0.9))
        return NULL;
    hpt_media media = hpt_media_of(content->media_type);
    bool json = media == HPT_MEDIA_JSON ||
                (media == HPT_MEDIA_OTHER && object && object->likely == HPT_TYPE_OBJECT);
    hpt_slot slot = {"", content->xml_root ? HPT_CARRIED_AS_LINE
                         : json            ? HPT_CARRIED_AS_JSON
                                           : HPT_CARRIED_AS_TEXT};
    json_t *body = hpt_draw_example(drawer, content->schema, content->examples, slot);
    if (!body && media <= HPT_MEDIA_MULTIPART && object && object->likely == HPT_TYPE_ANY &&
        !object->loose)
        body = hpt_draw_object(drawer, object, slot);
    body = body ? body : hpt_draw_in(drawer, content->schema, slot);
    hpt_assume(drawer->choices, body || !operation->body_required);
    return body;
}

json_t *hpt_draw_arguments(hpt_choices *choices, const hpt_operation *operation,
                           const hpt_draw_options *options)
{
    hpt_drawer drawer = {choices, options ? *options : (hpt_draw_options){0}};
    json_t *arguments = json_object();
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        hpt_arguments_put(arguments, parameter, draw_parameter(&drawer, operation, parameter));
    }
    if (operation->body)
        json_object_set_new(arguments, "body", draw_body(&drawer, operation));
    return arguments;
}
