#include "engine/findings/finding.h"

#include "engine/findings/trace.h"
#include "engine/run/baseline.h"
#include "engine/run/budget.h"
#include "engine/run/divergence.h"
#include "engine/run/leases.h"
#include "engine/run/run.h"
#include "engine/run/signature.h"
#include "engine/shrink/passes.h"
#include "util/json.h"

#include <glib/gstdio.h>
#include <math.h>

/* A failure that shows half the time passes for a steady one on 1 finding in 2^CONFIRMATIONS. */
#define CONFIRMATIONS 6
/* Each run of a failure that waits out a deadline costs that deadline. */
#define SLOW_CONFIRMATIONS 2
/* A request that hangs costs its whole time limit, more than once. */
#define HANG_CONFIRMATIONS 1
/* A sample without a single failure ends early, after so many runs and requests. */
#define FRUITLESS_RUNS 7
#define FRUITLESS_REQUESTS 400
/* The runs that a flaky failure's rate is taken from. */
#define SAMPLE 20
#define SLOW_SAMPLE 6
/* While shrinking a flaky failure: the chance of giving up a good candidate, and the most runs. */
#define CANDIDATE_MISS 0.02
#define MOST_TRIES 16
#define MOST_ROUNDS 3
#define MOST_FRESH_TRIES 5

unsigned hpt_runs_to_see(unsigned k, unsigned n, double miss)
{
    /* A rate measured on few runs is rough, and drops as steps go: never trust more than a half. */
    double rate = fmin(0.5, (k + 0.5) / (n + 1));
    return (unsigned)ceil(log(miss) / log(1 - rate));
}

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

/* Big cuts first. After a gain the passes start over; what was tried before costs nothing. */
static void shrink(hpt_shrinker *shrinker)
{
    static void (*const passes[])(hpt_shrinker *) = {
        hpt_shrink_to_dependencies, hpt_shrink_races,           hpt_shrink_steps,
        hpt_shrink_arguments,       hpt_shrink_by_hoisting,     hpt_shrink_lists,
        hpt_shrink_spans,           hpt_shrink_choices,         hpt_shrink_pairs,
        hpt_shrink_by_sorting,      hpt_shrink_by_moving_steps,
    };
    unsigned gains;
    do {
        gains = shrinker->gains;
        int steps = HPT_BEST(shrinker)->count;
        for (size_t i = 0; i < HPT_COUNT(passes); i++) {
            passes[i](shrinker);
            if (passes[i] == hpt_shrink_steps && HPT_BEST(shrinker)->count < steps)
                break;
            shrinker->settled |= i + 1 == HPT_COUNT(passes);
        }
    } while (shrinker->gains != gains);
}

/* How many runs in a row make a failure a steady one. */
static unsigned confirmations(const hpt_failure *failure)
{
    if (!hpt_failure_is_slow(failure))
        return CONFIRMATIONS;
    return failure->expired_view ? SLOW_CONFIRMATIONS : HANG_CONFIRMATIONS;
}

/* How many runs the rate is taken from, now that those so far have cost `requests`. */
static unsigned sample_size(const hpt_shrinker *shrinker, uint64_t requests)
{
    const hpt_finding *finding = shrinker->finding;
    if (hpt_shrinker_is_costly(shrinker))
        return hpt_sequence_was_leased(finding->failure->sequence) ? 0 : 1;
    if (!shrinker->flaky)
        return confirmations(finding->failure);
    if (hpt_failure_is_slow(finding->failure))
        return SLOW_SAMPLE;
    bool fruitless = !finding->reproduced && requests > FRUITLESS_REQUESTS &&
                     !hpt_failure_is(finding->failure, HPT_CHECK_RACE);
    return fruitless ? FRUITLESS_RUNS : SAMPLE;
}

/* Runs the best with the full deadlines: a few times, and more once it has proved flaky. */
static void measure(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    uint64_t before = finding->shrink_requests;
    bool hurried = shrinker->hurried;
    shrinker->hurried = false;
    finding->reproduced = finding->attempts = 0;
    while (finding->attempts < sample_size(shrinker, finding->shrink_requests - before) &&
           !(finding->attempts && hpt_shrinker_spent(shrinker)) &&
           hpt_shrinker_can_repeat(shrinker)) {
        bool failed = hpt_shrinker_repeat(shrinker);
        if (!failed &&
            (hpt_shrinking_has_ended(shrinker->session) || hpt_shrinker_obstacle(shrinker)))
            break;
        finding->reproduced += failed;
        finding->attempts++;
    }
    shrinker->hurried = hurried;
}

static unsigned tries_needed(const hpt_shrinker *shrinker)
{
    const hpt_finding *finding = shrinker->finding;
    return shrinker->flaky ? MIN(MOST_TRIES, hpt_runs_to_see(finding->reproduced, finding->attempts,
                                                             CANDIDATE_MISS))
                           : 1;
}

static bool has_read_backs(const hpt_rulebook *book)
{
    for (int i = 0; i < book->count; i++)
        if (book->entries[i].rule->probe)
            return true;
    return false;
}

static void note_claim(hpt_shrinker *shrinker)
{
    json_decref(shrinker->claimed);
    shrinker->claimed = json_copy(shrinker->finding->failure->divergence);
}

/*
 * Moves the claim to the variant that the best has shrunk to. The first one blamed a write that was
 * not needed, and is free again for damage to another field. False if the new one is known.
 */
static bool follow_variant(hpt_shrinker *shrinker)
{
    hpt_results *results = shrinker->session->results;
    const hpt_failure *best = shrinker->finding->failure;
    const char *now = hpt_failure_signature(best),
               *before = hpt_json_text(shrinker->claimed, "/signature");
    if (hpt_failure_is(best, HPT_CHECK_RACE) || g_str_equal(now, before))
        return true;
    g_autofree char *known_as = hpt_signature_with_field(shrinker->claimed);
    hpt_results_release(results, before);
    /* Shrinking may have begun again, from a variant that was folded into its own claim. */
    hpt_results_unfold(results, now, before);
    hpt_results_fold(results, known_as, now);
    note_claim(shrinker);
    return hpt_baseline_meet(results, best->divergence) && hpt_results_claim(results, now);
}

/* Goes on with `cause` (taken), of which the best is a symptom. False if that is known already. */
static bool switch_to_cause(hpt_shrinker *shrinker, hpt_failure *cause)
{
    g_autoptr(hpt_failure) owned = cause;
    hpt_results *results = shrinker->session->results;
    const hpt_failure *symptom = shrinker->finding->failure;
    if (!hpt_results_fold(results, hpt_failure_signature(symptom), hpt_failure_signature(cause)))
        return !hpt_failure_is(symptom, HPT_CHECK_RACE);
    if (!hpt_baseline_meet(results, cause->divergence) ||
        !hpt_results_claim(results, hpt_failure_signature(cause)))
        return false;
    hpt_shrinker_adopt(shrinker, g_steal_pointer(&owned));
    note_claim(shrinker);
    return true;
}

/*
 * A muted read-back that always fails would pass for the cause of everything. It is none if it
 * fails without the last step that this failure needs.
 */
static bool is_background(hpt_shrinker *shrinker, const hpt_failure *cause)
{
    int steps = HPT_BEST(shrinker)->count - 2;
    if (!hpt_baseline_mutes(shrinker->session->results, cause->divergence))
        return false;
    g_autoptr(hpt_failure) earlier = steps > 0 ? hpt_shrinker_read_back(shrinker, steps) : NULL;
    return steps <= 0 ||
           (earlier && g_str_equal(hpt_failure_signature(earlier), hpt_failure_signature(cause)));
}

/* A field that is already wrong before the last write (new) is not that write's doing; or NULL. */
static hpt_failure *earlier_damage(hpt_shrinker *shrinker)
{
    const hpt_failure *best = shrinker->finding->failure;
    const json_t *field = json_object_get(best->divergence, "field");
    int steps = best->sequence->count - 2;
    g_autoptr(hpt_failure) earlier =
        field && steps > 0 ? hpt_shrinker_read_back(shrinker, steps) : NULL;
    return earlier && json_equal(field, json_object_get(earlier->divergence, "field"))
               ? g_steal_pointer(&earlier)
               : NULL;
}

/*
 * One corrupted state shows in many ways: a list is wrong, and so a create is refused and a delete
 * finds nothing. If a read-back already fails before the last step, that is the finding, and this
 * failure is its symptom. False if that finding is known.
 */
static bool look_for_cause(hpt_shrinker *shrinker)
{
    const hpt_failure *best = shrinker->finding->failure;
    if (!has_read_backs(best->sequence->book) || hpt_shrinker_spent(shrinker) ||
        hpt_shrinker_is_costly(shrinker) || !hpt_failure_is(best, HPT_CHECK_MODEL))
        return true;
    g_autoptr(hpt_failure) cause = earlier_damage(shrinker);
    if (!cause)
        cause = hpt_shrinker_read_back(shrinker, best->sequence->count - 1);
    if (!cause || !hpt_failure_is(cause, HPT_CHECK_MODEL) ||
        hpt_failure_is_same_damage(cause, best) || is_background(shrinker, cause))
        return true;
    return switch_to_cause(shrinker, g_steal_pointer(&cause));
}

/* A bug that needs no race is no race, although it first showed after one. */
static bool rule_out_plain_bug(hpt_shrinker *shrinker)
{
    if (!hpt_failure_is(shrinker->finding->failure, HPT_CHECK_RACE) ||
        hpt_session_stopped(shrinker->session))
        return true;
    hpt_failure *plain = hpt_shrinker_without_races(shrinker);
    shrinker->flaky = !plain;
    return !plain || switch_to_cause(shrinker, plain);
}

/* Takes the failure to be steady until a run shows otherwise, since that costs least. */
static bool reduce(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    if (!rule_out_plain_bug(shrinker))
        return false;
    hpt_shrink_by_model(shrinker);
    hpt_shrink_to_dependencies(shrinker);
    if (!hpt_shrinker_is_costly(shrinker) &&
        (shrinker->flaky ||
         (!shrinker->gains && !hpt_shrinker_spent(shrinker) && !hpt_shrinker_repeat(shrinker)))) {
        measure(shrinker);
        if (!finding->reproduced)
            return true;
        shrinker->tries = tries_needed(shrinker);
    }
    hpt_shrink_races(shrinker);
    hpt_shrink_steps(shrinker);
    hpt_shrink_by_model(shrinker);
    if (!follow_variant(shrinker) || !rule_out_plain_bug(shrinker) || !look_for_cause(shrinker))
        return false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        unsigned gains = shrinker->gains;
        shrink(shrinker);
        if (round && shrinker->gains == gains)
            break;
        measure(shrinker);
        if (!finding->reproduced || tries_needed(shrinker) <= shrinker->tries)
            break;
        shrinker->tries = tries_needed(shrinker);
    }
    return true;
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
        finding->attempts < SAMPLE || !hpt_failure_is(failure, HPT_CHECK_SERVER_ERROR))
        return false;
    hpt_session_warn(session, "%s; it then worked %u times",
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

/* Runs what showed on leases on instances of its own. False if it was run, and did not show. */
static bool confirm_fresh(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    unsigned tries = MIN(tries_needed(shrinker), MOST_FRESH_TRIES), attempts = 0;
    bool has_failed = false;
    shrinker->is_fresh = true;
    shrinker->hurried = false;
    for (; attempts < tries && !has_failed && hpt_shrinker_can_repeat(shrinker); attempts++) {
        has_failed = hpt_shrinker_repeat(shrinker);
        if (!has_failed && hpt_shrinking_has_ended(shrinker->session))
            break;
    }
    finding->attempts += attempts;
    finding->reproduced += has_failed;
    if (!attempts)
        hpt_session_warn(shrinker->session,
                         "%s was seen on a shared instance, and there was no %s left to confirm it "
                         "on a new one",
                         hpt_failure_signature(finding->failure),
                         hpt_shrinking_has_ended(shrinker->session) ? "time" : "creation");
    return has_failed || !attempts;
}

/*
 * What an earlier run left on a lease may be the cause, and no trace could show that. If so, the
 * leases go. False if the failure was never seen without them.
 */
static bool rule_out_leases(hpt_shrinker *shrinker, const hpt_failure *first)
{
    hpt_session *session = shrinker->session;
    if (!hpt_sequence_was_leased(HPT_BEST(shrinker)) || confirm_fresh(shrinker))
        return true;
    hpt_leases_retire(session);
    hpt_shrinker_adopt(shrinker, hpt_failure_copy(first));
    g_hash_table_remove_all(shrinker->tried);
    shrinker->flaky = false;
    shrinker->tries = 1;
    shrinker->finding->attempts = shrinker->finding->reproduced = 0;
    if (!hpt_sequence_was_leased(first->sequence) ||
        (hpt_shrinker_can_repeat(shrinker) && hpt_shrinker_repeat(shrinker)))
        return reduce(shrinker);
    hpt_session_warn(session,
                     "%s. That was on an instance which earlier runs had used, and a new one does "
                     "not show it, so the service may keep something that they deleted",
                     hpt_json_text(first->divergence, "/message"));
    hpt_results_release(session->results, hpt_failure_signature(first));
    return false;
}

static void investigate_one(hpt_session *session, const hpt_failure *failure, uint64_t spent,
                            GQueue *others)
{
    g_autoptr(hpt_finding) finding = g_new(hpt_finding, 1);
    *finding = (hpt_finding){hpt_failure_copy(failure), failure->sequence->count,
                             hpt_results_requests(session->results) - spent, spent};
    finding->creations_to_find = hpt_budget_spent(session, HPT_PHASE_EXPLORING);
    hpt_shrinker shrinker = {session, finding, others, improved};
    hpt_shrinker_init(&shrinker);
    improved(&shrinker);
    bool is_new = reduce(&shrinker);

    /* What only fails under a hurried deadline is not the failure that was found. */
    if (is_new && finding->failure->expired_view && finding->attempts && !finding->reproduced &&
        shrinker.gains) {
        hpt_shrinker_adopt(&shrinker, hpt_failure_copy(failure));
        shrinker.hurried = false;
        is_new = reduce(&shrinker);
    }
    is_new = is_new && rule_out_leases(&shrinker, failure) && follow_variant(&shrinker);
    if (is_new && hpt_shrinker_obstacle(&shrinker))
        hpt_session_warn(session, "%s was not shrunk to the end: %s",
                         hpt_failure_signature(finding->failure), hpt_shrinker_obstacle(&shrinker));
    hpt_shrinker_clear(&shrinker);
    /* A race's signature narrows as it shrinks, and may end as a muted one. */
    if (is_new && hpt_baseline_mutes(session->results, finding->failure->divergence))
        is_new = hpt_baseline_meet(session->results, finding->failure->divergence);
    /* Or as one that another finding has claimed. */
    const char *signature = hpt_failure_signature(finding->failure);
    if (is_new && hpt_failure_is(finding->failure, HPT_CHECK_RACE) &&
        !g_str_equal(signature, hpt_failure_signature(failure)))
        is_new = hpt_results_claim(session->results, signature);
    if (!is_new || dismiss_as_passing(session, finding)) {
        remove_trace(session, finding->trace);
        return;
    }
    withdraw_wider_races(session, finding);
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
        !fails_every_time(session, failure, MAX(confirmations(failure), SLOW_CONFIRMATIONS)) ||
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
           !fails_every_time(session, failure, SLOW_CONFIRMATIONS);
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
        g_autofree char *known_as = hpt_signature_with_field(failure->divergence);
        /* Planned runs go side by side, and several may have waited here with one bug. */
        bool is_enough =
            may_lease && session->options.fail_fast && hpt_results_have_findings(session->results);
        if (!is_enough && hpt_baseline_meet(session->results, failure->divergence) &&
            !hpt_results_knows(session->results, known_as) &&
            !hpt_results_explain(session->results, failure) && !was_chance(session, failure) &&
            hpt_results_claim(session->results, hpt_failure_signature(failure)))
            investigate_one(session, failure, spent, &queue);
        if (may_lease)
            hpt_leases_unlock(session);
        hpt_failure_free(failure);
    }
}
