#include "openapi/capture/beside.h"

#include "util/json_edit.h"

/* Before 3.1 a schema has one type and one example. `nullable` is what that version calls it. */
static void downgrade_schema(json_t *schema, const char *nullable)
{
    json_t *types = json_object_get(schema, "type"), *field;
    if (hpt_text_is(types, "", "null")) {
        json_object_del(schema, "type");
        json_object_update_new(schema, json_pack("{s:b, s:[n]}", nullable, true, "enum"));
    } else if (json_is_array(types)) {
        if (hpt_remove_text(types, "null"))
            json_object_set_new(schema, nullable, json_true());
        if (json_array_size(types) == 1)
            json_object_set(schema, "type", json_array_get(types, 0));
        else
            json_object_del(schema, "type");
    }
    json_object_set(schema, "example", hpt_json_at(schema, "/examples/0"));
    json_object_del(schema, "examples");
    const char *name;
    json_object_foreach (json_object_get(schema, "properties"), name, field)
        downgrade_schema(field, nullable);
    if (json_object_get(schema, "items"))
        downgrade_schema(json_object_get(schema, "items"), nullable);
}

static void downgrade_schemas(json_t *value, const char *nullable)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        downgrade_schemas(member, nullable);
    json_object_foreach (value, key, member)
        if (g_str_equal(key, "schema"))
            downgrade_schema(member, nullable);
        else if (!g_str_has_prefix(key, "x-"))
            downgrade_schemas(member, nullable);
}

/* Swagger writes a schema's keywords among those of its parameter or header. */
static json_t *flatten(json_t *holder)
{
    json_auto_t *schema = json_incref(json_object_get(holder, "schema"));
    json_object_del(holder, "schema");
    json_object_update(holder, schema);
    json_object_set(holder, "x-example", json_object_get(holder, "example"));
    json_object_del(holder, "example");
    json_object_del(json_object_get(holder, "items"), "example");
    if (json_object_get(holder, "items"))
        hpt_set_text(holder, "collectionFormat", "multi");
    if (hpt_text_is(holder, "/format", "binary"))
        hpt_set_text(holder, "type", "file");
    return holder;
}

static void body_to_swagger(json_t *operation)
{
    json_auto_t *body = json_incref(json_object_get(operation, "requestBody"));
    void *first = json_object_iter(json_object_get(body, "content"));
    if (!first)
        return;
    const char *type = json_object_iter_key(first), *name;
    json_t *schema = json_object_get(json_object_iter_value(first), "schema"), *field,
           *parameters = hpt_array_under(operation, "parameters");
    json_object_del(operation, "requestBody");
    json_object_set_new(operation, "consumes", json_pack("[s]", type));
    if (hpt_media_of(type) != HPT_MEDIA_FORM && hpt_media_of(type) != HPT_MEDIA_MULTIPART) {
        json_array_append_new(
            parameters, json_pack("{s:s, s:s, s:O, s:O}", "name", "body", "in", "body", "required",
                                  json_object_get(body, "required"), "schema", schema));
        return;
    }
    json_object_foreach (json_object_get(schema, "properties"), name, field) {
        json_auto_t *text = json_string(name);
        bool is_required = hpt_json_contains(json_object_get(schema, "required"), text);
        json_array_append_new(
            parameters, flatten(json_pack("{s:O, s:s, s:b, s:O}", "name", text, "in", "formData",
                                          "required", is_required, "schema", field)));
    }
}

static void to_swagger(json_t *operation)
{
    json_t *each, *header;
    const char *status, *name;
    size_t i;
    json_array_foreach (json_object_get(operation, "parameters"), i, each)
        flatten(each);
    body_to_swagger(operation);
    json_object_foreach (json_object_get(operation, "responses"), status, each) {
        void *first = json_object_iter(json_object_get(each, "content"));
        json_object_set(each, "schema", json_object_get(json_object_iter_value(first), "schema"));
        if (first)
            hpt_add_once(hpt_array_under(operation, "produces"),
                         json_string(json_object_iter_key(first)));
        json_object_del(each, "content");
        json_object_set(each, "x-links", json_object_get(each, "links"));
        json_object_del(each, "links");
        json_object_foreach (json_object_get(each, "headers"), name, header)
            flatten(header);
    }
}

/* A copy (new) in the document's version. */
static json_t *in_version_of(const hpt_document *document, const json_t *operation)
{
    json_t *copy = json_deep_copy(operation);
    bool is_swagger = json_object_get(document->raw, "swagger");
    if (document->sources->dialect != HPT_DIALECT_2020)
        downgrade_schemas(copy, is_swagger ? "x-nullable" : "nullable");
    if (is_swagger)
        to_swagger(copy);
    return copy;
}

/* A copy (borrowed) in place of a member, which the document itself may be using. */
static json_t *own_copy(json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    json_object_set_new(object, key, json_is_object(member) ? json_copy(member) : json_object());
    return json_object_get(object, key);
}

json_t *hpt_add_beside(const hpt_document *document, const json_t *paths)
{
    json_t *root = json_copy((json_t *)document->raw), *all = own_copy(root, "paths"), *item,
           *operation;
    const char *path, *method;
    json_object_foreach ((json_t *)paths, path, item) {
        json_object_foreach (item, method, operation) {
            const hpt_operation *known = hpt_document_find_shape(document, method, path);
            json_t *example = json_object_get(operation, HPT_OBSERVED_BODY);
            if (!known)
                json_object_set_new(own_copy(all, path), method,
                                    in_version_of(document, operation));
            else if (example && json_object_get(json_object_get(all, known->path), method))
                json_object_set(own_copy(own_copy(all, known->path), method), HPT_OBSERVED_BODY,
                                example);
        }
    }
    return root;
}
