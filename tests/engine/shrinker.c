/* The benchmark's exact minima, each with a budget about a fifth above what it costs. */
#include "../../bench/workload.h"
#include "support/test.h"

#define SEEDS 8

static const struct {
    const char *name;
    json_int_t mean_cost;
} budgets[] = {
    {"updated twice", 50},   {"next one alive", 140},  {"six live docs", 125},
    {"threshold", 110},      {"equal names", 160},     {"one character", 40},
    {"reverse", 21},         {"bound5", 85},           {"large union list", 85},
    {"calculator", 50},      {"lengthlist", 38},       {"coupling", 25},
    {"deletion", 19},        {"distinct", 34},         {"nestedlists", 28},
    {"difference zero", 38}, {"difference small", 45}, {"difference one", 42},
};

TEST_EACH(each_workload_shrinks_to_its_minimum_within_its_budget, G_N_ELEMENTS(budgets))
{
    const workload *which = workload_named(budgets[_i].name);
    json_int_t cost = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        json_auto_t *result = workload_shrink(which, seed);
        ck_assert_str_eq(hpt_json_text(result, "/story"), which->minimum);
        assert_json(json_object_get(result, "flaky"), "false");
        cost += hpt_json_int(result, "/cost");
    }
    ck_assert_int_le(cost / SEEDS, budgets[_i].mean_cost);
}

TEST(a_bug_that_shows_half_the_time_is_reported_as_flaky_and_shrinks)
{
    int flaky = 0, minimal = 0;
    json_int_t cost = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        json_auto_t *result = workload_shrink(workload_named("half the time"), seed);
        assert_json(json_object_get(result, "reported"), "true");
        flaky += json_is_true(json_object_get(result, "flaky"));
        minimal += json_is_true(json_object_get(result, "minimal"));
        cost += hpt_json_int(result, "/cost");
    }
    ck_assert_int_ge(flaky, SEEDS - 1);
    ck_assert_int_ge(minimal, SEEDS - 1);
    ck_assert_int_le(cost / SEEDS, 400);
}

static hpt_verdict agree(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

static hpt_verdict freeze(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_set_new(model, step->uses[0], json_true());
    return hpt_pass();
}

static bool is_frozen(const json_t *model, const hpt_step *step)
{
    return json_object_get(model, step->uses[0]);
}

static hpt_verdict link_two(HPT_UNUSED json_t *model, const hpt_step *step,
                            HPT_UNUSED const json_t *seen)
{
    return step->uses[0] == step->uses[1] ? hpt_pass() : hpt_fail("", "two cannot be linked");
}

TEST_EACH(an_instance_is_made_in_the_simplest_way_that_still_fails, SEEDS)
{
    static const hpt_rule rules[] = {
        {"create", .check = agree, .produces = "a", .weight = 1},
        {"freeze", .check = freeze, .uses = "a"},
        {"clone", .check = agree, is_frozen, .produces = "a", .uses = "a", .weight = 50},
        {"link", .check = link_two, .uses = "a a"},
    };
    g_autofree char *story =
        hpt_test(&(hpt_machine){"links", HPT_RULES(rules)}, (hpt_test_options){_i});
    assert_contains(story, "  1  a1 = create()\n  2  a2 = create()\n  3  link(");
}

static hpt_verdict mark_copy(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_set_new(model, step->makes ? step->makes : step->uses[1], json_true());
    return hpt_pass();
}

static hpt_verdict read_original(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    return json_object_get(model, step->uses[0]) ? hpt_fail("", "a copy is unreadable")
                                                 : hpt_pass();
}

static bool are_two(HPT_UNUSED const json_t *model, const hpt_step *step)
{
    return step->uses[0] != step->uses[1];
}

TEST_EACH(an_instance_is_made_anew_where_it_was_revived, SEEDS)
{
    static const hpt_rule rules[] = {
        {"create", .check = agree, .produces = "a"},
        {"copy", .check = mark_copy, .produces = "a", .uses = "a", .weight = 1},
        {"delete", .check = agree, .consumes = "a"},
        {"copy_over", .check = mark_copy, are_two, .uses = "a", .revives = "a", .weight = 50},
        {"read", .check = read_original, .uses = "a", .reads = true},
    };
    g_autofree char *story =
        hpt_test(&(hpt_machine){"copies", HPT_RULES(rules)}, (hpt_test_options){_i});
    assert_contains(story, "  1  a1 = create()\n  2  a2 = copy(a1)\n  3  read(a2)\n");
}
