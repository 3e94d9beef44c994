#include "machines/check_response.h"
#include "support/test.h"

static const char document_text[] =
    "{'openapi': '3.1.0', 'paths': {'/a': {'get': {'responses': {"
    "  '200': {'content': {'application/json': {'schema': {'type': 'object', 'properties': {"
    "    'hits': {'type': 'array', 'items': {'required': ['id']}},"
    "    'counts': {'type': 'object', 'additionalProperties': {'type': 'integer'}}}}}}},"
    "  '202': {'content': {'text/event-stream': {}}}, '204': {},"
    "  '203': {'content': {'application/json': {'schema': {'properties': {'at': {'format': 'date'},"
    "    'ratio': {'format': 'float', 'maximum': 0.1, 'multipleOf': 0.1}}}},"
    "    'text/html': {'schema': {'type': 'object'}}, 'text/plain': {'schema': {'type': "
    "'integer'}},"
    "    'application/jsonl': {'itemSchema': {'required': ['id']}},"
    "    'text/event-stream': {'itemSchema': {'properties': {'event': {'const': 'hit'}}}}}},"
    "  '206': {'headers': {'X-N': {'required': true, 'schema': {'type': 'integer'}},"
    "    'Ids': {'schema': {'items': {'type': 'integer'}}}, 'At': {'schema': {'format': 'date'}},"
    "    'Content-Type': {'required': true}}},"
    "  '429': {'headers': {'Retry-After': {'required': true}}},"
    "  '404': {'content': {'application/json': {'schema': {'required': ['error']}}}}}}}}}";

#define JSON "'headers': {'content-type': 'application/json; charset=utf-8'}"
#define EVENTS "'headers': {'content-type': 'text/event-stream'}"
#define HTML "'headers': {'content-type': 'text/html'}, 'text': '<p>'"

static const struct {
    const char *response;
    const char *result; /* "passes", "warns", or the check and the path of a failure */
} responses[] = {
    {"{'status': 200, " JSON ", 'body': {'hits': [{'id': 1}]}}", "passes"},
    {"{'status': 200, " JSON ", 'body': {'hits': [{'id': 1}, {}]}}", "schema /body/hits/*/id"},
    {"{'status': 200, " JSON ", 'body': {'counts': {'x7': 'a'}}}", "schema /body/counts/*"},
    {"{'status': 200, " JSON ", 'text': '{', 'fault': 'cut short'}", "schema /text"},
    {"{'status': 200, " JSON ", 'text': '1e400', 'beyond_us': 'too large'}", "warns"},
    {"{'status': 200, " JSON "}", "schema /headers/content-type"},
    {"{'status': 200, " HTML "}", "schema /headers/content-type"},
    {"{'status': 201, " JSON ", 'body': {}}", "declaration /status"},
    {"{'status': 202, " EVENTS ", 'text': 'data: 1\\n\\n'}", "passes"},
    {"{'status': 202, " EVENTS ", 'text': 'data: 1\\n'}", "schema /text"},
    {"{'status': 203, " JSON ", 'body': {'at': '2024-05-01', 'ratio': 0.10000000149011612}}",
     "passes"},
    {"{'status': 203, " JSON ", 'body': {'ratio': 0.2}}", "schema /body/ratio"},
    {"{'status': 203, " JSON ", 'body': {'at': 'yesterday'}}", "warns"},
    {"{'status': 203, " HTML "}", "warns"},
    {"{'status': 203, 'headers': {'content-type': 'text/plain'}, 'text': '7\\n'}", "passes"},
    {"{'status': 203, 'headers': {'content-type': 'application/jsonl'}, 'text': '{\\'id\\': "
     "1}\\n{}'}",
     "schema /body/id"},
    {"{'status': 203, " EVENTS ", 'text': 'event: hit\\ndata: 1\\n\\n'}", "passes"},
    {"{'status': 203, " EVENTS ", 'text': 'data: 1\\n\\n'}", "schema /body/event"},
    {"{'status': 204}", "passes"},
    {"{'status': 206, 'headers': {'x-n': '1', 'ids': '1, 2'}}", "passes"},
    {"{'status': 206, 'headers': {}}", "schema /headers/x-n"},
    {"{'status': 206, 'headers': {'x-n': 'many'}}", "schema /headers/x-n"},
    {"{'status': 206, 'headers': {'x-n': '1', 'ids': '1, a'}}", "schema /headers/ids"},
    {"{'status': 206, 'headers': {'x-n': '1', 'at': 'yesterday'}}", "warns"},
    {"{'status': 429, 'headers': {}}", "warns"},
    {"{'status': 400, " HTML "}", "passes"},
    {"{'status': 404, " HTML "}", "warns"},
    {"{'status': 404, " JSON ", 'body': {}}", "schema /body/error"},
    {"{'status': 409, " JSON ", 'body': {}}", "warns"},
    {"{'status': 409, 'headers': {'content-type': 'application/x-ndjson'}, 'text': '1\\n{'}",
     "schema /text"},
};

TEST_EACH(a_response_is_judged_by_its_declaration, G_N_ELEMENTS(responses))
{
    json_auto_t *root = test_json(document_text), *response = test_json(responses[_i].response);
    g_autoptr(hpt_document) document = hpt_document_new(root, "test", NULL);
    hpt_verdict verdict = hpt_check_response(document->operations, response);
    json_auto_t *detail = verdict.detail;
    g_autofree char *failure =
        g_strjoin(" ", hpt_check_name(verdict.check), hpt_json_text(detail, "/path"), NULL);
    ck_assert_str_eq(verdict.outcome == HPT_FAIL ? failure
                     : detail                    ? "warns"
                                                 : "passes",
                     responses[_i].result);
}

TEST(each_wrong_header_is_a_fault_of_its_own)
{
    json_auto_t *root = test_json(document_text),
                *response = test_json("{'status': 206, 'headers': {'ids': 'a'}}");
    g_autoptr(hpt_document) document = hpt_document_new(root, "test", NULL);
    json_auto_t *detail = hpt_check_response(document->operations, response).detail;
    ck_assert_str_eq(hpt_json_text(detail, "/path"), "/headers/x-n");
    ck_assert_str_eq(hpt_json_text(detail, "/beside/0/path"), "/headers/ids");
}
