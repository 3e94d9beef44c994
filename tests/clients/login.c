#include "script.h"

#include "clients/http/auth.h"
#include "clients/http/renewal.h"

#define TOKEN_URL "POST http://api.invalid/o/token "
#define LOGIN_URL "POST " SCRIPT_URL "/login "
#define CLIENT "'token_url': '/o/token', 'client_id': '$ID', 'client_secret': '$SECRET'"
#define LOGIN "'operation': 'POST /login', 'body': {'user': '$ID', 'pass': '$PASSWORD'}"
#define GRANTED "[200, {'access_token': 'token-01'}]"
#define AS_JSON LOGIN_URL "{\"user\": \"robot\", \"pass\": \"hunter2!\"}"
#define AS_FORM LOGIN_URL "user=robot&pass=hunter2%21"

static const char *start(script *net)
{
    return hpt_renewal_start(hpt_client_api(net->client)->user);
}

static const char *last_sent(const script *net)
{
    return json_string_value(json_array_get(net->sent, json_array_size(net->sent) - 1));
}

static void assert_headers(const script *net, const char *expected)
{
    g_autofree char *headers = script_headers(net);
    ck_assert_str_eq(headers, expected);
}

static const struct {
    const char *auth, *responses, *sent, *header;
} requests[] = {
    {"{'oauth2': {" CLIENT ", 'scope': 'a b', 'form': {'audience': 'x'}}}", "[" GRANTED "]",
     TOKEN_URL "grant_type=client_credentials&scope=a%20b&audience=x",
     "Authorization: Basic cm9ib3Q6czMlMjBjcmV0JTJGJTJC"},
    {"{'oauth2': {" CLIENT ", 'client_auth': 'body'}}", "[" GRANTED "]",
     TOKEN_URL "grant_type=client_credentials&client_id=robot&client_secret=s3%20cret%2F%2B"},
    {"{'oauth2': {" CLIENT "}}", "[[401, {'error': 'invalid_client'}], " GRANTED "]",
     TOKEN_URL "grant_type=client_credentials&client_id=robot&client_secret=s3%20cret%2F%2B"},
    {"{'oauth2': {'token_url': 'https://id.invalid/t', 'username': 'u', 'password': '$PASSWORD'}}",
     "[" GRANTED "]",
     "POST https://id.invalid/t grant_type=password&username=u&password=hunter2%21"},
    {"{'oauth2': {'token_url': '/o/token', 'client_id': 'app', 'refresh_token': 'r-0'}}",
     "[" GRANTED "]", TOKEN_URL "grant_type=refresh_token&refresh_token=r-0&client_id=app"},
    {"{'login': {" LOGIN ", 'token_at': '/access_token'}}", "[" GRANTED "]", AS_JSON},
    {"{'login': {" LOGIN ", 'token_at': '/access_token'}}", "[415, " GRANTED "]", AS_FORM},
    {"{'login': {'operation': 'POST /login', 'form': {'a': 1}, 'headers': {'X-Key': '$SECRET'},"
     " 'token_at': '/access_token'}}",
     "[" GRANTED "]", LOGIN_URL "a=1", "X-Key: s3 cret/+"},
};

TEST_EACH(the_keys_that_are_given_choose_the_request_for_a_token, G_N_ELEMENTS(requests))
{
    g_autoptr(script) net = script_with_auth(requests[_i].auth, NULL, requests[_i].responses);
    ck_assert_pstr_eq(start(net), NULL);
    ck_assert_str_eq(last_sent(net), requests[_i].sent);
    ck_assert_uint_eq(json_array_size(net->sent), json_array_size(net->responses));
    g_autofree char *headers = script_headers(net);
    if (requests[_i].header)
        assert_contains(headers, requests[_i].header);
    else
        ck_assert_ptr_null(strstr(headers, "Authorization"));
    script_call(net, "GET /a", NULL);
    assert_headers(net, "Authorization: Bearer token-01");
}

TEST(a_body_goes_as_the_document_declares)
{
    g_autoptr(script) net =
        script_with_auth("{'login': {" LOGIN ", 'token_at': '/access_token'}}",
                         "{'paths': {'/login': {'post': {'requestBody': {'content': "
                         "{'application/x-www-form-urlencoded': {}}}}}}}",
                         "[401]");
    ck_assert_ptr_nonnull(start(net));
    assert_json(net->sent, "['" AS_FORM "']");
}

TEST(the_headers_of_the_service_go_to_no_other_origin)
{
    static char *headers[] = {"X-Tenant: acme", NULL};
    const char *urls[] = {"/o/token", "http://api.invalid:81/o/token"};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        json_auto_t *file = json_pack("{s:{s:{s:s, s:s}}}", "auth", "oauth2", "token_url", urls[i],
                                      "client_id", "app");
        g_autoptr(script) net = script_new(
            (hpt_settings){file, .url = SCRIPT_URL, .headers = headers}, "[" GRANTED "]");
        ck_assert_pstr_eq(start(net), NULL);
        g_autofree char *sent = script_headers(net);
        ck_assert_int_eq(strstr(sent, "acme") != NULL, i == 0);
    }
}

#define SCHEMES(schemes) "{'components': {'securitySchemes': {" schemes "}}, 'paths': {}}"
#define KEY(in, name) "'" name "': {'type': 'apiKey', 'in': '" in "', 'name': '" name "'}"
#define AT_TOKEN "'login': {" LOGIN ", 'token_at': '/data/token'}"
#define IN_BODY "[[200, {'data': {'token': 'token-01'}}]]"

static const struct {
    const char *auth, *members, *responses, *headers, *query;
} places[] = {
    {"{" AT_TOKEN "}", SCHEMES(KEY("header", "X-Auth")), IN_BODY, "X-Auth: token-01"},
    {"{" AT_TOKEN "}", SCHEMES(KEY("cookie", "sid")), IN_BODY, "Cookie: sid=token-01"},
    {"{" AT_TOKEN "}", SCHEMES(KEY("query", "key")), IN_BODY, "", "?key=token-01"},
    {"{" AT_TOKEN "}", SCHEMES(KEY("header", "Authorization")), IN_BODY,
     "Authorization: Bearer token-01"},
    {"{" AT_TOKEN "}", SCHEMES("'t': {'type': 'http', 'scheme': 'token'}"), IN_BODY,
     "Authorization: Token token-01"},
    {"{" AT_TOKEN "}", SCHEMES("'b': {'type': 'http', 'scheme': 'basic'}"), IN_BODY,
     "Authorization: Bearer token-01"},
    {"{" AT_TOKEN "}", SCHEMES(KEY("header", "X-Auth") ", 'o': {'type': 'oauth2'}"), IN_BODY,
     "Authorization: Bearer token-01"},
    {"{'oauth2': {" CLIENT "}}", SCHEMES(KEY("cookie", "sid")), "[" GRANTED "]",
     "Authorization: Bearer token-01"},
    {"{" AT_TOKEN ", 'header': 'X-Own'}", SCHEMES(KEY("header", "X-Auth")), IN_BODY,
     "X-Own: token-01"},
    {"{" AT_TOKEN ", 'scheme': 'JWT'}", NULL, IN_BODY, "Authorization: JWT token-01"},
    {"{" AT_TOKEN ", 'scheme': ''}", NULL, IN_BODY, "Authorization: token-01"},
    {"{'login': {" LOGIN ", 'token_at': ''}}", NULL, "[[200, 'token-01']]",
     "Authorization: Bearer token-01"},
    {"{'login': {" LOGIN ", 'token_header': 'X-Token'}}", NULL,
     "[[200, {}, {'x-token': 'Token token-01'}]]", "Authorization: Token token-01"},
    {"{'login': {" LOGIN ", 'token_cookie': 'jwt'}}", NULL,
     "[[200, {}, {'set-cookie': ['jwt=token-01; Path=/']}]]", "Authorization: Bearer token-01"},
    {"{'login': {" LOGIN "}}", NULL,
     "[[302, {}, {'location': '/home', 'set-cookie': ['sid=token-01; HttpOnly', 'a=b; Max-Age=0',"
     " 'c=d; Expires=Thu, 01 Jan 1970 00:00:01 GMT']}], 200]",
     "Cookie: sid=token-01"},
    {"{'login': {" LOGIN "}}", NULL,
     "[[204, {}, {'set-cookie': ['XSRF-TOKEN=abcd%3D', 'sid=token-01']}]]",
     "X-XSRF-TOKEN: abcd=|Referer: " SCRIPT_URL "/|Cookie: XSRF-TOKEN=abcd%3D; sid=token-01"},
    {"{'login': {" LOGIN ", 'csrf_cookie': 'c', 'csrf_header': 'X-C'}}", NULL,
     "[[204, {}, {'set-cookie': ['c=abcd', 'sid=token-01']}]]",
     "X-C: abcd|Referer: " SCRIPT_URL "/|Cookie: c=abcd; sid=token-01"},
};

TEST_EACH(a_token_goes_where_the_settings_or_the_document_say_and_is_hidden, G_N_ELEMENTS(places))
{
    g_autoptr(script) net =
        script_with_auth(places[_i].auth, places[_i].members, places[_i].responses);
    ck_assert_int_eq(script_call(net, "GET /a", NULL) / 100, 2);
    assert_headers(net, places[_i].headers);
    ck_assert_str_eq(last_sent(net) + strlen("GET " SCRIPT_URL "/a"),
                     places[_i].query ? places[_i].query : "");
    g_autofree char *shown = hpt_session_redact_text(net->session, "robot, token-01");
    ck_assert(g_str_has_prefix(shown, "robot, ") && !strstr(shown, "token-01"));
    g_autoptr(GPtrArray) none = hpt_auth_parts(hpt_client_route(net->client, "GET /a"), "");
    for (guint i = 0; i < none->len; i++)
        ck_assert_ptr_null(strstr(((hpt_auth_part *)none->pdata[i])->value, "token-01"));
}

TEST(a_session_follows_the_cookies_that_the_service_replaces)
{
    g_autoptr(script) net =
        script_with_auth("{'login': {" LOGIN "}}", NULL,
                         "[[200, {}, {'set-cookie': ['sid=first-01']}],"
                         " [200, {}, {'set-cookie': ['sid=second-02', 'cart=7']}], 200]");
    script_call(net, "GET /a", NULL);
    script_call(net, "GET /a", NULL);
    assert_headers(net, "Cookie: sid=second-02");
}

static const struct {
    const char *auth, *responses, *message;
    size_t requests;
} failures[] = {
    {"{'oauth2': {" CLIENT "}}",
     "[[401, {'error': 'invalid_client', 'error_description': 'not s3 cret/+'}]]",
     TOKEN_URL "answered 401: invalid_client: not $SECRET", 2},
    {"{'oauth2': {" CLIENT "}}", "[[400, {'error': 'invalid_scope'}]]", "400: invalid_scope", 1},
    {"{'oauth2': {" CLIENT "}}", "[[200, {'error': 'bad_code'}]]", "200: bad_code", 1},
    {"{'oauth2': {" CLIENT "}}", "[[307, {}, {'location': 'http://other.invalid/'}]]",
     "307, and redirects are not followed", 1},
    {"{'oauth2': {" CLIENT "}}", "['refused']", "/o/token: refused", 1},
    {"{'oauth2': {" CLIENT "}}", "[200]", "gave no token", 1},
    {"{'oauth2': {" CLIENT "}}", "[[200, {'access_token': 'a\\r\\nX: y'}]]", "other than a token",
     1},
    {"{" AT_TOKEN "}", "[[401, {'detail': 'hunter2! is wrong'}], 415]", "401: $PASSWORD is wrong",
     2},
    {"{" AT_TOKEN "}", "[[200, {'token': 'token-01'}]]", "no text at /data/token", 1},
    {"{'login': {" LOGIN ", 'token_header': 'X-T'}}", "[200]", "200 with no header X-T", 1},
    {"{'login': {" LOGIN "}}", "[[200, {}, {'set-cookie': ['csrftoken=abcd']}]]",
     "set no session cookie", 1},
    {"{'login': {" LOGIN "}}", "[[302, {}, {'location': '/login?error', 'set-cookie': ['s=1']}]]",
     "back to a login page", 1},
    {"{'login': {" LOGIN ", 'csrf_from': 'GET /csrf'}}", "[404]", "/v1/csrf answered 404", 1},
};

TEST_EACH(a_first_login_that_fails_says_why_and_is_not_tried_again, G_N_ELEMENTS(failures))
{
    g_autoptr(script) net = script_with_auth(failures[_i].auth, NULL, failures[_i].responses);
    ck_assert_int_eq(script_call(net, "GET /a", NULL), 0);
    ck_assert_int_eq(script_call(net, "GET /a", NULL), 0);
    g_autofree char *untested = hpt_client_untested(net->client);
    assert_contains(untested, "cannot log in: ");
    assert_contains(untested, failures[_i].message);
    ck_assert_uint_eq(json_array_size(net->sent), failures[_i].requests);
}

static const char *const mistakes[][2] = {
    {"{'header': 'X'}", "exactly one of oauth2, login and command"},
    {"{'command': ['a'], 'oauth2': {" CLIENT "}}", "exactly one"},
    {"{'command': 'a b'}", "command must be a list"},
    {"{'command': []}", "command: give a program"},
    {"{'command': ['a', 1]}", "command: item 2 must be text"},
    {"{'command': ['a'], 'lifetime': 0}", "lifetime must be"},
    {"{'command': ['a'], 'header': 'X: y'}", "auth: header must be one word"},
    {"{'oauth2': {'client_id': 'a'}}", "oauth2: \"token_url\" is missing"},
    {"{'oauth2': {'token_url': '/t'}}", "oauth2: \"client_id\" is missing"},
    {"{'oauth2': {" CLIENT ", 'username': 'u'}}", "both username and password"},
    {"{'oauth2': {" CLIENT ", 'client_auth': 'post'}}", "client_auth must be basic or body"},
    {"{'oauth2': {" CLIENT ", 'scope': '$UNSET'}}",
     "oauth2: scope: the settings use the variable $UNSET"},
    {"{'oauth2': {'client_id': 'a', 'token_url': '//other/t'}}", "token_url needs an http(s) URL"},
    {"{'oauth2': {'client_id': 'a', 'token_url': 'file:///t'}}", "token_url needs an http(s) URL"},
    {"{'oauth2': {'client_id': 'a', 'token_url': 'http://u:p@h/'}}", "holds a user name"},
    {"{'login': {'operation': 'signIn'}}", "login: operation must be a method and a path"},
    {"{'login': {'operation': 'POST /../login'}}", "login: operation needs"},
    {"{'login': {" LOGIN ", 'form': {}}}", "body or form"},
    {"{'login': {" LOGIN ", 'token_at': 'token'}}", "token_at must be a JSON pointer"},
    {"{'login': {" LOGIN ", 'token_at': '/t', 'token_header': 'T'}}", "only one of token_at"},
    {"{'login': {" LOGIN ", 'token': '/t'}}", "login: unknown key \"token\""},
    {"{'login': {" LOGIN ", 'headers': {'X': 'a\\nb'}}}", "login: headers: "},
};

TEST_EACH(a_mistake_in_auth_is_refused_with_its_key, G_N_ELEMENTS(mistakes))
{
    static char *environment[] = {"ID=a", "SECRET=b", "PASSWORD=c", NULL};
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    json_auto_t *file = json_pack("{s:o}", "auth", test_json(mistakes[_i][0]));
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        hpt_client_new(session, &(hpt_settings){file, environment, .url = SCRIPT_URL}, &error));
    assert_contains(error->message, mistakes[_i][1]);
}
