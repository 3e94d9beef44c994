#include "engine/run/play.h"

#include "engine/run/baseline.h"
#include "engine/run/child.h"
#include "engine/run/divergence.h"
#include "engine/run/lag.h"
#include "engine/run/leases.h"
#include "engine/run/questions.h"
#include "engine/run/side_faults.h"
#include "engine/run/worlds.h"
#include "util/json.h"

/* A read is polled for this many deadlines, to tell a late value from a lost one. */
#define PATIENCE 2

void hpt_run_abandon(hpt_run *run, const char *reason)
{
    run->over = true;
    run->undecided = g_strdup(reason);
}

json_t *hpt_play_call(hpt_target *target, const hpt_step *step)
{
    json_auto_t *args = hpt_scope_outbound(target->scope, step->args);
    hpt_step real = *step;
    real.args = args;
    hpt_journal *outer = hpt_journal_enter(target->journal);
    json_auto_t *raw = hpt_system_call(target, &real);
    hpt_journal_enter(outer);
    return hpt_scope_inbound(target->scope, raw);
}

hpt_verdict hpt_play_attempt(hpt_run *run, hpt_target *target, const hpt_step *step, json_t **seen)
{
    unsigned uncertain = target->uncertain;
    json_decref(*seen);
    *seen = step->leased ? hpt_lease_call(run, target, step, hpt_play_call)
                         : hpt_play_call(target, step);
    if (target->gave_up)
        return hpt_pass();

    bool reads = step->rule->reads || step->rule->probe;
    for (unsigned i = uncertain; !reads && i < target->uncertain; i++)
        if (!hpt_worlds_split(run->worlds, step))
            return hpt_inconclusive("so many writes had no clear outcome that the service could be "
                                    "in more than %d states",
                                    HPT_MAX_WORLDS);
    if (!*seen && target->uncertain > uncertain)
        return hpt_pass();
    if (!*seen)
        *seen = json_null();
    hpt_verdict verdict = hpt_worlds_check(run->worlds, step, *seen);
    if (run->is_unjudged && verdict.outcome != HPT_REFUSED)
        hpt_verdict_clear(&verdict);
    return verdict;
}

/*
 * Makes a failure of a value that was still stale at the deadline. `after` is the verdict since.
 * A verdict may name a `setting` to raise, in place of the view's deadline.
 */
static hpt_verdict overdue(hpt_verdict stale, hpt_verdict after, const hpt_target *target,
                           const hpt_wait *wait, int64_t deadline)
{
    bool lost = after.outcome == HPT_NOT_YET;
    hpt_verdict_clear(&after);
    g_autoptr(GString) ending = g_string_new(NULL);
    g_string_printf(ending, ". %s after %.3g s; the deadline is %.3g s.",
                    lost ? "Still wrong" : "It became right only",
                    (double)wait->waited / G_USEC_PER_SEC, (double)deadline / G_USEC_PER_SEC);
    const char *setting = hpt_json_text(stale.detail, "/setting");
    if (target->tally)
        g_string_append_printf(ending, " If this service is eventually consistent, set %s%s.",
                               *setting ? "" : "deadlines.", *setting ? setting : wait->view);
    json_auto_t *faults = json_pack("[O]", stale.detail);
    json_array_extend(faults, json_object_get(stale.detail, "beside"));
    for (size_t i = 0; i < json_array_size(faults); i++) {
        json_t *fault = json_array_get(faults, i);
        json_object_set_new(fault, "message",
                            json_sprintf("%s%s", hpt_json_text(fault, "/message"), ending->str));
    }
    json_object_del(stale.detail, "setting");
    stale.outcome = HPT_FAIL;
    return lost ? stale : hpt_as(HPT_CHECK_TIMEOUT, stale);
}

/* Attempts a step until its verdict is no longer "not yet". */
static hpt_verdict settle(hpt_run *run, hpt_target *target, const hpt_step *step, json_t **seen)
{
    size_t before = json_array_size(target->journal->exchanges);
    hpt_verdict verdict = hpt_play_attempt(run, target, step, seen), stale = hpt_pass();
    hpt_wait wait = {step->rule->view ? step->rule->view : step->rule->name};
    if (verdict.outcome == HPT_NOT_YET || hpt_session_lag(run->scope.session, wait.view).longest)
        target->journal->lag = hpt_lag_seconds(&run->scope, wait.view);
    if (verdict.outcome != HPT_NOT_YET)
        return verdict;

    int64_t deadline = hpt_lag_deadline(&run->scope, wait.view);
    while (verdict.outcome == HPT_NOT_YET && hpt_lag_poll(target, &wait, PATIENCE)) {
        hpt_verdict_clear(&verdict);
        hpt_journal_cut(target->journal,
                        target->sent_a_write && !target->journal->only_reads ? G_MAXSIZE : before);
        verdict = hpt_play_attempt(run, target, step, seen);
        if (verdict.outcome == HPT_NOT_YET && wait.waited >= deadline) {
            hpt_verdict_clear(&stale);
            stale = (hpt_verdict){HPT_NOT_YET, verdict.check,
                                  verdict.detail ? json_copy(verdict.detail) : json_object()};
        }
    }
    if (stale.outcome == HPT_NOT_YET && verdict.outcome <= HPT_NOT_YET && !target->gave_up)
        return overdue(stale, verdict, target, &wait, deadline);
    hpt_verdict_clear(&stale);
    return verdict;
}

void hpt_run_fail(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                  const hpt_verdict *verdict)
{
    if (run->scope.in_flight && !target->gave_up) {
        hpt_run_abandon(
            run,
            "a response was unexpected, but an earlier write had timed out and may explain it");
        return;
    }
    run->over = true;
    run->requests_at_failure = run->scope.requests;
    run->failure = g_new(hpt_failure, 1);
    *run->failure = (hpt_failure){hpt_sequence_copy(run->sequence, run->sequence->count),
                                  hpt_divergence_new(target, run->sequence, rule, verdict),
                                  target->expired_view};
}

/* Asked before a step, since going past it takes a copy of every world. */
static bool may_go_past(const hpt_run *run, const hpt_entry *entry)
{
    const hpt_results *results = run->scope.session->results;
    if (!results->baseline || run->scope.machine->stateless)
        return false;
    /* A muted read is left out of the run, so no trace has one to go past. */
    return !entry || (entry->reads ? run->gathers : hpt_baseline_has(results, HPT_CHECK_SCHEMA));
}

/*
 * Takes a muted failure back, where the state is still known: after a read or an invariant, or a
 * write whose response only had the wrong shape. `before` is the worlds as they were. Returns the
 * step's outcome now.
 */
static hpt_outcome go_past(hpt_run *run, const hpt_entry *entry, const hpt_step *step,
                           const hpt_target *target, json_t *before)
{
    hpt_results *results = run->scope.session->results;
    bool reads = !entry || entry->reads;
    if (!run->failure || hpt_failure_is_slow(run->failure) ||
        !hpt_baseline_mutes(results, run->failure->divergence) ||
        !(reads || (hpt_failure_is(run->failure, HPT_CHECK_SCHEMA) && !target->uncertain)))
        return HPT_FAIL;
    hpt_baseline_meet(results, run->failure->divergence);
    g_clear_pointer(&run->failure, hpt_failure_free);
    run->over = false;
    json_array_clear(run->worlds);
    json_array_extend(run->worlds, before);
    for (size_t i = 0; !reads && i < json_array_size(before); i++)
        hpt_model_advance(json_array_get(before, i), step, NULL);
    return reads ? HPT_SKIP : target->status < 400 ? HPT_PASS : HPT_REFUSED;
}

/* Takes the value. */
static json_t *fit_to_show(hpt_scope *scope, json_t *value)
{
    json_auto_t *taken = value, *clean = hpt_scope_redact(scope, taken);
    return hpt_scope_inbound(scope, clean);
}

/* Keeps a rule's first refusal, in the words of the call, the check or else the server. */
static void keep_refusal(hpt_record *record, hpt_target *target, const hpt_verdict *verdict)
{
    if (g_atomic_pointer_get(&record->entry->refusal))
        return;
    if (*HPT_MESSAGE(verdict))
        hpt_target_explain(target, NULL, "%s", HPT_MESSAGE(verdict));
    else if (target->tally && hpt_json_int(record->seen, "/status"))
        hpt_target_explain(target, record->seen, "it");
    hpt_refusal *refusal = target->refusal;
    if (!refusal)
        return;
    refusal->what = fit_to_show(target->scope, refusal->what);
    refusal->response = fit_to_show(target->scope, refusal->response);
    if (g_atomic_pointer_compare_and_exchange(&record->entry->refusal, NULL, refusal))
        target->refusal = NULL;
}

/* A rule may pass because its write was refused, as it should be. That made nothing to test. */
static void count_write(hpt_rulebook *book, hpt_entry *entry, const hpt_target *target)
{
    if (target->tally && !target->sent_a_write) {
        g_atomic_int_set(&entry->only_looked, true);
    } else if (!entry->reads && (target->wrote || !target->tally)) {
        g_atomic_pointer_add(&book->writes, 1);
        g_atomic_pointer_add(&book->creates, entry->produces != HPT_NONE);
    }
}

/* An invariant is no step, so the exchanges that show it broken go with the one before. */
static void join_last_step(hpt_run *run, hpt_journal *invariant)
{
    hpt_journal *last = run->sequence->steps[run->sequence->count - 1].journal;
    hpt_journal_extend(last, invariant->exchanges);
    last->lag = invariant->lag;
}

hpt_outcome hpt_play(hpt_run *run, hpt_record *record, const hpt_step *step)
{
    hpt_entry *entry = record->entry;
    hpt_journal_unref(record->journal);
    record->journal = hpt_scope_journal(&run->scope, step->rule);
    hpt_target target = {&run->scope, .journal = record->journal};
    json_auto_t *set_up = entry ? g_steal_pointer(&run->set_up) : NULL;
    hpt_journal_extend(record->journal, set_up);
    const hpt_referee *referee = &run->scope.session->referee;
    json_auto_t *before =
        !referee->play && may_go_past(run, entry) ? json_deep_copy(run->worlds) : NULL;
    hpt_verdict verdict = referee->play ? referee->play(referee->data, run, &target, step, record)
                                        : settle(run, &target, step, &record->seen);
    record->service = target.service;
    run->unsure |= target.uncertain > 0;
    if (!target.gave_up && hpt_side_faults_judge(run, &target, step->rule)) {
        hpt_verdict_clear(&verdict);
        hpt_target_clear(&target);
        return HPT_FAIL;
    }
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
        hpt_entry_skip(entry, HPT_MESSAGE(&verdict));

    if (entry && (verdict.outcome == HPT_REFUSED || (target.left_out && target.refusal)))
        keep_refusal(record, &target, &verdict);

    hpt_outcome outcome = verdict.outcome;
    if (outcome == HPT_FAIL && !entry)
        join_last_step(run, record->journal);
    if (outcome == HPT_FAIL)
        hpt_run_fail(run, &target, step->rule, &verdict);
    else if (outcome == HPT_INCONCLUSIVE ||
             (outcome == HPT_SKIP && target.wrote && !step->rule->reads))
        hpt_run_abandon(run, HPT_MESSAGE(&verdict));
    else if (outcome != HPT_SKIP && *HPT_MESSAGE(&verdict))
        hpt_session_warn(run->scope.session, "%s", HPT_MESSAGE(&verdict));
    if (outcome == HPT_PASS || outcome == HPT_REFUSED)
        hpt_questions_judge(run, &target, step->rule, &verdict);
    if (outcome == HPT_FAIL && before)
        outcome = go_past(run, entry, step, &target, before);

    /* The refusal may be the response to a retry, whose first attempt did the work. */
    if (outcome == HPT_REFUSED && target.uncertain &&
        (step->makes || step->rule->consumes || step->rule->revives))
        outcome = HPT_PASS;
    if (outcome == HPT_PASS && entry && run->random)
        count_write(run->sequence->book, entry, &target);
    hpt_verdict_clear(&verdict);
    hpt_target_clear(&target);
    return outcome;
}
