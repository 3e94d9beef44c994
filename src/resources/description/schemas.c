#include "resources/description/schemas.h"

const hpt_schema *hpt_response_schema(const hpt_operation *operation)
{
    for (size_t i = 0; operation && i < operation->response_count; i++) {
        const hpt_contents *contents = &operation->responses[i].contents;
        for (size_t j = 0; *operation->responses[i].status == '2' && j < contents->count; j++)
            if (contents->at[j].schema &&
                (strchr(contents->at[j].media_type, '*') ||
                 hpt_media_of(contents->at[j].media_type) == HPT_MEDIA_JSON))
                return contents->at[j].schema;
    }
    return NULL;
}

const hpt_schema *hpt_body_schema(const hpt_operation *operation)
{
    return operation && operation->body ? operation->body->schema : NULL;
}

GArray *hpt_list_inputs(const hpt_operation *list)
{
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(hpt_field));
    for (size_t i = 0; i < list->parameters.count; i++) {
        const hpt_parameter *each = &list->parameters.at[i];
        if (each->in == HPT_IN_QUERY)
            g_array_append_vals(inputs, &(hpt_field){each->name, each->schema, each->required}, 1);
    }
    const hpt_shape *body = hpt_object_shape(hpt_body_schema(list));
    return g_array_append_vals(inputs, body->fields, (guint)body->field_count);
}

bool hpt_schema_means(const hpt_schema *schema, unsigned types)
{
    const hpt_shape *shape = hpt_shape_as(schema, types);
    return shape && shape->likely != HPT_TYPE_ANY;
}

const hpt_shape *hpt_object_shape(const hpt_schema *schema)
{
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_OBJECT);
    return shape ? shape : hpt_shape_of(NULL);
}

const hpt_schema *hpt_schema_at(const hpt_schema *schema, const char *pointer)
{
    g_auto(GStrv) keys = g_strsplit(pointer, "/", -1);
    for (char **key = keys; schema && *key && *++key;)
        schema = g_str_equal(*key, "0") ? hpt_shape_element(hpt_shape_as(schema, HPT_TYPE_ARRAY), 0)
                                        : hpt_shape_member(hpt_object_shape(schema), *key);
    return schema;
}

const hpt_schema *hpt_shown_schema(const hpt_operation *read, const char *item_at,
                                   const hpt_operation *list, const char *items_at)
{
    return hpt_response_schema(read)
               ? hpt_schema_at(hpt_response_schema(read), item_at)
               : hpt_schema_at(hpt_schema_at(hpt_response_schema(list), items_at), "/0");
}

bool hpt_declares_status(const hpt_operation *operation, int status)
{
    const hpt_response *response = hpt_operation_response(operation, status);
    return response && g_ascii_isdigit(response->status[2]);
}

const hpt_operation *hpt_listing_of_parameter(const hpt_operation *operation, const char *name)
{
    g_autofree char *piece = g_strconcat("/{", name, "}", NULL);
    const char *at = strstr(operation->path, piece);
    g_autofree char *path = at ? g_strndup(operation->path, (size_t)(at - operation->path)) : NULL;
    return path ? hpt_document_find_shape(operation->document, "GET", path) : NULL;
}
