/* A box that holds a number, with one bug that shows at every turn and one that takes four steps.
 */
#include "engine/run/baseline.h"
#include "engine/findings/campaign.h"
#include "support/clock.h"
#include "support/test.h"
#include "util/json.h"

static void *set_up(HPT_UNUSED hpt_target *target)
{
    return g_new0(int, 1);
}

static void tear_down(hpt_target *target)
{
    g_free(hpt_system(target));
}

static json_t *add(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return json_integer(++*(int *)hpt_system(target) % 4);
}

static hpt_verdict check_add(json_t *model, HPT_UNUSED const hpt_step *step, const json_t *seen)
{
    json_object_set_new(model, "total", json_integer(hpt_json_int(model, "/total") + 1));
    return hpt_expect("/total", json_incref(json_object_get(model, "total")), hpt_json_ref(seen),
                      "it overflowed");
}

static hpt_verdict always_wrong(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                                HPT_UNUSED const json_t *seen)
{
    return hpt_fail("/label", "the label is wrong");
}

static hpt_verdict misshapen_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_decref(check_add(model, step, seen).detail);
    return hpt_as(HPT_CHECK_SCHEMA, hpt_fail("/label", "the response has no label"));
}

static hpt_verdict check_small(json_t *model, HPT_UNUSED const hpt_step *step,
                               HPT_UNUSED const json_t *seen)
{
    return hpt_json_int(model, "/total") < 4 ? hpt_pass() : hpt_fail("/total", "it overflowed");
}

static const hpt_rule read_backs[] = {{"add", NULL, add, check_add},
                                      {"look", .check = always_wrong, .probe = true}};
static const hpt_rule misshapen[] = {{"add", NULL, add, misshapen_add},
                                     {"look", .check = check_small, .reads = true}};

static const struct {
    hpt_machine machine;
    const char *known, *hidden;
} cases[] = {
    {{"read-back", HPT_RULES(read_backs), .set_up = set_up, .tear_down = tear_down},
     "model look /label",
     "model add /total"},
    {{"invariant", .rules = read_backs, .rule_count = 1, .invariants = read_backs + 1,
      .invariant_count = 1, .set_up = set_up, .tear_down = tear_down},
     "invariant look /label",
     "model add /total"},
    {{"write", HPT_RULES(misshapen), .set_up = set_up, .tear_down = tear_down},
     "schema add /label",
     "model look /total"},
};

TEST_EACH(the_search_goes_past_a_muted_signature, G_N_ELEMENTS(cases))
{
    for (int muted = 0; muted < 2; muted++) {
        g_autoptr(hpt_session) session = test_session((hpt_options){1, .runs = 10, .steps = 12});
        json_auto_t *baseline = json_pack("[s]", cases[_i].known);
        if (muted)
            hpt_baseline_set(session->results, baseline);
        hpt_rulebook *book = hpt_session_book(session, &cases[_i].machine, NULL);
        hpt_campaign(session, &book, 1);
        ck_assert_uint_eq(session->results->findings->len, 1);
        const hpt_finding *finding = session->results->findings->pdata[0];
        ck_assert_str_eq(hpt_failure_signature(finding->failure),
                         muted ? cases[_i].hidden : cases[_i].known);
    }
}
