/* Written from the compiled form, so every version and every sibling file comes out alike. */
#include "openapi/document/export.h"

#include "openapi/jsonschema/compile.h"

#include <math.h>

typedef struct exporter {
    json_t *schemas;    /* components/schemas */
    GHashTable *names;  /* schema -> its key there */
    GPtrArray *pending; /* every named schema, in the order found */
} exporter;

/* Sets a key unless the value is NULL, false or empty. Takes the value. */
static void put(json_t *object, const char *key, json_t *taken)
{
    bool container = json_is_object(taken) || json_is_array(taken);
    if (json_is_false(taken) || (container && !json_object_size(taken) && !json_array_size(taken)))
        json_decref(taken);
    else
        json_object_set_new(object, key, taken);
}

static void copy_keys(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_set(to, *keys, json_object_get(from, *keys));
}

static json_t *reference_to(exporter *out, const hpt_schema *schema)
{
    char *name = g_hash_table_lookup(out->names, schema);
    if (!name) {
        const char *slash = strrchr(schema->place, '/');
        g_autofree char *stem = g_strdup(slash && slash[1] ? slash + 1 : "schema");
        name = g_strdup(g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_'));
        for (int n = 2; json_object_get(out->schemas, name); n++) {
            g_free(name);
            name = g_strdup_printf("%s%d", stem, n);
        }
        json_object_set_new(out->schemas, name, json_true());
        g_hash_table_insert(out->names, (void *)schema, name);
        g_ptr_array_add(out->pending, (void *)schema);
    }
    return json_sprintf("#/components/schemas/%s", name);
}

static void put_bound(json_t *to, const char *inclusive, const char *exclusive, hpt_bound bound)
{
    if (isfinite(bound.value))
        put(to, bound.exclusive ? exclusive : inclusive, hpt_number_new(bound.value));
}

static void export_assertions(json_t *to, const hpt_schema *schema)
{
    static const char *const verbatim[] = {
        "multipleOf",  "minLength",     "maxLength",     "minItems",        "maxItems",
        "uniqueItems", "minProperties", "maxProperties", "minContains",     "maxContains",
        "pattern",     "enum",          "const",         "contentEncoding", NULL};
    if (schema->types != HPT_TYPE_ANY) {
        g_autofree char *text = hpt_type_names(schema->types);
        g_auto(GStrv) names = g_strsplit(text, " or ", -1);
        json_auto_t *types = json_array();
        for (char **name = names; *name; name++)
            json_array_append_new(types, json_string(*name));
        json_object_set(to, "type", names[1] ? types : json_array_get(types, 0));
    }
    put(to, "format", json_string(schema->format));
    copy_keys(to, schema->raw, verbatim);
    put_bound(to, "minimum", "exclusiveMinimum", schema->minimum);
    put_bound(to, "maximum", "exclusiveMaximum", schema->maximum);
    put(to, "required", hpt_json_ref(schema->required));
    json_t *dependencies = json_object(), *names;
    const char *key;
    json_object_foreach ((json_t *)schema->dependent_required, key, names)
        if (json_is_array(names))
            json_object_set(dependencies, key, names);
    put(to, "dependentRequired", dependencies);
}

static json_t *export_schema(exporter *out, const hpt_schema *schema);

static json_t *export_keyword(exporter *out, const hpt_schema *schema, const hpt_keyword *keyword)
{
    if (keyword->holds == HPT_HOLDS_ONE)
        return export_schema(out, hpt_subschema(schema, keyword, 0).schema);
    json_t *to = NULL;
    hpt_member member;
    for (size_t i = 0; (member = hpt_subschema(schema, keyword, i)).schema; i++) {
        to = to ? to : member.name ? json_object() : json_array();
        if (member.name)
            json_object_set_new(to, member.name, export_schema(out, member.schema));
        else
            json_array_append_new(to, export_schema(out, member.schema));
    }
    return to;
}

static json_t *export_schema(exporter *out, const hpt_schema *schema)
{
    if (!schema || json_is_false(schema->raw))
        return schema ? json_false() : NULL;
    json_t *to = json_object();
    put(to, "nullable", json_boolean(schema->nullable));
    put(to, "readOnly", json_boolean(schema->read_only));
    put(to, "writeOnly", json_boolean(schema->write_only));
    json_object_set(to, "xml", json_object_get(schema->raw, "xml"));
    if (schema->ref)
        put(to, "$ref", reference_to(out, schema->ref));
    json_object_set(to, "contentMediaType", json_object_get(schema->raw, "contentMediaType"));
    if (schema->ref && schema->sources->dialect != HPT_DIALECT_2020)
        return to;
    export_assertions(to, schema);
    /* Models predict with a default, but one that names a server stays out of traces. */
    json_t *fallback = json_object_get(schema->raw, "default");
    if (!strstr(hpt_json_text(fallback, ""), "://"))
        json_object_set(to, "default", fallback);
    for (const hpt_keyword *keyword = hpt_keywords; keyword->name; keyword++)
        json_object_set_new(to, keyword->name, export_keyword(out, schema, keyword));
    if (schema->discriminator) {
        json_t *discriminator = json_pack("{ss}", "propertyName", schema->discriminator),
               *mapping = json_object();
        for (size_t i = 0; i < schema->mapping.count; i++)
            put(mapping, schema->mapping.at[i].name,
                reference_to(out, schema->mapping.at[i].schema));
        put(discriminator, "mapping", mapping);
        put(to, "discriminator", discriminator);
    }
    return to;
}

static json_t *export_contents(exporter *out, const hpt_contents *contents);

static json_t *export_parameter(exporter *out, const hpt_parameter *parameter, bool with_schema)
{
    json_t *to = json_object();
    put(to, "required", json_boolean(with_schema && parameter->required));
    put(to, "contentType", json_string(parameter->part_type));
    if (parameter->whole_query) {
        put(to, "in", json_string("querystring"));
        put(to, "content", export_contents(out, &(hpt_contents){1, parameter->whole_query}));
        return to;
    }
    json_t *schema = with_schema ? export_schema(out, parameter->schema) : NULL;
    if (parameter->style == HPT_STYLE_JSON) {
        put(to, "content", json_pack("{s{so*}}", "application/json", "schema", schema));
        return to;
    }
    json_object_set_new(to, "schema", schema);
    if (parameter->style != hpt_parameter_default("", parameter->in).style)
        put(to, "style", json_string(hpt_style_names[parameter->style]));
    if (parameter->explode != hpt_style_explodes(parameter->style) ||
        (!with_schema && parameter->styled))
        json_object_set_new(to, "explode", json_boolean(parameter->explode));
    return to;
}

static json_t *export_named(exporter *out, const hpt_parameters *parameters, bool with_schemas)
{
    json_t *to = json_object();
    for (size_t i = 0; i < parameters->count; i++)
        put(to, parameters->at[i].name, export_parameter(out, &parameters->at[i], with_schemas));
    return to;
}

static json_t *export_contents(exporter *out, const hpt_contents *contents)
{
    json_t *to = json_object();
    for (size_t i = 0; i < contents->count; i++) {
        json_t *content = json_pack("{so*}", "schema", export_schema(out, contents->at[i].schema));
        json_object_set_new(content, "itemSchema", export_schema(out, contents->at[i].item_schema));
        put(content, "x-hpt-root", json_string(contents->at[i].xml_root));
        put(content, "encoding", export_named(out, &contents->at[i].encoding, false));
        json_object_set_new(to, contents->at[i].media_type, content);
    }
    return to;
}

static json_t *export_response(exporter *out, const hpt_response *response)
{
    static const char *const link_keys[] = {"operationId", "operationRef", "parameters",
                                            "requestBody", NULL};
    json_t *to = json_object(), *links = json_object(), *link;
    put(to, "content", export_contents(out, &response->contents));
    put(to, "headers", export_named(out, &response->headers, true));
    const char *name;
    json_object_foreach ((json_t *)response->links, name, link) {
        json_t *copy = json_object();
        copy_keys(copy, link, link_keys);
        put(links, name, copy);
    }
    put(to, "links", links);
    return to;
}

static json_t *export_operation(exporter *out, const hpt_operation *operation)
{
    json_t *to = json_object(), *parameters = json_array(), *responses = json_object(), *value;
    put(to, "operationId", *operation->id ? json_string(operation->id) : NULL);
    put(to, "tags", *operation->family ? json_pack("[s]", operation->family) : NULL);
    const char *key;
    json_object_foreach ((json_t *)operation->raw, key, value)
        if (g_str_has_prefix(key, "x-hpt-"))
            json_object_set(to, key, value);
    put(to, "security", hpt_json_ref(operation->security));
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        json_t *named =
            json_pack("{ssss}", "name", parameter->name, "in", hpt_location_names[parameter->in]);
        json_object_update_new(named, export_parameter(out, parameter, true));
        json_array_append_new(parameters, named);
    }
    put(to, "parameters", parameters);
    /* The first of its bodies is the one to send. */
    const hpt_operation *forms[] = {operation, operation->as_json_patch, operation->as_merge_patch};
    json_auto_t *contents = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (forms[i] && forms[i]->body)
            json_object_update_new(contents,
                                   export_contents(out, &(hpt_contents){1, forms[i]->body}));
    if (operation->body)
        put(to, "requestBody",
            json_pack("{sbsO}", "required", operation->body_required, "content", contents));
    for (size_t i = 0; i < operation->response_count; i++)
        json_object_set_new(responses, operation->responses[i].status,
                            export_response(out, &operation->responses[i]));
    put(to, "responses", responses);
    return to;
}

static void add_operation(exporter *out, json_t *item, const hpt_operation *operation)
{
    g_autofree char *lower = g_ascii_strdown(operation->method, -1);
    bool fixed =
        g_strv_contains(hpt_method_names, lower) && !strpbrk(operation->method, G_CSET_a_2_z);
    json_object_set_new(fixed ? item : hpt_object_under(item, "additionalOperations"),
                        fixed ? lower : operation->method, export_operation(out, operation));
}

static void export_schemes(json_t *schemes, const hpt_operation *operation)
{
    static const char *const keys[] = {"type", "scheme", "in", "name", NULL};
    for (size_t i = 0; operation->document && i < json_array_size(operation->security); i++) {
        const char *name;
        json_t *scopes;
        json_object_foreach (json_array_get(operation->security, i), name, scopes) {
            json_t *scheme = json_object();
            copy_keys(scheme, json_object_get(operation->document->security_schemes, name), keys);
            put(schemes, name, scheme);
        }
    }
}

json_t *hpt_operations_export(const hpt_operation *const *operations, size_t count)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    exporter out = {json_object(), names, pending};
    json_t *paths = json_object(), *schemes = json_object(), *components = json_object();
    for (size_t i = 0; i < count; i++) {
        add_operation(&out, hpt_object_under(paths, operations[i]->path), operations[i]);
        export_schemes(schemes, operations[i]);
    }
    for (size_t i = 0; i < pending->len; i++)
        json_object_set_new(out.schemas, g_hash_table_lookup(names, pending->pdata[i]),
                            export_schema(&out, pending->pdata[i]));
    put(components, "schemas", out.schemas);
    put(components, "securitySchemes", schemes);
    json_t *document = json_pack("{ssso}", "openapi", "3.1.0", "paths", paths);
    put(document, "components", components);
    return document;
}
