#include "counters.h"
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
