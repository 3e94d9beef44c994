#include "sandbox/declarations.h"

#include "openapi/document/catalog.h"
#include "openapi/jsonschema/shape.h"
#include "sandbox/call.h"
#include "sandbox/reshape.h"
#include "sandbox/vocabulary.h"
#include "util/yaml.h"

enum {
    ENFORCED = 1,
    PUBLISHED = 2,
};

/* A planted bug's change to one operation, in which `parameters` is an object keyed by name. */
typedef struct edit {
    const char *bug;
    unsigned documents;
    const char *operation;
    const char *pointer; /* the member to set */
    const char *value;   /* in YAML; NULL removes the member */
} edit;

#define BODY "/requestBody/content/application~1json/schema"
#define TEXT_QUERY(name, more) "{name: " name ", in: query, schema: {type: string" more "}}"

static const edit edits[] = {
    {"path-parameter-undeclared", PUBLISHED, "get_fork", "/parameters/fork_id", NULL},
    {"path-parameter-misnamed", PUBLISHED, "get_query_config", "/parameters/config_id/name",
     "configId"},
    {"path-parameter-declared-in-query", PUBLISHED, "delete_profile", "/parameters/profile_id/in",
     "query"},
    {"parameter-location-misspelled", PUBLISHED, "list_query_configs", "/parameters/cursor/in",
     "qeury"},
    {"parameter-type-misspelled", PUBLISHED, "get_index_analytics", "/parameters/days/schema/type",
     "interger"},
    {"parameter-declared-twice", PUBLISHED, "list_onboardings", "/parameters/again",
     "{name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}"},
    {"default-breaks-its-schema", PUBLISHED, "list_sync_jobs", "/parameters/limit/schema/default",
     "500"},
    {"example-breaks-its-schema", PUBLISHED, "get_index_analytics",
     "/parameters/days/schema/examples", "[week]"},
    {"body-field-collides-with-path", PUBLISHED, "create_fork", BODY "/properties/index_name",
     "{type: string}"},
    {"limit-has-no-maximum", ENFORCED | PUBLISHED, "list_onboardings",
     "/parameters/limit/schema/maximum", NULL},
    {"route-mounted-but-undeclared", PUBLISHED, "list_alarms", "/path", NULL},
    {"route-declared-but-unmounted", ENFORCED, "get_pixel", "/path", NULL},
    {"parameter-declared-but-not-accepted", PUBLISHED, "list_profiles", "/parameters/order",
     TEXT_QUERY("order", "")},
    {"parameter-accepted-but-undeclared", PUBLISHED, "get_index_analytics", "/parameters/days",
     NULL},

    {"wrong-type-accepted", ENFORCED, "console_search", BODY "/properties/limit/type", NULL},
    {"missing-field-accepted", ENFORCED, "recommend_for_you", BODY "/required", NULL},
    {"maximum-not-enforced", ENFORCED, "list_sync_jobs", "/parameters/limit/schema/maximum", NULL},
    {"negative-number-accepted", ENFORCED, "get_index_analytics", "/parameters/days/schema/minimum",
     NULL},
    {"length-not-enforced", ENFORCED, "suggest_queries", BODY "/properties/q/maxLength", NULL},
    {"enum-not-enforced", ENFORCED, "list_jobs", "/parameters/status/schema/enum", NULL},
    {"pattern-not-enforced", ENFORCED, "suggest_queries", BODY "/properties/namespace/pattern",
     NULL},
    {"bad-uuid-crashes", ENFORCED, "get_job", "/parameters/job_id/schema/format", NULL},
    {"bad-url-accepted", ENFORCED, "reverse_image_search", BODY "/properties/q/format", NULL},
    /* The catalog has no addresses, so these three publish a parameter that nothing checks. */
    {"bad-ipv4-accepted", PUBLISHED, "list_alarms", "/parameters/client_ip",
     TEXT_QUERY("client_ip", ", format: ipv4")},
    {"bad-netblock-accepted", PUBLISHED, "list_alarms", "/parameters/network",
     TEXT_QUERY("network", ", format: cidr")},
    {"bad-mac-accepted", PUBLISHED, "list_alarms", "/parameters/device",
     TEXT_QUERY("device", ", format: mac")},
    {"route-needs-no-credential", ENFORCED, "export_pixel", "/security", "[]"},
    {"query-beats-body", ENFORCED | PUBLISHED, "set_write_enabled", "/parameters/enabled",
     "{name: enabled, in: query, schema: {type: boolean}}"},
    {"refusal-asks-for-undeclared-field", PUBLISHED, "save_profile", BODY,
     "{type: object, required: [searchConfig], properties: {searchConfig: {type: object}}}"},
    {"declared-field-is-never-read", PUBLISHED, "list_query_configs", "/parameters/limit/name",
     "page_size"},
};

static json_t *parse(const char *yaml)
{
    return hpt_yaml_parse(yaml, strlen(yaml), NULL, NULL);
}

static void apply(const edit *change, json_t *part)
{
    const char *key = strrchr(change->pointer, '/') + 1;
    g_autofree char *above = g_strndup(change->pointer, (size_t)(key - 1 - change->pointer));
    if (change->value)
        json_object_set_new(hpt_json_at(part, above), key, parse(change->value));
    else
        json_object_del(hpt_json_at(part, above), key);
}

static void add_by_name(json_t *by_name, const json_t *root, const json_t *parameters)
{
    size_t i;
    json_t *parameter;
    json_array_foreach (parameters, i, parameter) {
        const char *reference = hpt_json_text(parameter, "/$ref");
        const json_t *found = *reference ? hpt_json_at(root, reference + 1) : parameter;
        json_object_set_new(by_name, hpt_json_text(found, "/name"), json_deep_copy(found));
    }
}

/* Copies of a document's operations (new), each with its `path`, `method` and all `parameters`. */
static json_t *take_apart(const json_t *root)
{
    json_t *operations = json_array(), *item, *declared;
    const char *path, *method;
    json_object_foreach (json_object_get(root, "paths"), path, item) {
        json_object_foreach (item, method, declared) {
            if (!json_is_object(declared))
                continue;
            json_t *operation = json_deep_copy(declared), *by_name = json_object();
            add_by_name(by_name, root, json_object_get(item, "parameters"));
            add_by_name(by_name, root, json_object_get(declared, "parameters"));
            json_object_update_new(operation, json_pack("{ss ss so}", "path", path, "method",
                                                        method, "parameters", by_name));
            json_array_append_new(operations, operation);
        }
    }
    return operations;
}

/* The reverse, for one operation. One that has lost its path is left out. */
static void mount(json_t *paths, json_t *operation)
{
    const char *path = json_string_value(json_object_get(operation, "path")), *name;
    if (!path)
        return;
    json_t *parameters = json_array(), *parameter;
    json_object_foreach (json_object_get(operation, "parameters"), name, parameter)
        json_array_append(parameters, parameter);
    json_object_set_new(operation, "parameters", parameters);
    json_object_update_missing_new(paths, json_pack("{s{}}", path));
    json_object_set(json_object_get(paths, path), hpt_json_text(operation, "/method"), operation);
    json_object_del(operation, "path");
    json_object_del(operation, "method");
}

static void adapt_schemas(const hpt_sb_dialect *dialect, const char *service, unsigned document,
                          json_t *root)
{
    const struct {
        bool applies;
        const char *service, *pointer, *value;
    } changes[] = {
        /* The catalog leaves out `context`, which can stand for `q`. */
        {document == ENFORCED, "search_proxy", "/Search/required", NULL},
        {document == ENFORCED, "search_proxy", "/Search/if", "{not: {required: [context]}}"},
        {document == ENFORCED, "search_proxy", "/Search/then", "{required: [q]}"},

        {dialect->larger_default_size, "controller", "/InferenceType/default", "marqo.CPU.large"},
        {dialect->larger_default_size, "controller", "/StorageClass/default", "marqo.balanced"},
        {dialect->modify_needs_all_fields, "controller", "/CloudFields/required",
         "[inferenceType, storageClass, numberOfShards, numberOfReplicas, numberOfInferences]"},
        {dialect->index_phases, "controller", "/IndexStatus/enum",
         "[CREATING, PROVISIONING, WARMING_UP, READY, MODIFYING, DELETING, RELEASING, DELETED,"
         " FAILED]"},
        {dialect->fork_phases, "admin_lambda", "/Fork/properties/status/enum",
         "[PENDING, COPYING, VERIFYING, READY, CUT_OVER, COMPLETED, ABORTED, FAILED]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        if (changes[i].applies && g_str_equal(changes[i].service, service))
            apply(&(edit){.pointer = changes[i].pointer, .value = changes[i].value},
                  hpt_json_at(root, "/components/schemas"));
}

static void adapt_operation(const hpt_sb_stack *stack, const char *service, unsigned document,
                            json_t *operation)
{
    json_t *responses = json_object_get(operation, "responses");
    if (stack->dialect.duplicate_config_replaces &&
        hpt_sb_is(operation, "operationId", "create_query_config"))
        json_object_set(responses, "200", json_object_get(responses, "201"));
    hpt_sb_move_operation(&stack->dialect, service, operation);
    for (const edit *change = edits; change < edits + G_N_ELEMENTS(edits); change++)
        if (change->documents & document && hpt_sb_bug(stack, change->bug) &&
            hpt_sb_is(operation, "operationId", change->operation))
            apply(change, operation);
}

static json_t *derive(const hpt_sb_stack *stack, const char *service, unsigned document)
{
    const hpt_sb_dialect *dialect = &stack->dialect;
    json_t *root = parse(hpt_catalog_text(service)), *paths = json_object(), *operation;
    adapt_schemas(dialect, service, document, root);
    json_auto_t *operations = take_apart(root);
    size_t i;
    json_array_foreach (operations, i, operation) {
        adapt_operation(stack, service, document, operation);
        mount(paths, operation);
    }
    json_object_set_new(root, "paths", paths);
    if (hpt_sb_dialect_is_plain(dialect))
        return root;
    hpt_sb_reword_document(dialect, service, root);
    json_array_foreach (operations, i, operation) {
        hpt_sb_reshape_operation(dialect, root, operation);
        /* Another stack has neither the catalog's ids nor what its descriptions promise. */
        if (document == PUBLISHED) {
            json_object_del(operation, "operationId");
            json_object_del(operation, "description");
        }
    }
    return root;
}

hpt_document *hpt_sb_enforced_document(const hpt_sb_stack *stack, const char *service)
{
    json_auto_t *root = derive(stack, service, ENFORCED);
    return hpt_document_new(root, service, NULL);
}

static void drop_extensions(json_t *part)
{
    const char *key;
    size_t i;
    json_t *member;
    void *next;
    json_array_foreach (part, i, member)
        drop_extensions(member);
    json_object_foreach_safe (part, next, key, member) {
        if (g_str_has_prefix(key, "x-hpt-"))
            json_object_del(part, key);
        else
            drop_extensions(member);
    }
}

json_t *hpt_sb_published_document(const hpt_sb_stack *stack, const char *service)
{
    json_t *root = derive(stack, service, PUBLISHED);
    json_object_del(json_object_get(root, "info"), "description");
    drop_extensions(root);
    return root;
}

/* Paths and names hold no comma, quote or space, so no cell needs quoting. */
char *hpt_sb_route_table(const hpt_document *document)
{
    GString *table = g_string_new("method,path,parameters\n");
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        const hpt_shape *body = hpt_shape_of(operation->body ? operation->body->schema : NULL);
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t k = 0; k < operation->parameters.count; k++)
            g_string_append_printf(names, " %s", operation->parameters.at[k].name);
        for (size_t k = 0; k < body->field_count; k++)
            g_string_append_printf(names, " %s", body->fields[k].name);
        g_string_append_printf(table, "%s,%s,%s\n", operation->method, operation->path,
                               g_strchug(names->str));
    }
    return g_string_free(table, FALSE);
}
