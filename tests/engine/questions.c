#include "engine/run/questions.h"

#include "counters.h"
#include "engine/findings/campaign.h"
#include "engine/findings/replay.h"
#include "engine/findings/trace.h"
#include "engine/run/baseline.h"
#include "engine/run/side_faults.h"
#include "engine/run/worlds.h"
#include "report/report.h"
#include "util/yaml.h"

#include <glib/gstdio.h>

/* A shop whose items have a price and a weight. Each call is one request. */
static struct {
    bool exact;        /* it does not round what is above 5 */
    bool breaks;       /* setting 9 fails */
    bool loose;        /* each set has a side fault */
    bool only_in_race; /* it rounds in racing steps alone */
    const char *says;  /* the evidence, in place of the usual */
} shop;

static json_t *call(hpt_target *target, const hpt_step *step)
{
    hpt_target_note(target, &(hpt_exchange){0});
    hpt_secret(target, "of-the-run");
    if (shop.loose && json_object_size(step->args))
        hpt_target_side_fault(target, NULL, 0, hpt_as(HPT_CHECK_SCHEMA, hpt_fail("", "loose")));
    return json_boolean(!shop.exact && (target->racing || !shop.only_in_race));
}

static hpt_verdict passes(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                          HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

static json_t *draw_set(hpt_choices *choices, HPT_UNUSED const json_t *model,
                        HPT_UNUSED const hpt_step *step)
{
    const char *field = hpt_draw_index(choices, 2) ? "weight" : "price";
    return json_pack("{s:s, s:I}", "field", field, "to", (json_int_t)hpt_draw_int(choices, 1, 9));
}

static hpt_verdict ask_about(hpt_verdict verdict, const char *cause, const char *field)
{
    json_auto_t *accept = json_pack("{s:{s:[s]}}", "item", cause, field),
                *reject = json_pack("{s:{s:s}}", "item", field, "exact");
    return hpt_ask(verdict, &(hpt_question){cause, "it changes numbers", field,
                                            shop.says ? shop.says : "read 5", accept, reject});
}

static hpt_verdict check_set(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    json_int_t to = hpt_json_int(step->args, "/to");
    if (shop.breaks && to == 9)
        return hpt_fail("", "it broke");
    return to > 5 && json_is_true(seen)
               ? ask_about(hpt_pass(), "rounds", hpt_json_text(step->args, "/field"))
               : hpt_pass();
}

static const hpt_rule rules[] = {
    {"create", NULL, call, passes, .produces = "item"},
    {"set", draw_set, call, check_set, .uses = "item", .weight = 30},
    {"get", NULL, call, passes, .uses = "item", .probe = true},
};
static const hpt_machine machine = {"shop", HPT_RULES(rules), .thread_safe = true};

static void explore(hpt_session *session)
{
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
}

static json_t *report_of_campaign(hpt_options options)
{
    options.runs = options.runs ? options.runs : 20;
    options.steps = 15;
    g_autoptr(hpt_session) session = test_session(options);
    explore(session);
    return hpt_report_new(session);
}

static hpt_sequence *sequence_of(hpt_session *session, const json_t *trace)
{
    g_autoptr(GError) error = NULL;
    hpt_sequence *sequence =
        hpt_trace_sequence(trace, hpt_session_book(session, &machine, NULL), &error);
    ck_assert_msg(sequence, "%s", error->message);
    return sequence;
}

#define CREATE "{'rule': 'create', 'makes': 'a'}"
#define SET(field, to) \
    "{'rule': 'set', 'uses': ['a'], 'args': {'field': '" field "', 'to': " #to "}}"

static void follow(hpt_session *session, const char *steps)
{
    json_auto_t *trace = json_pack("{s:o}", "steps", test_json(steps));
    g_autoptr(hpt_sequence) sequence = sequence_of(session, trace);
    hpt_follow_lead(session, sequence);
}

static json_t *settings_at(const json_t *report, const char *pointer)
{
    const char *text = hpt_json_text(report, pointer);
    return hpt_yaml_parse(text, strlen(text), NULL, NULL);
}

TEST_EACH(a_cause_is_one_question_with_all_its_cases_and_a_short_trace, 10)
{
    json_auto_t *report = report_of_campaign(
        (hpt_options){.seed = (uint64_t)_i, .workers = 1U + _i % 2U, .fail_fast = true});
    const json_t *question = hpt_json_at(report, "/questions/0");
    ck_assert_uint_eq(json_array_size(json_object_get(report, "questions")), 1);
    assert_json(json_object_get(question, "signature"), "'question rounds'");
    assert_json(json_object_get(question, "check"), "'model'");
    assert_json(json_object_get(question, "cases"), "['price: read 5', 'weight: read 5']");
    json_auto_t *accept = settings_at(question, "/accept"),
                *reject = settings_at(question, "/reject");
    ck_assert_uint_eq(json_array_size(hpt_json_at(accept, "/item/rounds")), 2);
    assert_json(reject, "{'item': {'price': 'exact', 'weight': 'exact'}}");
    ck_assert_int_eq(hpt_json_int(question, "/steps"), 2);
    ck_assert_int_le(hpt_json_int(question, "/shrink_requests"), 40);
    ck_assert_int_gt(hpt_json_int(question, "/count"), 20);
    assert_json(json_object_get(question, "reproduced"), "[1, 1]");

    assert_json(json_object_get(report, "findings"), "[]");
    assert_json(json_object_get(report, "warnings"), "[]");
    assert_json(hpt_json_at(report, "/machines/0/runs"), "20");
    assert_json(hpt_json_at(report, "/machines/0/rules/1/status"), "'passed'");
}

TEST(a_question_changes_nothing_that_a_run_does)
{
    json_auto_t *asking = report_of_campaign((hpt_options){0});
    shop.exact = true;
    json_auto_t *silent = report_of_campaign((hpt_options){0});
    assert_json(json_object_get(silent, "questions"), "[]");
    ck_assert(json_equal(json_object_get(asking, "machines"), json_object_get(silent, "machines")));
}

TEST(a_question_hides_no_failure_and_a_baseline_does_not_mute_it)
{
    shop.breaks = true;
    g_autoptr(hpt_session) session = test_session((hpt_options){.runs = 20, .steps = 15});
    json_auto_t *baseline = test_json("['question rounds']");
    hpt_baseline_set(session->results, baseline);
    explore(session);
    json_auto_t *report = hpt_report_new(session);
    ck_assert_str_eq(hpt_failure_signature(first_of(session, 1)->failure), "model set");
    assert_json(hpt_json_at(report, "/questions/0/question"), "'rounds'");
    assert_json(hpt_json_at(report, "/baseline/muted"), "[]");
}

TEST(questions_in_racing_steps_are_dropped)
{
    shop.only_in_race = true;
    json_auto_t *report = report_of_campaign((hpt_options){.runs = 5, .race_share = 1});
    ck_assert_int_gt(hpt_json_int(report, "/machines/0/races"), 10);
    assert_json(json_object_get(report, "questions"), "[]");
    assert_json(json_object_get(report, "warnings"), "[]");
}

TEST(a_question_from_outside_has_no_steps_until_a_run_raises_its_cause)
{
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    json_auto_t *accept = test_json("{'item': {'rounds': ['size']}}"),
                *other = test_json("{'item': {'owns': true}}");
    hpt_session_ask(session, &(hpt_question){"rounds", "it rounds", "size", "first", accept});
    hpt_session_ask(session, &(hpt_question){"rounds", "it rounds", "size", "second", accept});
    hpt_session_ask(session, &(hpt_question){"owns", "it owns", "serial", "read 1", other});
    json_auto_t *before = hpt_report_new(session);
    assert_json(hpt_json_at(before, "/questions/0/trace"), "null");
    assert_json(hpt_json_at(before, "/questions/0/steps"), "0");
    assert_json(hpt_json_at(before, "/questions/0/reject"), "''");

    follow(session, "[" CREATE "," SET("price", 6) "]");
    json_auto_t *after = hpt_report_new(session), *answers = hpt_session_answers(session);
    assert_json(hpt_json_at(after, "/questions/0/steps"), "2");
    assert_json(hpt_json_at(after, "/questions/0/shows"), "'price: read 5'");
    assert_json(hpt_json_at(after, "/questions/0/cases"), "['price: read 5', 'size: first']");
    assert_json(answers, "{'item': {'rounds': ['size', 'price'], 'owns': true}}");
}

TEST(a_lead_is_investigated_and_not_tallied)
{
    shop.breaks = shop.loose = true;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    follow(session, "[" CREATE "," SET("price", 1) "," SET("weight", 7) "," SET("price", 9) "]");
    json_auto_t *report = hpt_report_new(session),
                *signatures = hpt_json_pluck(json_object_get(report, "findings"), "/signature");
    assert_json(signatures, "['model set', 'schema set']");
    assert_json(hpt_json_at(report, "/questions/0/story/1/text"),
                "'set(item1, field=\\'weight\\', to=7)'");
    const hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    ck_assert_uint_eq(book->runs + book->steps + book->entries[0].ran + book->writes, 0);
}

TEST(a_step_of_a_lead_without_arguments_draws_the_simplest)
{
    shop.loose = true;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    g_autoptr(hpt_sequence) sequence = hpt_sequence_new(book);
    hpt_sequence_add(sequence, &(hpt_record){&book->entries[0]});
    hpt_sequence_add(sequence, &(hpt_record){&book->entries[1], {0}});
    hpt_follow_lead(session, sequence);
    assert_json(first_of(session, 1)->failure->sequence->steps[1].args,
                "{'field': 'price', 'to': 1}");
}

TEST(a_cause_that_has_its_trace_is_not_shrunk_again)
{
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    follow(session, "[" CREATE "," SET("price", 6) "]");
    uint64_t before = session->results->requests;
    follow(session, "[" CREATE "," SET("weight", 6) "]");
    ck_assert_uint_eq(session->results->requests - before, 2);
}

static hpt_verdict check_tenth(json_t *model, HPT_UNUSED const hpt_step *step,
                               HPT_UNUSED const json_t *seen)
{
    json_array_append_new(hpt_array_under(model, "sets"), json_null());
    return hpt_json_at(model, "/sets/9") ? ask_about(hpt_pass(), "tenth", "sets") : hpt_pass();
}

TEST(a_question_that_needs_many_steps_still_costs_few_requests)
{
    static const hpt_rule rule = {"set", draw_set, call, check_tenth};
    hpt_machine tenth = {"tenth", .rules = &rule, .rule_count = 1};
    g_autoptr(hpt_session) session = test_session((hpt_options){.runs = 1, .steps = 12});
    hpt_rulebook *book = hpt_session_book(session, &tenth, NULL);
    hpt_campaign(session, &book, 1);
    json_auto_t *report = hpt_report_new(session);
    assert_json(hpt_json_at(report, "/questions/0/steps"), "10");
    ck_assert_int_le(hpt_json_int(report, "/questions/0/shrink_requests"), 60);
}

TEST(no_secret_is_in_a_question)
{
    shop.says = "read of-the-run, s3cret-of-the-user and s3cret-seen-later";
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    hpt_session_hide(session, "s3cret-of-the-user", "[a: secret]");
    follow(session, "[" CREATE "," SET("price", 6) "]");
    json_auto_t *settings = test_json("{'a': ['s3cret-of-the-user', 's3cret-seen-later']}");
    hpt_session_ask(session,
                    &(hpt_question){"b", "s3cret-seen-later", "c", "d", settings, settings});
    hpt_session_hide(session, "s3cret-seen-later", "[later]");

    json_auto_t *report = hpt_report_new(session), *answers = hpt_session_answers(session),
                *both = json_pack("[O, O]", report, answers),
                *accept = settings_at(report, "/questions/1/accept");
    g_autofree char *text = hpt_json_dump(both);
    ck_assert_msg(!strstr(text, "s3cret") && !strstr(text, "of-the-run"), "%s", text);
    assert_json(accept, "{'a': ['[a: secret]', '[later]']}");
}

TEST_EACH(the_trace_of_a_question_replays_as_that_question_or_as_a_pass, 3)
{
    g_autofree char *out = g_dir_make_tmp(NULL, NULL);
    json_auto_t *report = report_of_campaign((hpt_options){.out = out});
    g_autofree char *path =
                        g_build_filename(out, hpt_json_text(report, "/questions/0/trace"), NULL),
                    *folder = g_path_get_dirname(path);
    json_auto_t *trace = hpt_trace_read(path, NULL);
    ck_assert(g_unlink(path) == 0 && g_rmdir(folder) == 0 && g_rmdir(out) == 0);

    shop.exact = _i == 2;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    g_autoptr(hpt_sequence) sequence = sequence_of(session, trace);
    hpt_replayed result = hpt_replay(session, trace, sequence, _i == 1);
    ck_assert(result.asked == !shop.exact && !result.diverged && !result.shortfall);
    json_auto_t *again = hpt_report_new(session);
    first_of(session, 0);
    ck_assert_uint_eq(json_array_size(json_object_get(again, "questions")), !shop.exact);
    ck_assert_int_eq(hpt_json_int(again, "/questions/0/steps"), shop.exact ? 0 : 2);
    ck_assert_uint_eq(json_array_size(hpt_json_at(again, "/questions/0/cases")), !shop.exact);
}

TEST(joined_verdicts_keep_every_question_unless_one_fails)
{
    hpt_verdict joined = hpt_then(ask_about(hpt_pass(), "a", "x"),
                                  ask_about(ask_about(hpt_warn("mind"), "b", "x"), "c", "x"));
    json_auto_t *causes = hpt_json_pluck(HPT_QUESTIONS(&joined), "/question");
    assert_json(causes, "['a', 'b', 'c']");
    ck_assert_str_eq(HPT_MESSAGE(&joined), "mind");
    joined = hpt_then(joined, hpt_refused());
    ck_assert(joined.outcome == HPT_REFUSED && json_array_size(HPT_QUESTIONS(&joined)) == 3);
    hpt_verdict_clear(&joined);

    joined = ask_about(hpt_then(ask_about(hpt_pass(), "a", "x"), hpt_fail("", "no")), "b", "x");
    ck_assert(joined.outcome == HPT_FAIL && !HPT_QUESTIONS(&joined));
    hpt_verdict_clear(&joined);
}

static hpt_verdict asks_if_surprised(json_t *model, HPT_UNUSED const hpt_step *step,
                                     const json_t *seen)
{
    return json_equal(model, seen) ? hpt_pass() : ask_about(hpt_pass(), "a", "x");
}

TEST(a_world_that_explains_a_value_leaves_no_question)
{
    json_auto_t *worlds = test_json("[[1], [2], [3]]");
    hpt_step step = {&(hpt_rule){"get", .check = asks_if_surprised}};
    json_auto_t *seen = test_json("[2]");
    ck_assert_ptr_null(hpt_worlds_check(worlds, &step, seen).detail);
}
