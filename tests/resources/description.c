#include "openapi/support.h"
#include "resources/description/export.h"
#include "resources/description/load.h"
#include "util/yaml.h"

#define JSON(schema) "{content: {application/json: {schema: " schema "}}}"
#define REF(name) "{$ref: '#/components/schemas/" name "'}"
#define GETS(schema) "get: {responses: {200: " JSON(schema) "}}"
#define SENDS(method, schema) \
    method ": {requestBody: " JSON(schema) ", responses: {201: " JSON(schema) "}}"
#define DELETES "delete: {responses: {204: {}}}"

/* clang-format off */
static const char shop[] =
    "openapi: 3.0.0\n"
    "components:\n"
    " schemas:\n"
    "  Store: {required: [slug], properties: {slug: {type: string}, id: {type: integer}}}\n"
    "  Box: {properties: {id: {type: integer, readOnly: true}, label: {type: string}}}\n"
    "  Clerk: {required: [box_id], properties: {uuid: {type: string}, box_id: {type: integer}}}\n"
    "paths:\n"
    " /stores: {" SENDS("post", REF("Store")) ", get: {"
    "   parameters: [{name: pageToken, in: query, schema: {type: string}},"
    "                {name: pageSize, in: query, schema: {type: integer}}],"
    "   responses: {200: " JSON("{properties: {stores: {items: " REF("Store") "}, nextPageToken: {type: string}}}") "}}}\n"
    " /stores/{store}: {" GETS("{properties: {data: " REF("Store") "}}") ", " DELETES "}\n"
    " /stores/{id}/boxes: {" SENDS("post", REF("Box")) "}\n"
    " /stores/{id}/boxes/{boxId}: {" GETS(REF("Box")) ", delete: {responses: {202: {}}}}\n"
    " /stores/{id}/boxes/{boxId}/clone: {post: {responses: {201: {}}}}\n"
    " /stores/{id}/boxes/{boxId}/seal: {post: {responses: {204: {}}}}\n"
    " /stores/{id}/boxes/{boxId}/search: {post: {responses: {200: {}}}}\n"
    " /stores/{id}/hours: {" GETS(REF("Box")) ", " SENDS("put", REF("Box")) "}\n"
    " /stores/{id}/clerks: {" SENDS("post", REF("Clerk")) "}\n"
    " /clerks/{id}: {" GETS(REF("Clerk")) ", " DELETES "}\n"
    " /tenants/{tenant}/notes/{key}: {" GETS(REF("Box")) ", " SENDS("put", REF("Box")) "}\n"
    " /jobs/{job_id}: {" GETS("{properties: {state: {enum: [RUNNING, DONE, FAILED]}}}") "}\n";
/* clang-format on */

static const struct {
    const char *pointer, *expected;
} inferred[] = {
    {"/store/id", "{'chosen_by': 'client', 'sent_as': 'slug', 'shown_as': 'slug'}"},
    {"/store/item_at", "'/data'"},
    {"/store/items_at", "'/stores'"},
    {"/store/pages",
     "{'by': 'cursor', 'param': 'pageToken', 'size': 'pageSize', 'next': '/nextPageToken'}"},
    {"/box/parent", "'store'"},
    {"/box/id", "{'chosen_by': 'server', 'shown_as': 'id'}"},
    {"/box/copies", "['POST /stores/{id}/boxes/{boxId}/clone']"},
    {"/box/actions", "['POST /stores/{id}/boxes/{boxId}/seal']"},
    {"/box/task", "{'read': 'GET /jobs/{job_id}', 'id_at': '/job_id', 'state_at': '/state',"
                  " 'succeeded': ['DONE'], 'failed': ['FAILED']}"},
    {"/hours/singleton", "true"},
    {"/clerk/create", "'POST /stores/{id}/clerks'"},
    {"/clerk/id/shown_as", "'uuid'"},
    {"/clerk/references", "{'box_id': 'box'}"},
    {"/note/create", "'PUT /tenants/{tenant}/notes/{key}'"},
    {"/note/given", "{'tenant': 'hpt-xxxxxxx-a'}"},
};

TEST_EACH(paths_and_schemas_tell_the_resources, G_N_ELEMENTS(inferred))
{
    g_autoptr(hpt_document) document = test_document(shop);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    assert_json(hpt_json_at(resources->descriptions, inferred[_i].pointer), inferred[_i].expected);
}

TEST(an_instance_that_is_read_as_a_file_is_known_from_its_list)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.0.0\n"
        "paths:\n"
        " /dumps: {post: {responses: {201: {}}}, " GETS(
            "{items: {properties: {name: {}}}}") "}\n"
                                                 " /dumps/{name}: {get: {responses: {200: "
                                                 "{content: {application/zip: {}}}}}}\n");
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    ck_assert_str_eq(resources->at[0].id.shown_as, "name");
    ck_assert_uint_eq(hpt_shape_of(hpt_resource_shown(resources->at))->field_count, 1);
}

TEST(what_is_printed_reads_back_the_same)
{
    g_autoptr(hpt_document) document = test_document(shop);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    g_autofree char *text = hpt_resources_print(resources);
    json_auto_t *file = hpt_yaml_parse(text, strlen(text), NULL, NULL);
    ck_assert(hpt_json_equal(json_object_get(file, "resources"), resources->descriptions));
    g_autoptr(hpt_resources) again =
        hpt_resources_new(document, NULL, NULL, json_object_get(file, "resources"), NULL);
    g_autofree char *second = hpt_resources_print(again);
    g_autoptr(GString) plain = g_string_new(second);
    g_string_replace(plain, "    # from the settings\n", "", 0);
    ck_assert_str_eq(plain->str, text);
}

TEST(false_takes_away_a_key_or_a_resource_with_those_beneath_it)
{
    g_autoptr(hpt_document) document = test_document(shop);
    json_auto_t *overrides = test_json("{'store': false, 'note': {'read': false, 'lag': 2}}");
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, overrides, NULL);
    ck_assert_uint_eq(resources->count, 1);
    ck_assert_ptr_null(resources->at[0].operations[HPT_ROLE_READ]);
    assert_json(json_object_get(resources->at[0].description, "lag"), "2");
}

TEST(the_later_layer_wins_and_each_key_knows_its_layer)
{
    g_autoptr(hpt_document) document = test_document(shop);
    json_auto_t *learned = test_json("{'box': {'lag': 1, 'item_at': '/box'}}"),
                *written = test_json("{'box': {'lag': 2}}");
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, learned, written, NULL);
    const hpt_resource *box = hpt_resources_find(resources, "box");
    ck_assert(box->lag == 2);
    ck_assert_str_eq(box->item_at, "/box");
    ck_assert_int_eq(hpt_resource_layer(box, "lag"), HPT_LAYER_WRITTEN);
    ck_assert_int_eq(hpt_resource_layer(box, "item_at"), HPT_LAYER_LEARNED);
    ck_assert_int_eq(hpt_resource_layer(box, "read"), HPT_LAYER_INFERRED);
    g_autofree char *text = hpt_resources_print(resources);
    assert_contains(text, "    # from the settings\n    lag: 2\n");
}

static const char *const mistakes[][2] = {
    {"{'box': {'raed': 'x'}}", "raed"},
    {"{'box': {'read': 'GET /nothing'}}", "box: read: the document has no operation"},
    {"{'box': {'read': 'GET /stores'}}", "must have 2 path parameters"},
    {"{'box': {'parent': 'box'}}", "lies beneath this one"},
    {"{'box': {'id': {'chosen_by': 'me'}}}", "chosen_by must be one of"},
    {"{'box': {'unique': ['label', ['label', 1]]}}", "unique: item 2 must be a field"},
    {"{'box': {'item_at': 'data'}}", "item_at must be a JSON pointer"},
    {"{'box': {'references': {'a': 'b'}}}", "must name a resource"},
    {"{'box': {'task': {'read': 'GET /stores', 'id_at': '', 'state_at': '', 'succeeded': []}}}",
     "must be a GET with a path parameter"},
    {"{'box': {'task': {'read': 'DELETE /clerks/{id}', 'id_at': '', 'state_at': '', 'succeeded': "
     "[]}}}",
     "must be a GET with a path parameter"},
    {"{'hours': {'create': 'PUT /stores/{id}/hours'}}", "a singleton has no create"},
    {"{'bxo': {'lag': 1}}", "bxo"},
    {"{'box': 3}", "box"},
};

TEST_EACH(a_wrong_override_is_refused_by_name, G_N_ELEMENTS(mistakes))
{
    g_autoptr(hpt_document) document = test_document(shop);
    json_auto_t *overrides = test_json(mistakes[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_resources_new(document, NULL, NULL, overrides, &error));
    assert_contains(error->message, mistakes[_i][1]);
}

TEST(an_export_has_only_the_resources_that_an_operation_needs)
{
    g_autoptr(hpt_document) document = test_document(shop);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    const hpt_operation *read = hpt_document_find(document, "GET /stores/{id}/boxes/{boxId}");
    json_auto_t *definition = hpt_resources_export(resources, &read, 1);
    g_autoptr(hpt_resources) imported = hpt_resources_import(definition, NULL);
    ck_assert_uint_eq(imported->count, 2);
    ck_assert_str_eq(imported->at[1].parent->name, "store");
    ck_assert_str_eq(imported->at[1].task.read->label, "GET /jobs/{job_id}");
}
