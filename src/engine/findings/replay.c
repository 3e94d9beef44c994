#include "engine/findings/replay.h"

#include "engine/findings/finding.h"
#include "engine/findings/question_traces.h"
#include "engine/findings/rate.h"
#include "engine/run/baseline.h"
#include "engine/run/fresh_values.h"
#include "engine/run/questions.h"
#include "engine/run/run.h"
#include "engine/run/signature.h"

/* The chance of calling a flaky failure gone when it is not, and the most runs spent on that. */
#define MISS 0.0001
#define MOST_RUNS 100
/* A race's rate was measured with delays that suited it, which a replay has to find again. */
#define RACE_FACTOR 2
/* A race that has shown is run on only for its rate. */
#define RACE_SAMPLE 14
/* A fresh value may be taken too. */
#define FRESH_TRIES 5
/* Further runs, when a run ends without showing anything. */
#define RETRIES 2

static unsigned runs_needed(const json_t *trace, const hpt_sequence *sequence)
{
    unsigned k = (unsigned)hpt_json_int(trace, "/divergence/reproduced/0");
    unsigned n = (unsigned)hpt_json_int(trace, "/divergence/reproduced/1");
    unsigned runs = MIN(MOST_RUNS, hpt_runs_to_see(k, n, MISS));
    if (hpt_sequence_has_race(sequence))
        return n ? RACE_FACTOR * runs : MOST_RUNS;
    return k == n ? 1 : runs;
}

static bool has_refused_write(const hpt_sequence *played)
{
    for (int at = 0; at < played->count; at++)
        if (played->steps[at].refused && !played->steps[at].entry->reads &&
            !played->steps[at].branch)
            return true;
    return false;
}

/* One run (new), which has ended. If its fault has left the saved values taken, with `fresh` ones.
 */
static hpt_run *play(hpt_session *session, const json_t *trace, const hpt_sequence *sequence,
                     hpt_fresh_values *fresh)
{
    for (int tries = 0;; tries++) {
        g_autoptr(hpt_run) run = hpt_run_new(session, sequence->book);
        run->sought = hpt_json_text(trace, "/divergence/signature");
        run->fresh = tries ? fresh : NULL;
        hpt_run_sequence(run, sequence);
        hpt_run_end(run);
        if (run->failure && fresh)
            json_object_set(run->failure->divergence, HPT_FRESH_KEY, hpt_fresh_values_names(fresh));
        if (run->failure || !fresh || tries == FRESH_TRIES || !has_refused_write(run->sequence))
            return g_steal_pointer(&run);
    }
}

static bool has_seen_enough(const hpt_finding *finding, bool shrink)
{
    return finding->failure && (shrink || (finding->attempts >= RACE_SAMPLE &&
                                           hpt_sequence_has_race(finding->failure->sequence)));
}

static char *shortfall_of(const hpt_run *run, const hpt_sequence *sequence)
{
    for (int i = 0; i < sequence->count; i++) {
        const hpt_entry *entry = sequence->steps[i].entry;
        if (entry->skipped)
            return g_strdup_printf("%s is skipped: %s", entry->rule->name, entry->skipped);
    }
    /* A stateless step that was refused and saw nothing never got as far as its operation. */
    for (int i = 0; run->scope.machine->stateless && i < run->sequence->count; i++) {
        const hpt_record *step = &run->sequence->steps[i];
        g_autofree char *fix = NULL;
        if (!step->seen && step->entry->refusal)
            return hpt_session_explain(run->scope.session, step->entry->refusal, &fix);
    }
    if (run->undecided)
        return g_strdup(run->undecided);
    if (run->sequence->count == sequence->count)
        return NULL;
    for (int i = 0; i < sequence->count; i++) {
        const hpt_entry *entry = sequence->steps[i].entry;
        if (entry->refusal && !entry->refusal->response && !entry->succeeded)
            return g_strdup_printf("%s was left out: %s", entry->rule->name,
                                   json_string_value(entry->refusal->what));
    }
    return g_strdup_printf("%d of its %d steps could not run: a precondition was false, or an "
                           "instance that they use was not made",
                           sequence->count - run->sequence->count, sequence->count);
}

/* A trace that was saved without a variant goes on showing the finding that it was saved for. */
static void keep_signature(hpt_failure *failure, const json_t *trace)
{
    json_t *saved = hpt_json_at(trace, "/divergence/signature");
    if (hpt_signature_within(hpt_failure_signature(failure), hpt_json_text(saved, "")))
        json_object_set(failure->divergence, "signature", saved);
}

/* A question in one run must not hide a divergence in the next. `first` may be NULL. */
static bool outweighs(const hpt_failure *later, const hpt_failure *first)
{
    return !first || (hpt_failure_is_question(first) && !hpt_failure_is_question(later));
}

static void ask_again(hpt_session *session, const hpt_finding *finding, bool shrink)
{
    hpt_questions_put_by(session->results, finding->failure);
    if (shrink)
        hpt_investigate_questions(session);
    else
        hpt_record_questions(session, finding->reproduced, finding->attempts);
}

hpt_replayed hpt_replay(hpt_session *session, const json_t *trace, const hpt_sequence *sequence,
                        bool shrink)
{
    hpt_replayed result = {0};
    g_autoptr(hpt_finding) finding = g_new0(hpt_finding, 1);
    unsigned needed = runs_needed(trace, sequence), most = needed + RETRIES;
    const json_t *taken = hpt_json_at(trace, "/divergence/" HPT_FRESH_KEY);
    g_autoptr(hpt_fresh_values) fresh = json_array_size(taken) ? hpt_fresh_values_new(taken) : NULL;
    while (finding->attempts < needed && result.runs++ < most &&
           !has_seen_enough(finding, shrink)) {
        g_autoptr(hpt_run) run = play(session, trace, sequence, fresh);
        g_free(result.shortfall);
        result.shortfall = run->failure ? NULL : shortfall_of(run, sequence);
        finding->attempts += !run->undecided;
        finding->reproduced += run->failure != NULL;
        if (run->failure && outweighs(run->failure, finding->failure)) {
            hpt_failure_free(finding->failure);
            finding->failure = g_steal_pointer(&run->failure);
        }
    }
    result.runs = finding->attempts;
    if (!finding->failure)
        return result;

    g_clear_pointer(&result.shortfall, g_free);
    result.asked = hpt_failure_is_question(finding->failure);
    result.diverged = !result.asked;
    if (result.asked) {
        ask_again(session, finding, shrink);
        return result;
    }
    finding->first_steps = finding->failure->sequence->count;
    result.muted = hpt_baseline_mutes(session->results, finding->failure->divergence);
    if (!shrink && !result.muted)
        keep_signature(finding->failure, trace);
    if (shrink || result.muted)
        hpt_investigate(session, g_steal_pointer(&finding->failure), 0);
    else if (hpt_results_claim(session->results, hpt_failure_signature(finding->failure)))
        hpt_finding_conclude(session, g_steal_pointer(&finding));
    return result;
}
