/* A user's own machine is judged like any other. */
#include "report/verdict.h"
#include "engine/findings/campaign.h"
#include "report/report.h"
#include "support/test.h"

static json_t *call(HPT_UNUSED hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return json_null();
}

static hpt_verdict accept(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                          HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

static hpt_verdict refuse(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                          HPT_UNUSED const json_t *seen)
{
    return hpt_refused_if(true, hpt_warn("the disk is full"));
}

static const struct {
    hpt_rule rules[2];
    const char *shortfall;
} machines[] = {
    {{{"make", NULL, call, refuse, .produces = "file"}, {"sync", NULL, call, accept}},
     "nothing was tested: no create succeeded"},
    {{{"save", NULL, call, refuse}, {"load", NULL, call, accept, .reads = true}},
     "nothing was tested: no write succeeded"},
    {{{"save", NULL, call, refuse}, {"make", NULL, call, accept, .produces = "file"}}},
};

TEST_EACH(a_campaign_needs_a_create_or_failing_that_a_write, G_N_ELEMENTS(machines))
{
    hpt_machine machine = {"files", HPT_RULES(machines[_i].rules)};
    g_autoptr(hpt_session) session = hpt_session_new(&(hpt_options){1, 10, .steps = 10});
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
    json_auto_t *report = hpt_report_new(session);
    ck_assert_uint_gt(book->entries[1].succeeded, 0);
    ck_assert_pstr_eq(hpt_report_shortfall(report), machines[_i].shortfall);
    ck_assert_str_eq(hpt_json_text(report, "/machines/0/rules/0/reason"), "the disk is full");
}
