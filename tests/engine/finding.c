#include "counters.h"

#include "engine/findings/campaign.h"
#include "engine/findings/finding.h"
#include "engine/findings/trace.h"
#include "engine/run/baseline.h"

#include <hippothesis/hippothesis.h>

#include <glib/gstdio.h>

static hpt_session *campaign_of(const hpt_machine *machine, unsigned runs)
{
    hpt_session *session = test_session((hpt_options){.runs = runs, .steps = 20});
    hpt_rulebook *book = hpt_session_book(session, machine, NULL);
    hpt_campaign(session, &book, 1);
    return session;
}

static json_t *draw_number(hpt_choices *choices)
{
    return json_pack("{s:I}", "n", (json_int_t)(1000000 - hpt_draw_index(choices, 1000)));
}

static json_t *draw_any_number(hpt_choices *choices)
{
    return json_pack("{s:I}", "n", (json_int_t)hpt_draw_index(choices, 1000000));
}

/* No draw is likely to meet the second bug, which lies where shrinking looks. */
static hpt_verdict has_two_bugs(const json_t *args)
{
    json_int_t n = hpt_json_int(args, "/n");
    return n >= 50 ? hpt_fail("/large", "large") : n == 1 ? hpt_fail("/one", "one") : hpt_pass();
}

TEST(a_failure_met_while_shrinking_another_is_a_finding_of_its_own)
{
    hpt_machine machine = {"two", HPT_PROPERTY(draw_any_number, has_two_bugs)};
    g_autoptr(hpt_session) session = campaign_of(&machine, 20);
    const hpt_finding *first = first_of(session, 2), *second = session->results->findings->pdata[1];
    assert_json(first->failure->sequence->steps[0].args, "{'n': 50}");
    assert_json(second->failure->sequence->steps[0].args, "{'n': 1}");
}

static unsigned evaluations, period;

static hpt_verdict fails_periodically(HPT_UNUSED const json_t *args)
{
    return evaluations++ % period ? hpt_pass() : hpt_fail("", "now and then");
}

TEST(a_flaky_failure_is_shrunk_and_has_its_rate)
{
    hpt_machine machine = {"flaky", HPT_PROPERTY(draw_number, fails_periodically)};
    period = 4;
    g_autoptr(hpt_session) session = campaign_of(&machine, 1);
    const hpt_finding *finding = first_of(session, 1);
    assert_json(finding->failure->sequence->steps[0].args, "{'n': 1000000}");
    ck_assert_uint_eq(finding->reproduced, 5);
    ck_assert_uint_eq(finding->attempts, 20);
}

static json_t *call_at_a_cost(hpt_target *target, const hpt_step *step)
{
    for (int i = 0; i < 100; i++)
        hpt_target_note(target, &(hpt_exchange){0});
    return hpt_give_up(target, fails_periodically(step->args));
}

TEST(a_failure_that_never_comes_back_is_kept_and_costs_few_requests)
{
    static const hpt_rule rule = {"once", NULL, call_at_a_cost, hpt_property_check};
    hpt_machine machine = {"once", .rules = &rule, .rule_count = 1, .stateless = true};
    period = G_MAXUINT;
    g_autoptr(hpt_session) session = campaign_of(&machine, 1);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_uint_eq(finding->reproduced, 0);
    ck_assert_uint_eq(finding->shrink_requests, 800);
}

/* The first evaluation fails by chance, and a rare number fails always, with the same signature. */
static hpt_verdict has_a_blip_and_a_bug(const json_t *args)
{
    if (!evaluations++)
        return hpt_fail("", "the blip");
    return hpt_json_int(args, "/n") % 10 == 7 ? hpt_fail("", "the steady bug") : hpt_pass();
}

TEST(a_failure_that_does_not_come_back_gives_way_to_a_steady_one)
{
    hpt_machine machine = {"blip", HPT_PROPERTY(draw_any_number, has_a_blip_and_a_bug)};
    g_autoptr(hpt_session) session = campaign_of(&machine, 100);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_str_eq(hpt_json_text(finding->failure->divergence, "/message"), "the steady bug");
    ck_assert_uint_eq(finding->reproduced, finding->attempts);
    assert_contains(json_object_iter_key(json_object_iter(session->results->warnings)), "the blip");
}

TEST(each_further_blip_costs_one_run)
{
    hpt_machine machine = {"blips", HPT_PROPERTY(draw_number, fails_periodically)};
    period = 50;
    g_autoptr(hpt_session) session = campaign_of(&machine, 200);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_uint_eq(evaluations, 200 + finding->shrink_runs + (evaluations - 1) / period);
}

/* Each kind of number fails in its own way, after a wait of four seconds. */
static json_t *fail_slowly(hpt_target *target, const hpt_step *step)
{
    g_autofree char *path = g_strdup_printf("/%d", (int)hpt_json_int(step->args, "/n") % 100);
    hpt_target_sleep(target, 4 * G_TIME_SPAN_SECOND, "nothing");
    return hpt_give_up(target, hpt_fail(path, "slowly"));
}

TEST(all_findings_together_are_shrunk_for_a_bounded_time_after_max_time)
{
    static const hpt_property numbers = {draw_any_number};
    static const hpt_rule rule = {"slow", hpt_property_draw, fail_slowly, hpt_property_check,
                                  .data = &numbers};
    hpt_machine machine = {"slow", .rules = &rule, .rule_count = 1, .stateless = true};
    g_autoptr(hpt_session) session = test_session((hpt_options){.runs = 9, .max_seconds = 5});
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
    ck_assert_int_eq(test_now, 35 * G_TIME_SPAN_SECOND);
    ck_assert_uint_gt(session->results->findings->len, 1);
    for (guint i = 0; i < session->results->findings->len; i++) {
        const hpt_finding *finding = session->results->findings->pdata[i];
        ck_assert_uint_eq(finding->reproduced, finding->attempts);
    }
}

static hpt_verdict corrupt(json_t *model, HPT_UNUSED const hpt_step *step,
                           HPT_UNUSED const json_t *seen)
{
    json_object_set_new(model, "corrupt", json_true());
    return hpt_pass();
}

static hpt_verdict is_sound(json_t *model, HPT_UNUSED const hpt_step *step,
                            HPT_UNUSED const json_t *seen)
{
    return json_object_size(model) ? hpt_fail("", "it is corrupt") : hpt_pass();
}

TEST(what_fails_after_a_read_back_would_have_is_a_symptom)
{
    static const hpt_rule rules[] = {
        {"corrupt", .check = corrupt, .touches = "nothing"},
        {"write", .check = is_sound, .touches = "nothing", .weight = 90},
        {"list", .check = is_sound, .probe = true}};
    hpt_machine machine = {"symptoms", HPT_RULES(rules)};
    g_autoptr(hpt_session) session = campaign_of(&machine, 30);
    ck_assert_str_eq(hpt_failure_signature(first_of(session, 1)->failure), "model list");
    assert_json(session->results->signatures, "{'model list': null, 'model write': 'model list'}");
}

static hpt_verdict note_rule(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_set_new(model, step->rule->name, json_true());
    return hpt_pass();
}

/* It fails after all the rules that its data names. */
static hpt_verdict look(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    g_auto(GStrv) needed = g_strsplit(step->rule->data, " ", 0);
    for (char **name = needed; *name; name++)
        if (!json_object_get(model, *name))
            return hpt_pass();
    return hpt_fail("", "it is wrong");
}

static const struct {
    const char *list_needs, *export_needs, *muted;
    unsigned findings;
} meetings[] = {
    {"fork add", "fork add", NULL, 1},
    {"fork add", "fork add", "model list", 0},
    {"fork add", "fork add", "model export", 0},
    {"fork", "add", NULL, 2},
    {"fork", "fork add", NULL, 2},
    {"fork", "fork add", "model list", 1},
};

TEST_EACH(two_machines_have_one_finding_if_their_failures_need_the_same_writes,
          G_N_ELEMENTS(meetings))
{
    const hpt_rule fork = {"fork", .check = note_rule}, add = {"add", .check = note_rule};
    const hpt_rule listing[] = {fork,
                                add,
                                {"list", .check = look, .probe = true,
                                 .data = meetings[_i].list_needs}},
                   exporting[] = {
                       fork,
                       add,
                       {"export", .check = look, .probe = true, .data = meetings[_i].export_needs}};
    hpt_machine first = {"first", HPT_RULES(listing)}, second = {"second", HPT_RULES(exporting)};
    g_autoptr(hpt_session) session = test_session((hpt_options){.runs = 9, .steps = 9});
    json_auto_t *baseline = json_pack("[s*]", meetings[_i].muted);
    if (meetings[_i].muted)
        hpt_baseline_set(session->results, baseline);
    hpt_rulebook *books[] = {hpt_session_book(session, &first, NULL),
                             hpt_session_book(session, &second, NULL)};
    hpt_campaign(session, books, 2);
    first_of(session, meetings[_i].findings);
}

typedef struct watch {
    hpt_session *session;
    int looks, stop_at;
} watch;

static char *path_of(const hpt_session *session, const hpt_finding *finding)
{
    return g_build_filename(session->options.out, finding->trace, NULL);
}

static void compare_with_disk(void *data, const hpt_finding *finding)
{
    watch *self = data;
    g_autofree char *path = path_of(self->session, finding);
    json_auto_t *saved = hpt_trace_read(path, NULL), *best = hpt_trace_of(finding);
    ck_assert(hpt_json_equal(json_object_get(saved, "steps"), json_object_get(best, "steps")));
    if (++self->looks == self->stop_at)
        hpt_session_stop(self->session);
}

TEST_EACH(the_best_trace_so_far_is_on_disk_wherever_shrinking_stops, 3)
{
    g_autofree char *out = g_dir_make_tmp(NULL, NULL);
    g_autoptr(hpt_session) session =
        test_session((hpt_options){.runs = 9, .steps = 20, .out = out});
    watch self = {session, .stop_at = _i};
    session->hooks = (hpt_hooks){.shrinking = compare_with_disk, compare_with_disk, &self};
    faults.loses_third_add = true;
    hpt_rulebook *book = hpt_session_book(session, &counters, NULL);
    hpt_campaign(session, &book, 1);
    ck_assert(_i ? self.looks == _i + 1 : self.looks > 3);

    g_autofree char *path = path_of(session, first_of(session, 1)),
                    *folder = g_path_get_dirname(path);
    ck_assert(g_unlink(path) == 0 && g_rmdir(folder) == 0 && g_rmdir(out) == 0);
}
