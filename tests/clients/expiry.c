#include "script.h"

#define OAUTH2 "{'oauth2': {'token_url': '/token', 'client_id': 'app'}}"
#define FIRST "[200, {'access_token': 'token-01'}]"
#define SECOND "[200, {'access_token': 'token-02'}]"
#define FOR_20_S "[200, {'access_token': 'token-01', 'expires_in': 20}]"
#define TO(page) "[302, {}, {'location': '" page "'}]"

/* A letter for each request so far: L for a login, else the first of its method. */
static void assert_sent(const script *net, const char *expected)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(net->sent); i++) {
        const char *line = json_string_value(json_array_get(net->sent, i));
        g_string_append_c(letters, strstr(line, "/token") ? 'L' : *line);
    }
    ck_assert_str_eq(letters->str, expected);
}

static void assert_token(const script *net, const char *token)
{
    g_autofree char *headers = script_headers(net);
    assert_contains(headers, token);
}

/* The claims of a JSON Web Token, as seconds from now. */
static char *grant_with_claims(int issued, int expires)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    g_autofree char *claims = g_strdup_printf("{\"iat\":%" G_GINT64_FORMAT
                                              ",\"exp\":%" G_GINT64_FORMAT "}",
                                              now + issued, now + expires),
                    *encoded = g_base64_encode((const guchar *)claims, strlen(claims));
    encoded[strcspn(encoded, "=")] = '\0';
    return g_strdup_printf("[200, {'access_token': 'e30.%s.c2ln'}]", encoded);
}

/* Each token has 200 s left. */
static const struct {
    const char *auth, *grant;
    int issued, expires;
} lifetimes[] = {
    {OAUTH2, "[200, {'access_token': 'token-01', 'expires_in': 200}]"},
    {OAUTH2, "[200, {'access_token': 'token-01', 'expires_in': '200'}]"},
    {"{'oauth2': {'token_url': '/token', 'client_id': 'app'}, 'lifetime': 200}", FOR_20_S},
    {OAUTH2, NULL, -1000, 200},
    {OAUTH2, NULL, -3800, -3600},
    {OAUTH2, NULL, 3600, 3800},
};

TEST_EACH(a_token_is_renewed_shortly_before_it_ends, G_N_ELEMENTS(lifetimes))
{
    g_autofree char *claims = grant_with_claims(lifetimes[_i].issued, lifetimes[_i].expires),
                    *responses =
                        g_strdup_printf("[%s, 200, 200, " SECOND ", 200]",
                                        lifetimes[_i].grant ? lifetimes[_i].grant : claims);
    g_autoptr(script) net = script_with_auth(lifetimes[_i].auth, NULL, responses);
    script_call(net, "GET /a", NULL);
    test_now = 160 * G_TIME_SPAN_SECOND;
    script_call(net, "GET /a", NULL);
    test_now = 171 * G_TIME_SPAN_SECOND;
    ck_assert_int_eq(script_call(net, "GET /a", NULL), 200);
    assert_sent(net, "LGGLG");
    assert_token(net, "token-02");
}

TEST(each_refresh_uses_the_latest_refresh_token_and_a_dead_one_leads_to_the_password)
{
    g_autoptr(script) net = script_with_auth(
        "{'oauth2': {'token_url': '/token', 'username': 'u', 'password': 'p'}, 'lifetime': 1}",
        NULL,
        "[[200, {'access_token': 'a', 'refresh_token': 'r1'}], 200,"
        " [200, {'access_token': 'b', 'refresh_token': 'r2'}], 200, [200, {'access_token': 'c'}], "
        "200, [400, {'error': 'invalid_grant'}], " SECOND ", 200]");
    for (int i = 0; i < 4; i++, test_now += G_TIME_SPAN_SECOND)
        ck_assert_int_eq(script_call(net, "GET /a", NULL), 200);
    assert_sent(net, "LGLGLGLLG");
    assert_contains(hpt_json_text(net->sent, "/2"), "refresh_token=r1");
    assert_contains(hpt_json_text(net->sent, "/4"), "refresh_token=r2");
    assert_contains(hpt_json_text(net->sent, "/6"), "refresh_token=r2");
    assert_contains(hpt_json_text(net->sent, "/7"), "grant_type=password");
}

/* GET /a succeeds, and then POST /b is sent. A witness is first asked with a wrong token. */
static const struct {
    const char *responses, *sent;
    int status;
    const char *untested;
} refusals[] = {
    {"401, 401, 401, " SECOND ", 201", "PGGLP", 201},
    {"403, 403, 403, " SECOND ", 201", "PGGLP", 201},
    {"419, " SECOND ", 201", "PLP", 201},
    {TO("/accounts/login/?next=/b") ", 401, 401, " SECOND ", 201", "PGGLP", 201},
    {TO("/?from=b") ", " TO("/?from=a") ", " TO("/?from=a") ", " SECOND ", 201", "PGGLP", 201},
    /* The witness needs no token, so it cannot vouch for one. */
    {"401, 200, " SECOND ", 201", "PGLP", 201},
    /* The operation's own. */
    {"403, 401, 200", "PGG", 403},
    {"401, 401, 200", "PGG", 401},
    {TO("/login") ", 401, 200", "PGG", 302},
    /* It has happened, although the token ended just after it. */
    {TO("/b/7") ", " TO("/login") ", " TO("/login"), "PGG", 302},
    {"401, 401, 401, 'refused', 'refused', " SECOND ", 201", "PGGLLLP", 201},
    {"401, 401, 401, [400, {'error': 'invalid_client'}]", "PGGL", 0, "cannot log in again: POST"},
    {"401, 401, 401, " SECOND ", 401", "PGGLPG", 0, "401, even after a new login"},
};

TEST_EACH(a_refusal_leads_to_a_login_only_if_the_token_may_have_ended, G_N_ELEMENTS(refusals))
{
    g_autofree char *responses = g_strdup_printf("[" FIRST ", 200, %s]", refusals[_i].responses),
                    *sent = g_strconcat("LG", refusals[_i].sent, NULL);
    g_autoptr(script) net = script_with_auth(OAUTH2, NULL, responses);
    script_call(net, "GET /a", NULL);
    ck_assert_int_eq(script_call(net, "POST /b", NULL), refusals[_i].status);
    assert_sent(net, sent);
    ck_assert_int_eq(hpt_session_stopped(net->session), refusals[_i].untested != NULL);
    if (!refusals[_i].untested)
        return;
    ck_assert_int_eq(net->target.verdict.outcome, HPT_INCONCLUSIVE);
    g_autofree char *untested = hpt_client_untested(net->client);
    assert_contains(untested, refusals[_i].untested);

    size_t before = json_array_size(net->sent);
    net->target.cleaning_up = true;
    json_array_append_new(net->responses, json_integer(401));
    ck_assert_int_eq(script_call(net, "DELETE /b/1", NULL), 0);
    ck_assert_uint_eq(json_array_size(net->sent), before + strlen("DG"));
}

TEST(with_no_witness_a_refusal_that_a_login_does_not_change_leads_to_ever_fewer)
{
    /* A 403 for every request, with a body that is a token for every login. */
    g_autoptr(script) net = script_with_auth(OAUTH2, NULL, "[" FIRST "]");
    int logins = 0;
    for (int i = 0; i < 600; i++, test_now += G_TIME_SPAN_SECOND / 10) {
        json_decref(net->responses);
        net->responses =
            test_json(i ? "[403, " SECOND ", 403]" : "[" FIRST ", 403, " SECOND ", 403]");
        json_array_clear(net->sent);
        g_autofree char *operation = g_strdup_printf("POST /admin/%d", i % 50);
        ck_assert_int_eq(script_call(net, operation, NULL), 403);
        logins += json_array_size(net->sent) > 1;
    }
    ck_assert_int_eq(logins, 6);
}

TEST(a_request_with_a_credential_of_its_own_leads_to_no_login)
{
    g_autoptr(script) net = script_with_auth(OAUTH2, NULL, "[" FIRST ", 401]");
    json_auto_t *response = hpt_client_call(
        &net->target, &(hpt_call){hpt_client_route(net->client, "GET /a"), .credential = "wrong"});
    ck_assert_int_eq(hpt_status(response), 401);
    assert_sent(net, "LG");
    assert_token(net, "Bearer wrong");
}

TEST(a_session_that_ends_with_a_400_is_renewed_once_the_witness_gets_one_too)
{
    g_autoptr(script) net = script_with_auth(
        OAUTH2, NULL, "[" FIRST ", 200, 400, 400, 400, 400, 400, 400, " SECOND ", 201]");
    script_call(net, "GET /a", NULL);
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(script_call(net, "POST /b", NULL), i < 4 ? 400 : 201);
}

TEST(the_old_token_serves_while_the_token_server_is_away)
{
    g_autoptr(script) net =
        script_with_auth(OAUTH2, NULL, "[" FOR_20_S ", 200, 'refused', 200, 200, " SECOND ", 200]");
    script_call(net, "GET /a", NULL);
    test_now = 16 * G_TIME_SPAN_SECOND;
    for (int i = 0; i < 3; i++, test_now += G_TIME_SPAN_SECOND / 2)
        ck_assert_int_eq(script_call(net, "GET /a", NULL), 200);
    assert_sent(net, "LGLGGLG");
    ck_assert(!hpt_session_stopped(net->session));
}

TEST(a_refused_renewal_stops_the_session_and_leaves_the_old_token_for_cleanup)
{
    g_autoptr(script) net = script_with_auth(OAUTH2, NULL, "[" FOR_20_S ", 200, 400, 204, 404]");
    script_call(net, "GET /a", NULL);
    test_now = 16 * G_TIME_SPAN_SECOND;
    net->target.cleaning_up = true;
    ck_assert_int_eq(script_call(net, "DELETE /a/1", NULL), 204);
    ck_assert_int_eq(script_call(net, "GET /a/1", NULL), 404);
    assert_sent(net, "LGLDG");
    assert_token(net, "token-01");
    ck_assert(hpt_session_stopped(net->session));
}
