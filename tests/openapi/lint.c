#include "openapi/lint/lint.h"
#include "openapi/document/catalog.h"
#include "openapi/document/route_table.h"
#include "support.h"

static json_t *audit(const char *text, const char *table)
{
    g_autoptr(hpt_document) document = test_document(text);
    g_autoptr(hpt_document) routes = table ? hpt_routes_parse(table, "routes.csv", NULL) : NULL;
    return hpt_lint(&(hpt_lint_subject){document, routes});
}

static void assert_paths(const json_t *result, const char *expected)
{
    json_auto_t *paths = hpt_json_pluck(json_object_get(result, "diagnostics"), "/path");
    assert_json(paths, expected);
}

#define ID "{name: id, in: path}"
#define QUERY(schema) "parameters: [" ID ", {name: n, in: query, schema: " schema "}]"
#define BODY(schema) \
    "parameters: [" ID "], requestBody: {content: {application/json: {schema: " schema "}}}"

/* The operation PUT /a/{id}, its one diagnostic or none, and a part of the message. */
static const char *const cases[][3] = {
    {"parameters: []", "/path/id path-parameter-undeclared", "{id}, which is not declared"},
    {"parameters: [{name: key, in: path}]", "/path/id path-parameter-misnamed", "declared as key"},
    {"parameters: [{name: id, in: query}]", "/path/id path-parameter-misplaced", "in the query"},
    {"parameters: [" ID ", {name: x, in: path}]", "/path/x not-in-path", "has no {x}"},
    {"parameters: [" ID ", {name: id, in: query}]"},
    {"parameters: [" ID ", {name: q, in: qeury}]", "/query/q unknown-location",
     "did you mean query?"},
    {"parameters: [{name: id, in: Path}]", "/path/id unknown-location", "did you mean path?"},
    {"parameters: [" ID ", {in: query}]", "unnamed-parameter", "no name"},
    {"parameters: [" ID ", {name: X-A, in: header}, {name: x-a, in: header}]",
     "/header/x-a duplicate-parameter", "twice"},
    {"parameters: [{$ref: '#/nowhere'}]", "broken-reference", "#/nowhere"},
    {QUERY("{type: interger}"), "/query/n unknown-type", "did you mean integer?"},
    {QUERY("{type: [bool, 'null']}"), "/query/n unknown-type", "did you mean boolean?"},
    {QUERY("{type: string, pattern: '('}"), "/query/n bad-pattern", "no regular expression"},
    {QUERY("{type: string, pattern: '(?<=a+)b'}")},
    {"parameters: [" ID ", {name: q, in: querystring, content: {application/json: {}}}]"},
    {"parameters: [" ID "], requestBody: {content: {application/cbor: {schema: {type: object}}}}"},
    {QUERY("{type: integer, maximum: 5, default: 6}"), "/query/n bad-default", "at most 5"},
    {QUERY("{type: string, format: uuid, examples: [a]}"), "/query/n bad-example", "valid uuid"},
    {QUERY("{type: array, items: {type: integer}}, example: '1,2'")},
    {QUERY("{type: integer}, example: one"), "/query/n bad-example", "must be integer"},
    {BODY("{properties: {tags: {items: {enum: [a], default: b}}}}"), "/body/tags/[] bad-default",
     "of tags[] breaks"},
    {BODY("{required: [a], properties: {a: {readOnly: true}}}, example: {}")},
    {BODY("{properties: {id: {type: string}}}"), "/body/id body-collides-with-path", "both"},
    {BODY("{properties: {id: {type: string, readOnly: true}}}")},
    {BODY("{properties: {id: {type: object}}}")},
    {BODY("{properties: {perPage: {type: integer}}}"), "/body/perPage limit-unbounded",
     "no maximum"},
    {BODY("{properties: {limit: {type: integer, maximum: 50}}}")},
};

TEST_EACH(a_wrong_declaration_gets_one_diagnostic_and_a_right_one_none, G_N_ELEMENTS(cases))
{
    g_autofree char *text =
        g_strdup_printf("openapi: 3.1.0\npaths: {'/a/{id}': {put: {%s}}}", cases[_i][0]);
    g_autofree char *expected =
        cases[_i][1] ? g_strdup_printf("['%s']", cases[_i][1]) : g_strdup("[]");
    json_auto_t *result = audit(text, NULL);
    assert_paths(result, expected);
    if (cases[_i][2])
        assert_contains(hpt_json_text(result, "/diagnostics/0/message"), cases[_i][2]);
}

TEST(an_operation_may_override_a_parameter_of_its_path)
{
    json_auto_t *result = audit("openapi: 3.0.0\npaths: {'/a/{id}': {parameters: [" ID
                                "], get: {parameters: [" ID "]}}}",
                                NULL);
    assert_paths(result, "[]");
}

TEST(two_operations_may_share_neither_a_route_nor_an_id)
{
    json_auto_t *result =
        audit("openapi: 3.0.0\npaths: {'/a/{id}': {get: {operationId: x, parameters: [" ID "]}},"
              "'/a/{key}': {get: {operationId: x, parameters: [{name: key, in: path}]}}}",
              NULL);
    assert_paths(result, "['duplicate-route', 'duplicate-id']");
}

TEST(a_shared_schema_is_told_of_once)
{
    json_auto_t *result = audit("openapi: 3.0.0\ncomponents: {parameters: {N: {name: n, in: query, "
                                "example: x, schema: {type: integer}}}}\n"
                                "paths: {/a: {get: &get {parameters: [$ref: "
                                "'#/components/parameters/N']}}, /b: {get: *get}}",
                                NULL);
    assert_paths(result, "['/query/n bad-example']");
}

TEST(the_route_table_is_the_truth)
{
    json_auto_t *result = audit("swagger: '2.0'\nbasePath: /v1\npaths:\n"
                                "  /keys/{id}: {put: {parameters: [" ID
                                ", {name: dry, in: qeury}, {name: key, in: body, schema: "
                                "{properties: {sshkey: {}, title: {}}}}]}}\n"
                                "  /gone: {get: {}}\n  /keys: {get: {}}",
                                "method,path,parameters\nPUT,/v1/keys/<int:pk>,ssh_key title "
                                "dry\nGET|HEAD|OPTIONS,/v1/keys,\nPOST,/v1/keys,");
    assert_paths(result,
                 "['/query/dry unknown-location', '/body/sshkey parameter-not-accepted',"
                 "'/handler/ssh_key parameter-undeclared', 'route-unmounted', 'route-undeclared']");
    assert_contains(hpt_json_text(result, "/diagnostics/1/message"), "did you mean ssh_key?");
    assert_json(json_object_get(result, "handlers"), "[2, 3]");
    assert_json(json_object_get(result, "names"), "[3, 4]");
    assert_json(json_object_get(result, "locations"), "[1, 2]");
}

TEST_EACH(the_catalog_passes_its_own_audit, 3)
{
    g_autoptr(hpt_document) document = hpt_catalog_load(hpt_catalog_files[_i].service);
    json_auto_t *result = hpt_lint(&(hpt_lint_subject){document});
    assert_paths(result, "[]");
    ck_assert_int_gt(hpt_json_int(result, "/names/1"), 10);
}
