#include "script.h"

#define PATHS                                                                                 \
    "'paths': {'/a': {'get': {}}, '/a/{id}': {'get': {}, 'delete': {}}, '/b': {'post': {}}, " \
    "'/c': {'post': "                                                                         \
    "{}}, '/health': {'get': {'security': []}}}"

static const struct {
    const char *first, *second; /* succeed before POST /b is refused */
    const char *responses;
    bool is_declared, has_expired;
} cases[] = {
    {"GET /a", "GET /health", "[200, 200, 401, 200, 401]", true, true},
    {"GET /a", "GET /health", "[200, 200, 403, 200, 403]", false, true},
    {"GET /a", "GET /health", "[200, 200, 401, 200, 200]", true},
    {"GET /a/{id}", "POST /c", "[200, 200, 401, 401]", true, true},
    {"GET /a/{id}", "POST /c", "[200, 200, 403, 403]", true},
    {"POST /b", "POST /c", "[200, 200, 401]", true, true},
    {"POST /c", "POST /c", "[200, 200, 401]", true},
    {"POST /b", "POST /c", "[200, 200, 401]", false},
    {"GET /a/{id}", "DELETE /a/{id}", "[200, 204, 401, 401]", true},
    {"GET /a", "POST /c", "[200, 200, 302, 302]", true, true},
    {"GET /a", "POST /c", "[200, 200, 302, 200]", true},
    {"GET /a", "POST /c", "[200, 200, [403, {}, {'retry-after': '1'}], 201]", true},
};

static script *signed_in(const char *responses, bool is_declared)
{
    static char *headers[] = {"Authorization: Bearer token-0001", NULL};
    hpt_settings settings = SCRIPT_API;
    settings.headers = headers;
    script *net = script_new(settings, responses);
    script_describe(net, is_declared ? "{'security': [{'any': []}], " PATHS "}" : "{" PATHS "}",
                    NULL);
    return net;
}

TEST_EACH(a_credential_has_expired_only_if_what_had_succeeded_is_refused, G_N_ELEMENTS(cases))
{
    g_autoptr(script) net = signed_in(cases[_i].responses, cases[_i].is_declared);
    script_call(net, cases[_i].first, "{'path': {'id': 1}}");
    script_call(net, cases[_i].second, NULL);
    int status = script_call(net, "POST /b", NULL);
    g_autofree char *untested = hpt_client_untested(net->client);
    ck_assert_int_eq(!status, cases[_i].has_expired);
    ck_assert_int_eq(hpt_session_stopped(net->session), cases[_i].has_expired);
    ck_assert_int_eq(untested && strstr(untested, "stopped working"), cases[_i].has_expired);
    ck_assert(status || net->target.verdict.outcome == HPT_INCONCLUSIVE);
}

/* GET /a and POST /b succeed, and then POST /b is sent five times more. */
static const struct {
    const char *responses;
    bool has_expired;
} streaks[] = {
    {"[200, 200, 419]", true},
    {"[200, 200, 400, 400, 400, 400, 400, 200]"},
    {"[200, 200, 404]"},
    {"[200, 200, 401, 200, 401, 200, 401, 200, 401, 200, 401, 200]", true},
    {"[200, 200, 403, 200, 403, 200, 403, 200, 403, 200, 403, 200]"},
    {"[200, 200, 401, 200, 201, 401, 200, 401, 200, 401, 200]"},
};

TEST_EACH(a_streak_of_refusals_ends_a_run_only_if_nothing_else_explains_it, G_N_ELEMENTS(streaks))
{
    g_autoptr(script) net = signed_in(streaks[_i].responses, false);
    script_call(net, "GET /a", NULL);
    for (int i = 0; i < 6; i++)
        script_call(net, "POST /b", NULL);
    ck_assert_int_eq(hpt_session_stopped(net->session), streaks[_i].has_expired);
}

TEST(an_operation_that_always_refuses_costs_one_witness)
{
    g_autoptr(script) net = signed_in("[200, 403, 200, 403]", true);
    script_call(net, "GET /a", NULL);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(script_call(net, "POST /b", NULL), 403);
    ck_assert_int_eq(json_array_size(net->sent), 5);
}

/* The statuses of GET /a, GET /health, POST /b and POST /c. */
static const struct {
    const char *responses;
    bool is_declared, is_locked_out;
} doors[] = {
    {"[401, 200, 401, 200, 401]", false, true},
    {"[200, 200, 404, 403, 200]", false},
    {"[403, 403, 200, 403]", false},
    {"[401, 200, 401, 200, 401]", true, true},
    {"[403, 200, 403, 200, 200]", true},
};

TEST_EACH(a_few_operations_that_refuse_the_caller_leave_a_run_tested, G_N_ELEMENTS(doors))
{
    g_autoptr(script) net = signed_in(doors[_i].responses, doors[_i].is_declared);
    const char *operations[] = {"GET /a", "GET /health", "POST /b", "POST /c"};
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        script_call(net, operations[i], NULL);
    g_autofree char *untested = hpt_client_untested(net->client);
    ck_assert_int_eq(untested != NULL, doors[_i].is_locked_out);
}
