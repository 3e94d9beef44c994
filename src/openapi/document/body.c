#include "openapi/document/body.h"

#include "openapi/jsonschema/compile.h"
#include "openapi/jsonschema/shape.h"

/* How good a body is to send, best first. */
typedef enum rank {
    AS_JSON,
    AS_FORM,
    AS_MULTIPART,
    AS_JSON_FOR_A_RANGE,
    AS_LINES,
    AS_XML,
    AS_TEXT,
    UNWRITABLE,
} rank;

/* How far into anyOfs and oneOfs a file is looked for, as in "a file or null". */
#define FILE_DEPTH 2
#define FILE_ALTERNATIVES 8

static const char *file_type(const hpt_schema *schema, int depth)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    const char *type = json_string_value(hpt_schema_keyword(schema, "contentMediaType"));
    /* Encoded bytes and embedded JSON are text like any other. */
    if (type && !hpt_schema_keyword(schema, "contentEncoding") &&
        hpt_media_of(type) != HPT_MEDIA_JSON)
        return type;
    if (g_strcmp0(shape->format, "binary") == 0)
        return "application/octet-stream";
    type = NULL;
    for (size_t i = 0;
         !type && depth < FILE_DEPTH && i < MIN(shape->alternatives.count, FILE_ALTERNATIVES); i++)
        type = file_type(shape->alternatives.at[i].schema, depth + 1);
    return type;
}

const char *hpt_file_type(const hpt_schema *schema)
{
    return file_type(schema, 0);
}

static char *type_to_send(const hpt_content *content)
{
    const char *file =
        hpt_media_is_range(content->media_type) ? hpt_file_type(content->schema) : NULL;
    bool says_more = file && hpt_media_fit(content->media_type, file);
    return hpt_media_to_send(says_more ? file : content->media_type, content->schema && !file);
}

static rank rank_of(const hpt_content *content, const char *type)
{
    /* JSON is YAML, is plain text, and is bytes. */
    static const char *const take_json[] = {"yaml", "text/plain", "/octet-stream"};
    hpt_media media = hpt_media_of(type);
    if (media == HPT_MEDIA_JSON)
        return hpt_media_is_range(content->media_type) ? AS_JSON_FOR_A_RANGE : AS_JSON;
    if (media <= HPT_MEDIA_JSON_LINES)
        return media == HPT_MEDIA_FORM        ? AS_FORM
               : media == HPT_MEDIA_MULTIPART ? AS_MULTIPART
                                              : AS_LINES;
    if (content->xml_root && !hpt_file_type(content->schema))
        return AS_XML;
    if (g_ascii_strncasecmp(type, "multipart/", strlen("multipart/")) == 0 ||
        content->item_schema || (hpt_media_is_xml(type) && !hpt_file_type(content->schema)))
        return UNWRITABLE;
    for (size_t i = 0; i < G_N_ELEMENTS(take_json); i++)
        if (hpt_media_ends_with(type, take_json[i]))
            return AS_TEXT;
    return hpt_shape_as(content->schema, HPT_TYPE_STRING) ? AS_TEXT : UNWRITABLE;
}

static const hpt_schema *array_of(hpt_sources *sources, const hpt_schema *items)
{
    hpt_schema *array = hpt_schema_new(sources, items->place);
    array->types = HPT_TYPE_ARRAY;
    array->items = items;
    return array;
}

static void note_others(hpt_sources *sources, const hpt_operation *operation)
{
    const char *sent = operation->body->media_type;
    for (size_t i = 0; i < operation->bodies.count; i++) {
        const char *type = operation->bodies.at[i].media_type;
        bool alike =
            hpt_media_of(type) != HPT_MEDIA_OTHER && hpt_media_of(type) == hpt_media_of(sent);
        if (!alike && !hpt_media_fit(type, sent))
            hpt_sources_ignore(sources, operation->place,
                               "media types that are not sent, since another is", type);
    }
}

/* A copy of a PATCH that sends the body whose media type has this word, unless it does so itself.
 */
static const hpt_operation *sent_as(hpt_sources *sources, const hpt_operation *operation,
                                    const char *word)
{
    if (!g_str_equal(operation->method, "PATCH") || strstr(operation->body->media_type, word))
        return NULL;
    for (size_t i = 0; i < operation->bodies.count; i++) {
        if (!strstr(operation->bodies.at[i].media_type, word))
            continue;
        hpt_operation *copy = HPT_SOURCES_NEW(sources, hpt_operation, 1);
        *copy = *operation;
        copy->body = &operation->bodies.at[i];
        copy->as_json_patch = NULL;
        copy->original = operation;
        return copy;
    }
    return NULL;
}

void hpt_body_choose(hpt_sources *sources, hpt_operation *operation)
{
    if (!operation->bodies.count)
        return;
    const hpt_content *chosen = NULL;
    rank best = UNWRITABLE;
    for (size_t i = 0; i < operation->bodies.count; i++) {
        g_autofree char *type = type_to_send(&operation->bodies.at[i]);
        rank own = rank_of(&operation->bodies.at[i], type);
        chosen = !chosen || own < best ? &operation->bodies.at[i] : chosen;
        best = MIN(best, own);
    }
    hpt_content *body = HPT_SOURCES_NEW(sources, hpt_content, 1);
    *body = *chosen;
    body->media_type = hpt_sources_keep(sources, type_to_send(chosen), g_free);
    body->xml_root = best == AS_XML ? body->xml_root : NULL;
    if (body->item_schema && !body->schema)
        body->schema = array_of(sources, body->item_schema);
    operation->body = body;
    operation->as_json_patch = sent_as(sources, operation, "json-patch");
    operation->as_merge_patch = sent_as(sources, operation, "merge-patch");
    if (best != UNWRITABLE)
        note_others(sources, operation);
    else if (!operation->skip)
        operation->skip = hpt_sources_printf(
            sources, "%s: its body cannot be written as %s%s", operation->place, body->media_type,
            hpt_media_is_xml(body->media_type)
                ? ", since no schema names the XML element; set xml.name"
                : "");
}
