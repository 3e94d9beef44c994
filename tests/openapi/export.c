#include "openapi/document/export.h"

#include "openapi/support.h"

TEST(an_export_is_self_contained_without_prose_and_loads_again)
{
    test_file(
        "tree.yaml",
        "Tree: {description: prose, properties: {description: {type: string, x-nullable: true},"
        " kids: {items: {$ref: '#/Tree'}}}}");
    const char *path = test_file(
        "api.yaml", "swagger: '2.0'\nhost: example.com\nsecurity: [{k: []}]\n"
                    "securityDefinitions: {k: {type: apiKey, in: header, name: K, description: "
                    "prose}, unused: {type: basic}}\n"
                    "paths:\n /a:\n  get: {}\n  post:\n   summary: prose\n   x-hpt-evidence: "
                    "assumed\n   parameters:\n"
                    "   - {name: n, in: query, type: integer, minimum: 0, exclusiveMinimum: true}\n"
                    "   responses: {200: {description: prose, schema: {$ref: 'tree.yaml#/Tree', "
                    "maxProperties: 0}}}\n");
    g_autoptr(hpt_document) document = hpt_document_load(path, NULL, NULL, NULL);
    const hpt_operation *post = hpt_document_find(document, "POST /a");
    json_auto_t *exported = hpt_operations_export(&post, 1);
    assert_json(
        exported,
        "{'openapi': '3.1.0', 'paths': {'/a': {'post': {'x-hpt-evidence': 'assumed', 'security': "
        "[{'k': []}],"
        " 'parameters': [{'name': 'n', 'in': 'query', 'explode': false, 'schema': {'type': "
        "'integer', 'exclusiveMinimum': 0}}],"
        " 'responses': {'200': {'content': {'application/json': {'schema': {'$ref': "
        "'#/components/schemas/Tree'}}}}}}}},"
        " 'components': {'securitySchemes': {'k': {'type': 'apiKey', 'in': 'header', 'name': 'K'}},"
        " 'schemas': {'Tree': {'properties': {'description': {'type': 'string', 'nullable': true},"
        " 'kids': {'items': {'$ref': '#/components/schemas/Tree'}}}}}}}");
    g_autoptr(hpt_document) again = hpt_document_new(exported, "trace", NULL);
    json_auto_t *twice = hpt_operations_export(&again->operations, 1);
    ck_assert(hpt_json_equal(exported, twice));
}
