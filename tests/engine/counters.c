#include "counters.h"

#include "engine/findings/campaign.h"
#include "engine/findings/trace.h"
#include "util/json.h"

#define PAUSE_MICROSECONDS 3000

counter_faults faults;
GString *calls;
static GMutex lock;
static unsigned adds;

static void *set_up(HPT_UNUSED hpt_target *target)
{
    return json_object();
}

static void tear_down(hpt_target *target)
{
    json_decref(hpt_system(target));
}

/* With the lock held. */
static json_t *counter_of(hpt_target *target, const hpt_step *step)
{
    const char *label = step->makes ? step->makes : step->uses[0];
    if (!calls)
        calls = g_string_new(NULL);
    g_string_append_printf(calls, "%s(%s, %lld) ", step->rule->name, label,
                           hpt_json_int(step->args, "/amount"));
    if (step->makes)
        json_object_set_new(hpt_system(target), label, json_object());
    return json_object_get(hpt_system(target), label);
}

static json_t *create(hpt_target *target, const hpt_step *step)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    counter_of(target, step);
    return json_string(hpt_name(target, step->makes));
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_object_set_new(model, step->makes, json_pack("[i]", 0));
    return hpt_expect("", json_string(step->makes), hpt_json_ref(seen), "the name came back wrong");
}

static json_t *draw_amount(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:I}", "amount", (json_int_t)hpt_draw_int(choices, 1, 9));
}

static json_t *add(hpt_target *target, const hpt_step *step)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    json_t *counter = counter_of(target, step);
    json_int_t before = hpt_json_int(counter, "/value"),
               amount = hpt_json_int(step->args, "/amount");
    json_int_t count = hpt_json_int(counter, "/adds") + 1;
    bool unknown = faults.unknown_one_in && ++adds % faults.unknown_one_in == 0;
    if (faults.adds_twice_at_two && amount == 2)
        amount *= 2;
    if ((faults.loses_third_add && count == 3) || (unknown && adds / faults.unknown_one_in % 2))
        amount = 0;
    if (faults.unlocked) {
        g_mutex_unlock(&lock);
        g_usleep(PAUSE_MICROSECONDS);
        g_mutex_lock(&lock);
    }
    json_object_update_new(counter, json_pack("{s:I, s:I, s:I, s:I}", "old", before, "value",
                                              before + amount, "adds", count, "due",
                                              (json_int_t)test_now + faults.lag));
    if (unknown)
        hpt_uncertain(target);
    return unknown ? NULL : json_true();
}

/* A counter's model is its values, newest first. */
static hpt_verdict check_add(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_t *values = json_object_get(model, step->uses[0]);
    json_array_insert_new(
        values, 0, json_integer(hpt_json_int(values, "/0") + hpt_json_int(step->args, "/amount")));
    return hpt_pass();
}

static json_t *get(hpt_target *target, const hpt_step *step)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const json_t *counter = counter_of(target, step);
    return json_integer(
        hpt_json_int(counter, test_now < hpt_json_int(counter, "/due") ? "/old" : "/value"));
}

static hpt_verdict check_get(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *values = json_object_get(model, step->uses[0]);
    hpt_verdict verdict =
        hpt_expect("", json_incref(json_array_get(values, 0)), hpt_json_ref(seen), "a wrong total");
    if (verdict.outcome == HPT_PASS)
        json_object_set_new(model, step->uses[0], json_pack("[O]", seen));
    return hpt_not_yet_if(
        faults.lag && verdict.outcome == HPT_FAIL && hpt_json_contains(values, seen), verdict);
}

static json_t *drop(hpt_target *target, const hpt_step *step)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    ck_assert_ptr_nonnull(counter_of(target, step));
    json_object_del(hpt_system(target), step->uses[0]);
    return NULL;
}

static hpt_verdict check_drop(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_object_del(model, step->uses[0]);
    return hpt_pass();
}

static const hpt_rule rules[] = {
    {"create", NULL, create, check_create, .produces = "counter"},
    {"add", draw_amount, add, check_add, .uses = "counter", .takes = "amount:integer",
     .weight = 30},
    {"get", NULL, get, check_get, .uses = "counter", .probe = true, .view = "totals"},
    {"drop", NULL, drop, check_drop, .consumes = "counter", .weight = 3},
};

hpt_machine counters = {"counters",          HPT_RULES(rules),
                        .set_up = set_up,    .tear_down = tear_down,
                        .thread_safe = true, .deadline = 1};

hpt_session *counters_campaign(hpt_options options)
{
    options.runs = options.runs ? options.runs : 30;
    options.steps = options.steps ? options.steps : 12;
    hpt_session *session = test_session(options);
    hpt_rulebook *book = hpt_session_book(session, &counters, NULL);
    hpt_campaign(session, &book, 1);
    return session;
}

hpt_run *counters_play(hpt_session *session, const char *steps)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *trace = json_pack("{s:o}", "steps", test_json(steps));
    hpt_rulebook *book = hpt_session_book(session, &counters, NULL);
    g_autoptr(hpt_sequence) sequence = hpt_trace_sequence(trace, book, &error);
    ck_assert_msg(sequence, "%s", error->message);
    hpt_run *run = hpt_run_new(session, book);
    hpt_run_sequence(run, sequence);
    hpt_run_end(run);
    return run;
}

const hpt_finding *first_of(const hpt_session *session, unsigned count)
{
    const GPtrArray *findings = session->results->findings;
    g_autoptr(GString) found = g_string_new("");
    for (unsigned i = 0; i < findings->len; i++) {
        const hpt_finding *finding = findings->pdata[i];
        g_string_append_printf(found, " '%s' (%u of %u)", hpt_failure_signature(finding->failure),
                               finding->reproduced, finding->attempts);
    }
    ck_assert_msg(findings->len == count, "not %u findings:%s", count, found->str);
    return count ? findings->pdata[0] : NULL;
}
