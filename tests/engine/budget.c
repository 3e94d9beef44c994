/* --max-creates, on a toy system whose tanks are expensive: leases, planned runs and shrinking. */
#include "counters.h"

#include "engine/findings/campaign.h"
#include "engine/findings/shares.h"
#include "engine/run/budget.h"
#include "engine/run/leases.h"
#include "engine/run/plan.h"
#include "util/json_edit.h"

static struct {
    bool loses_sevens;  /* fill(7) adds nothing */
    bool copy_is_empty; /* though its source was not */
    bool seal_leaks;    /* a sealed tank takes more */
    bool keeps_dregs;   /* a reset leaves something that only the next fill shows */
    bool cannot_reset;
} flaws;

static GMutex lock;
static json_t *tanks; /* by name */
static unsigned made, resets;

#define ALONE() g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock)

static json_t *tank_of(hpt_target *target, const char *label)
{
    return json_object_get(tanks, hpt_name(target, label));
}

static json_t *make(hpt_target *target, const hpt_step *step)
{
    ALONE();
    const json_t *source =
        step->uses[0] && !flaws.copy_is_empty ? tank_of(target, step->uses[0]) : NULL;
    made++;
    json_object_set_new(tanks, hpt_name(target, step->makes),
                        json_pack("{s:I, s:I}", "level", hpt_json_int(source, "/level"), "owner",
                                  (json_int_t)(intptr_t)target->scope));
    return NULL;
}

static hpt_verdict check_make(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    const json_t *source = step->uses[0] ? json_object_get(model, step->uses[0]) : NULL;
    json_object_set_new(model, step->makes,
                        json_pack("{s:I}", "level", hpt_json_int(source, "/level")));
    return hpt_pass();
}

static json_t *draw_amount(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:I}", "amount", (json_int_t)hpt_draw_int(choices, 1, 9));
}

static void pour(json_t *tank, json_int_t amount)
{
    json_object_set_new(tank, "level", json_integer(hpt_json_int(tank, "/level") + amount));
}

static json_t *fill(hpt_target *target, const hpt_step *step)
{
    ALONE();
    json_t *tank = tank_of(target, step->uses[0]);
    json_int_t amount = hpt_json_int(step->args, "/amount");
    if ((!json_object_get(tank, "sealed") || flaws.seal_leaks) &&
        !(flaws.loses_sevens && amount == 7))
        pour(tank, amount + hpt_json_int(tank, "/dregs"));
    return NULL;
}

static hpt_verdict check_fill(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_t *tank = json_object_get(model, step->uses[0]);
    pour(tank, json_object_get(tank, "sealed") ? 0 : hpt_json_int(step->args, "/amount"));
    return hpt_pass();
}

static json_t *seal(hpt_target *target, const hpt_step *step)
{
    ALONE();
    json_object_set_new(tank_of(target, step->uses[0]), "sealed", json_true());
    return NULL;
}

static hpt_verdict check_seal(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_set_new(json_object_get(model, step->uses[0]), "sealed", json_true());
    return hpt_pass();
}

static json_t *gauge(hpt_target *target, const hpt_step *step)
{
    ALONE();
    return json_integer(hpt_json_int(tank_of(target, step->uses[0]), "/level"));
}

static hpt_verdict check_gauge(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_expect("",
                      json_integer(hpt_json_int(json_object_get(model, step->uses[0]), "/level")),
                      hpt_json_ref(seen), "a wrong level");
}

static json_t *scrap(hpt_target *target, const hpt_step *step)
{
    ALONE();
    ck_assert_int_eq(json_object_del(tanks, hpt_name(target, step->uses[0])), 0);
    return NULL;
}

static hpt_verdict check_scrap(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_del(model, step->uses[0]);
    return hpt_pass();
}

static json_t *states_of(const json_t *model, const char *label)
{
    const json_t *tank = json_object_get(model, label);
    return json_pack("[s, s*]", json_object_get(tank, "sealed") ? "sealed" : "open",
                     hpt_json_int(tank, "/level") ? "filled" : NULL);
}

static bool reset(hpt_target *target, const char *label, const json_t *played)
{
    ALONE();
    json_t *tank = tank_of(target, label);
    resets++;
    json_object_del(tank, "sealed");
    json_object_update_new(tank, json_pack("{s:i, s:i}", "level", 0, "dregs",
                                           flaws.keeps_dregs && json_object_get(played, "fill")));
    return !flaws.cannot_reset;
}

static void clean_up(HPT_UNUSED void *data, hpt_target *target)
{
    ALONE();
    const char *name;
    json_t *tank;
    void *next;
    json_object_foreach_safe (tanks, next, name, tank)
        if (hpt_json_int(tank, "/owner") == (intptr_t)target->scope)
            json_object_del(tanks, name);
}

static const hpt_rule rules[] = {
    {"make", NULL, make, check_make, .produces = "tank", .expensive = true, .leasable = true},
    {"copy", NULL, make, check_make, .uses = "tank", .produces = "tank", .expensive = true},
    {"fill", draw_amount, fill, check_fill, .uses = "tank", .takes = "amount:integer",
     .weight = 30},
    {"seal", NULL, seal, check_seal, .uses = "tank", .weight = 3},
    {"gauge", NULL, gauge, check_gauge, .uses = "tank", .probe = true},
    {"scrap", NULL, scrap, check_scrap, .consumes = "tank", .weight = 3},
};

static const hpt_machine machine = {"tanks", HPT_RULES(rules), .states_of = states_of,
                                    .reset = reset};

static hpt_options options_for(unsigned budget, unsigned seed)
{
    return (hpt_options){
        .seed = seed, .runs = 20, .steps = 10, .limits_creates = true, .max_creates = budget};
}

/* It also checks that the session counted what it made, and left nothing. */
static hpt_session *campaign_within(unsigned budget, unsigned seed)
{
    hpt_session *session = test_session(options_for(budget, seed));
    session->backend.clean_up = clean_up;
    tanks = json_object();
    made = resets = 0;
    hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
    hpt_campaign(session, &book, 1);
    hpt_leases_end(session);
    ck_assert_uint_eq(made, hpt_budget_spent(session, HPT_PHASE_EXPLORING) +
                                hpt_budget_spent(session, HPT_PHASE_SHRINKING));
    ck_assert_uint_le(hpt_budget_spent(session, HPT_PHASE_EXPLORING), budget);
    ck_assert_uint_le(hpt_budget_spent(session, HPT_PHASE_SHRINKING), budget);
    ck_assert_uint_eq(json_object_size(tanks), 0);
    json_decref(tanks);
    return session;
}

static const hpt_rulebook *book_of(const hpt_session *session)
{
    return session->books->pdata[0];
}

static void assert_steps(const hpt_finding *finding, const char *expected)
{
    const hpt_sequence *sequence = finding->failure->sequence;
    json_auto_t *names = json_array();
    for (int i = 0; i < sequence->count; i++)
        json_array_append_new(names, json_string(sequence->steps[i].entry->rule->name));
    assert_json(names, expected);
    ck_assert(!hpt_sequence_was_leased(sequence));
}

TEST(no_campaign_makes_more_than_it_may_whatever_is_wrong)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned seed = 0; seed < 60; seed++) {
        bool *each[] = {&flaws.loses_sevens, &flaws.copy_is_empty, &flaws.seal_leaks,
                        &flaws.keeps_dregs, &flaws.cannot_reset};
        bool is_faulty = false;
        for (size_t i = 0; i < G_N_ELEMENTS(each); i++) {
            *each[i] = !g_rand_int_range(random, 0, 4);
            is_faulty |= *each[i] && i < 3;
        }
        g_autoptr(hpt_session) session = campaign_within(seed % 12, seed);
        ck_assert(is_faulty || flaws.keeps_dregs || !session->results->findings->len);
    }
}

TEST_EACH(a_few_creations_serve_every_rule_and_every_run, 5)
{
    g_autoptr(hpt_session) session = campaign_within(5, (unsigned)_i);
    first_of(session, 0);
    for (int i = 0; i < book_of(session)->count; i++)
        ck_assert_msg(book_of(session)->entries[i].succeeded, "%s never succeeded", rules[i].name);
    ck_assert_uint_gt(book_of(session)->runs, 20);
    ck_assert_uint_ge(resets, 18);
}

TEST(a_rule_that_the_budget_left_out_says_so)
{
    g_autoptr(hpt_session) session = campaign_within(2, 1);
    ck_assert_str_eq(book_of(session)->entries[1].skipped, HPT_OVER_BUDGET);
    ck_assert(book_of(session)->entries[2].succeeded);
}

TEST_EACH(a_finding_on_a_lease_is_shrunk_there_and_confirmed_on_one_new_instance, 5)
{
    flaws.loses_sevens = true;
    g_autoptr(hpt_session) session = campaign_within(2, (unsigned)_i);
    const hpt_finding *finding = first_of(session, 1);
    assert_steps(finding, "['make', 'fill', 'gauge']");
    ck_assert_uint_eq(finding->shrink_creations, 1);
}

TEST(what_shows_only_on_a_used_instance_is_a_warning)
{
    flaws.keeps_dregs = true;
    g_autoptr(hpt_session) session = campaign_within(30, 1);
    g_autofree char *warnings = hpt_json_dump(session->results->warnings);
    first_of(session, 0);
    ck_assert_ptr_nonnull(strstr(warnings, "a new one does not show it"));
}

TEST(an_instance_that_cannot_be_reset_is_not_used_again)
{
    flaws.cannot_reset = flaws.keeps_dregs = true;
    g_autoptr(hpt_session) session = campaign_within(2, 1);
    first_of(session, 0);
    ck_assert_uint_le(book_of(session)->runs, 2);
}

TEST_EACH(a_plan_fills_an_instance_before_it_spends_a_creation_on_its_copy, 10)
{
    flaws.copy_is_empty = true;
    g_autoptr(hpt_session) session = campaign_within(10, (unsigned)_i);
    const hpt_finding *finding = first_of(session, 1);
    ck_assert_str_eq(finding->failure->sequence->steps[1].entry->rule->name, "fill");
    ck_assert_int_le(finding->failure->sequence->count, 5);
}

TEST(shares_never_come_to_more_than_there_is_and_shards_play_each_run_once)
{
    for (unsigned budget = 0; budget < 40; budget++) {
        hpt_options options = options_for(budget, 1);
        g_autoptr(hpt_session) session = test_session(options);
        hpt_rulebook *book = hpt_session_book(session, &machine, NULL);
        g_auto(hpt_shares) shares = hpt_shares_of(&options, &book, 1, budget);
        unsigned total = shares.leases;
        for (guint i = 0; i < shares.runs->len; i++)
            total += g_array_index(shares.runs, hpt_planned_run, i).creations;
        ck_assert_uint_le(total, budget);
        ck_assert_uint_gt(total + hpt_plan_needs(book), budget);
        options.shards = 2;
        options.shard = 1;
        bool in_first = hpt_run_is_in_shard(&options, 0, budget);
        options.shard = 2;
        ck_assert(in_first != hpt_run_is_in_shard(&options, 0, budget));
    }
}
