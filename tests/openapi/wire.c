#include "openapi/document/wire.h"

#include "openapi/support.h"

#define LIST "schema: {items: {type: integer}}"
#define MAP "schema: {properties: {a: {type: integer}, b: {type: string}}}"

/* A parameter named p, its value, and the target. */
static const char *const styles[][3] = {
    {"in: path", "'a b/é?'", "/x/a%20b%2F%C3%A9%3F"},
    {"in: path, " LIST, "[1, 2]", "/x/1,2"},
    {"in: path, explode: true, " MAP, "{'a': 1, 'b': '2'}", "/x/a=1,b=2"},
    {"in: path, style: label, explode: true, " LIST, "[1, 2]", "/x/.1.2"},
    {"in: path, style: matrix, explode: true, " LIST, "[1, 2]", "/x/;p=1;p=2"},
    {"in: query", "'a&b=+\\u0000'", "/x?p=a%26b%3D%2B%00"},
    {"in: query, schema: {type: boolean}", "true", "/x?p=true"},
    {"in: query, schema: {type: number}", "0.1", "/x?p=0.1"},
    {"in: query, schema: {type: integer}", "'ten'", "/x?p=ten"},
    {"in: query, schema: {anyOf: [{type: integer}, {type: 'null'}]}", "1", "/x?p=1"},
    {"in: query, " LIST, "[1, 2]", "/x?p=1&p=2"},
    {"in: query, " LIST, "[1]", "/x?p=1"},
    {"in: query, explode: false, " LIST, "[1, 2]", "/x?p=1,2"},
    {"in: query, style: spaceDelimited, " LIST, "[1, 2]", "/x?p=1%202"},
    {"in: query, style: pipeDelimited, " LIST, "[1, 2]", "/x?p=1%7C2"},
    {"in: query, " MAP, "{'a': 1, 'b': '2'}", "/x?a=1&b=2"},
    {"in: query, explode: false, " MAP, "{'a': 1, 'b': '2'}", "/x?p=a,1,b,2"},
    {"in: query, style: deepObject, " MAP, "{'a': 1}", "/x?p%5Ba%5D=1"},
    {"in: query, content: {application/json: {" LIST "}}", "[1]", "/x?p=%5B1%5D"},
    {"in: querystring, content: {application/json: {" LIST "}}", "[1]", "/x?%5B1%5D"},
    {"in: querystring, content: {text/plain: {}}", "'a=b c'", "/x?a%3Db%20c"},
    {"in: querystring, content: {application/x-www-form-urlencoded: {" MAP "}}",
     "{'a': 1, 'b': '2'}", "/x?a=1&b=2"},
    {"in: querystring, content: {application/x-www-form-urlencoded: {schema: {properties: {a: "
     "{items: {type: integer}}}}, encoding: {a: {explode: false}}}}",
     "{'a': [1, 2]}", "/x?a=1,2"},
};

TEST_EACH(a_parameter_is_written_in_its_style_and_read_back, G_N_ELEMENTS(styles))
{
    bool path = g_str_has_prefix(styles[_i][0], "in: path");
    g_autofree char *text =
        g_strdup_printf("openapi: 3.1.0\npaths: {'/x%s': {get: {parameters: [{name: p, %s}]}}}",
                        path ? "/{p}" : "", styles[_i][0]);
    g_autoptr(hpt_document) document = test_document(text);
    g_autofree char *given =
        g_strdup_printf("{'%s': {'p': %s}}", path ? "path" : "query", styles[_i][1]);
    json_auto_t *arguments = test_json(given);
    g_autoptr(hpt_wire) wire = hpt_wire_new(document->operations, arguments, NULL);
    ck_assert_str_eq(wire->target, styles[_i][2]);
    json_auto_t *received = hpt_wire_read(document->operations, wire, NULL);
    assert_json(received, given);
    g_autoptr(hpt_document) traced = test_exported(document->operations);
    g_autoptr(hpt_wire) again = hpt_wire_new(traced->operations, arguments, NULL);
    ck_assert_str_eq(again->target, styles[_i][2]);
}

TEST(the_cookie_style_escapes_nothing_and_cannot_split_a_request)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.2.0\npaths: {/x: {get: {parameters: [{name: c, in: cookie, style: cookie}]}}}");
    g_autoptr(hpt_document) traced = test_exported(document->operations);
    json_auto_t *plain = test_json("{'cookie': {'c': 'a%41/b'}}"),
                *split = test_json("{'cookie': {'c': 'a\\r\\nX: y'}}");
    g_autoptr(hpt_wire) wire = hpt_wire_new(traced->operations, plain, NULL);
    assert_json(wire->headers, "{'Cookie': 'c=a%41/b'}");
    json_auto_t *received = hpt_wire_read(traced->operations, wire, NULL);
    ck_assert(hpt_json_equal(received, plain));
    ck_assert_ptr_null(hpt_wire_new(traced->operations, split, NULL));
}

TEST(an_operation_needs_only_a_method_and_a_path)
{
    json_auto_t *arguments =
        test_json("{'path': {'id': 1}, 'query': {'a': [1, 2], 'b': null}, 'header': {'X': [1, 2]},"
                  " 'cookie': {'c': 'a;b', 'd': 1}, 'body': {'k': 0.1}}");
    g_autoptr(hpt_wire) wire =
        hpt_wire_new(&(hpt_operation){.method = "DELETE", .path = "/x/{id}"}, arguments, NULL);
    ck_assert_str_eq(wire->target, "/x/1?a=1&a=2");
    assert_json(wire->headers, "{'X': '1,2', 'Cookie': 'c=a%3Bb; d=1'}");
    ck_assert_str_eq(wire->content_type, "application/json");
    ck_assert_str_eq(wire->body, "{\"k\": 0.1}");
}

static const char *const unsendable[][2] = {
    {"{}", "id has no value"},
    {"{'path': {'id': ''}}", "another resource"},
    {"{'path': {'id': []}}", "another resource"},
    {"{'path': {'id': '.'}}", "another resource"},
    {"{'path': {'id': '..'}}", "another resource"},
    {"{'path': {'id': 'a/../../..'}}", "above the base URL"},
    {"{'path': {'id': 1}, 'header': {'X': 'a\\r\\nY: b'}}", "header X"},
    {"{'path': {'id': 1}, 'header': {'X: y': 'a'}}", "header X: y"},
};

TEST_EACH(what_would_change_the_request_is_refused, G_N_ELEMENTS(unsendable))
{
    json_auto_t *arguments = test_json(unsendable[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        hpt_wire_new(&(hpt_operation){.method = "DELETE", .path = "/x/{id}"}, arguments, &error));
    assert_contains(error->message, unsendable[_i][1]);
}

static const char *const forms[][2] = {
    {"application/x-www-form-urlencoded", "n=1&tags=a&tags=b%20c&file=x%0D%0A--y"},
    {"multipart/form-data", "name=\"file\"; filename=\"upload.txt\"\r\nContent-Type: "
                            "application/octet-stream\r\n\r\nx\r\n--y\r\n--"},
};

TEST_EACH(a_form_is_written_and_read_back, G_N_ELEMENTS(forms))
{
    static const char given[] = "{'body': {'n': 1, 'tags': ['a', 'b c'], 'file': 'x\\r\\n--y'}}";
    g_autofree char *text = g_strdup_printf(
        "openapi: 3.0.0\npaths: {/x: {post: {requestBody: {content: {%s: {schema: {properties:"
        " {n: {type: integer}, tags: {type: array}, file: {format: binary}}}}}}}}}",
        forms[_i][0]);
    g_autoptr(hpt_document) document = test_document(text);
    json_auto_t *arguments = test_json(given);
    g_autoptr(hpt_wire) wire = hpt_wire_new(document->operations, arguments, NULL);
    assert_contains(wire->content_type, forms[_i][0]);
    assert_contains(wire->body, forms[_i][1]);
    json_auto_t *received = hpt_wire_read(document->operations, wire, NULL);
    assert_json(received, given);
}

TEST(a_body_that_is_not_json_is_refused_with_its_place)
{
    g_autoptr(hpt_document) document = test_body("{}");
    hpt_wire wire = {"POST", "/things", NULL, "application/json", "{\"a\":", 5};
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_wire_read(document->operations, &wire, &error));
    assert_contains(error->message, "body: line 1");
}
