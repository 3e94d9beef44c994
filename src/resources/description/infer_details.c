#include "resources/description/infer_details.h"

#include "openapi/document/path.h"
#include "openapi/jsonschema/validate.h"
#include "resources/description/find_field.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/target.h>

const json_t *hpt_link_between(const hpt_operation *from, const hpt_operation *to)
{
    for (size_t i = 0; to && i < from->response_count; i++) {
        const char *name;
        json_t *link;
        json_object_foreach ((json_t *)from->responses[i].links, name, link) {
            g_autofree char *place =
                g_uri_unescape_string(hpt_json_text(link, "/operationRef"), "");
            if ((*to->id && g_str_equal(hpt_json_text(link, "/operationId"), to->id)) ||
                g_strcmp0(place, to->place) == 0)
                return json_object_get(link, "parameters") ? json_object_get(link, "parameters")
                                                           : json_null();
        }
    }
    return NULL;
}

/* The pointer (new) to the object that an envelope such as {"data": ...} holds, or NULL. */
static json_t *envelope_of(const hpt_schema *schema, const char *path, int depth)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    g_autofree char *folded_path = hpt_name_fold(path);
    size_t others = 0;
    const hpt_field *inner = NULL;
    for (size_t i = 0; i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        g_autofree char *name = hpt_name_fold(field->name);
        if (!inner && hpt_object_shape(field->schema)->field_count &&
            (hpt_name_among(name, HPT_WORDS_ENVELOPE) || strstr(folded_path, name) ||
             (shape->field_count == 1 &&
              hpt_field_among(hpt_object_shape(field->schema), HPT_WORDS_ID))))
            inner = field;
        else
            others += !hpt_name_among(name, HPT_WORDS_BESIDE_ITEM);
    }
    json_auto_t *deeper =
        inner && !others && depth > 1 ? envelope_of(inner->schema, path, depth - 1) : NULL;
    return inner && !others ? hpt_key_pointer(inner->name, deeper) : NULL;
}

void hpt_infer_envelopes(const hpt_document *document, json_t *description)
{
    const char *path = hpt_json_text(description, "/path");
    const hpt_operation *create = hpt_described(document, description, "create"),
                        *read = hpt_described(document, description, "read");
    const hpt_operation *write = create ? create : hpt_described(document, description, "patch");
    const hpt_schema *sent =
        hpt_body_schema(write ? write : hpt_described(document, description, "replace"));
    json_object_set_new(description, "item_at",
                        envelope_of(hpt_response_schema(read ? read : create), path, 2));
    if (create && hpt_schema_means(sent, HPT_TYPE_ARRAY))
        json_object_set_new(description, "sent_at", json_string("/0"));
    else if (hpt_object_shape(sent)->field_count == 1 &&
             (create || json_object_get(description, "item_at")))
        json_object_set_new(description, "sent_at", envelope_of(sent, path, 1));

    const hpt_schema *list = hpt_response_schema(hpt_described(document, description, "list"));
    json_auto_t *items = hpt_items_pointer(list, 2);
    if (json_string_length(items))
        json_object_set(description, "items_at", items);
    else if (!items &&
             (hpt_object_shape(list)->field_count || hpt_schema_means(list, HPT_TYPE_ARRAY)))
        json_object_del(description, "list");
}

static const char *id_field(const char *path_parameter, const char *resource, const hpt_shape *sent,
                            const hpt_shape *shown, bool numeric)
{
    g_autofree char *names = hpt_names_for_parameter(path_parameter, resource),
                    *noun = hpt_name_fold(resource);
    g_autofree char *others =
        g_strdup_printf("%s" HPT_WORDS_ID " %sid " HPT_WORDS_NAME, numeric ? "number " : "", noun);
    const hpt_field *field = hpt_field_among(shown->field_count ? shown : sent, names);
    for (size_t i = 0;
         !field && !numeric && !hpt_name_has(path_parameter, HPT_WORDS_ID) && i < sent->field_count;
         i++)
        if (sent->fields[i].required && hpt_name_among(sent->fields[i].name, HPT_WORDS_NAME))
            field = &sent->fields[i];
    field = field ? field : hpt_field_among(shown, others);
    return field ? field->name : shown->field_count ? NULL : "id";
}

/* Where a link says that the id is in the create's response, or NULL. */
static const char *linked_id(const hpt_operation *create, const hpt_operation *read,
                             const char *path_parameter)
{
    static const char start[] = "$response.body#/";
    const char *value =
        json_string_value(json_object_get(hpt_link_between(create, read), path_parameter));
    return value && g_str_has_prefix(value, start) ? strrchr(value, '/') + 1 : NULL;
}

bool hpt_infer_id(const hpt_document *document, const char *name, json_t *description)
{
    const char *path = hpt_json_text(description, "/path");
    const hpt_operation *create = hpt_described(document, description, "create"),
                        *read = hpt_described(document, description, "read");
    const hpt_operation *own = read ? read : hpt_described(document, description, "delete");
    json_auto_t *path_parameters = hpt_path_parameters(own ? own->path : path);
    size_t last = json_array_size(path_parameters) - 1;
    const char *path_parameter = json_string_value(json_array_get(path_parameters, last));
    const char *sent_at = hpt_json_text(description, "/sent_at");
    const hpt_shape *sent = hpt_object_shape(hpt_schema_at(hpt_body_schema(create), sent_at));
    const hpt_schema *shown = hpt_shown_schema(read, hpt_json_text(description, "/item_at"),
                                               hpt_described(document, description, "list"),
                                               hpt_json_text(description, "/items_at"));
    bool numeric = own && hpt_schema_means(own->parameters.at[last].schema, HPT_TYPE_INTEGER);
    bool in_path = hpt_path_same_shape(create->path, path), batch = g_str_equal(sent_at, "/0");

    const char *field = linked_id(create, read, path_parameter);
    if (!field)
        field = id_field(path_parameter, name, sent,
                         hpt_object_shape(shown ? shown : hpt_response_schema(create)), numeric);
    g_autofree char *names = hpt_names_for_parameter(path_parameter, name);
    const hpt_field *given = field ? hpt_shape_field(sent, field) : NULL;
    if (!given && !(field && hpt_name_among(field, HPT_WORDS_ID)))
        given = hpt_field_among(sent, names);
    bool in_body = given
                       ? !hpt_shape_of(given->schema)->read_only &&
                             (given->required || batch || !hpt_name_has(given->name, HPT_WORDS_ID))
                       : batch && field && !sent->field_count;
    if (!field)
        json_object_del(description, "list");
    json_object_set_new(description, "id",
                        json_pack("{s:s, s:s*, s:s*}", "chosen_by",
                                  in_path || in_body ? "client" : "server", "sent_as",
                                  !in_body ? NULL
                                  : given  ? given->name
                                           : field,
                                  "shown_as", field));
    bool returns_ids = hpt_schema_means(hpt_response_schema(create), HPT_TYPE_ARRAY);
    return (in_body || !batch || returns_ids) && (own || json_object_get(description, "list")) &&
           (own || (field && hpt_object_shape(shown)->field_count));
}

void hpt_infer_upsert(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    if (!create || !g_str_equal(hpt_json_text(description, "/id/chosen_by"), "server"))
        return;
    g_autofree char *name = hpt_name_snake(create->id);
    g_autofree char *words =
        g_strjoin(" ", g_strdelimit(name, "_", ' '), hpt_json_text(create->raw, "/summary"),
                  hpt_json_text(create->raw, "/description"), NULL);
    if (!g_str_equal(create->method, "POST") ||
        (hpt_declares_status(create, 200) && hpt_declares_status(create, 201)) ||
        g_regex_match_simple(HPT_UPSERT_PATTERN, words, G_REGEX_CASELESS | G_REGEX_DOTALL, 0))
        json_object_set_new(description, "upsert", json_true());
}

void hpt_infer_given(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    const hpt_operation *first = create ? create : hpt_described(document, description, "read");
    size_t count =
        hpt_path_parameter_count(first->path) -
        (create && hpt_path_same_shape(create->path, hpt_json_text(description, "/path")));
    if (json_object_get(description, "parent") || !count)
        return;
    json_t *given = json_object();
    json_auto_t *fresh = json_string(HPT_NAMESPACE "a");
    for (size_t i = 0; i < count; i++) {
        const hpt_parameter *path_parameter = &first->parameters.at[i];
        json_t *only = json_array_get(hpt_shape_of(path_parameter->schema)->choices, 0);
        json_object_set(given, path_parameter->name,
                        hpt_schema_accepts(path_parameter->schema, fresh, HPT_ASSERT_FORMATS)
                            ? fresh
                        : only ? only
                               : json_null());
    }
    json_object_set_new(description, "given", given);
}
