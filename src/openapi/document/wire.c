/* Writing requests. wire_read.c reads them. */
#include "openapi/document/wire.h"

#include "openapi/document/path.h"
#include "openapi/document/wire_body.h"

static bool append_parameter(GString *out, const hpt_operation *operation, const char *name,
                             const json_t *value, GError **error)
{
    if (!value || json_is_null(value))
        return hpt_refuse(error, "%s %s: the path parameter %s has no value", operation->method,
                          operation->path, name);
    hpt_parameter parameter = hpt_parameter_or_default(&operation->parameters, HPT_IN_PATH, name);
    size_t start = out->len;
    bool label = parameter.style == HPT_STYLE_LABEL;
    g_autofree char *between =
        g_uri_escape_string(hpt_style_separator(parameter.style), ",", FALSE);
    if (parameter.style == HPT_STYLE_MATRIX)
        hpt_append_pairs(out, &parameter, value, ";");
    else
        hpt_append_joined(g_string_append(out, label ? "." : ""), &parameter, value,
                          label && parameter.explode ? "." : between);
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
    if (hpt_path_has_dot_segment(out->str)) {
        hpt_refuse(error, "%s %s: " HPT_DOT_SEGMENT_REASON, operation->method, operation->path);
        return NULL;
    }
    /* Without the slash, the path would go on the base URL's host. */
    if (*out->str != '/')
        g_string_prepend_c(out, '/');
    size_t end = out->len;
    hpt_append_group(out, &operation->parameters, HPT_IN_QUERY, json_object_get(arguments, "query"),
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
        hpt_parameter parameter =
            hpt_parameter_or_default(&operation->parameters, HPT_IN_HEADER, name);
        hpt_append_joined(g_string_truncate(text, 0), &parameter, value,
                          hpt_style_separator(parameter.style));
        bool legal = *name && !name[strspn(name, HPT_HEADER_NAME_CHARACTERS)] &&
                     strlen(text->str) == text->len && hpt_fits_a_header(text->str);
        if (!legal)
            return hpt_refuse(error, "%s %s: the header %s has a character that HTTP forbids there",
                              operation->method, operation->path, name);
        if (!json_is_null(value))
            json_object_set_new(headers, name, json_string(text->str));
    }
    hpt_append_group(g_string_truncate(text, 0), &operation->parameters, HPT_IN_COOKIE,
                     json_object_get(arguments, "cookie"), "; ");
    if (strlen(text->str) != text->len || !hpt_fits_a_header(text->str))
        return hpt_refuse(error, "%s %s: a cookie has a character that HTTP forbids there",
                          operation->method, operation->path);
    if (text->len)
        json_object_set_new(headers, "Cookie", json_string(text->str));
    return true;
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
        wire->content_type = hpt_body_write(out, operation->body, body, error);
        wire->length = out->len;
        wire->body = g_string_free(out, FALSE);
        if (!wire->content_type) {
            g_prefix_error(error, "%s %s: ", operation->method, operation->path);
            return NULL;
        }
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
