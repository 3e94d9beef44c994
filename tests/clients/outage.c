#include "script.h"

#define PAUSE "[503, {}, {'retry-after': '3'}]"

/* With a witness, the first response is its own, and it is asked after each one that may mean an
 * outage. */
static const struct {
    bool has_witness;
    const char *responses;
    int status;
    hpt_check check; /* without a status */
    double least_seconds, most_seconds;
} cases[] = {
    {true, "[200, " PAUSE ", " PAUSE ", " PAUSE ", 200, 201]", 201, .least_seconds = 6, 6},
    {true, "[200, 502, 503, 'refused', 'drop', 504, 404, 201]", 201, .least_seconds = 0.4, 1},
    {true, "[200, 'drop', 'refused', 'refused', 'refused', 'refused', 'refused', 200, 201]", 201,
     .most_seconds = 1},
    {true, "[200, " PAUSE ", 200, 201]", 201, .least_seconds = 3, 3},
    {true, "[200, 521, 522, 200, 201]", 201, .most_seconds = 1},
    {true, "[200, 503, 200, 503, 200]", 0, HPT_CHECK_SERVER_ERROR},
    {true, "[200, 500, 503, 503, 200, 500]", 0, HPT_CHECK_SERVER_ERROR, 0, 1},
    {true, "[200, 'drop', 'refused', 200, 'drop', 'refused', 200]", 0, HPT_CHECK_CRASH, 0, 1},
    {true, "[200, 502, 502, 200, 502, 502, 200]", 0, HPT_CHECK_CRASH, 0, 1},
    {true, "[200, 502]", 0, HPT_CHECK_CRASH, 15, 16},
    {false, "[503, 502, 503, 201]", 201, .least_seconds = 3, 3},
    {false, "['drop', " PAUSE ", 'refused', 'refused', 201]", 201, .least_seconds = 3, 4},
    {false, "[503]", 0, HPT_CHECK_SERVER_ERROR, 7, 7},
    {false, "[" PAUSE "]", 0, HPT_CHECK_SERVER_ERROR, 10, 10},
};

TEST_EACH(an_outage_is_a_pause_unless_it_lasts_or_one_request_provokes_it, G_N_ELEMENTS(cases))
{
    g_autoptr(script) net = script_new(SCRIPT_API, cases[_i].responses);
    if (cases[_i].has_witness)
        script_call(net, "GET /a", NULL);
    ck_assert_int_eq(script_call(net, "POST /b", NULL), cases[_i].status);
    ck_assert(cases[_i].status || (net->target.verdict.outcome == HPT_FAIL &&
                                   net->target.verdict.check == cases[_i].check));
    ck_assert_int_eq(hpt_session_stopped(net->session), cases[_i].check == HPT_CHECK_CRASH);
    ck_assert_double_ge(hpt_session_seconds(net->session), cases[_i].least_seconds);
    ck_assert_double_le(hpt_session_seconds(net->session), cases[_i].most_seconds);
    ck_assert_int_ne(json_object_size(net->session->results->warnings) || !cases[_i].status, 0);
}

TEST(a_witness_that_fails_alone_is_no_outage)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200, 200, 503, 503, 200, 503, 503, 200]");
    script_call(net, "GET /a", NULL);
    script_call(net, "GET /b", NULL);
    script_call(net, "GET /b", NULL);
    ck_assert(net->target.verdict.check == HPT_CHECK_SERVER_ERROR && test_now == 0);
}

TEST(cleanup_takes_a_service_down_at_most_twice_for_one_delete)
{
    g_autoptr(script) net =
        script_new(SCRIPT_API, "[200, 'drop', 'refused', 200, 'drop', 'refused', 200]");
    script_call(net, "GET /a", NULL);
    net->target.cleaning_up = true;
    ck_assert_int_eq(script_call(net, "DELETE /a", NULL), 0);
    ck_assert_int_eq(net->target.verdict.outcome, HPT_SKIP);
}

TEST(pauses_that_were_in_vain_are_not_made_again)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[" PAUSE "]");
    script_call(net, "GET /a", NULL);
    int64_t before = test_now;
    script_call(net, "GET /a", NULL);
    ck_assert(net->target.verdict.check == HPT_CHECK_SERVER_ERROR && test_now == before);
}

TEST(a_service_that_goes_on_asking_for_a_pause_is_untested)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200, " PAUSE "]");
    script_call(net, "GET /a", NULL);
    script_call(net, "GET /b", NULL);
    g_autofree char *untested = hpt_client_untested(net->client);
    ck_assert(net->target.verdict.outcome == HPT_SKIP && untested);
}
