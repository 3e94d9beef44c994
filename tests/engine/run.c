/* Exploring, lag, unknown outcomes and invariants. */
#include "counters.h"
#include "engine/findings/campaign.h"
#include "util/json.h"

#define SECOND ((int64_t)G_USEC_PER_SEC)
#define CREATE "{'rule': 'create', 'makes': 'c'}"
#define ADD(amount) "{'rule': 'add', 'uses': ['c'], 'args': {'amount': " #amount "}}"
#define GET "{'rule': 'get', 'uses': ['c']}"

static char *calls_of(uint64_t seed)
{
    hpt_session_free(counters_campaign((hpt_options){seed}));
    return g_string_free(g_steal_pointer(&calls), FALSE);
}

TEST_EACH(one_seed_gives_one_sequence, 5)
{
    g_autofree char *first = calls_of(_i), *again = calls_of(_i), *other = calls_of(_i + 100);
    ck_assert(g_str_equal(first, again));
    ck_assert(!g_str_equal(first, other));
}

TEST(workers_share_out_the_same_runs)
{
    g_autoptr(hpt_session) one = counters_campaign((hpt_options){3});
    g_autoptr(hpt_session) four = counters_campaign((hpt_options){3, .workers = 4});
    const hpt_rulebook *a = one->books->pdata[0], *b = four->books->pdata[0];
    ck_assert_uint_eq(b->runs, 30);
    for (int i = 0; i < a->count; i++)
        ck_assert(a->entries[i].ran > 0 && a->entries[i].ran == b->entries[i].ran);
}

static void note_turn(void *order, size_t player, unsigned round)
{
    g_string_append_printf(order, "%c%u ", (int)('a' + player), round);
}

TEST(every_player_has_its_first_turn_before_any_has_its_second)
{
    g_autoptr(hpt_session) session = hpt_session_new(&(hpt_options){0});
    g_autoptr(GString) order = g_string_new(NULL);
    hpt_take_turns(session, (hpt_turns){3, 2, 1, note_turn, order});
    ck_assert_str_eq(order->str, "a0 b0 c0 a1 b1 c1 ");
}

TEST(some_runs_leave_a_rule_out_and_some_use_it_often)
{
    int without = 0, often = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(hpt_session) session = counters_campaign((hpt_options){seed, 1, .steps = 60});
        gsize drops = hpt_rulebook_find(session->books->pdata[0], "drop")->ran;
        without += drops == 0;
        often += drops >= 3;
    }
    ck_assert(without >= 5 && often >= 10);
}

TEST_EACH(lag_and_unknown_outcomes_and_races_are_no_findings, 10)
{
    faults = (counter_faults){.lag = SECOND / 2, .unknown_one_in = 4};
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){_i, .race_share = 0.5});
    first_of(session, 0);
    const hpt_rulebook *book = session->books->pdata[0];
    ck_assert(book->races > 0 && book->inconclusive < book->runs * 3 / 4);
}

TEST_EACH(a_bug_is_still_found_among_unknown_outcomes, 10)
{
    faults = (counter_faults){.unknown_one_in = 7, .adds_twice_at_two = true};
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){_i});
    ck_assert_int_eq(first_of(session, 1)->failure->sequence->count, 3);
}

TEST(fail_fast_begins_no_run_after_a_finding)
{
    faults.adds_twice_at_two = true;
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){1, 1000, .fail_fast = true});
    first_of(session, 1);
    ck_assert_uint_lt(((hpt_rulebook *)session->books->pdata[0])->runs, 20);
}

static const struct {
    int64_t lag;
    const char *check, *message;
} lags[] = {
    {SECOND, NULL, NULL},
    {SECOND + SECOND / 2, "timeout", "It became right only after 2 s; the deadline is 1 s"},
    {60 * SECOND, "model", "Still wrong after 2 s"},
};

TEST_EACH(on_time_late_and_lost_are_told_apart, G_N_ELEMENTS(lags))
{
    faults.lag = lags[_i].lag;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    g_autoptr(hpt_run) run = counters_play(session, "[" CREATE ", " ADD(1) ", " GET "]");
    ck_assert_int_eq(run->sequence->count, 3);
    const json_t *divergence = run->failure ? run->failure->divergence : NULL;
    ck_assert_pstr_eq(json_string_value(json_object_get(divergence, "check")), lags[_i].check);
    if (divergence)
        assert_contains(hpt_json_text(divergence, "/message"), lags[_i].message);
}

TEST(the_settings_deadline_for_a_view_beats_the_machines)
{
    faults.lag = 60 * SECOND;
    json_auto_t *deadlines = test_json("{'default': 2, 'totals': 90}");
    g_autoptr(hpt_session) session = test_session((hpt_options){.deadlines = deadlines});
    g_autoptr(hpt_run) run = counters_play(session, "[" CREATE ", " ADD(1) ", " GET "]");
    ck_assert(!run->over && test_now >= 60 * SECOND && test_now < 70 * SECOND);
}

static void note_time_up(void *data, double shrink_seconds)
{
    g_string_append_printf(data, "%g s more;", shrink_seconds);
}

TEST(max_time_cuts_a_wait_short_and_that_is_no_finding)
{
    faults.lag = 600 * SECOND;
    json_auto_t *deadlines = test_json("{'totals': 90}");
    g_autoptr(GString) told = g_string_new(NULL);
    g_autoptr(hpt_session) session =
        test_session((hpt_options){.max_seconds = 100, .deadlines = deadlines});
    session->hooks = (hpt_hooks){.time_up = note_time_up, .data = told};
    g_autoptr(hpt_run) run = counters_play(session, "[" CREATE ", " ADD(1) ", " GET "]");
    ck_assert(!run->failure && test_now >= 100 * SECOND && test_now < 101 * SECOND);
    ck_assert_str_eq(run->undecided, "--max-time ended the wait for totals");
    ck_assert_str_eq(told->str, "100 s more;");
}

TEST(shrinking_waits_past_max_time_but_not_past_its_own_and_cleanup_waits_on)
{
    g_autoptr(hpt_session) session = test_session((hpt_options){.max_seconds = 2});
    ck_assert(!hpt_session_sleep_in(session, 5 * SECOND, HPT_PHASE_EXPLORING));
    ck_assert(hpt_session_sleep_in(session, 5 * SECOND, HPT_PHASE_SHRINKING));
    ck_assert(!hpt_session_sleep_in(session, 60 * SECOND, HPT_PHASE_SHRINKING));
    ck_assert_int_eq(test_now, 32 * SECOND);
    ck_assert(hpt_session_sleep_in(session, 60 * SECOND, HPT_PHASE_CLEANING));
}

static void note_wait(void *data, const char *view, double seconds, double deadline)
{
    g_string_printf(data, "%s %.1f of %.0f", view, seconds, deadline);
}

TEST(a_long_wait_is_told_as_it_goes)
{
    faults.lag = 60 * SECOND;
    g_autoptr(GString) last = g_string_new(NULL);
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    session->hooks = (hpt_hooks){.waiting = note_wait, .data = last};
    hpt_run_free(counters_play(session, "[" CREATE ", " ADD(1) ", " GET "]"));
    ck_assert_str_eq(last->str, "totals 1.0 of 1");
}

TEST(a_value_that_was_never_written_is_wrong_at_once)
{
    faults = (counter_faults){.lag = -1, .adds_twice_at_two = true};
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    g_autoptr(hpt_run) run = counters_play(session, "[" CREATE ", " ADD(2) ", " GET "]");
    ck_assert(run->failure && test_now == 0);
}

TEST_EACH(a_lost_write_waits_out_few_full_deadlines, 5)
{
    faults = (counter_faults){.lag = SECOND / 1000, .loses_third_add = true};
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){_i});
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_int_eq(finding->failure->sequence->count, 5);
    ck_assert(finding->reproduced == finding->attempts && finding->reproduced > 0);
    assert_contains(hpt_json_text(finding->failure->divergence, "/message"), "the deadline is 1 s");
    ck_assert_int_lt(test_now, 12 * SECOND);
}

TEST(a_read_rules_out_the_worlds_that_it_contradicts)
{
    faults.unknown_one_in = 1;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    g_autoptr(hpt_run) before = counters_play(session, "[" CREATE ", " ADD(1) ", " ADD(2) "]");
    ck_assert_uint_eq(json_array_size(before->worlds), 4);
    g_autoptr(hpt_run) after =
        counters_play(session, "[" CREATE ", " ADD(1) ", " ADD(2) ", " GET "]");
    assert_json(after->worlds, "[{'counter1': [2]}]");
}

TEST(too_many_worlds_are_inconclusive_and_no_failure)
{
    faults.unknown_one_in = 1;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    g_autoptr(hpt_run) run =
        counters_play(session, "[" CREATE ", " ADD(1) "," ADD(2) "," ADD(3) "," ADD(4) "," ADD(
                                   5) "," ADD(6) "," ADD(7) "]");
    ck_assert_ptr_null(run->failure);
    assert_contains(run->undecided, "more than 64 states");
}

static hpt_verdict at_most_two(json_t *model, HPT_UNUSED const hpt_step *step,
                               HPT_UNUSED const json_t *seen)
{
    return json_object_size(model) > 2 ? hpt_fail(NULL, "three counters") : hpt_pass();
}

TEST(an_invariant_is_checked_after_every_step)
{
    static const hpt_rule invariants[] = {{"at_most_two", .check = at_most_two}};
    counters.invariants = invariants;
    counters.invariant_count = 1;
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){1});
    const hpt_failure *failure = first_of(session, 1)->failure;
    ck_assert_int_eq(failure->sequence->count, 3);
    ck_assert_str_eq(hpt_failure_signature(failure), "invariant at_most_two");
}

TEST(each_run_has_its_own_namespace_and_no_check_sees_it)
{
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    hpt_scope one, two;
    hpt_scope_init(&one, session, &counters);
    hpt_scope_init(&two, session, &counters);
    json_auto_t *args = test_json("{'name': '" HPT_NAMESPACE "a'}");
    json_auto_t *sent = hpt_scope_outbound(&one, args), *other = hpt_scope_outbound(&two, args);
    ck_assert(!hpt_json_equal(sent, args) && !hpt_json_equal(sent, other));
    ck_assert(g_regex_match_simple("^hpt-[a-z0-9]{7}-a$", hpt_json_text(sent, "/name"), 0, 0));

    json_auto_t *echo = json_pack("[O, s]", sent, hpt_name(&(hpt_target){&one}, "index1"));
    json_auto_t *seen = hpt_scope_inbound(&one, echo);
    assert_json(seen, "[{'name': '" HPT_NAMESPACE "a'}, 'index1']");
    hpt_scope_clear(&one);
    hpt_scope_clear(&two);
}

static const struct {
    hpt_rule rules[2];
    const char *message;
} ill_formed[] = {
    {{{"a", .check = at_most_two}, {"a", .check = at_most_two}},
     "machine m: two rules are named a"},
    {{{"a", .check = at_most_two}, {"b"}}, "rule 2 needs a name and a check"},
    {{{"a", .check = at_most_two, .produces = "x"}, {"b", .check = at_most_two, .uses = "x y"}},
     "no rule produces the bundle \"y\""},
};

TEST_EACH(an_ill_formed_machine_is_refused_with_the_cause, G_N_ELEMENTS(ill_formed))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        hpt_rulebook_new(&(hpt_machine){"m", HPT_RULES(ill_formed[_i].rules)}, &error));
    assert_contains(error->message, ill_formed[_i].message);
}

static hpt_verdict turned_down(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                               HPT_UNUSED const json_t *seen)
{
    return hpt_refused();
}

TEST(a_refusal_is_a_success_only_for_a_rule_that_aims_at_it)
{
    static const hpt_rule rules[] = {{"aimed", .check = turned_down, .aims_at_refusal = true},
                                     {"plain", .check = turned_down}};
    static const hpt_machine machine = {"m", HPT_RULES(rules)};
    g_autoptr(hpt_session) session = test_session((hpt_options){1, 5, .steps = 20});
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
    ck_assert(book->entries[0].ran && book->entries[0].succeeded == book->entries[0].ran);
    ck_assert(book->entries[1].ran && !book->entries[1].succeeded);
}
