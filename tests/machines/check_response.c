#include "machines/check_response.h"
#include "support/test.h"

static const char document_text[] =
    "{'openapi': '3.1.0', 'paths': {'/a': {'get': {'responses': {"
    "  '200': {'content': {'application/json': {'schema': {'type': 'object', 'properties': {"
    "    'hits': {'type': 'array', 'items': {'required': ['id']}},"
    "    'counts': {'type': 'object', 'additionalProperties': {'type': 'integer'}}}}}}},"
    "  '202': {'content': {'text/event-stream': {}}}, '204': {},"
    "  '404': {'content': {'application/json': {'schema': {'required': ['error']}}}}}}}}}";

#define JSON "'headers': {'content-type': 'application/json; charset=utf-8'}"
#define EVENTS "'headers': {'content-type': 'text/event-stream'}"
#define HTML "'headers': {'content-type': 'text/html'}, 'text': '<p>'"

static const struct {
    const char *response;
    const char *result; /* "passes", "warns", or the check and the path of a failure */
} answers[] = {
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
    {"{'status': 204}", "passes"},
    {"{'status': 400, " HTML "}", "passes"},
    {"{'status': 404, " HTML "}", "warns"},
    {"{'status': 404, " JSON ", 'body': {}}", "schema /body/error"},
    {"{'status': 409, " JSON ", 'body': {}}", "warns"},
    {"{'status': 409, 'headers': {'content-type': 'application/x-ndjson'}, 'text': '1\\n{'}",
     "schema /text"},
};

TEST_EACH(an_answer_is_judged_by_its_declaration, G_N_ELEMENTS(answers))
{
    json_auto_t *root = test_json(document_text), *response = test_json(answers[_i].response);
    g_autoptr(hpt_document) document = hpt_document_new(root, "test", NULL);
    hpt_verdict verdict = hpt_check_response(document->operations, response);
    json_auto_t *detail = verdict.detail;
    g_autofree char *failure =
        g_strjoin(" ", hpt_check_name(verdict.check), hpt_json_text(detail, "/path"), NULL);
    ck_assert_str_eq(verdict.outcome == HPT_FAIL ? failure
                     : detail                    ? "warns"
                                                 : "passes",
                     answers[_i].result);
}
