#include "clients/marqo/services.h"
#include "script.h"

static const struct {
    const char *operation, *responses;
    int requests, status, uncertain, warnings;
    const char *gave_up; /* a part of the reason */
} cases[] = {
    {"POST /a", "[201]", 1, 201},
    {"POST /a", "[409]", 1, 409},
    {"POST /a", "[503, 201]", 2, 201, 1, 1},
    {"GET /a", "[503, 200]", 2, 200, 0, 1},
    {"POST /a", "[500, 502, 201]", 2, 0, 2, 0, "answered 500, and 502 when it was sent again"},
    {"POST /a", "['drop', 'drop', 409]", 3, 409, 2, 1},
    {"POST /a", "['drop']", 4, 0, 4, 0, "got no usable response"},
    {"GET /a", "['timeout']", 2, 0, 0, 0, "got no usable response: timeout"},
    {"POST /a", "[429, 429, 201]", 3, 201},
    {"POST /a", "[429]", 21, 0, 0, 0, "still answered 429"},
    {"GET /a", "[[429, {}, {'retry-after': '86400'}]]", 1, 0, 0, 0, "a pause of 86400 s"},
    {"GET /a", "['refused']", 1, 0, 0, 0, "cannot be reached at " SCRIPT_URL},
    {"GET /a", "[[302, {}, {'location': 'http://elsewhere.invalid/'}]]", 1, 302},
};

TEST_EACH(a_request_is_sent_again_only_as_the_rules_allow, G_N_ELEMENTS(cases))
{
    g_autoptr(script) net = script_new(SCRIPT_API, cases[_i].responses);
    json_auto_t *response = hpt_http(&net->target, cases[_i].operation, NULL, NULL);
    ck_assert_int_eq(json_array_size(net->sent), cases[_i].requests);
    ck_assert_int_eq(hpt_status(response), cases[_i].status);
    ck_assert_int_eq(net->target.uncertain, cases[_i].uncertain);
    ck_assert_int_eq(json_object_size(net->session->results->warnings), cases[_i].warnings);
    ck_assert_int_eq(net->target.gave_up, cases[_i].gave_up != NULL);
    if (cases[_i].gave_up)
        assert_contains(hpt_json_text(net->target.verdict.detail, "/message"), cases[_i].gave_up);
}

static bool allow_once(G_GNUC_UNUSED hpt_target *target, void *data)
{
    return ++*(int *)data == 1;
}

static const struct {
    const char *operation, *responses;
    int requests, asked;
    bool gives_up;
} resends[] = {
    {"POST /a", "['drop', 201]", 2, 1},
    {"POST /a", "['drop', 500, 201]", 2, 2, true},
    {"POST /a", "['timeout', 429, 201]", 2, 2, true},
    {"POST /a", "[429, 429, 201]", 3, 0},
    {"GET /a", "['drop', 500, 200]", 3, 0},
};

TEST_EACH(the_caller_decides_on_each_resend_of_a_write_that_may_have_happened,
          G_N_ELEMENTS(resends))
{
    g_autoptr(script) net = script_new(SCRIPT_API, resends[_i].responses);
    int asked = 0;
    hpt_call call = {hpt_client_route(net->client, resends[_i].operation), .may_resend = allow_once,
                     .data = &asked};
    json_auto_t *response = hpt_client_call(&net->target, &call);
    ck_assert_int_eq(json_array_size(net->sent), resends[_i].requests);
    ck_assert_int_eq(asked, resends[_i].asked);
    ck_assert_int_eq(!response, resends[_i].gives_up);
    ck_assert(response || net->target.verdict.outcome == HPT_INCONCLUSIVE);
}

TEST(only_a_declared_redirect_is_a_success)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[302, 308]");
    script_describe(net, "{'paths': {'/a': {'get': {'responses': {'302': {}, 'default': {}}}}}}",
                    NULL);
    script_call(net, "GET /a", NULL);
    ck_assert_int_eq(net->target.successes, 1);
    script_call(net, "GET /a", NULL);
    ck_assert_int_eq(net->target.successes, 0);
}

TEST(an_excluded_operation_is_sent_only_to_clean_up_or_to_poll)
{
    hpt_settings settings = SCRIPT_API;
    settings.exclude = (char *[]){"/a$", NULL};
    g_autoptr(script) net = script_new(settings, "[200]");
    json_decref(hpt_client_call(
        &net->target, &(hpt_call){hpt_client_route(net->client, "GET /a"), .awaits = true}));
    ck_assert_int_eq(script_call(net, "DELETE /a", NULL), 0);
    ck_assert_str_eq(HPT_MESSAGE(&net->target.verdict), "DELETE /a is excluded");
    net->target.cleaning_up = true;
    script_call(net, "GET /a", NULL);
    script_call(net, "DELETE /a", NULL);
    assert_json(net->sent, "['GET " SCRIPT_URL "/a', 'DELETE " SCRIPT_URL "/a']");
}

TEST(nothing_is_created_whose_delete_is_excluded)
{
    hpt_settings settings = SCRIPT_API;
    settings.exclude = (char *[]){"^DELETE", NULL};
    g_autoptr(script) net = script_new(settings, "[201]");
    ck_assert(!hpt_send(&net->target, (hpt_request){"POST /a", .undo = {"DELETE /a"}}));
    ck_assert_int_eq(net->target.verdict.outcome, HPT_SKIP);
    assert_json(net->sent, "[]");
}

TEST(nothing_is_sent_once_a_call_has_given_up)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    hpt_id(&net->target, "never_bound");
    ck_assert_ptr_null(hpt_http(&net->target, "GET /a", NULL, NULL));
    assert_json(net->sent, "[]");
}

TEST(retry_after_and_rate_are_waited_for)
{
    hpt_settings settings = SCRIPT_API;
    settings.rate = 10;
    g_autoptr(script) net = script_new(settings, "[[429, {}, {'retry-after': '7'}], 200]");
    for (int i = 0; i < 6; i++)
        json_decref(hpt_http(&net->target, "GET /a", NULL, NULL));
    ck_assert_int_eq(test_now, 7500000);
}

TEST(a_server_that_goes_away_is_a_crash_and_stops_the_session)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200, 'refused']");
    json_decref(hpt_http(&net->target, "GET /a", NULL, NULL));
    ck_assert_ptr_null(hpt_http(&net->target, "GET /a", NULL, NULL));
    ck_assert(net->target.verdict.check == HPT_CHECK_CRASH && hpt_session_stopped(net->session));
}

TEST(parameters_are_escaped_and_never_lead_to_the_parent)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    json_decref(hpt_http(&net->target, "DELETE /things/{id}",
                         test_json("{'id': 'a/b?', 'q': 'é &'}"), NULL));
    ck_assert_ptr_null(
        hpt_http(&net->target, "DELETE /things/{id}", test_json("{'id': '..'}"), NULL));
    assert_json(net->sent, "['DELETE " SCRIPT_URL "/things/a%2Fb%3F?q=%C3%A9%20%26']");
}

#define MARQO_VARIABLES                                                                  \
    (char *[])                                                                           \
    {                                                                                    \
        "HIPPOTHESIS_ADMIN_LAMBDA_URL=" SCRIPT_URL, "HIPPOTHESIS_ADMIN_TOKEN=token-one", \
            "HIPPOTHESIS_SYSTEM_ACCOUNT_ID=acme", NULL                                   \
    }

/* The first two responses are to the requests for a live document and for the credential. */
TEST(a_rebound_operation_is_respelled_both_ways)
{
    json_auto_t *file = test_json("{'operations': {'create_fork': {'method': 'put', 'path': "
                                  "'/f/:index_name', 'statuses': {'202': 201},"
                                  " 'fields': {'target_index_name': 'to', 'status': 'phase'}, "
                                  "'states': {'READY': 'done'}}}}");
    g_autoptr(script) net = script_new((hpt_settings){file, MARQO_VARIABLES, hpt_marqo_services},
                                       "[404, 200, [201, {'to': 'done', 'phase': 'done'}]]");
    json_auto_t *response = hpt_http(&net->target, "create_fork", test_json("{'index_name': 'a'}"),
                                     test_json("{'target_index_name': 'b'}"));
    assert_contains(hpt_json_text(net->sent, "/2"), "PUT " SCRIPT_URL "/f/a {\"to\":");
    assert_json(
        response,
        "{'status': 202, 'headers': {}, 'body': {'target_index_name': 'done', 'status': 'READY'},"
        " 'live': {'status': 201, 'headers': {}, 'body': {'to': 'done', 'phase': 'done'}}}");
}

TEST(an_assumed_route_is_doubted_until_it_has_answered)
{
    g_autoptr(script) net = script_new((hpt_settings){NULL, MARQO_VARIABLES, hpt_marqo_services},
                                       "[404, 200, 404, 200, 404]");
    for (int i = 0; i < 3; i++) {
        json_decref(hpt_http(&net->target, "list_forks", test_json("{'index_name': 'a'}"), NULL));
        ck_assert_int_eq(net->target.doubt != NULL, i == 0);
        hpt_target_clear(&net->target);
    }
}

TEST(a_refused_credential_is_a_skip)
{
    g_autoptr(script) net =
        script_new((hpt_settings){NULL, MARQO_VARIABLES, hpt_marqo_services}, "[401]");
    ck_assert_ptr_null(
        hpt_http(&net->target, "list_forks", test_json("{'index_name': 'a'}"), NULL));
    ck_assert_int_eq(net->target.verdict.outcome, HPT_SKIP);
    assert_contains(hpt_json_text(net->target.verdict.detail, "/message"),
                    "refuses HIPPOTHESIS_ADMIN_TOKEN");
}
