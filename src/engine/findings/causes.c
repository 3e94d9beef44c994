#include "engine/findings/causes.h"

#include "engine/findings/background.h"
#include "engine/findings/read_backs.h"
#include "engine/run/baseline.h"
#include "engine/run/read_back.h"
#include "engine/run/signature.h"
#include "engine/shrink/passes.h"
#include "util/json.h"

/* How many writes may lie between the damage to a field and the read that shows it. */
#define LATEST_WRITES 3
#define MOST_SERIAL_TRIES 8

static hpt_failure *best_of(const hpt_shrinker *shrinker)
{
    return shrinker->finding->failure;
}

static bool has_field(const hpt_failure *failure)
{
    return json_object_get(failure->divergence, "field");
}

/* The signature (new) of the finding that a failure belongs to, unless that is the best; or NULL.
 */
static char *finding_of(const hpt_shrinker *shrinker, const hpt_failure *failure)
{
    hpt_results *results = shrinker->session->results;
    g_autofree char *known_as = hpt_signature_with_field(failure->divergence),
                    *cause = hpt_results_cause_of(results, known_as);
    if (!cause)
        cause = hpt_results_cause_of(results, hpt_failure_signature(failure));
    return g_strcmp0(cause, hpt_json_text(shrinker->claimed, "/signature"))
               ? g_steal_pointer(&cause)
               : NULL;
}

static bool is_muted(const hpt_shrinker *shrinker, const hpt_failure *failure)
{
    return hpt_baseline_mutes(shrinker->session->results, failure->divergence);
}

static bool is_known(const hpt_shrinker *shrinker, const hpt_failure *failure)
{
    g_autofree char *finding = finding_of(shrinker, failure);
    return finding || is_muted(shrinker, failure);
}

/* Goes on with `cause` (taken), of which the best is a symptom. False if that is known already. */
static bool switch_to_cause(hpt_shrinker *shrinker, hpt_failure *cause)
{
    g_autoptr(hpt_failure) owned = cause;
    hpt_results *results = shrinker->session->results;
    g_autofree char *finding = finding_of(shrinker, cause);
    const char *signature = hpt_failure_signature(cause),
               *claimed = hpt_json_text(shrinker->claimed, "/signature");
    /* The cause may itself have been taken for a symptom of the best. */
    if (!hpt_results_fold_for_now(results, claimed, finding ? finding : signature))
        return !hpt_failure_is(best_of(shrinker), HPT_CHECK_RACE);
    if (!hpt_baseline_meet(results, cause->divergence) || finding ||
        !hpt_results_claim(results, signature))
        return false;
    json_decref(shrinker->claimed);
    shrinker->claimed = json_copy(cause->divergence);
    shrinker->former_cause = NULL;
    shrinker->may_be_symptom = true;
    hpt_shrinker_adopt(shrinker, g_steal_pointer(&owned));
    return true;
}

/* The failure (new) of these steps and their read-backs, with one view hurried or none; or NULL. */
static hpt_failure *failure_of(hpt_shrinker *shrinker, const hpt_sequence *steps,
                               const char *hurried_view)
{
    g_autoptr(hpt_run) run = hpt_shrinker_begin_run(shrinker, steps->book);
    run->sought = NULL;
    run->scope.hurried_view = hurried_view;
    hpt_run_sequence(run, steps);
    hpt_run_read_back_all(run);
    run->scope.hurried_view = NULL;
    hpt_shrinker_end_run(shrinker, run);
    return g_steal_pointer(&run->failure);
}

/* Hurry can make a slow value look lost, so a new slow failure (taken) must show without it. */
static hpt_failure *without_hurry(hpt_shrinker *shrinker, hpt_failure *failure)
{
    if (!failure || !hpt_failure_is_slow(failure) || is_known(shrinker, failure))
        return failure;
    g_autoptr(hpt_failure) hurried = failure;
    return failure_of(shrinker, hurried->sequence, NULL);
}

/* One run of read-backs, after `steps` in place of the rest of the best. */
typedef struct look {
    hpt_shrinker *shrinker;
    hpt_stage stage;
    const hpt_sequence *steps;
    bool is_early;  /* some of the best's writes are left out */
    bool is_edited; /* its reads are */
} look;

static bool ends_at_same_instance(const hpt_sequence *sequence, const hpt_sequence *other)
{
    hpt_step ours = hpt_sequence_step(sequence, sequence->count - 1),
             theirs = hpt_sequence_step(other, other->count - 1);
    return ours.uses[0] && ours.uses[0] == theirs.uses[0];
}

/* `is_first` says that `other` is the first read-back to fail in the best's own machine. */
static bool is_cause(const look *self, const hpt_failure *other, bool is_first)
{
    hpt_shrinker *shrinker = self->shrinker;
    const hpt_failure *best = best_of(shrinker);
    g_autofree char *finding = finding_of(shrinker, other);
    bool comes_first = is_first && !self->is_edited; /* so exploring would have stopped there */
    bool is_old = is_known(shrinker, other),
         is_same_field = hpt_failures_agree_on(best, other, "field");
    if (!hpt_failures_agree_on(best, other, "check") ||
        (!is_old && (!is_first || hpt_shrinker_is_costly(shrinker))))
        return false;
    if (self->stage == HPT_AS_FIRST_SEEN && hpt_shrinker_is_costly(shrinker))
        return is_old && ends_at_same_instance(best->sequence, other->sequence);
    if (self->stage == HPT_AS_FIRST_SEEN) {
        return is_old &&
               (is_same_field ? hpt_failures_agree_on(best, other, "expected")
                              : !g_strcmp0(shrinker->former_cause,
                                           finding ? finding : hpt_failure_signature(other)));
    }
    if (is_same_field || self->is_early)
        return is_same_field &&
               (self->is_early || comes_first || hpt_failures_agree_on(best, other, "expected"));
    shrinker->may_be_symptom = true;
    if (self->stage != HPT_FULLY_SHRUNK && has_field(best) && has_field(other))
        return false;
    if (comes_first && hpt_failure_is(best, HPT_CHECK_MODEL) && !is_muted(shrinker, other))
        return true;
    return !hpt_is_background(shrinker, other, finding, self->steps, !comes_first);
}

/* A new failure, or NULL. */
static hpt_failure *cause_among_read_backs(const look *self)
{
    hpt_shrinker *shrinker = self->shrinker;
    if (!hpt_may_read_back(shrinker))
        return NULL;
    g_autoptr(GPtrArray) failures = hpt_failing_read_backs(shrinker, self->steps);
    for (guint i = 0; i < failures->len; i++) {
        const hpt_failure *each = failures->pdata[i];
        /* In the same place, only an earlier write can be the cause. */
        if (self->is_early
                ? g_str_equal(hpt_failure_signature(each), hpt_failure_signature(best_of(shrinker)))
                : hpt_failure_is_same_damage(each, best_of(shrinker)))
            continue;
        if (is_cause(self, each, i == 0 && self->steps->book == HPT_BEST(shrinker)->book))
            return without_hurry(shrinker, g_ptr_array_steal_index(failures, i));
    }
    return NULL;
}

static hpt_failure *cause_after(hpt_shrinker *shrinker, hpt_stage stage, int count, bool is_early)
{
    g_autoptr(hpt_sequence) steps = hpt_sequence_copy(HPT_BEST(shrinker), count);
    return cause_among_read_backs(&(look){shrinker, stage, steps, is_early});
}

/* A field that is already wrong before the last writes is not their doing. */
static hpt_failure *earlier_damage(hpt_shrinker *shrinker, hpt_stage stage)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    hpt_failure *cause = NULL;
    int count = best->count - 1;
    for (int i = 0; !cause && i < LATEST_WRITES && has_field(best_of(shrinker)) &&
                    !hpt_shrinker_is_costly(shrinker);
         i++) {
        count = hpt_sequence_write_before(best, count);
        /* A long run has had its read-backs after each write, unless they were a race's. */
        if (count <= 0 || (stage == HPT_AS_FIRST_SEEN && best->steps[count - 1].entry->reads))
            break;
        cause = cause_after(shrinker, stage, count, true);
    }
    return cause;
}

/* An earlier read may only change the words in which the last one objects. */
static hpt_failure *cause_without_reads(hpt_shrinker *shrinker)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    g_autofree bool *keep = g_new(bool, best->count);
    for (int at = 0; at < best->count; at++)
        keep[at] = !best->steps[at].entry->reads && at + 1 < best->count;
    g_autoptr(hpt_sequence) writes = hpt_sequence_keeping(best, keep);
    return writes->count + 1 < best->count
               ? cause_among_read_backs(
                     &(look){shrinker, HPT_FULLY_SHRUNK, writes, .is_edited = true})
               : NULL;
}

static bool has_read_backs(const hpt_rulebook *book)
{
    for (int i = 0; i < book->count; i++)
        if (book->entries[i].rule->probe)
            return true;
    return false;
}

static hpt_failure *find_cause(hpt_shrinker *shrinker, hpt_stage stage)
{
    int count = HPT_BEST(shrinker)->count - 1;
    bool is_costly = hpt_shrinker_is_costly(shrinker);
    g_autoptr(GPtrArray) elsewhere =
        hpt_steps_for_other_machines(shrinker, count, is_costly && stage == HPT_AS_FIRST_SEEN);
    hpt_failure *cause = NULL;
    /* Where runs cost creations, another machine's is the likelier to show something known. */
    if (has_read_backs(HPT_BEST(shrinker)->book) && !(is_costly && elsewhere->len)) {
        cause = earlier_damage(shrinker, stage);
        cause = cause ? cause : cause_after(shrinker, stage, count, false);
        cause =
            cause || is_costly || stage != HPT_FULLY_SHRUNK ? cause : cause_without_reads(shrinker);
    }
    for (guint i = 0; !cause && i < elsewhere->len; i++)
        cause = cause_among_read_backs(&(look){shrinker, stage, elsewhere->pdata[i]});
    return cause;
}

static bool has_finding_of_field(const hpt_shrinker *shrinker)
{
    g_autoptr(GPtrArray) known = hpt_results_failures(shrinker->session->results);
    for (guint i = 0; i < known->len; i++)
        if (hpt_failures_agree_on(known->pdata[i], best_of(shrinker), "field"))
            return true;
    return has_field(best_of(shrinker)) && shrinker->session->results->baseline;
}

static bool is_worth_looking(hpt_shrinker *shrinker, hpt_stage stage)
{
    const hpt_failure *best = best_of(shrinker);
    if (best->sequence->book->machine->stateless || hpt_failure_is_at_end(best) ||
        hpt_sequence_has_race(best->sequence) ||
        !(hpt_failure_is(best, HPT_CHECK_MODEL) ||
          (hpt_failure_is(best, HPT_CHECK_SERVER_ERROR) && best->sequence->count > 1)))
        return false;
    if (hpt_shrinker_is_costly(shrinker) && !shrinker->session->results->baseline &&
        !hpt_has_related_finding(shrinker, NULL))
        return false;
    /* A planned run reads little back, so its writes stumble on damage that no slice leads to. */
    if (stage == HPT_AS_FIRST_SEEN && hpt_shrinker_is_costly(shrinker))
        return !best->sequence->steps[best->sequence->count - 1].entry->reads;
    if (stage == HPT_AS_FIRST_SEEN)
        return shrinker->former_cause || has_finding_of_field(shrinker);
    return stage == HPT_WITH_FEW_STEPS || shrinker->may_be_symptom ||
           (!hpt_shrinker_is_costly(shrinker) &&
            (shrinker->session->results->baseline || hpt_has_related_finding(shrinker, NULL)));
}

bool hpt_look_for_cause(hpt_shrinker *shrinker, hpt_stage stage)
{
    if (!is_worth_looking(shrinker, stage))
        return true;
    g_autoptr(hpt_failure) cause = find_cause(shrinker, stage);
    /* An argument that the best does not need may have set off another fault. */
    if (cause && stage == HPT_WITH_FEW_STEPS &&
        !hpt_failures_agree_on(cause, best_of(shrinker), "field") &&
        !hpt_shrinker_is_costly(shrinker)) {
        unsigned gains = shrinker->gains;
        hpt_shrink_arguments(shrinker);
        if (shrinker->gains != gains) {
            hpt_failure_free(cause);
            cause = find_cause(shrinker, stage);
        }
    }
    return !cause || switch_to_cause(shrinker, g_steal_pointer(&cause));
}

hpt_failure *hpt_failure_without_races(hpt_shrinker *shrinker)
{
    hpt_failure *failure = NULL;
    const char *lost_view = hpt_shrinker_is_costly(shrinker)
                                ? NULL
                                : g_atomic_pointer_get(&HPT_BEST(shrinker)->book->lost_view);
    /* Each direction gets a run even when time is up, or a plain bug would be called a race. */
    for (unsigned i = 0; !failure && i < 2 * MIN(shrinker->tries, MOST_SERIAL_TRIES) &&
                         (i < 2 || !hpt_shrinker_spent(shrinker));
         i++) {
        g_autoptr(hpt_sequence) serial = hpt_sequence_in_turn(HPT_BEST(shrinker), i % 2);
        failure = failure_of(shrinker, serial, lost_view);
        failure = lost_view ? without_hurry(shrinker, failure) : failure;
    }
    return failure;
}

bool hpt_rule_out_plain_bug(hpt_shrinker *shrinker)
{
    if (!hpt_failure_is(best_of(shrinker), HPT_CHECK_RACE) ||
        hpt_session_stopped(shrinker->session))
        return true;
    hpt_failure *plain = hpt_failure_without_races(shrinker);
    shrinker->flaky = !plain;
    return !plain || switch_to_cause(shrinker, plain);
}
