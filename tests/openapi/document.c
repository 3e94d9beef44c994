#include "openapi/document/catalog.h"
#include "openapi/document/path.h"
#include "openapi/support.h"

static void assert_warns(const hpt_document *document, const char *part)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < document->warnings->len; i++)
        g_string_append_printf(all, "%s\n", (char *)document->warnings->pdata[i]);
    assert_contains(all->str, part);
}

TEST(swagger_takes_the_shape_of_openapi_3)
{
    g_autoptr(hpt_document) document = test_document(
        "swagger: 2.0\nsecurity: [{b: []}]\nsecurityDefinitions: {b: {type: basic}}\n"
        "paths:\n /pets/:id:\n  parameters: [{name: id, in: path, type: integer}]\n"
        "  put:\n   operationId: edit\n   tags: [pets]\n   parameters:\n"
        "   - {name: t, in: query, type: array, collectionFormat: pipes}\n"
        "   - {name: pet, in: body, required: true, schema: {type: object}}\n"
        "   responses: {200: {schema: {type: array}, headers: {X-N: {type: integer}}}, 4xx: {}}\n"
        "  post: {parameters: [{name: photo, in: formData, type: file, required: true}]}\n");
    const hpt_operation *edit = hpt_document_find(document, "edit");
    ck_assert_str_eq(edit->label, "PUT /pets/{id}");
    ck_assert_str_eq(edit->family, "pets");
    ck_assert_uint_eq(edit->parameters.at[0].schema->types, HPT_TYPE_INTEGER);
    ck_assert_int_eq(edit->parameters.at[1].style, HPT_STYLE_PIPES);
    ck_assert(edit->body_required && edit->body->schema->types == HPT_TYPE_OBJECT);
    const hpt_response *ok = hpt_operation_response(edit, 200);
    ck_assert(hpt_contents_find(&ok->contents, "Application/JSON; charset=utf-8"));
    ck_assert(!hpt_contents_find(&ok->contents, "application/jsonl"));
    ck_assert(hpt_parameters_find(&ok->headers, HPT_IN_HEADER, "x-n"));
    ck_assert_str_eq(hpt_operation_response(edit, 404)->status, "4XX");
    ck_assert_ptr_null(hpt_operation_response(edit, 500));
    assert_json(edit->security, "[{'b': []}]");
    assert_json(document->security_schemes, "{'b': {'type': 'http', 'scheme': 'basic'}}");
    ck_assert_str_eq(hpt_document_find(document, "POST /pets/{id}")->body->media_type,
                     "multipart/form-data");
}

TEST(references_resolve_through_chains_pointers_and_sibling_files)
{
    test_file("parts/{id}.yaml", "get: {responses: {200: {$ref: '../api.yaml#/A'}}}");
    const char *path = test_file(
        "api.yaml",
        "openapi: 3.0.3\nA: {$ref: '#/paths/~1search/post/responses/400'}\n"
        "T: {properties: {children: {items: {$ref: '#/T'}}}}\npaths:\n"
        " /search: {post: {responses: {400: {content: {a/json: {schema: {$ref: '#/T'}}}}}}}\n"
        " /things/{id}: {$ref: 'parts/{id}.yaml'}\n");
    g_autoptr(hpt_document) document = hpt_document_load(path, NULL, NULL, NULL);
    const hpt_operation *get = hpt_document_find(document, "GET /things/{id}");
    ck_assert_pstr_eq(get->skip, NULL);
    const hpt_schema *tree = get->responses[0].contents.at[0].schema->ref;
    ck_assert_ptr_eq(hpt_members_get(&tree->properties, "children")->items->ref, tree);
}

TEST(a_bad_operation_is_skipped_with_its_place_and_the_others_load)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.0.0\nA: {items: {$ref: '#/Gone'}}\nB: {$ref: '#/B'}\npaths:\n /a:\n"
        "  get: {parameters: [{name: q, in: query, schema: {$ref: '#/A'}}]}\n"
        "  put: {requestBody: {$ref: '#/B'}}\n  patch: 3\n  post: {}\n");
    assert_contains(document->operations[0].skip,
                    "#/A/items: cannot follow the reference \"#/Gone\"");
    assert_contains(document->operations[1].skip, "circle");
    assert_contains(document->operations[2].skip, "#/paths/~1a/patch");
    ck_assert_pstr_eq(document->operations[3].skip, NULL);
}

TEST(a_path_that_has_one_parameter_twice_is_skipped)
{
    g_autoptr(hpt_document) document =
        test_document("openapi: 3.0.0\npaths:\n /a/{id}/b/{id}: {delete: {}}\n");
    assert_contains(document->operations[0].skip, "the path has {id} twice");
    ck_assert_uint_eq(document->operations[0].parameters.count, 2);
}

static char *fetch_recording(const char *url, void *fetched, G_GNUC_UNUSED GError **error)
{
    json_array_append_new(fetched, json_string(url));
    return g_strdup("content: {}");
}

TEST(a_fetched_document_refers_only_to_its_own_origin)
{
    g_autofree char *text =
        g_strdup_printf("openapi: 3.1.0\npaths:\n /a:\n  post: {requestBody: {$ref: ../b.yaml}}\n"
                        "  put: {requestBody: {$ref: 'http://other.invalid/b.yaml'}}\n"
                        "  patch: {requestBody: {$ref: 'http://api.invalid:81/b.yaml'}}\n"
                        "  get: {requestBody: {$ref: 'file://%s'}}\n",
                        test_file("b.yaml", "content: {}"));
    json_auto_t *fetched = json_array();
    g_autoptr(hpt_document) document =
        hpt_document_parse(text, "http://api.invalid/v1/api.yaml", fetch_recording, fetched, NULL);
    assert_json(fetched, "['http://api.invalid/b.yaml']");
    ck_assert_pstr_eq(document->operations[0].skip, NULL);
    for (size_t i = 1; i < 4; i++)
        assert_contains(document->operations[i].skip, "same place");
}

TEST(misplaced_parameters_warn_and_the_template_decides)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.0.0\npaths:\n /a/{id}/{other}:\n  get:\n   parameters:\n"
        "   - {name: q, in: qeury}\n   - {name: id, in: query}\n   - {name: gone, in: path}\n"
        "   requestBody: {content: {text/xml: {}, application/json: {}}}\n");
    const hpt_operation *get = document->operations;
    ck_assert_uint_eq(get->parameters.count, 3);
    ck_assert(hpt_parameters_find(&get->parameters, HPT_IN_PATH, "id")->required);
    ck_assert(hpt_parameters_find(&get->parameters, HPT_IN_QUERY, "q"));
    ck_assert_str_eq(get->body->media_type, "application/json");
    assert_warns(document, "parameters/0: q has the unknown location \"qeury\"");
    assert_warns(document, "id is declared in \"query\"");
    assert_warns(document, "the path has no {gone}");
    assert_warns(document, "{other} is not declared");
    assert_warns(document, "a body on GET");
}

TEST(what_is_not_a_document_is_refused)
{
    static const char *const texts[][2] = {{"<html>", "not an OpenAPI document"},
                                           {"swagger: '1.2'", "\"1.2\" is not supported"},
                                           {"openapi: 3.0.0\npaths: []", "#/paths"},
                                           {"a: [", "api.yaml: line 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(hpt_document_parse(texts[i][0], "api.yaml", NULL, NULL, &error));
        assert_contains(error->message, texts[i][1]);
    }
}

TEST(literal_pieces_beat_path_parameters)
{
    g_autoptr(hpt_document) document =
        test_document("openapi: 3.0.0\npaths: {'/{a}/new': {get: {}}, '/x/{b}': {get: {}},"
                      " '/x/{b}.{c}': {get: {}}, /x/new: {get: {}}}");
    json_auto_t *path_parameters = NULL;
    ck_assert_str_eq(hpt_document_match(document, "GET", "/x/new?a=1", NULL)->path, "/x/new");
    ck_assert_str_eq(hpt_document_match(document, NULL, "/y/new", NULL)->path, "/{a}/new");
    ck_assert_str_eq(hpt_document_match(document, "GET", "/x/a%2Fb.c", &path_parameters)->path,
                     "/x/{b}.{c}");
    assert_json(path_parameters, "{'b': 'a/b', 'c': 'c'}");
    ck_assert_ptr_null(hpt_document_match(document, "GET", "/x/", NULL));
    ck_assert_ptr_null(hpt_document_match(document, "PUT", "/x/new", NULL));
}

TEST(a_fixed_query_tells_two_operations_apart)
{
    g_autoptr(hpt_document) document =
        test_document("openapi: 3.0.0\npaths: {'/{a}': {get: {}}, '/{a}?beta=true': {get: {}}}");
    ck_assert_str_eq(hpt_document_match(document, "GET", "/x?n=1", NULL)->path, "/{a}");
    ck_assert_str_eq(hpt_document_match(document, "GET", "/x?beta=true&n=1", NULL)->path,
                     "/{a}?beta=true");
}

TEST(every_spelling_of_a_path_parameter_has_one_shape)
{
    static const char *const paths[] = {"/a/:id", "a/<int:pk>/", "/a/{n:[0-9]{2}}",
                                        "/a/:id{[0-9]+}", "/a/(?P<pk>[^/.]+)"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        ck_assert_msg(hpt_path_same_shape(paths[i], "/a/{x}"), "%s", paths[i]);
    ck_assert(!hpt_path_same_shape("/a:run", "/a{x}"));
}

TEST(the_catalog_loads_with_nothing_skipped)
{
    for (const hpt_catalog_file *file = hpt_catalog_files; file->service; file++) {
        g_autoptr(hpt_document) document = hpt_catalog_load(file->service);
        ck_assert_uint_gt(document->operation_count, 0);
        for (size_t i = 0; i < document->operation_count; i++)
            ck_assert_pstr_eq(document->operations[i].skip, NULL);
    }
    ck_assert_ptr_null(hpt_catalog_load("billing"));
}

TEST(query_and_additional_operations_are_read_and_exported)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.2.0\npaths: {/a: {query: {}, additionalOperations: {PURGE: {}, Copy: {}}}}");
    static const char *const labels[] = {"QUERY /a", "PURGE /a", "Copy /a"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_autoptr(hpt_document) traced = test_exported(hpt_document_find(document, labels[i]));
        ck_assert_str_eq(traced->operations->label, labels[i]);
        ck_assert_int_eq(hpt_method_is_safe(traced->operations->method), i == 0);
    }
}

TEST(an_operation_may_be_a_reference_and_a_path_item_may_add_to_one)
{
    test_file("get.yaml", "{operationId: show, parameters: [{$ref: '#/id'}], id: {name: id, in: "
                          "path, schema: {type: integer}}}");
    const char *path = test_file(
        "api.yaml",
        "openapi: 3.1.0\nitem: {get: {$ref: get.yaml}, put: {operationId: old}}\n"
        "paths: {'/a/{id}': {$ref: '#/item', put: {operationId: new}, post: {$ref: '#/none'}}}");
    g_autoptr(hpt_document) document = hpt_document_load(path, NULL, NULL, NULL);
    ck_assert_uint_eq(document->operation_count, 3);
    ck_assert_uint_eq(hpt_document_find(document, "show")->parameters.at->schema->types,
                      HPT_TYPE_INTEGER);
    ck_assert_str_eq(hpt_document_find(document, "PUT /a/{id}")->id, "new");
    assert_contains(hpt_document_find(document, "POST /a/{id}")->skip, "#/none");
}

#define QUERY(rest) "paths: {/a: {get: {parameters: [{name: q, in: query, " rest "}]}}}"

/* A document, and the one line about what is not sent or checked; or NULL. */
static const char *const ignored[][2] = {
    {QUERY("type: integer, format: int32, required: true, description: a, x-mine: 1"), NULL},
    {"webhooks: {sold: {}, lost: {}}",
     "webhooks that are not exercised: sold, lost (first at #/webhooks)"},
    {"paths: {/a: {post: {callbacks: {done: {}}}}}", "callbacks that are not exercised: done"},
    {"paths: {/a: {purge: {}}}", "methods that are not sent: purge"},
    {"paths: {/a: {additionalOperations: {'A B': {}, CONNECT: {}}}}", "not sent: A B, CONNECT"},
    {"paths: {/a: {$ref: '#/none'}}", "paths that are skipped, since a reference fails: /a"},
    {"paths: {/a: {get: {servers: [{url: /v2}]}}}", "own servers are not used: GET /a"},
    {"paths: {/a: {get: {parameters: [{name: a b, in: header}]}}}", "an illegal name: a b"},
    {"paths: {/a: {put: {requestBody: {content: {text/csv: {}, application/json: {}, text/json: "
     "{}}}}}}",
     "since another is: text/csv ("},
    {"paths: {/a: {put: {requestBody: {content: {multipart/form-data: {encoding: {f: {headers: {X: "
     "{}}}}}}}}}}",
     "not applied: a part's headers"},
    {QUERY("style: sideways"), "unknown styles, for which the default is used: sideways"},
    {QUERY("style: matrix"), "not defined for their location: matrix"},
    {QUERY("content: {text/csv: {}}"), "default style is used: text/csv"},
    {QUERY("schema: {maxLenght: 3}"), "keywords that are not checked: maxLenght"},
    {QUERY("schema: {minimum: '3'}"), "a value of the wrong type: minimum"},
    {QUERY("schema: {format: isbn}"), "formats that are not checked: isbn"},
    {QUERY("schema: {pattern: '(?<=a+)b'}"), "patterns that are not checked: (?<=a+)b"},
};

TEST_EACH(nothing_unsupported_vanishes_silently, G_N_ELEMENTS(ignored))
{
    g_autofree char *text = g_strconcat("openapi: 3.2.0\n", ignored[_i][0], NULL);
    g_autoptr(hpt_document) document = test_document(text);
    ck_assert_uint_eq(document->ignored->len, ignored[_i][1] != NULL);
    if (document->ignored->len)
        assert_contains(document->ignored->pdata[0], ignored[_i][1]);
}
