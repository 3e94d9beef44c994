#include "engine/findings/reduce.h"

#include "engine/findings/rate.h"
#include "engine/run/baseline.h"
#include "engine/run/signature.h"
#include "engine/shrink/passes.h"
#include "util/json.h"

#define MOST_ROUNDS 3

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

bool hpt_follow_variant(hpt_shrinker *shrinker)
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

bool hpt_reduce(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    if (!rule_out_plain_bug(shrinker))
        return false;
    hpt_shrink_by_model(shrinker);
    hpt_shrink_to_dependencies(shrinker);
    if (!hpt_shrinker_is_costly(shrinker) &&
        (shrinker->flaky ||
         (!shrinker->gains && !hpt_shrinker_spent(shrinker) && !hpt_shrinker_repeat(shrinker)))) {
        hpt_measure_rate(shrinker);
        if (!finding->reproduced)
            return true;
        shrinker->tries = hpt_tries_needed(shrinker);
    }
    hpt_shrink_races(shrinker);
    hpt_shrink_steps(shrinker);
    hpt_shrink_by_model(shrinker);
    if (!hpt_follow_variant(shrinker) || !rule_out_plain_bug(shrinker) || !look_for_cause(shrinker))
        return false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        unsigned gains = shrinker->gains;
        shrink(shrinker);
        if (round && shrinker->gains == gains)
            break;
        hpt_measure_rate(shrinker);
        if (!finding->reproduced || hpt_tries_needed(shrinker) <= shrinker->tries)
            break;
        shrinker->tries = hpt_tries_needed(shrinker);
    }
    return true;
}
