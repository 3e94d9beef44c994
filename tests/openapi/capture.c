#include "openapi/capture/capture.h"
#include "openapi/support.h"

#define BASE "http://shop.invalid/api"
#define MOST_LINES 8

/* "METHOD URL STATUS|request|response|more", where `more` is JSON to lay over the entry. */
static json_t *entry_of(const char *line)
{
    g_auto(GStrv) parts = g_strsplit(line, "|", 4), words = g_strsplit(parts[0], " ", 3);
    guint count = g_strv_length(parts);
    json_t *bodies[2] = {NULL};
    for (guint i = 0; i < 2; i++)
        if (i + 1 < count && *parts[i + 1])
            bodies[i] = json_pack("{s:s, s:s}", "mimeType", "application/json", "text",
                                  g_strdelimit(parts[i + 1], "'", '"'));
    json_t *entry = json_pack(
        "{s:{s:s, s:s+, s:o*}, s:{s:i, s:o*}}", "request", "method", words[0], "url",
        *words[1] == '/' ? BASE : "", words[1], "postData", bodies[0], "response", "status",
        words[2] ? (int)g_ascii_strtoll(words[2], NULL, 10) : 200, "content", bodies[1]);
    json_auto_t *more = count > 3 ? test_json(parts[3]) : NULL;
    json_object_update_recursive(entry, more);
    return entry;
}

static char *har_of(const char *const *lines)
{
    json_auto_t *har = test_json("{'log': {'entries': []}}");
    for (; *lines; lines++)
        json_array_append_new(hpt_json_at(har, "/log/entries"), entry_of(*lines));
    return hpt_json_dump(har);
}

static hpt_document *from_text(char *text, const hpt_document *beside, GError **error)
{
    g_autoptr(hpt_capture) capture = hpt_capture_new();
    return hpt_capture_add(capture, text, "a.har", error)
               ? hpt_capture_document(capture, BASE, beside, NULL, error)
               : NULL;
}

static hpt_document *captured(const char *const *lines, const hpt_document *beside)
{
    g_autofree char *text = har_of(lines);
    g_autoptr(GError) error = NULL;
    hpt_document *document = from_text(text, beside, &error);
    ck_assert_msg(document, "%s", error ? error->message : "");
    ck_assert_uint_eq(document->warnings->len, 0);
    return document;
}
#define CAPTURED(...) captured((const char *const[]){__VA_ARGS__, NULL}, NULL)

static char *labels_of(const hpt_document *document)
{
    GString *labels = g_string_new(NULL);
    for (size_t i = 0; i < document->operation_count; i++)
        g_string_append_printf(labels, "%s%s", i ? ", " : "", document->operations[i].label);
    return g_string_free(labels, FALSE);
}

static const json_t *sent_by(const hpt_document *document, const char *label)
{
    return hpt_document_find(document, label)->body->schema->raw;
}

static const struct {
    const char *labels, *lines[MOST_LINES];
} templates[] = {
    {"GET /v2/books/{book_id}", {"GET /v2/books/7"}},
    {"GET /3/books, GET /2024-06-01/pens", {"GET /3/books", "GET /2024-06-01/pens"}},
    {"GET /oauth2/s3/{s3_id}", {"GET /oauth2/s3/0f8fad5b-d9cb-469f-a165-70867728950e"}},
    {"GET /users/me, GET /users/{user_id}, GET /users/search, GET /users/me/keys",
     {"GET /users/me||{'id': 4}", "GET /users/4", "GET /users/search||[]", "GET /users/me/keys"}},
    {"GET /posts, GET /posts/{post_slug}, GET /posts/drafts",
     {"GET /posts||[{'slug': 'hello', 'status': 'drafts'}]", "GET /posts/hello",
      "GET /posts/drafts||[]"}},
    {"GET /team/{team_name}", {"GET /team/red||{'data': {'name': 'Red'}}"}},
    {"POST /tag, GET /tag/{tag_id}",
     {"POST /tag 201|||{'response': {'headers': [{'name': 'Location', 'value': '/tag/x'}]}}",
      "GET /tag/x"}},
    {"DELETE /projects/{project_id}", {"DELETE /projects/alpha 204"}},
    {"POST /projects/{project_id}/tasks", {"POST /projects/alpha/tasks 201"}},
    {"PUT /settings/theme, DELETE /user/avatar", {"PUT /settings/theme", "DELETE /user/avatar"}},
    {"POST /webhooks/metrics, DELETE /webhooks/metrics/{metric_id}",
     {"POST /webhooks/metrics 201", "DELETE /webhooks/metrics/wh_1"}},
    {"GET /orders/{order_id}, POST /orders/{order_id}/cancel",
     {"GET /orders/1||{'actions': [{'name': 'cancel'}]}",
      "POST /orders/1/cancel||{'name': 'cancel'}"}},
    {"GET /nodes/{node_id}/nodes/{node_id2}", {"GET /nodes/1/nodes/2"}},
    {"GET /repos/{repo_id}/{name}", {"GET /repos/ada/site||{'name': 'site'}"}},
    {"GET /menu, GET /books", {"GET /menu||[{'id': 'books'}]", "GET /books||[]"}},
    {"GET /books/, GET /books/{book_id}/", {"GET /books 301", "GET /books/", "GET /books/1/"}},
    {"GET /books/{book_id}.json, POST /books/{book_id}:lend",
     {"GET /books/1.json", "POST /books/2:lend"}},
    {"GET /files/{file_id}", {"GET /files/a%20b%7Bc%7D;jsessionid=1?x=%#top"}},
    {"GET /books/{book_id}", {"GET /books/1 304", "GET /books/undefined 404", "PUT /books/1 405"}},
    {"POST /books", {"POST /books 500"}},
    {"GET /a",
     {"GET /a", "GET http://shop.invalid/apiary/b", "GET http://shop.invalid:81/api/c",
      "GET https://shop.invalid/api/d", "GET http://shop.invalid.b.invalid/api/e", "GET data:,f"}},
    {"GET /a", {"GET HTTP://Shop.invalid:80/api/a"}},
    {"GET /a", {"GET /a", "OPTIONS /a 204", "GET /b 0", "GET /c 101", "GET /d//e", "GET /f 401"}},
    {"GET /a",
     {"GET /a", "GET /b.js", "GET /c|||{'_resourceType': 'image'}", "GET /locales/en.json",
      "GET /d|||{'response': {'content': {'mimeType': 'text/html'}}}",
      "GET /e|||{'request': {'headers': [{'name': 'Sec-Fetch-Dest', 'value': 'font'}]}}"}},
    {"GET /a", {"GET /a", "POST /q|{'query': 'mutation { x }'}", "POST /r|{'jsonrpc': '2.0'}"}},
};

TEST_EACH(ids_become_parameters_and_only_calls_to_the_api_count, G_N_ELEMENTS(templates))
{
    g_autoptr(hpt_document) document = captured(templates[_i].lines, NULL);
    g_autofree char *labels = labels_of(document);
    ck_assert_str_eq(labels, templates[_i].labels);
}

TEST(what_was_left_out_is_told)
{
    g_autoptr(hpt_document) document =
        CAPTURED("GET /a", "POST /graphql", "GET ws://shop.invalid/api/live 101");
    ck_assert_str_eq(document->ignored->pdata[0],
                     "left out: GraphQL and JSON-RPC requests (1), WebSockets (1)");
}

TEST(a_request_has_the_fields_types_and_values_that_were_accepted)
{
    g_autoptr(hpt_document) document = CAPTURED(
        "POST /books 422|{'title': 7, 'junk': 1}",
        "POST /books 201|{'title': 'Tides', 'price': 9.5, 'status': 'new', 'on': '2030-01-02', "
        "'sku': 'AB-12', 'tags': [], 'note': null}|{'tags': ['sea']}",
        "POST /books 201|{'title': 'Dunes', 'price': 3, 'extra': {}}");
    assert_json(sent_by(document, "POST /books"),
                "{'type': 'object', 'required': ['title', 'price'], 'properties': {"
                "'title': {'type': 'string', 'examples': ['Tides', 'Dunes']},"
                "'price': {'type': 'number', 'minimum': 0, 'multipleOf': 0.01, "
                "'examples': [9.5, 3]},"
                "'status': {'type': 'string', 'enum': ['new']},"
                "'on': {'type': 'string', 'format': 'date', 'examples': ['2030-01-02']},"
                "'sku': {'type': 'string', 'pattern': '^[A-Z]{2}-[0-9]{2}$', "
                "'examples': ['AB-12']},"
                "'tags': {'type': 'array', 'items': {'type': 'string', 'examples': ['sea']}},"
                "'note': {'type': 'null'}, 'extra': {'type': 'object', 'maxProperties': 0}}}");
}

static const char *const forms[] = {
    "{'mimeType': 'application/x-www-form-urlencoded', 'text': 'a=x+y&n=2'}",
    "{'mimeType': 'application/x-www-form-urlencoded', 'params': [{'name': 'a', 'value': 'x y'}, "
    "{'name': 'n', 'value': '2'}]}",
    "{'mimeType': 'application/x-www-form-urlencoded', 'params': [], "
    "'text': 'Content-Length: 11\\r\\n\\r\\na=x%20y&n=2&csrf_token=z'}",
    "{'mimeType': 'multipart/form-data; boundary=b', 'params': [], 'text': '--b\\r\\n"
    "Content-Disposition: form-data; name=\\'a\\'\\r\\n\\r\\nx y\\r\\n--b\\r\\n"
    "Content-Disposition: form-data; name=\\'n\\'\\r\\n\\r\\n2\\r\\n--b--'}",
    "{'mimeType': 'text/plain;charset=UTF-8', 'text': '{\\'a\\': \\'x y\\', \\'n\\': 2}'}",
};

TEST_EACH(each_way_to_record_a_body_gives_the_same_fields, G_N_ELEMENTS(forms))
{
    g_autofree char *line = g_strdup_printf("POST /a|||{'request': {'postData': %s}}", forms[_i]);
    g_autoptr(hpt_document) document = CAPTURED(line);
    assert_json(json_object_get(sent_by(document, "POST /a"), "properties"),
                "{'a': {'type': 'string', 'examples': ['x y']}, "
                "'n': {'type': 'integer', 'minimum': 0, 'examples': [2]}}");
}

TEST(an_uploaded_file_is_no_example)
{
    g_autoptr(hpt_document) document =
        CAPTURED("POST /a|||{'request': {'postData': {'mimeType': 'multipart/form-data', 'text': "
                 "'--b\\r\\nContent-Disposition: form-data; name=\\'f\\'; filename=\\'cv\\'\\r\\n"
                 "Content-Type: text/plain\\r\\n\\r\\nprivate\\r\\n--b--'}}}");
    assert_json(hpt_json_at(sent_by(document, "POST /a"), "/properties/f"),
                "{'type': 'string', 'format': 'binary'}");
}

TEST(a_response_gives_its_fields_from_base64_or_the_cache_and_none_of_its_values)
{
    const char *encoded = "GET /a|||{'response': {'content': {'mimeType': 'application/json', "
                          "'encoding': 'base64', 'text': 'eyJ4IjogMX0='}}}";
    g_autoptr(hpt_document) document = CAPTURED(
        encoded, "GET /a 304||{'y': null, '17': 1}",
        "GET /a||{'cut': ", "GET /a|||{'response': {'content': {'mimeType': 'application/json'}}}");
    assert_json(document->operations->responses->contents.at->schema->raw,
                "{'type': 'object', 'properties': {'x': {'type': 'integer'}, 'y': {}}}");
}

TEST(only_reads_get_the_ids_of_the_person_who_browsed)
{
    g_autoptr(hpt_document) document =
        CAPTURED("GET /shops/corner/pens||[{'id': 'pen_77', 'by': {'login': 'ada'}}]",
                 "GET /colours||[{'id': 31}]",
                 "POST /shops/corner/pens 201|{'like': 'pen_77', 'for': 'ada', 'at': 'corner', "
                 "'shop_id': 55, 'colour': 31, 'ink': 31}");
    g_autofree char *read = hpt_json_dump(document->operations[0].raw),
                    *write = hpt_json_dump(document->operations[1].raw);
    assert_contains(read, "corner");
    ck_assert_msg(!g_regex_match_simple("corner|pen_77|ada|55", write, 0, 0), "%s", write);
    assert_json(json_object_get(document->operations[1].raw, HPT_OBSERVED_BODY), "{'ink': 31}");
    assert_json(json_object_get(sent_by(document, "POST /shops/{shop_id}/pens"), "required"),
                "['ink']");
}

TEST(a_field_that_a_page_only_sent_back_is_not_one_that_it_sets)
{
    g_autoptr(hpt_document) document =
        CAPTURED("GET /pens||[{'id': 1, 'ink': 'red', 'maker': 'x'}, {'id': 2, 'ink': 'blue'}]",
                 "PUT /pens/1|{'ink': 'blue', 'maker': 'x', 'note': ''}");
    assert_json(json_object_get(document->operations[1].raw, HPT_OBSERVED_SETS), "['ink']");
}

TEST(a_create_is_linked_to_a_read_of_its_instance_elsewhere)
{
    g_autoptr(hpt_document) document =
        CAPTURED("POST /orgs/1/teams 201||{'id': 5, 'a': 1}", "GET /teams/5||{'a': 2, 'id': 5}",
                 "GET /pens/5||{'id': 5, 'ink': 2}");
    assert_json(document->operations->responses->links,
                "{'read': {'operationRef': '#/paths/~1teams~1%7Bteam_id%7D/get', "
                "'parameters': {'team_id': '$response.body#/id'}}}");
}

#define HEADER(side, name, value) \
    "|||{'" side "': {'headers': [{'name': '" name "', 'value': '" value "'}]}}"

/* Each has the secret at the @. */
static const char *const hiding_places[] = {
    "GET /a" HEADER("request", "Authorization", "Bearer @"),
    "GET /a" HEADER("request", "X-Shop", "@"),
    "GET /a" HEADER("request", "cookie", "a=1; b=@"),
    "GET /a" HEADER("request", "Referer", "http://b.invalid/#access_token=@"),
    "GET /a" HEADER("response", "Set-Cookie", "b=@; Path=/"),
    "GET /a" HEADER("response", "X-Auth-Token", "@"),
    "GET /a|||{'request': {'cookies': [{'name': 'b', 'value': '@'}]}}",
    "GET /a?apiKey=@",
    "GET http://b.invalid/x.js?token=@",
    "GET http://b.invalid/back?state=1&code=@",
    "POST /login|{'who': 'a', 'word': '@'}",
    "POST /people 201|{'credentials': {'value': '@'}}",
    "POST http://b.invalid/x||{'data': [{'refreshToken': '@'}]}",
};

TEST_EACH(a_secret_stays_out_wherever_it_came_from_and_wherever_it_went,
          3 * G_N_ELEMENTS(hiding_places))
{
    static const char *const secrets[] = {"open-sesame-now", "s3cr3tXY", "Zm9vYmFyYmF6_cXV4-1"};
    const char *secret = secrets[_i % 3];
    const char *lines[] = {hiding_places[_i / 3], "GET /feed/@?x=@&y=a-@-b||{'x': '@'}",
                           "POST /notes 201|{'text': 'see @.', 'type': '@', 'x': ['@'], 'y': 'ok'}",
                           NULL};
    g_autoptr(GPtrArray) filled = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    for (const char **line = lines; *line; line++) {
        GString *text = g_string_new(*line);
        g_string_replace(text, "@", secret, 0);
        g_ptr_array_add(filled, g_string_free(text, FALSE));
    }
    g_autoptr(hpt_document) document = captured((const char *const *)filled->pdata, NULL);
    g_autofree char *all = hpt_json_dump(document->raw);
    ck_assert_msg(!strstr(all, secret), "%s", all);
    assert_contains(all, "[\"ok\"]");
}

TEST(a_password_in_a_url_or_in_basic_is_a_secret_and_so_is_its_base64)
{
    g_autoptr(hpt_document) document = CAPTURED(
        "GET http://me:hunter22@shop.invalid/api/a",
        "GET /a" HEADER("request", "Authorization", "Basic bWU6c3dvcmRmaXNo"),
        "GET /a" HEADER("request", "Authorization", "token abcd"),
        "POST /b|{'x': 'hunter22', 'y': 'swordfish', 'z': 'aHVudGVyMjI=', 'w': 'abcd', 'ok': 'a'}");
    assert_json(json_object_get(hpt_document_find(document, "POST /b")->raw, HPT_OBSERVED_BODY),
                "{'ok': 'a'}");
}

static const char *const versions[] = {"swagger: '2.0'", "openapi: 3.0.3", "openapi: 3.1.0"};

TEST_EACH(beside_a_document_it_adds_what_that_lacks_in_its_words, G_N_ELEMENTS(versions))
{
    g_autofree char *text = g_strconcat(
        versions[_i], "\npaths: {'/shop/{key}': {parameters: [{name: key, in: path}], put: {}}}",
        NULL);
    g_autoptr(hpt_document)
        given = test_document(text),
        document = captured((const char *const[]){"PUT /shop/a|{'x': 1}",
                                                  "POST /shop/b/pens?n=1&n=2|{'y': 'c'}|{'z': 1}",
                                                  "POST /shop/b/pens|{'y': null}", NULL},
                            given);
    g_autofree char *labels = labels_of(document);
    ck_assert_str_eq(labels, "PUT /shop/{key}, POST /shop/{key}/pens");
    assert_json(document->operations->raw, "{'" HPT_OBSERVED_BODY "': {'x': 1}}");
    assert_json(given->operations->raw, "{}");
    const hpt_operation *added = &document->operations[1];
    const hpt_schema *y = added->body->schema->properties.at->schema;
    ck_assert(hpt_operation_is_observed(added) && !hpt_document_is_observed(document));
    ck_assert(added->parameters.at[1].explode && added->parameters.at[1].schema->items);
    ck_assert(y->nullable || y->types == (HPT_TYPE_STRING | HPT_TYPE_NULL));
    ck_assert_str_eq(added->responses->contents.at->schema->properties.at->name, "z");
    ck_assert_uint_eq(document->ignored->len, 0);
}

static const char *const refusals[][2] = {
    {"{\"log\": {\"entries\": [{\"a\": \"secret", "the file is cut short"},
    {"{\"log\": secret}", "line 1, column 14: this is not JSON"},
    {"{\"openapi\": \"secret\"}", "not a HAR capture"},
    {"{\"log\": {\"entries\": [7, {\"request\": \"\\ud83d\"}]}}", "It has no API call at all"},
    {"{\"log\": {\"entries\": [{\"request\": {\"method\": \"GET\", \"url\": "
     "\"https://a:secret@b.invalid/c?d=secret\"}, \"response\": {\"status\": 200}}]}}",
     "Its calls went to https://b.invalid (1)"},
};

TEST_EACH(a_capture_that_is_no_use_is_refused_with_the_cause_and_no_quote, G_N_ELEMENTS(refusals))
{
    g_autofree char *text = g_strdup(refusals[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert(!from_text(text, NULL, &error));
    assert_contains(error->message, refusals[_i][1]);
    ck_assert(!strstr(error->message, "secret"));
}

#define PICK(random, all) (all)[g_rand_int_range(random, 0, G_N_ELEMENTS(all))]

TEST_EACH(whatever_was_browsed_the_document_loads_cleanly_and_matches_each_success, 40)
{
    static const char *const methods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
    static const char *const segments[] = {"pens", "pen", "7", "v1", "me",  "a",   "%7Bx%7D", "%FF",
                                           ":x",   "é",   "<", "$x", "%2F", "a.b", "%0A",     "~"};
    static const char *const bodies[] = {"",
                                         "[]",
                                         "7",
                                         "{'id': 7, 'name': 'a'}",
                                         "[{'': [[null]]}]",
                                         "{'$ref': 'x', 'type': 1}",
                                         "null",
                                         "{",
                                         "{'data': {'status': null, 'n': -1e300}}",
                                         "{'status': 'a', 'schema': {}}"};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(12, g_free, TRUE);
    for (int i = 0; i < 12; i++) {
        GString *line = g_string_append_c(g_string_new(PICK(random, methods)), ' ');
        for (int depth = g_rand_int_range(random, 1, 5); depth > 0; depth--)
            g_string_append_printf(line, "/%s", PICK(random, segments));
        g_string_append_printf(line, " 201|%s", PICK(random, bodies));
        g_string_append_printf(line, "|%s", PICK(random, bodies));
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    g_autofree char *text = har_of((const char *const *)lines->pdata);
    g_autoptr(hpt_document) document = from_text(text, NULL, NULL);
    for (size_t i = 0; i < document->operation_count; i++)
        ck_assert_msg(!document->operations[i].skip, "%s", document->operations[i].skip);
    ck_assert_msg(!document->ignored->len, "%s", (char *)document->ignored->pdata[0]);
    for (guint i = 0; i < lines->len; i++) {
        g_auto(GStrv) words = g_strsplit(lines->pdata[i], " ", 3);
        ck_assert_msg(strstr(words[1], "%FF") ||
                          hpt_document_match(document, words[0], words[1], NULL),
                      "%s", (char *)lines->pdata[i]);
    }
}
