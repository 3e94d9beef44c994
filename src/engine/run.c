#include "engine/run.h"

#include "engine/choices.h"
#include "engine/divergence.h"
#include "engine/json.h"
#include "engine/lag.h"
#include "engine/worlds.h"

/* A read is polled for this many deadlines, to tell a late value from a lost one. */
#define PATIENCE 2

static const char *message_of(const hpt_verdict *verdict)
{
    return hpt_json_text(verdict->detail, "/message");
}

static void end_undecided(hpt_run *run, const char *reason)
{
    run->over = true;
    run->undecided = g_strdup(reason);
}

hpt_run *hpt_run_new(hpt_session *session, hpt_rulebook *book)
{
    hpt_run *run = g_new0(hpt_run, 1);
    hpt_scope_init(&run->scope, session, book->machine);
    run->sequence = hpt_sequence_new(book);
    run->things = g_array_new(FALSE, TRUE, sizeof(hpt_thing));
    run->worlds = json_pack("[o]", hpt_rulebook_model(book));
    if (!book->machine->set_up)
        return run;

    hpt_target target = {&run->scope};
    run->scope.system = book->machine->set_up(&target);
    for (int i = 0; target.verdict.outcome == HPT_SKIP && i < book->count; i++)
        hpt_entry_skip(&book->entries[i], message_of(&target.verdict));
    if (target.gave_up) {
        g_autofree char *reason = g_strconcat("set-up failed: ", message_of(&target.verdict), NULL);
        end_undecided(run, reason);
    }
    hpt_target_clear(&target);
    return run;
}

void hpt_run_end(hpt_run *run)
{
    const hpt_backend *backend = &run->scope.session->backend;
    hpt_target target = {&run->scope, .cleaning_up = true};
    if (run->scope.machine->tear_down)
        run->scope.machine->tear_down(&target);
    hpt_target_clear(&target);

    target = (hpt_target){&run->scope, .cleaning_up = true};
    if (backend->clean_up)
        backend->clean_up(backend->data, &target);
    hpt_target_clear(&target);
}

void hpt_run_free(hpt_run *run)
{
    hpt_scope_clear(&run->scope);
    hpt_sequence_free(run->sequence);
    g_array_unref(run->things);
    json_decref(run->worlds);
    hpt_failure_free(run->failure);
    g_free(run->undecided);
    g_free(run);
}

/* Calls once and judges in every world. */
static hpt_verdict attempt(hpt_run *run, hpt_target *target, const hpt_step *step, json_t **seen)
{
    json_auto_t *args = hpt_scope_outbound(&run->scope, step->args);
    hpt_step real = *step;
    real.args = args;
    unsigned uncertain = target->uncertain;
    json_auto_t *raw = step->rule->call ? step->rule->call(target, &real) : NULL;
    if (target->gave_up)
        return hpt_pass();

    json_decref(*seen);
    *seen = hpt_scope_inbound(&run->scope, raw);
    bool reads = step->rule->reads || step->rule->probe;
    for (unsigned i = uncertain; !reads && i < target->uncertain; i++)
        if (!hpt_worlds_split(run->worlds, step))
            return hpt_inconclusive("more than %d possible worlds", HPT_MAX_WORLDS);
    if (!raw && target->uncertain > uncertain)
        return hpt_pass();
    if (!raw)
        *seen = json_null();
    return hpt_worlds_check(run->worlds, step, *seen);
}

/* Makes a failure of a value that was still stale at the deadline. `after` is the verdict since. */
static hpt_verdict overdue(hpt_verdict stale, hpt_verdict after, int64_t deadline, int64_t waited)
{
    bool lost = after.outcome == HPT_NOT_YET;
    hpt_verdict_clear(&after);
    json_t *message =
        json_sprintf("%s (%s after %.3g s; the deadline is %.3g s)", message_of(&stale),
                     lost ? "lost: still so" : "late: right only", (double)waited / G_USEC_PER_SEC,
                     (double)deadline / G_USEC_PER_SEC);
    json_object_set_new(stale.detail, "message", message);
    stale.outcome = HPT_FAIL;
    return lost ? stale : hpt_as(HPT_CHECK_TIMEOUT, stale);
}

/* Attempts a step until its verdict is no longer "not yet". */
static hpt_verdict settle(hpt_run *run, hpt_target *target, const hpt_step *step, json_t **seen)
{
    hpt_verdict verdict = attempt(run, target, step, seen), stale = hpt_pass();
    if (verdict.outcome != HPT_NOT_YET)
        return verdict;

    hpt_wait wait = {step->rule->view ? step->rule->view : step->rule->name};
    int64_t deadline = hpt_lag_deadline(&run->scope, wait.view);
    while (verdict.outcome == HPT_NOT_YET && hpt_lag_poll(target, &wait, PATIENCE)) {
        hpt_verdict_clear(&verdict);
        verdict = attempt(run, target, step, seen);
        if (verdict.outcome == HPT_NOT_YET && wait.waited >= deadline) {
            hpt_verdict_clear(&stale);
            stale = (hpt_verdict){HPT_NOT_YET, verdict.check,
                                  verdict.detail ? json_copy(verdict.detail) : json_object()};
        }
    }
    if (stale.outcome == HPT_NOT_YET && verdict.outcome <= HPT_NOT_YET && !target->gave_up)
        return overdue(stale, verdict, deadline, wait.waited);
    hpt_verdict_clear(&stale);
    return verdict;
}

static void end_failed(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                       const hpt_verdict *verdict)
{
    if (run->scope.in_flight && !target->gave_up) {
        end_undecided(run, "a divergence followed a write that had timed out");
        return;
    }
    run->over = true;
    run->requests_at_failure = run->scope.requests;
    run->failure = g_new(hpt_failure, 1);
    *run->failure = (hpt_failure){hpt_sequence_copy(run->sequence, run->sequence->count),
                                  hpt_divergence_new(target, rule, verdict), target->expired_view};
}

/*
 * Plays a step, or an invariant if `entry` is NULL, and acts on its verdict. The outcome is
 * HPT_SKIP for one that was left out.
 */
static hpt_outcome play(hpt_run *run, hpt_entry *entry, const hpt_step *step, json_t **seen)
{
    hpt_target target = {&run->scope};
    hpt_verdict verdict = settle(run, &target, step, seen);
    if (target.gave_up) {
        hpt_verdict_clear(&verdict);
        verdict = target.left_out ? hpt_skip("its id is not known") : target.verdict;
        target.verdict = hpt_pass();
    } else if (verdict.outcome == HPT_FAIL && target.doubt) {
        hpt_verdict_clear(&verdict);
        verdict = hpt_skip("%s", target.doubt);
        hpt_results_skip(run->scope.session->results, target.tally, target.doubt);
    }
    if (!entry && verdict.check == HPT_CHECK_MODEL)
        verdict.check = HPT_CHECK_INVARIANT;
    if (entry && verdict.outcome == HPT_SKIP && !target.left_out)
        hpt_entry_skip(entry, message_of(&verdict));

    hpt_outcome outcome = verdict.outcome;
    if (outcome == HPT_FAIL)
        end_failed(run, &target, step->rule, &verdict);
    else if (outcome == HPT_INCONCLUSIVE ||
             (outcome == HPT_SKIP && target.wrote && !step->rule->reads))
        end_undecided(run, message_of(&verdict));
    else if (outcome != HPT_SKIP && verdict.detail)
        hpt_session_warn(run->scope.session, "%s", message_of(&verdict));

    /* The refusal may be the answer to a retry, whose first attempt did the work. */
    if (outcome == HPT_REFUSED && target.uncertain &&
        (step->makes || step->rule->consumes || step->rule->revives))
        outcome = HPT_PASS;
    hpt_verdict_clear(&verdict);
    hpt_target_clear(&target);
    return outcome;
}

static void check_invariants(hpt_run *run)
{
    const hpt_machine *machine = run->scope.machine;
    for (size_t i = 0; !run->over && i < machine->invariant_count; i++) {
        json_auto_t *args = json_object(), *seen = NULL;
        hpt_step step = {&machine->invariants[i], args};
        if (hpt_worlds_allow(run->worlds, &step))
            play(run, NULL, &step, &seen);
        if (run->failure)
            json_object_set_new(run->failure->divergence, "invariant",
                                json_string(step.rule->name));
    }
}

static bool has_things(const hpt_run *run, const hpt_record *plan)
{
    const hpt_entry *entry = plan->entry;
    for (int use = 0; use < entry->use_count; use++) {
        hpt_thing thing = plan->refs[use] < 0 ? HPT_THING_NONE : HPT_THING(run, plan->refs[use]);
        bool may_be_deleted = run->scope.machine->uses_deleted ||
                              (entry->rule->revives && use == entry->use_count - 1);
        if (thing == HPT_THING_NONE || (thing == HPT_THING_DELETED && !may_be_deleted))
            return false;
    }
    return true;
}

/* Gives the latest step its arguments, and asks its precondition before and after. */
static bool prepare(hpt_run *run)
{
    int at = run->sequence->count - 1;
    hpt_record *record = &run->sequence->steps[at];
    hpt_step step = hpt_sequence_step(run->sequence, at);
    step.args = NULL;
    if (!hpt_worlds_allow(run->worlds, &step))
        return false;
    if (!record->args || record->redraw) {
        g_autoptr(hpt_log) script = hpt_log_ref(record->log);
        g_autoptr(hpt_choices) choices =
            run->random ? hpt_choices_random(run->random) : hpt_choices_scripted(script);
        bool drawn = hpt_sequence_draw(run->sequence, at, choices, json_array_get(run->worlds, 0));
        if (run->random)
            g_atomic_pointer_add(
                drawn ? &run->sequence->book->draws : &run->sequence->book->discards, 1);
        if (!drawn)
            return false;
    }
    step.args = record->args;
    return hpt_worlds_allow(run->worlds, &step);
}

static void update_things(hpt_run *run, const hpt_record *record)
{
    const hpt_entry *entry = record->entry;
    if (record->label)
        HPT_THING(run, run->sequence->count - 1) = HPT_THING_LIVE;
    if (entry->rule->consumes || entry->rule->revives)
        HPT_THING(run, record->refs[entry->use_count - 1]) =
            entry->rule->consumes ? HPT_THING_DELETED : HPT_THING_LIVE;
}

static void tally(hpt_run *run, hpt_entry *entry, hpt_outcome outcome)
{
    hpt_rulebook *book = run->sequence->book;
    g_atomic_pointer_add(&book->steps, 1);
    g_atomic_pointer_add(&entry->ran, 1);
    g_atomic_pointer_add(&entry->succeeded, outcome == HPT_PASS);
    if (book->machine->states && outcome == HPT_PASS && !entry->reads) {
        json_auto_t *states = book->machine->states(json_array_get(run->worlds, 0));
        hpt_results_count_names(run->scope.session->results, book->states, states);
    }
}

bool hpt_run_step(hpt_run *run, const hpt_record *plan)
{
    if (!run->over && hpt_session_stopped(run->scope.session))
        end_undecided(run, "interrupted");
    if (run->over || g_atomic_pointer_get(&plan->entry->skipped) || !has_things(run, plan))
        return false;

    hpt_record *record = hpt_sequence_add(run->sequence, plan);
    hpt_outcome outcome = HPT_SKIP;
    if (prepare(run)) {
        hpt_step step = hpt_sequence_step(run->sequence, run->sequence->count - 1);
        outcome = play(run, record->entry, &step, &record->seen);
    }
    if (outcome == HPT_SKIP) {
        hpt_sequence_drop_last(run->sequence);
        return false;
    }
    g_array_set_size(run->things, (guint)run->sequence->count);
    if (outcome == HPT_PASS)
        update_things(run, record);
    if (run->random)
        tally(run, record->entry, outcome);
    check_invariants(run);
    return true;
}

int hpt_run_sequence(hpt_run *run, const hpt_sequence *sequence)
{
    g_autofree int *places = g_new(int, sequence->count);
    int i = 0;
    for (; i < sequence->count && !run->over; i++) {
        hpt_record plan = sequence->steps[i];
        for (int use = 0; use < plan.entry->use_count; use++)
            plan.refs[use] = places[plan.refs[use]];
        places[i] = hpt_run_step(run, &plan) ? run->sequence->count - 1 : HPT_NONE;
    }
    return i;
}

/* Plays a probe on each thing of its bundle: those that step `write` involves, or all of them. */
static void probe(hpt_run *run, hpt_entry *entry, int write)
{
    if (!entry->use_count)
        hpt_run_step(run, &(hpt_record){entry});
    for (int thing = 0, count = run->sequence->count; entry->use_count && thing < count; thing++)
        if (run->sequence->steps[thing].entry->produces == entry->uses[0] &&
            (write == HPT_NONE || write == thing ||
             hpt_sequence_refers(run->sequence, write, thing)))
            hpt_run_step(run, &(hpt_record){entry, {thing}});
}

void hpt_run_probe_latest(hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    int write = run->sequence->count - 1;
    const hpt_entry *writer = run->sequence->steps[write].entry;
    for (int i = 0; !writer->reads && i < book->count; i++) {
        const hpt_rule *rule = book->entries[i].rule;
        if (rule->probe &&
            (!writer->touches || g_strv_contains((const char *const *)writer->touches, rule->name)))
            probe(run, &book->entries[i], write);
    }
}

void hpt_run_probe_all(hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    for (int i = 0; i < book->count; i++)
        if (book->entries[i].rule->probe)
            probe(run, &book->entries[i], HPT_NONE);
}
