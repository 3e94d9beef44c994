#include "clients/http/credentials.h"
#include "script.h"

static char *headers_sent(const script *net)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < net->last_headers->len; i++)
        g_string_append_printf(text, "%s%s", i ? " | " : "", (char *)net->last_headers->pdata[i]);
    return g_string_free(text, FALSE);
}

static const char *const expansions[][2] = {
    {"$TOK", "A: token-0001"},
    {"Token $TOK", "A: Token token-0001"},
    {"v${TOK}x;u=$TOK", "A: vtoken-0001x;u=token-0001"},
    {"pa$word $2a $$TOK", "A: pa$word $2a $TOK"},
    {"Token $UNSET"},
};

TEST_EACH(a_variable_is_expanded_inside_a_header_of_the_settings, G_N_ELEMENTS(expansions))
{
    hpt_settings settings = SCRIPT_API;
    settings.environment = (char *[]){"TOK=token-0001", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    g_autoptr(GError) error = NULL;
    hpt_service *api = hpt_client_api(net->client);
    api->settings = net->file = json_pack("{s:{s:s}}", "headers", "A", expansions[_i][0]);
    if (!hpt_auth_read_headers(api, &error)) {
        ck_assert_ptr_null(expansions[_i][1]);
        assert_contains(error->message, "$UNSET, which is not set");
        return;
    }
    script_call(net, "GET /a", NULL);
    g_autofree char *sent = headers_sent(net), *clean = hpt_session_redact_text(net->session, sent);
    ck_assert_str_eq(sent, expansions[_i][1]);
    ck_assert_ptr_null(strstr(clean, "token-0001"));
}

TEST(a_header_of_the_users_replaces_our_own)
{
    hpt_settings settings = SCRIPT_API;
    settings.headers =
        (char *[]){"content-type: a/b+json", "x-mode: theirs", "cookie: sid=theirs", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    script_call(
        net, "PUT /a",
        "{'header': {'X-Mode': 'ours'}, 'cookie': {'sid': 'ours', 'id': 'ours'}, 'body': {}}");
    g_autofree char *sent = headers_sent(net);
    ck_assert_str_eq(sent, "content-type: a/b+json | x-mode: theirs | Cookie: sid=theirs; id=ours");
}

TEST(without_a_spec_a_traces_document_says_how_to_send_the_credential)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    net->client->settings.file = net->file = test_json("{'security': {'key': 'k'}}");
    json_auto_t *root = test_json(
        "{'openapi': '3.0.3', 'paths': {'/a': {'get': {'security': [{'key': []}]}}}, 'components': "
        "{'securitySchemes': {'key': {'type': 'apiKey', 'in': 'header', 'name': 'K'}}}}");
    g_autoptr(hpt_document) document = hpt_document_new(root, "trace.json", NULL);
    hpt_route *route = hpt_route_of(hpt_client_api(net->client), document->operations);
    json_decref(hpt_client_call(&net->target, &(hpt_call){route}));
    ck_assert_str_eq(net->last_headers->pdata[0], "K: k");
}

static const struct {
    const char *security;
    char *header;
    const char *sent; /* NULL for a skip */
} schemes[] = {
    {"[{'key': [], 'cookie': [], 'basic': []}]", NULL,
     "K: k | Authorization: Basic dTpw | Cookie: c=c"},
    {"[{'key': [], 'other': []}, {'token': []}]", NULL, "Authorization: Token t"},
    {"[{'key': [], 'other': []}, {'token': []}]", "O: o", "O: o | K: k"},
    {"[{'key': [], 'other': []}]", NULL, "K: k"},
    {"[{'digest': []}, {'key': []}]", NULL, "K: k"},
    {"[{'digest': []}]", "Authorization: Digest d", "Authorization: Digest d"},
    {"[{'digest': []}, {}]", NULL, ""},
    {"[{'digest': [], 'key': []}]"},
};

TEST_EACH(each_scheme_of_an_operation_is_sent_or_it_is_skipped, G_N_ELEMENTS(schemes))
{
    hpt_settings settings = SCRIPT_API;
    settings.headers = (char *[]){schemes[_i].header, NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    g_autofree char *document = g_strdup_printf(
        "{'paths': {'/a': {'get': {'security': %s}}}, 'components': {'securitySchemes': {"
        "'key': {'type': 'apiKey', 'in': 'header', 'name': 'K'}, "
        "'other': {'type': 'apiKey', 'in': 'header', 'name': 'O'}, "
        "'cookie': {'type': 'apiKey', 'in': 'cookie', 'name': 'c'}, "
        "'basic': {'type': 'http', 'scheme': 'Basic'}, 'token': {'type': 'http', 'scheme': "
        "'token'}, "
        "'digest': {'type': 'http', 'scheme': 'digest'}}}}",
        schemes[_i].security);
    script_describe(
        net, document,
        "{'security': {'key': 'k', 'cookie': 'c', 'basic': 'u:p', 'token': 't', 'digest': 'u:p'}}");
    int status = script_call(net, "GET /a", NULL);
    g_autofree char *sent = status ? headers_sent(net) : NULL;
    ck_assert_pstr_eq(sent, schemes[_i].sent);
    if (!sent)
        assert_contains(HPT_MESSAGE(&net->target.verdict), "scheme digest cannot be filled");
}
