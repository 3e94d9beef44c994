/* Lockers with unique numbers. A large one outlives its removal, and so its number stays taken. */
#include "counters.h"
#include "engine/findings/campaign.h"
#include "engine/findings/replay.h"
#include "engine/findings/trace.h"
#include "util/json.h"

#define LARGE 50

static json_t *lockers; /* number to size, for all runs */
static const char *refusal;

static json_t *draw_locker(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           HPT_UNUSED const hpt_step *step)
{
    json_int_t size = hpt_draw_int(choices, 0, 99);
    return json_pack("{s:I, s:I}", "size", size, "number",
                     (json_int_t)hpt_draw_int(choices, 1, 9999999));
}

static json_t *add(hpt_target *target, const hpt_step *step)
{
    g_autofree char *number = hpt_json_dump(json_object_get(step->args, "number"));
    if (json_object_get(lockers, number))
        return json_string(refusal);
    json_object_set(lockers, number, json_object_get(step->args, "size"));
    hpt_bind(target, step->makes, json_string(number));
    return json_true();
}

static hpt_verdict check_add(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                             const json_t *seen)
{
    return json_is_true(seen) ? hpt_pass() : hpt_refused();
}

static json_t *take_out(hpt_target *target, const hpt_step *step)
{
    const char *number = json_string_value(hpt_id(target, step->uses[0]));
    return json_boolean(json_integer_value(json_object_get(lockers, number)) < LARGE &&
                        json_object_del(lockers, number) == 0);
}

static hpt_verdict check_gone(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                              const json_t *seen)
{
    return json_is_true(seen) ? hpt_pass() : hpt_fail("", "it is still there");
}

/* As a cleanup would. */
static void tear_down(HPT_UNUSED hpt_target *target)
{
    const char *number;
    json_t *size;
    void *next;
    json_object_foreach_safe (lockers, next, number, size)
        if (json_integer_value(size) < LARGE)
            json_object_del(lockers, number);
}

static const hpt_rule rules[] = {
    {"add", draw_locker, add, check_add, .produces = "locker"},
    {"remove", NULL, take_out, check_gone, .consumes = "locker"},
};

TEST_EACH(a_failure_that_leaves_its_value_taken_is_shrunk_and_replayed_with_fresh_ones, 6)
{
    lockers = json_object();
    refusal = _i % 2 ? "that number is taken" : "conflict";
    hpt_machine machine = {"lockers", HPT_RULES(rules), .tear_down = tear_down};
    g_autoptr(hpt_session) session = test_session((hpt_options){_i, .runs = 5, .steps = 20});
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
    const hpt_finding *finding = first_of(session, 1);
    const hpt_sequence *steps = finding->failure->sequence;
    ck_assert_int_eq(steps->count, 2);
    ck_assert_int_eq(hpt_json_int(steps->steps[0].args, "/size"), LARGE);
    ck_assert(finding->reproduced > 0 && finding->reproduced == finding->attempts);
    json_auto_t *trace = hpt_trace_of(finding);
    assert_json(hpt_json_at(trace, "/divergence/fresh"), "['number']");
    ck_assert(hpt_replay(session, trace, steps, false).diverged);
    json_decref(lockers);
}
