#include "script.h"

#define DOCUMENT                                                                              \
    "{'paths': {'/a': {'get': {'responses': {'201': {'content': {'*/*': {'schema': {'$ref': " \
    "'#/p'}}}}, "                                                                             \
    "'200': {'content': {'application/json': {'schema':"                                      \
    " {'properties': {'code': {'$ref': '#/p'}, 'pin': {'writeOnly': true}, 'kept': "          \
    "{'x-hpt-secret': true},"                                                                 \
    " 'label': {'writeOnly': true}, 'other': {'properties': {'label': {}}}}}}}}}}}}, 'p': "   \
    "{'format': 'password'}}"

static char *shown(script *net, const char *text)
{
    return hpt_session_redact_text(net->session, text);
}

static const struct {
    const char *response, *text, *clean;
} cases[] = {
    {"[500, {'db_password': 'hunter22'}]", "as hunter22", "as [secret]"},
    {"[200, {'password': 'abc'}]", "abc or \"abc\"", "abc or \"[secret]\""},
    {"[200, {'passphrase': 'correct horse'}]", "correct+horse", "[secret]"},
    {"[200, {'jwt': 'aa.bb.cc1'}]", "aa.bb.cc1", "[secret]"},
    {"[200, {'apiKeys': ['sk_1aaaa']}]", "sk_1aaaa", "[secret]"},
    {"[200, {'secret': {'value': 'sk_2aaaa', 'created_at': '2020-01-01T00:00:00Z'}}]",
     "sk_2aaaa 2020-01-01T00:00:00Z", "[secret] 2020-01-01T00:00:00Z"},
    {"[200, {'code': 'by-ref-1', 'pin': 'w-only-1', 'kept': 'marked-1', 'label': 'plain-01'}]",
     "by-ref-1 w-only-1 marked-1 plain-01", "[secret] [secret] [secret] plain-01"},
    {"[200, {}, {'x-api-key': 'in-header-1', 'set-cookie': ['sid=in-cookie-1; Path=/', "
     "'lang=en']}]",
     "in-header-1 in-cookie-1 en", "[secret] [secret] en"},
    {"[500, 'DB_PASSWORD=dragon user=bob', {'content-type': 'text/plain'}]",
     "DB_PASSWORD=dragon user=bob", "DB_PASSWORD=[secret] user=bob"},
    {"[500, {'trace': 'at db://bob:pw@host with Bearer abc123def456'}]",
     "db://bob:pw@host abc123def456", "db://bob:[secret]@host [secret]"},
    {"[500, {'trace': '{\\u0022secret\\u0022: \\u0022two words\\u0022} "
     "<password>in-xml-1</password>'}]",
     "two words, in-xml-1", "[secret], [secret]"},
    {"[500, {'env': [{'name': 'DB_PASSWORD', 'value': 'in-pair-1'}, {'name': 'USER', 'value': "
     "'plain-01'}]}]",
     "in-pair-1 plain-01", "[secret] plain-01"},
    {"[500, {'secret': {'value': 'mistyped-1'}}, {'content-type': 'text/html'}]", "mistyped-1",
     "[secret]"},
    {"[500, {'a': '-----BEGIN PRIVATE KEY-----\\nMIIB0123456789abcdef\\n-----END PRIVATE "
     "KEY-----'}]",
     "MIIB0123456789abcdef", "[secret]"},
    {"[500, ['<td>DB_PASSWORD</td> <td><pre>&#x27;in-a-table-000001&#x27;', 'psql --password "
     "after-a-flag-00002', 'Authorization: ApiKey after-a-scheme-003']]",
     "in-a-table-000001 after-a-flag-00002 after-a-scheme-003", "[secret] [secret] [secret]"},
    {"[500, ['[password] => from-php', 'SECRET_KEY_BASE      = aligned-1', 'Cookie: a=b; "
     "sid=in-a-cookie']]",
     "from-php aligned-1 a=b; sid=in-a-cookie", "[secret] [secret] [secret]"},
    {"[500, 'in: password, password_confirmation at /secrets/0123456789abcdef']",
     "password_confirmation 0123456789abcdef", "password_confirmation 0123456789abcdef"},
    {"[200, {'password': 'it\\u0027s<1>ok'}]", "it&#x27;s&lt;1&gt;ok it's\\u003c1\\u003eok",
     "[secret] [secret]"},
    {"[201, 'whole-body-1']", "whole-body-1", "[secret]"},
    {"[422, {'password': ['This field is required.'], 'token': 'Invalid token: expired'}]",
     "This field is required. Invalid token: expired",
     "This field is required. Invalid token: expired"},
    {"[401, {'error': 'use Bearer authentication'}]", "use Bearer authentication",
     "use Bearer authentication"},
    {"[200, {'password': 'password', 'key': 'name', 'nextPageToken': '0123456789abcdef'}]",
     "the password of name is 0123456789abcdef", "the password of name is 0123456789abcdef"},
};

TEST_EACH(a_secret_in_any_response_is_hidden_and_nothing_else, G_N_ELEMENTS(cases))
{
    g_autofree char *responses = g_strdup_printf("[%s]", cases[_i].response);
    g_autoptr(script) net = script_new(SCRIPT_API, responses);
    script_describe(net, DOCUMENT, NULL);
    script_call(net, "GET /a", NULL);
    g_autofree char *clean = shown(net, cases[_i].text);
    ck_assert_str_eq(clean, cases[_i].clean);
}

TEST(a_password_that_the_run_drew_is_no_secret)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[[200, {'password': 'drawn-000'}]]");
    json_auto_t *args = test_json("{'body': {'password': 'drawn-000'}}");
    script_call(net, "GET /a", NULL);
    json_decref(hpt_scope_outbound(&net->scope, args));
    script_call(net, "GET /a", NULL);
    g_autofree char *clean = shown(net, "drawn-000");
    ck_assert_str_eq(clean, "drawn-000");
}

TEST(drawn_arguments_lose_only_a_distinctive_secret_of_the_users)
{
    hpt_settings settings = SCRIPT_API;
    settings.headers = (char *[]){"X-Stage: production", "X-Key: given-0001", NULL};
    g_autoptr(script) net = script_new(settings, "[[200, {'password': 'admin'}]]");
    script_call(net, "GET /a", NULL);
    json_auto_t *trace =
                    test_json("{'steps': [{'args': {'a': ['admin', 'production', 'given-0001']}}], "
                              "'divergence': {'observed': ['admin', 'production']}}"),
                *clean = hpt_session_redact_ours(net->session, trace);
    assert_json(
        clean, "{'steps': [{'args': {'a': ['admin', 'production', '$HIPPOTHESIS_HEADER_X_KEY']}}], "
               "'divergence': {'observed': ['[secret]', '$HIPPOTHESIS_HEADER_X_STAGE']}}");
}

TEST(the_pieces_of_a_header_are_hidden_alone)
{
    hpt_settings settings = SCRIPT_API;
    settings.headers =
        (char *[]){"Cookie: sid=first; admin=true; csrf=\"se%20cond\"",
                   "Authorization: Basic Ym9iOmRyYWdvbg==", "X-Auth: Token token-0001", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    g_autofree char *clean =
        shown(net, "first, true, se cond, bob:dragon, dragon, bob, token-0001");
    ck_assert_str_eq(clean, "[cookie], true, [cookie], [secret], [secret], bob, [secret]");
}

TEST(a_secret_number_is_hidden_where_a_service_sent_it)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[[200, {'otp': 839201, 'secrets': 3}]]");
    script_call(net, "GET /a", NULL);
    json_auto_t *trace = test_json("{'seed': 839201, 'observed': {'a': [839201, 3]}}"),
                *clean = hpt_session_redact_ours(net->session, trace);
    assert_json(clean, "{'seed': 839201, 'observed': {'a': ['[secret]', 3]}}");
}
