#include "counters.h"
#include "engine/findings/campaign.h"
#include "engine/findings/replay.h"
#include "engine/findings/trace.h"
#include "engine/run/order.h"
#include "util/json.h"

/* A register: a step with arguments writes their "value", and one without reads. */
static hpt_verdict check_register(json_t *model, const hpt_step *step, const json_t *seen)
{
    if (step->args)
        json_object_update(model, (json_t *)step->args);
    return step->args ? hpt_pass()
                      : hpt_expect("", json_incref(json_object_get(model, "value")),
                                   hpt_json_ref(seen), "wrong");
}

static const hpt_rule access_register = {"access", .check = check_register};

/* A history is a list of [began, returned, "w" or "r", value]. The register starts at 0. */
static hpt_orders search(const json_t *history)
{
    hpt_racer racers[HPT_MAX_RACERS];
    json_auto_t *worlds = test_json("[{'value': 0}]"), *held = json_array();
    json_t *event;
    size_t i;
    json_array_foreach (history, i, event) {
        json_t *args = json_pack("{s:O}", "value", json_array_get(event, 3));
        json_array_append_new(held, args);
        racers[i] =
            (hpt_racer){{&access_register, *hpt_json_text(event, "/2") == 'w' ? args : NULL},
                        json_array_get(event, 3),
                        (int)hpt_json_int(event, "/0"),
                        (int)hpt_json_int(event, "/1")};
    }
    return hpt_orders_search(worlds, racers, (int)json_array_size(history));
}

static const struct {
    const char *history, *endings;
} histories[] = {
    {"[[0, 3, 'w', 1], [1, 2, 'r', 0]]", "[1]"},
    {"[[0, 3, 'w', 1], [1, 2, 'r', 1]]", "[1]"},
    {"[[0, 1, 'w', 1], [2, 3, 'r', 0]]", "[]"},
    {"[[0, 2, 'w', 1], [1, 3, 'w', 2]]", "[1, 2]"},
    {"[[0, 9, 'w', 1], [1, 2, 'r', 1], [3, 4, 'r', 0]]", "[]"},
    {"[[0, 9, 'w', 1], [1, 2, 'w', 2], [3, 4, 'r', 1]]", "[1]"},
};

TEST_EACH(a_legal_order_respects_real_time, G_N_ELEMENTS(histories))
{
    json_auto_t *history = test_json(histories[_i].history);
    hpt_orders orders = search(history);
    json_auto_t *values = hpt_json_pluck(orders.worlds, "/value"),
                *endings = hpt_json_sorted(values);
    assert_json(endings, histories[_i].endings);
    ck_assert_ptr_null(orders.unsure);
    hpt_orders_clear(&orders);
}

TEST_EACH(what_a_real_register_did_always_has_an_order_and_a_forged_read_never, 20)
{
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    json_auto_t *history = json_array();
    for (int moment = 0, value = 0; moment < 8; moment++) {
        bool writes = hpt_random_chance(random, 0.5);
        value = writes ? moment + 1 : value;
        json_array_insert_new(history, hpt_random_index(random, (size_t)moment + 1),
                              json_pack("[I, I, s, i]",
                                        (json_int_t)moment - hpt_random_between(random, 0, 2),
                                        (json_int_t)moment + hpt_random_between(random, 0, 2),
                                        writes ? "w" : "r", value));
    }
    hpt_orders real = search(history);
    json_array_append_new(history, test_json("[0, 9, 'r', 99]"));
    hpt_orders forged = search(history);
    ck_assert(json_array_size(real.worlds) > 0 && json_array_size(forged.worlds) == 0 &&
              !forged.unsure);
    hpt_orders_clear(&real);
    hpt_orders_clear(&forged);
}

TEST(a_search_that_is_too_large_is_inconclusive)
{
    json_auto_t *history = json_array();
    for (int i = 0; i < HPT_MAX_RACERS; i++)
        json_array_append_new(history, json_pack("[i, i, s, i]", 0, 1, "w", i));
    hpt_orders orders = search(history);
    assert_contains(orders.unsure, "too many possible orders");
    hpt_orders_clear(&orders);
}

TEST_EACH(a_lost_update_shrinks_to_two_racing_steps_and_replays, 2)
{
    faults.unlocked = true;
    g_autoptr(hpt_session) session =
        counters_campaign((hpt_options){_i, 8, .steps = 8, .race_share = 1});
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_str_eq(hpt_failure_signature(finding->failure), "race add");
    json_auto_t *trace = hpt_trace_of(finding),
                *branches = hpt_json_pluck(json_object_get(trace, "steps"), "/branch");
    ck_assert_uint_eq(json_array_size(branches), 4);
    ck_assert(hpt_json_int(branches, "/1") && hpt_json_int(branches, "/2") &&
              !hpt_json_int(branches, "/3"));

    g_autoptr(hpt_sequence) sequence = hpt_trace_sequence(trace, session->books->pdata[0], NULL);
    ck_assert(hpt_replay(session, trace, sequence, false).diverged);
    faults.unlocked = false;
    hpt_replayed mended = hpt_replay(session, trace, sequence, false);
    ck_assert(!mended.diverged && !mended.shortfall && mended.runs > 10);
}

TEST_EACH(a_plain_bug_that_shows_in_a_race_is_not_called_a_race, 20)
{
    faults.adds_twice_at_two = true;
    g_autoptr(hpt_session) session =
        counters_campaign((hpt_options){_i, 100, .steps = 4, .race_share = 1});
    const hpt_failure *failure = first_of(session, 1)->failure;
    ck_assert(hpt_failure_is(failure, HPT_CHECK_MODEL));
    ck_assert_int_eq(failure->sequence->count, 3);
}

TEST(a_machine_can_forbid_races)
{
    counters.never_races = true;
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){1, .race_share = 1});
    ck_assert_uint_eq(((hpt_rulebook *)session->books->pdata[0])->races, 0);
}

TEST(code_in_this_process_races_only_if_it_says_so)
{
    counters.thread_safe = false;
    g_autoptr(hpt_session) session = counters_campaign((hpt_options){1, .race_share = 1});
    ck_assert_uint_eq(((hpt_rulebook *)session->books->pdata[0])->races, 0);
}

/* Slots, where a fault shows in one race of `one_in` between a put and a drop, or two puts. */
static unsigned one_in, collisions;
static bool loses_puts, needs_a_read;

static hpt_verdict pass(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                        HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

static void *new_tally(HPT_UNUSED hpt_target *target)
{
    return json_object();
}

static void free_tally(hpt_target *target)
{
    json_decref(hpt_system(target));
}

static json_t *write_slot(hpt_target *target, const hpt_step *step)
{
    HPT_LOCKED(target->scope);
    if (target->racing)
        json_array_append_new(hpt_array_under(hpt_system(target), step->uses[0]),
                              json_string(step->rule->name));
    return NULL;
}

static json_t *read_slot(hpt_target *target, const hpt_step *step)
{
    if (target->racing)
        return json_true();
    json_auto_t *racers = hpt_json_sorted(json_object_get(hpt_system(target), step->uses[0]));
    json_object_del(hpt_system(target), step->uses[0]);
    json_t *read = hpt_object_under(hpt_system(target), "read");
    bool was_read = json_object_get(read, step->uses[0]);
    json_object_set(read, step->uses[0], json_true());
    if (needs_a_read && !was_read)
        return json_true();
    json_auto_t *revival = test_json("['drop', 'put']"), *loss = test_json("['put', 'put']");
    return json_boolean(!(json_equal(racers, revival) && ++collisions % one_in == 0) &&
                        !(json_equal(racers, loss) && loses_puts));
}

static hpt_verdict check_slot(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                              const json_t *seen)
{
    return json_is_true(seen) ? hpt_pass() : hpt_fail("", "it is wrong");
}

static const hpt_rule slot_rules[] = {
    {"make", .check = pass, .produces = "slot"},
    {"put", NULL, write_slot, pass, .uses = "slot"},
    {"drop", NULL, write_slot, pass, .consumes = "slot"},
    {"get", NULL, read_slot, check_slot, .uses = "slot", .probe = true},
};

static const hpt_machine slots = {"slots",
                                  HPT_RULES(slot_rules),
                                  .set_up = new_tally,
                                  .tear_down = free_tally,
                                  .uses_deleted = true,
                                  .thread_safe = true};

static hpt_session *slots_campaign(uint64_t seed)
{
    hpt_session *session =
        test_session((hpt_options){seed, .runs = 30, .steps = 20, .race_share = 0.5});
    hpt_rulebook *book = hpt_session_book(session, &slots, NULL);
    hpt_campaign(session, &book, 1);
    return session;
}

TEST_EACH(a_race_that_shows_one_time_in_twenty_shrinks_to_its_pair_and_replays, 3)
{
    one_in = 20;
    g_autoptr(hpt_session) session = slots_campaign(_i);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_str_eq(hpt_failure_signature(finding->failure), "race drop | put");
    ck_assert_int_eq(finding->failure->sequence->count, 4);
    ck_assert_uint_gt(finding->reproduced, 0);
    json_auto_t *trace = hpt_trace_of(finding);
    collisions = 0;
    ck_assert(hpt_replay(session, trace, finding->failure->sequence, false).diverged);
}

TEST_EACH(a_race_that_shows_only_after_a_read_keeps_that_read, 3)
{
    one_in = 20;
    needs_a_read = true;
    g_autoptr(hpt_session) session = slots_campaign(_i);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_int_eq(finding->failure->sequence->count, 5);
    ck_assert_uint_gt(finding->reproduced, 0);
}

TEST_EACH(two_writes_that_race_do_not_explain_one_that_races_a_delete, 3)
{
    one_in = 3;
    loses_puts = true;
    g_autoptr(hpt_session) session = slots_campaign(_i);
    first_of(session, 2);
    ck_assert(hpt_results_knows(session->results, "race drop | put") &&
              hpt_results_knows(session->results, "race put"));
}

TEST(the_branches_of_a_race_begin_together_or_apart_in_either_order)
{
    faults.unlocked = true;
    g_autoptr(hpt_session) session = test_session((hpt_options){0});
    bool met[3] = {false};
    for (int i = 0; i < 200 && !(met[0] && met[1] && met[2]); i++) {
        g_autoptr(hpt_run) run = counters_play(
            session, "[{'rule': 'create', 'makes': 'a'}, {'rule': 'add', 'uses': ['a'], 'args': "
                     "{'amount': 1}, 'branch': 1},"
                     " {'rule': 'add', 'uses': ['a'], 'args': {'amount': 1}, 'branch': 2}]");
        const hpt_record *steps = run->sequence->steps;
        met[steps[1].delay ? 1 : steps[2].delay ? 2 : 0] = true;
    }
    ck_assert(met[0] && met[1] && met[2]);
}
