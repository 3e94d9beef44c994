#include "engine/findings/finding.h"

#include "engine/findings/leased.h"
#include "engine/findings/rate.h"
#include "engine/findings/reduce.h"
#include "engine/findings/trace.h"
#include "engine/run/baseline.h"
#include "engine/run/budget.h"
#include "engine/run/divergence.h"
#include "engine/run/leases.h"
#include "engine/run/run.h"
#include "engine/run/signature.h"
#include "util/json.h"

#include <glib/gstdio.h>

static void remove_trace(const hpt_session *session, const char *name)
{
    g_autofree char *path = name ? g_build_filename(session->options.out, name, NULL) : NULL;
    if (path)
        g_unlink(path);
}

static void save(hpt_session *session, hpt_finding *finding, bool final)
{
    if (!session->options.out || !finding->failure->sequence)
        return;
    const char *folder = session->options.trace_folder;
    /* It keeps its first name to the end: a race's signature may narrow to a finished trace's. */
    g_autofree char *name = finding->trace && !final
                                ? g_strdup(finding->trace)
                                : hpt_trace_name(folder ? folder : "traces", finding->failure);
    g_autofree char *path = g_build_filename(session->options.out, name, NULL);
    g_autoptr(GError) error = NULL;
    json_auto_t *trace = hpt_trace_of(finding), *clean = hpt_session_redact_ours(session, trace);
    if (!hpt_trace_write(clean, path, &error)) {
        hpt_results_append(session->results, session->results->errors, json_string(error->message));
        return;
    }
    if (g_strcmp0(finding->trace, name) != 0)
        remove_trace(session, finding->trace);
    g_free(finding->trace);
    finding->trace = g_steal_pointer(&name);
}

void hpt_finding_save(hpt_session *session, hpt_finding *finding)
{
    save(session, finding, true);
}

static void improved(hpt_shrinker *shrinker)
{
    const hpt_hooks *hooks = &shrinker->session->hooks;
    save(shrinker->session, shrinker->finding, false);
    if (hooks->shrinking)
        hooks->shrinking(hooks->data, shrinker->finding);
}

void hpt_finding_conclude(hpt_session *session, hpt_finding *finding)
{
    hpt_finding_save(session, finding);
    hpt_results_add_finding(session->results, finding);
    if (session->hooks.found)
        session->hooks.found(session->hooks.data, finding);
}

void hpt_finding_state(hpt_session *session, const json_t *divergence)
{
    json_auto_t *clean = hpt_session_redact_ours(session, divergence);
    if (!hpt_baseline_meet(session->results, clean) ||
        !hpt_results_claim(session->results, hpt_json_text(clean, "/signature")))
        return;
    hpt_finding *finding = g_new0(hpt_finding, 1);
    finding->failure = g_new0(hpt_failure, 1);
    finding->failure->divergence = json_incref(clean);
    finding->reproduced = finding->attempts = 1;
    hpt_finding_conclude(session, finding);
}

void hpt_finding_diagnostic(hpt_session *session, const json_t *divergence)
{
    json_auto_t *clean = hpt_session_redact_ours(session, divergence);
    if (!hpt_baseline_meet(session->results, clean))
        return;
    HPT_LOCKED(session->results);
    json_object_update_missing_new(session->results->diagnostics,
                                   json_pack("{s:O}", hpt_json_text(clean, "/signature"), clean));
}

/*
 * Among a thousand writes to a flaky stack, a 5xx and its retry will both fail by chance. A single
 * step that then works every time was not the cause, so this is a warning, and may be met again.
 */
static bool dismiss_as_passing(hpt_session *session, const hpt_finding *finding)
{
    const hpt_failure *failure = finding->failure;
    if (!failure->sequence->book->machine->stateless || finding->reproduced ||
        finding->attempts < HPT_RATE_SAMPLE || !hpt_failure_is(failure, HPT_CHECK_SERVER_ERROR))
        return false;
    hpt_session_warn(
        session, "%s; the same request then worked %u times, so this is not reported as a finding",
        hpt_json_text(failure->divergence, "/message"), finding->attempts);
    hpt_results_release(session->results, hpt_failure_signature(failure));
    return true;
}

/* A rare race may keep a step that it does not need. It gives way to the same race without it. */
static void withdraw_wider_races(hpt_session *session, const hpt_finding *finding)
{
    const hpt_finding *wider;
    while (hpt_failure_is(finding->failure, HPT_CHECK_RACE) && finding->reproduced &&
           (wider = hpt_results_explained_by(session->results, finding->failure)) &&
           hpt_results_withdraw(session->results, wider))
        remove_trace(session, wider->trace);
}

/* The races of a long run name so many rules that other races will have the same signature. */
static void release_wide_race(hpt_results *results, const hpt_failure *first,
                              const hpt_failure *best)
{
    const char *wide = hpt_failure_signature(first);
    g_autofree char *cause = hpt_results_cause_of(results, wide);
    if (hpt_failure_is(best, HPT_CHECK_RACE) && !g_str_equal(wide, hpt_failure_signature(best)) &&
        !first->sequence->book->budgeted && g_strcmp0(cause, wide) == 0)
        hpt_results_release(results, wide);
}

/* A race's signature narrows as it shrinks. False if another finding has claimed the new one. */
static bool claim_narrowed_race(hpt_results *results, const hpt_failure *first,
                                const hpt_failure *best)
{
    const char *signature = hpt_failure_signature(best);
    if (!hpt_failure_is(best, HPT_CHECK_RACE) ||
        g_str_equal(signature, hpt_failure_signature(first)))
        return true;
    hpt_results_unfold(results, signature, NULL);
    return hpt_results_claim(results, signature);
}

/* Each other machine that meets a lost value would wait out its deadline once more. */
static void hurry_other_machines(hpt_session *session, const hpt_finding *finding)
{
    const char *view = finding->failure->expired_view;
    for (guint i = 0; view && finding->reproduced && i < session->books->len; i++) {
        hpt_rulebook *book = session->books->pdata[i];
        if (!book->budgeted && !book->machine->stateless)
            g_atomic_pointer_compare_and_exchange(&book->lost_view, NULL, view);
    }
}

static void note_how_it_showed(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    if (shrinker->fresh)
        json_object_set(finding->failure->divergence, HPT_FRESH_KEY,
                        hpt_fresh_values_names(shrinker->fresh));
    if (!hpt_shrinker_obstacle(shrinker))
        return;
    /* The run that showed it again may have left the last instance that may be left. */
    if (!finding->attempts && shrinker->showed_again)
        finding->reproduced = finding->attempts = 1;
    hpt_session_warn(shrinker->session, "%s was not shrunk to the end: %s",
                     hpt_failure_signature(finding->failure), hpt_shrinker_obstacle(shrinker));
}

/* `former_cause` is that of which its signature was a symptom until now, or NULL. */
static void investigate_one(hpt_session *session, const hpt_failure *failure, uint64_t spent,
                            const char *former_cause, GQueue *others)
{
    hpt_results *results = session->results;
    g_autoptr(hpt_finding) finding = g_new(hpt_finding, 1);
    *finding = (hpt_finding){hpt_failure_copy(failure), failure->sequence->count,
                             hpt_results_requests(session->results) - spent, spent};
    finding->creations_to_find = hpt_budget_spent(session, HPT_PHASE_EXPLORING);
    hpt_shrinker shrinker = {session, finding, others, improved};
    hpt_shrinker_init(&shrinker);
    shrinker.former_cause = former_cause;
    improved(&shrinker);
    bool is_new = hpt_reduce(&shrinker);

    /* What only fails under a hurried deadline is not the failure that was found. */
    if (is_new && finding->failure->expired_view && finding->attempts && !finding->reproduced &&
        shrinker.gains) {
        hpt_shrinker_adopt(&shrinker, hpt_failure_copy(failure));
        shrinker.hurried = false;
        is_new = hpt_reduce(&shrinker);
    }
    is_new = is_new && hpt_rule_out_leases(&shrinker, failure) && hpt_follow_variant(&shrinker);
    if (is_new)
        note_how_it_showed(&shrinker);
    /* It takes a failure that shows again to prove that a symptom has another cause too. */
    if (is_new && shrinker.former_cause &&
        (!finding->reproduced || hpt_shrinking_has_ended(session)))
        is_new = !hpt_results_fold(results, hpt_json_text(shrinker.claimed, "/signature"),
                                   shrinker.former_cause);
    if (is_new && failure->was_hurried && !finding->reproduced) {
        hpt_results_release(results, hpt_json_text(shrinker.claimed, "/signature"));
        is_new = false;
    }
    release_wide_race(results, failure, finding->failure);
    hpt_shrinker_clear(&shrinker);
    if (is_new && hpt_baseline_mutes(results, finding->failure->divergence)) {
        hpt_baseline_meet(results, finding->failure->divergence);
        remove_trace(session, finding->trace);
        if (hpt_failure_is(finding->failure, HPT_CHECK_RACE) && finding->reproduced)
            hpt_results_add_muted_race(results, g_steal_pointer(&finding));
        return;
    }
    if (!is_new || !claim_narrowed_race(results, failure, finding->failure) ||
        dismiss_as_passing(session, finding)) {
        remove_trace(session, finding->trace);
        return;
    }
    withdraw_wider_races(session, finding);
    hurry_other_machines(session, finding);
    hpt_finding_conclude(session, g_steal_pointer(&finding));
}

/* Runs a failure's steps so many times, and stops at the first run that does not fail alike. */
static bool fails_every_time(hpt_session *session, const hpt_failure *failure, unsigned runs)
{
    bool failed = true;
    for (unsigned i = 0; failed && i < runs; i++) {
        g_autoptr(hpt_run) run = hpt_run_new_shrinking(session, failure->sequence->book);
        hpt_run_sequence(run, failure->sequence);
        hpt_run_end(run);
        failed = run->failure && hpt_failure_explains(run->failure, failure);
    }
    return failed;
}

/*
 * A passing 500 has the signature of every other 500 of its operation. So a finding that hardly
 * showed again gives way to a failure that is steady, and stays as a warning.
 */
static void challenge_unsteady(hpt_session *session, const hpt_failure *failure)
{
    const hpt_finding *old = hpt_results_unsteady(session->results, failure);
    if (!old || hpt_shrinking_has_ended(session) || failure->sequence->book->budgeted ||
        !fails_every_time(session, failure,
                          MAX(hpt_confirmations(failure), HPT_SLOW_CONFIRMATIONS)) ||
        !hpt_results_withdraw(session->results, old))
        return;
    hpt_session_warn(session,
                     "%s; it showed again in %u of %u runs, and a steady failure with its "
                     "signature is reported instead",
                     hpt_json_text(old->failure->divergence, "/message"), old->reproduced,
                     old->attempts);
    remove_trace(session, old->trace);
}

static bool was_chance(hpt_session *session, const hpt_failure *failure)
{
    return json_is_true(json_object_get(failure->divergence, HPT_IF_STEADY)) &&
           !fails_every_time(session, failure, HPT_SLOW_CONFIRMATIONS);
}

/*
 * Another fault may show with the signature of a symptom, so that is now and then looked into
 * again: a race each time, and anything else ever more seldom. Returns its cause so far (new) or
 * NULL.
 */
static char *reopen_symptom(hpt_session *session, const hpt_failure *failure)
{
    const char *signature = hpt_failure_signature(failure);
    unsigned sight = hpt_results_resight(session->results, signature);
    bool is_due = sight && (hpt_failure_is(failure, HPT_CHECK_RACE) || !(sight & (sight - 1)));
    bool is_dear =
        failure->sequence->book->budgeted &&
        (hpt_failure_is(failure, HPT_CHECK_RACE) || hpt_sequence_cost(failure->sequence, true));
    if (!is_due || is_dear || hpt_session_stopped(session) ||
        hpt_session_time_is_up(session, HPT_PHASE_EXPLORING))
        return NULL;
    char *cause = hpt_results_cause_of(session->results, signature);
    hpt_results_unfold(session->results, signature, NULL);
    return cause;
}

static void investigate_if_new(hpt_session *session, const hpt_failure *failure, uint64_t spent,
                               GQueue *others)
{
    hpt_results *results = session->results;
    if (!hpt_baseline_meet(results, failure->divergence) || hpt_results_explain(results, failure))
        return;
    g_autofree char *known_as = hpt_signature_with_field(failure->divergence);
    const char *signature = hpt_failure_signature(failure);
    if (!g_str_equal(known_as, signature) && hpt_results_knows(results, known_as))
        return;
    g_autofree char *former_cause = reopen_symptom(session, failure);
    if (!hpt_results_knows(results, signature) && (former_cause || !was_chance(session, failure)) &&
        hpt_results_claim(results, signature))
        investigate_one(session, failure, spent, former_cause, others);
}

void hpt_investigate(hpt_session *session, hpt_failure *failure, uint64_t spent)
{
    GQueue queue = G_QUEUE_INIT;
    for (; failure; failure = g_queue_pop_head(&queue), spent = 0) {
        const hpt_rulebook *book = failure->sequence->book;
        failure = book->confirm ? book->confirm(session, failure) : failure;
        if (!failure)
            continue;
        bool may_lease = failure->sequence->book->budgeted;
        if (may_lease)
            hpt_leases_lock(session);
        challenge_unsteady(session, failure);
        /* Planned runs go side by side, and several may have waited here with one bug. */
        bool is_enough =
            may_lease && session->options.fail_fast && hpt_results_have_findings(session->results);
        if (!is_enough)
            investigate_if_new(session, failure, spent, &queue);
        if (may_lease)
            hpt_leases_unlock(session);
        hpt_failure_free(failure);
    }
}
