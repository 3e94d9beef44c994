#include "openapi/document/wire_body.h"

#include "openapi/document/body.h"
#include "openapi/document/style.h"
#include "openapi/document/xml.h"
#include "openapi/jsonschema/shape.h"

typedef struct multipart {
    GString *out;
    const char *boundary;
    GError **error;
} multipart;

/* Servers that check an upload's name look at how it ends. */
static char *file_name(const char *type)
{
    const char *subtype = strchr(type, '/') ? strchr(type, '/') + 1 : "";
    size_t length = strspn(subtype, G_CSET_a_2_z G_CSET_DIGITS);
    bool plain = length && length <= 4 && strchr("+; ", subtype[length]);
    return plain ? g_strdup_printf("upload.%.*s", (int)length, subtype) : g_strdup("upload.txt");
}

static void begin_part(multipart *m, const char *name, const char *type, bool file)
{
    g_string_append_printf(m->out, "--%s\r\nContent-Disposition: form-data; name=\"", m->boundary);
    g_string_append_c(g_string_append_uri_escaped(m->out, name, "[]$@: ", TRUE), '"');
    g_autofree char *called = file ? file_name(type) : NULL;
    if (called)
        g_string_append_printf(m->out, "; filename=\"%s\"", called);
    if (type)
        g_string_append_printf(m->out, "\r\nContent-Type: %s", type);
    g_string_append(m->out, "\r\n\r\n");
}

static bool append_part(multipart *m, const hpt_parameter *field, const hpt_schema *schema,
                        const json_t *value)
{
    bool container = json_is_object(value) || json_is_array(value);
    const char *own = json_is_string(value) ? hpt_file_type(schema) : NULL;
    const char *declared = field->part_type ? field->part_type
                           : container      ? "application/json"
                                            : own;
    g_autofree char *type = declared ? hpt_media_to_send(declared, container) : NULL;
    bool json = hpt_media_of(type) == HPT_MEDIA_JSON, xml = container && hpt_media_is_xml(type);
    bool file = own || (type && json_is_string(value) && !json &&
                        !hpt_media_ends_with(type, "text/plain") &&
                        !hpt_schema_keyword(schema, "contentEncoding"));
    begin_part(m, field->name, container && !json && !xml ? "application/json" : type, file);
    if (xml && !hpt_xml_write(m->out, field->name, schema, value, m->error))
        return false;
    if (json && !file)
        hpt_append_json(m->out, value, false);
    else if (!xml)
        hpt_append_value(m->out, value, false);
    g_string_append(m->out, "\r\n");
    return true;
}

/* A style gives one part for each pair that it would put in a query. */
static void append_styled(multipart *m, const hpt_parameter *field, const json_t *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    hpt_append_pairs(text, field, value, "&");
    g_auto(GStrv) pairs = g_strsplit(text->str + (text->len > 0), "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        g_autofree char *name = g_uri_unescape_segment(*pair, equals, NULL);
        g_autoptr(GBytes) bytes = g_uri_unescape_bytes(equals + 1, -1, NULL, NULL);
        begin_part(m, name, NULL, false);
        g_string_append_len(m->out, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
        g_string_append(m->out, "\r\n");
    }
}

static bool append_field(multipart *m, const hpt_parameter *field, const hpt_schema *schema,
                         const json_t *value)
{
    const hpt_shape *array = hpt_shape_as(schema, HPT_TYPE_ARRAY);
    bool files = json_is_array(value) && hpt_file_type(hpt_shape_element(array, 0));
    if (field->styled && !files && (json_is_object(value) || json_is_array(value))) {
        append_styled(m, field, value);
        return true;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!append_part(m, field, hpt_shape_element(array, i), json_array_get(value, i)))
            return false;
    return json_is_array(value) || json_is_null(value) || append_part(m, field, schema, value);
}

/* The boundary is a hash of the body: repeatable, and not inside it. */
static char *write_multipart(GString *out, const hpt_content *content, const json_t *body,
                             GError **error)
{
    g_autofree char *text = hpt_json_dump(body);
    g_autofree char *boundary = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    const hpt_shape *shape = hpt_shape_as(content->schema, HPT_TYPE_OBJECT);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)body, name, value) {
        hpt_parameter field = hpt_parameter_or_default(&content->encoding, HPT_IN_QUERY, name);
        if (!append_field(&(multipart){out, boundary, error}, &field, hpt_shape_member(shape, name),
                          value))
            return NULL;
    }
    g_string_append_printf(out, "--%s--\r\n", boundary);
    return g_strconcat("multipart/form-data; boundary=", boundary, NULL);
}

char *hpt_body_write(GString *out, const hpt_content *content, const json_t *body, GError **error)
{
    static const hpt_content undeclared = {"application/json"};
    content = content ? content : &undeclared;
    g_autofree char *type = hpt_media_to_send(content->media_type, !json_is_string(body));
    hpt_media media = hpt_media_of(type);
    if (media == HPT_MEDIA_MULTIPART && json_is_object(body))
        return write_multipart(out, content, body, error);
    if (hpt_media_is_xml(type) && (content->xml_root || !json_is_string(body))) {
        if (!hpt_xml_write(out, content->xml_root ? content->xml_root : "", content->schema, body,
                           error))
            return NULL;
    } else if (media == HPT_MEDIA_FORM && json_is_object(body)) {
        hpt_append_form(out, content, body);
    } else if (media == HPT_MEDIA_JSON_LINES && json_is_array(body)) {
        for (size_t i = 0; i < json_array_size(body); i++) {
            hpt_append_json(out, json_array_get(body, i), false);
            g_string_append_c(out, '\n');
        }
    } else if (media == HPT_MEDIA_JSON) {
        hpt_append_json(out, body, false);
    } else {
        hpt_append_value(out, body, false);
    }
    return g_steal_pointer(&type);
}
