#include "clients/http/credentials.h"
#include "clients/http/reproducer.h"
#include "clients/http/route.h"
#include "script.h"

static char *last_line(script *net)
{
    json_auto_t *line = hpt_reproducer(net->client, json_array_get(net->target.requests, 0));
    return g_strdup(json_string_value(line));
}

TEST(a_reproducer_names_the_variable_that_holds_a_header)
{
    hpt_settings settings = SCRIPT_API;
    settings.environment = (char *[]){"MY_TOKEN=s3cret-value", NULL};
    settings.headers =
        (char *[]){"Authorization: Bearer s3cret-value", "X-Team: hunter22", "Accept: a/b", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    json_decref(hpt_http(&net->target, "PUT /a", NULL, json_string("it's $HOME")));
    g_autofree char *line = last_line(net);
    ck_assert_str_eq(line, "curl -i -X PUT -H \"Authorization: Bearer $MY_TOKEN\" -H \"X-Team: "
                           "$HIPPOTHESIS_HEADER_X_TEAM\" "
                           "-H 'Accept: a/b' -H 'Content-Type: application/json' --data-raw "
                           "'\"it'\\''s $HOME\"' '" SCRIPT_URL "/a'");
    ck_assert_str_eq(net->last_headers->pdata[0], "Authorization: Bearer s3cret-value");
}

TEST(a_body_that_a_terminal_would_change_goes_as_base64)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    json_decref(hpt_http(&net->target, "PUT /a", NULL, json_string("\u00a0")));
    g_autofree char *line = last_line(net);
    assert_contains(line, "echo IsKgIg== | base64 -d | curl");
}

TEST(another_credential_replaces_only_authorization)
{
    hpt_settings settings = SCRIPT_API;
    settings.headers = (char *[]){"authorization: token s3cret", "X-Team: hunter22", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    json_decref(hpt_send(&net->target, (hpt_request){"GET /a", .credential = "other"}));
    ck_assert_str_eq(net->last_headers->pdata[0], "authorization: token other");
    json_decref(hpt_send(&net->target, (hpt_request){"GET /a", .credential = ""}));
    ck_assert_uint_eq(net->last_headers->len, 1);
    ck_assert_str_eq(net->last_headers->pdata[0], "X-Team: hunter22");
}

TEST(secrets_that_a_server_echoes_or_hands_out_are_redacted)
{
    hpt_settings settings = SCRIPT_API;
    settings.headers = (char *[]){"Authorization: Bearer s3cret-value", NULL};
    g_autoptr(script) net =
        script_new(settings, "[[200, {'error': 'bad s3cret-value', 'keys': [{'apiKey': "
                             "'0123456789abcdef', 'key': 'short'}]}]]");
    json_auto_t *response = hpt_http(&net->target, "GET /a", NULL, NULL);
    json_auto_t *clean = hpt_scope_redact(&net->scope, json_object_get(response, "body"));
    assert_json(clean, "{'error': 'bad $HIPPOTHESIS_HEADER_AUTHORIZATION', 'keys': [{'apiKey': "
                       "'[secret]', 'key': 'short'}]}");
}

/* Fills the API's one security scheme, "key", as the settings would. */
static bool fill_scheme(script *net, const char *scheme, const char *secret, GError **error)
{
    json_auto_t *root = json_pack("{s:s, s:{}, s:{s:{s:o}}}", "openapi", "3.0.3", "paths",
                                  "components", "securitySchemes", "key", test_json(scheme));
    json_auto_t *file = json_pack("{s:{s:s}}", "security", "key", secret);
    g_autoptr(hpt_document) document = hpt_document_new(root, "api.json", NULL);
    net->client->settings.file = net->file = json_incref(file);
    return hpt_auth_read_security(hpt_client_api(net->client), document, error);
}

TEST(a_key_in_the_query_is_redacted_as_it_was_sent)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    ck_assert(
        fill_scheme(net, "{'type': 'apiKey', 'in': 'query', 'name': 'k'}", "s3+cr/et=", NULL));
    json_decref(hpt_http(&net->target, "GET /a", NULL, NULL));
    json_auto_t *clean = hpt_session_redact(net->session, net->sent);
    assert_json(clean, "['GET " SCRIPT_URL "/a?k=$HIPPOTHESIS_HEADER_KEY']");
}

TEST(a_password_in_a_documents_url_is_redacted)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[404]");
    g_autoptr(GError) error = NULL;
    ck_assert(!hpt_service_fetch("http://me:s3cret@api.invalid/spec?v=3&key=abc123",
                                 hpt_client_api(net->client), &error));
    g_autofree char *clean = hpt_session_redact_text(net->session, error->message);
    ck_assert(
        g_str_has_prefix(clean, "http://[secret]@api.invalid/spec?v=3&key=[secret] answered 404,"));
}

TEST(a_scheme_whose_name_has_a_control_character_is_refused)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    g_autoptr(GError) error = NULL;
    ck_assert(!fill_scheme(net, "{'type': 'apiKey', 'in': 'header', 'name': 'A: b\\r\\nC'}",
                           "s3cret", &error));
    assert_contains(error->message, "control character");
}

TEST(a_credential_with_a_line_break_is_not_sent)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    ck_assert(!hpt_send(&net->target, (hpt_request){"GET /a", .credential = "key\r\nA: b"}));
    assert_json(net->sent, "[]");
}

TEST(a_documents_media_type_is_never_left_for_the_shell_to_expand)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    hpt_content content = {"text/\001$HOME\002"};
    hpt_route_named(hpt_client_api(net->client), "PUT /a")->live.body = &content;
    json_decref(hpt_http(&net->target, "PUT /a", NULL, json_object()));
    g_autofree char *line = last_line(net);
    assert_contains(line, "-H 'Content-Type: application/json'");
}
