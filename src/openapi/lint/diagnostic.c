#include "openapi/lint/diagnostic.h"

char *hpt_pointer_parameter(const char *pointer)
{
    static const char *const spellings[][2] = {{"/[]", "[]"}, {"/", "."}, {"~1", "/"}, {"~0", "~"}};
    const char *inside = *pointer ? strchr(pointer + 1, '/') : NULL;
    bool named = inside && !g_str_has_prefix(inside, "/[]");
    GString *name = g_string_new(named ? inside + 1 : pointer + (*pointer == '/'));
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(name, spellings[i][0], spellings[i][1], 0);
    return g_string_free(name, FALSE);
}

static char *declared_type(const hpt_schema *schema)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    if (shape->likely == HPT_TYPE_ANY)
        return NULL;
    g_autofree char *names = hpt_type_names(shape->likely);
    return shape->format ? g_strdup_printf("%s (%s)", names, shape->format) : g_strdup(names);
}

json_t *hpt_diagnostic_detail(const hpt_diagnostic *diagnostic)
{
    const char *pointer = diagnostic->pointer ? diagnostic->pointer : "";
    unsigned type = hpt_type_of(diagnostic->value);
    g_autofree char *path = g_strjoin(*pointer ? " " : "", pointer, diagnostic->reason, NULL);
    g_autofree char *location = *pointer ? g_strndup(pointer + 1, strcspn(pointer + 1, "/")) : NULL;
    g_autofree char *parameter = hpt_pointer_parameter(pointer);
    g_autofree char *declared = declared_type(diagnostic->schema);
    g_autofree char *offending =
        type ? hpt_type_names(type == HPT_TYPE_FRACTION ? HPT_TYPE_NUMBER : type) : NULL;
    return json_pack("{s:s, s:s*, s:s, s:s, s:s*, s:s*}", "path", path, "location", location,
                     "parameter", parameter, "reason", diagnostic->reason, "declared_type",
                     declared, "value_type", offending);
}

json_t *hpt_diagnostic_new(const hpt_diagnostic *diagnostic, const char *check,
                           const char *operation, const char *message)
{
    json_auto_t *detail = hpt_diagnostic_detail(diagnostic);
    json_t *divergence =
        json_pack("{s:o, s:s, s:s, s:s++, s:O*}", "signature",
                  json_sprintf("%s %s %s", check, operation, hpt_json_text(detail, "/path")),
                  "check", check, "operation", operation, "message", operation, ": ", message,
                  "warning", diagnostic->warning ? json_true() : NULL);
    json_object_update(divergence, detail);
    return divergence;
}

const hpt_field *hpt_field_like_parameter(const hpt_operation *operation,
                                          const hpt_parameter *parameter)
{
    const hpt_shape *body =
        operation->body ? hpt_shape_as(operation->body->schema, HPT_TYPE_OBJECT) : NULL;
    const hpt_field *field = body ? hpt_shape_field(body, parameter->name) : NULL;
    const hpt_shape *shape = hpt_shape_of(field ? field->schema : NULL);
    bool alike = shape->likely & hpt_shape_of(parameter->schema)->likely & ~HPT_TYPE_NULL;
    return field && alike && !shape->read_only ? field : NULL;
}
