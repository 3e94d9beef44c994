/* Writing requests. wire_read.c reads them. */
#include "openapi/document/wire.h"

#include "openapi/jsonschema/shape.h"

const char *hpt_style_separator(hpt_style style)
{
    static const char *const separators[HPT_STYLES] = {
        [HPT_STYLE_SPACES] = " ", [HPT_STYLE_PIPES] = "|", [HPT_STYLE_TABS] = "\t"};
    return separators[style] ? separators[style] : ",";
}

static void append_text(GString *out, const char *text, size_t length, bool escape)
{
    g_autofree char *escaped =
        escape ? g_uri_escape_bytes((const guint8 *)text, length, NULL) : NULL;
    g_string_append_len(out, escape ? escaped : text, escape ? -1 : (gssize)length);
}

static void append_json(GString *out, const json_t *value, bool escape)
{
    g_autofree char *text = hpt_json_dump(value);
    append_text(out, text, strlen(text), escape);
}

/* A string goes as it is, and anything else as JSON. */
static void append_value(GString *out, const json_t *value, bool escape)
{
    if (json_is_string(value))
        append_text(out, json_string_value(value), json_string_length(value), escape);
    else
        append_json(out, value, escape);
}

/* A value's elements, or its keys and members, with `between` them. */
static void append_joined(GString *out, const hpt_parameter *parameter, const json_t *value,
                          const char *between)
{
    bool escape = parameter->in != HPT_IN_HEADER;
    const char *key;
    size_t i;
    json_t *member;
    if (parameter->style == HPT_STYLE_JSON) {
        append_json(out, value, escape);
        return;
    }
    json_array_foreach (value, i, member) {
        g_string_append(out, i ? between : "");
        append_value(out, member, escape);
    }
    json_object_foreach ((json_t *)value, key, member) {
        g_string_append(out, i++ ? between : "");
        append_text(out, key, strlen(key), escape);
        g_string_append(out, parameter->explode ? "=" : between);
        append_value(out, member, escape);
    }
    if (!json_is_array(value) && !json_is_object(value))
        append_value(out, value, escape);
}

/* Appends `lead` and name=value, once or for each member as the style asks. */
static void append_pairs(GString *out, const hpt_parameter *parameter, const json_t *value,
                         const char *lead)
{
    bool deep = parameter->style == HPT_STYLE_DEEP_OBJECT;
    bool splits = (deep || parameter->explode) && parameter->style != HPT_STYLE_JSON;
    if (json_is_null(value))
        return;
    if (!splits || (!json_is_array(value) && !json_is_object(value))) {
        g_autofree char *between =
            g_uri_escape_string(hpt_style_separator(parameter->style), ",", FALSE);
        g_string_append(out, lead);
        g_string_append_uri_escaped(out, parameter->name, NULL, FALSE);
        g_string_append_c(out, '=');
        append_joined(out, parameter, value, between);
        return;
    }
    hpt_parameter inner = {parameter->name, parameter->in, .style = HPT_STYLE_FORM};
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member) {
        inner.style = json_is_string(member) ? HPT_STYLE_FORM : HPT_STYLE_JSON;
        append_pairs(out, &inner, member, lead);
    }
    json_object_foreach ((json_t *)value, key, member) {
        g_autofree char *name =
            deep ? g_strdup_printf("%s[%s]", parameter->name, key) : g_strdup(key);
        inner.name = name;
        inner.style = deep                     ? HPT_STYLE_DEEP_OBJECT
                      : json_is_object(member) ? HPT_STYLE_JSON
                                               : HPT_STYLE_FORM;
        inner.explode = true;
        append_pairs(out, &inner, member, lead);
    }
}

static hpt_parameter declared(const hpt_parameters *parameters, hpt_location in, const char *name)
{
    const hpt_parameter *found = hpt_parameters_find(parameters, in, name);
    return found ? *found : hpt_parameter_default(name, in);
}

/* A whole object as pairs, with `between` them. */
static void append_group(GString *out, const hpt_parameters *parameters, hpt_location in,
                         const json_t *group, const char *between)
{
    size_t start = out->len;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)group, name, value) {
        hpt_parameter parameter = declared(parameters, in, name);
        append_pairs(out, &parameter, value, between);
    }
    if (out->len > start)
        g_string_erase(out, (gssize)start, (gssize)strlen(between));
}

static bool append_parameter(GString *out, const hpt_operation *operation, const char *name,
                             const json_t *value, GError **error)
{
    if (!value || json_is_null(value))
        return hpt_refuse(error, "%s %s: the path parameter %s has no value", operation->method,
                          operation->path, name);
    hpt_parameter parameter = declared(&operation->parameters, HPT_IN_PATH, name);
    size_t start = out->len;
    bool label = parameter.style == HPT_STYLE_LABEL;
    if (parameter.style == HPT_STYLE_MATRIX)
        append_pairs(out, &parameter, value, ";");
    else
        append_joined(g_string_append(out, label ? "." : ""), &parameter, value,
                      label && parameter.explode ? "." : ",");
    const char *text = out->str + start;
    if (strlen(text) <= 2 && !text[strspn(text, ".")])
        return hpt_refuse(
            error, "%s %s: the path parameter %s is \"%s\", which would reach another resource",
            operation->method, operation->path, name, text);
    return true;
}

static char *write_target(const hpt_operation *operation, const json_t *arguments, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = operation->path; *at;) {
        const char *close = *at == '{' ? strchr(at, '}') : NULL;
        size_t length = close ? (size_t)(close + 1 - at) : 1 + strcspn(at + 1, "{");
        g_autofree char *piece = close ? g_strndup(at + 1, length - 2) : g_strndup(at, length);
        const json_t *value = json_object_get(json_object_get(arguments, "path"), piece);
        if (!close)
            g_string_append_uri_escaped(out, piece, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?%",
                                        FALSE);
        else if (!append_parameter(out, operation, piece, value, error))
            return NULL;
        at += length;
    }
    size_t end = out->len;
    append_group(out, &operation->parameters, HPT_IN_QUERY, json_object_get(arguments, "query"),
                 "&");
    if (out->len > end)
        g_string_insert_c(out, (gssize)end, memchr(out->str, '?', end) ? '&' : '?');
    return g_string_free(g_steal_pointer(&out), FALSE);
}

bool hpt_fits_a_header(const char *text)
{
    while (*text == '\t' || !g_ascii_iscntrl(*text))
        text++;
    return !*text;
}

static bool write_headers(json_t *headers, const hpt_operation *operation, const json_t *arguments,
                          GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(arguments, "header"), name, value) {
        hpt_parameter parameter = declared(&operation->parameters, HPT_IN_HEADER, name);
        append_joined(g_string_truncate(text, 0), &parameter, value,
                      hpt_style_separator(parameter.style));
        bool legal = *name && !name[strspn(name, HPT_HEADER_NAME_CHARACTERS)] &&
                     strlen(text->str) == text->len && hpt_fits_a_header(text->str);
        if (!legal)
            return hpt_refuse(error, "%s %s: the header %s has a character that HTTP forbids there",
                              operation->method, operation->path, name);
        if (!json_is_null(value))
            json_object_set_new(headers, name, json_string(text->str));
    }
    append_group(g_string_truncate(text, 0), &operation->parameters, HPT_IN_COOKIE,
                 json_object_get(arguments, "cookie"), "; ");
    if (text->len)
        json_object_set_new(headers, "Cookie", json_string(text->str));
    return true;
}

static void append_part(GString *out, const char *boundary, const char *name,
                        const hpt_schema *schema, const json_t *value)
{
    g_string_append_printf(out, "--%s\r\nContent-Disposition: form-data; name=\"", boundary);
    g_string_append_uri_escaped(out, name, "[]$@: ", TRUE);
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (json_is_string(value) && shape && g_strcmp0(shape->format, "binary") == 0)
        g_string_append(out,
                        "\"; filename=\"upload.txt\"\r\nContent-Type: application/octet-stream");
    else if (json_is_object(value) || json_is_array(value))
        g_string_append(out, "\"\r\nContent-Type: application/json");
    else
        g_string_append_c(out, '"');
    append_value(g_string_append(out, "\r\n\r\n"), value, false);
    g_string_append(out, "\r\n");
}

/* Returns the content type. The boundary is a hash of the body: repeatable, and not inside it. */
static char *write_multipart(GString *out, const hpt_schema *schema, const json_t *body)
{
    g_autofree char *text = hpt_json_dump(body);
    g_autofree char *boundary = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_OBJECT);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)body, name, value) {
        const hpt_schema *field = hpt_shape_member(shape, name);
        for (size_t i = 0; i < json_array_size(value); i++)
            append_part(out, boundary, name,
                        hpt_shape_element(hpt_shape_as(field, HPT_TYPE_ARRAY), i),
                        json_array_get(value, i));
        if (!json_is_array(value) && !json_is_null(value))
            append_part(out, boundary, name, field, value);
    }
    g_string_append_printf(out, "--%s--\r\n", boundary);
    return g_strconcat("multipart/form-data; boundary=", boundary, NULL);
}

/* Returns the content type. */
static char *write_body(GString *out, const hpt_content *content, const json_t *body)
{
    static const hpt_content undeclared = {"application/json"};
    content = content ? content : &undeclared;
    const char *type = content->media_type;
    if (strchr(type, '*') || !hpt_fits_a_header(type))
        type = json_is_string(body) ? "application/octet-stream" : "application/json";
    hpt_media media = hpt_media_of(type);
    if (media == HPT_MEDIA_MULTIPART && json_is_object(body))
        return write_multipart(out, content->schema, body);
    if (media == HPT_MEDIA_FORM && json_is_object(body)) {
        append_group(out, &content->encoding, HPT_IN_QUERY, body, "&");
    } else if (media == HPT_MEDIA_JSON_LINES && json_is_array(body)) {
        for (size_t i = 0; i < json_array_size(body); i++) {
            append_json(out, json_array_get(body, i), false);
            g_string_append_c(out, '\n');
        }
    } else if (media == HPT_MEDIA_JSON) {
        append_json(out, body, false);
    } else {
        append_value(out, body, false);
    }
    return g_strdup(type);
}

hpt_wire *hpt_wire_new(const hpt_operation *operation, const json_t *arguments, GError **error)
{
    g_autoptr(hpt_wire) wire = g_new0(hpt_wire, 1);
    wire->method = g_strdup(operation->method);
    wire->headers = json_object();
    wire->target = write_target(operation, arguments, error);
    if (!wire->target || !write_headers(wire->headers, operation, arguments, error))
        return NULL;
    const json_t *body = json_object_get(arguments, "body");
    if (body) {
        GString *out = g_string_new(NULL);
        wire->content_type = write_body(out, operation->body, body);
        wire->length = out->len;
        wire->body = g_string_free(out, FALSE);
    }
    return g_steal_pointer(&wire);
}

void hpt_wire_free(hpt_wire *wire)
{
    if (!wire)
        return;
    g_free(wire->method);
    g_free(wire->target);
    json_decref(wire->headers);
    g_free(wire->content_type);
    g_free(wire->body);
    g_free(wire);
}
