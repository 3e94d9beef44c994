#include "engine/findings/reduce.h"

#include "engine/findings/blocked.h"
#include "engine/findings/causes.h"
#include "engine/findings/rate.h"
#include "engine/run/baseline.h"
#include "engine/run/signature.h"
#include "engine/shrink/passes.h"
#include "util/json.h"

#define MOST_ROUNDS 3
/* Each candidate of a race takes many runs, so each stage leaves time and runs for the next. */
#define PAIR_TIME_SHARE 0.6
#define PAIR_RUNS 1500
#define RACE_TIME_SHARE 0.4
#define RACE_STEP_RUNS 1000
#define RACE_VALUE_RUNS 200
/* A trace of so many steps has been sliced down to what it needs, or nearly. */
#define FEW_STEPS 8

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

/* Whether it may take a race to show. A 500 in one is not called a race, but shrinks like it. */
static bool depends_on_timing(const hpt_shrinker *shrinker)
{
    return shrinker->flaky && hpt_sequence_has_race(HPT_BEST(shrinker)) &&
           !hpt_shrinker_is_costly(shrinker);
}

static void within(hpt_shrinker *shrinker, double time_share, unsigned runs,
                   void (*work)(hpt_shrinker *))
{
    hpt_shrink_limits limits = hpt_shrinker_limit(shrinker, time_share, runs);
    work(shrinker);
    hpt_shrinker_restore(shrinker, limits);
}

static void shrink_steps(hpt_shrinker *shrinker)
{
    hpt_shrink_races(shrinker);
    hpt_shrink_steps(shrinker);
}

/* Simpler values count only if they still show the race, and do not fail without one. */
static void shrink_values_of_race(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    g_autoptr(hpt_failure) before = hpt_failure_copy(finding->failure);
    unsigned gains = shrinker->gains, reproduced = finding->reproduced,
             attempts = finding->attempts;
    shrinker->tries = MIN(shrinker->tries, HPT_MOST_TRIES);
    within(shrinker, RACE_TIME_SHARE, RACE_VALUE_RUNS, shrink);
    if (shrinker->gains == gains)
        return;
    shrinker->tries = 1;
    hpt_failure *plain = hpt_failure_is(finding->failure, HPT_CHECK_RACE)
                             ? hpt_failure_without_races(shrinker)
                             : NULL;
    if (plain)
        g_queue_push_tail(shrinker->others, plain);
    else
        hpt_measure_rate(shrinker);
    if (!plain && (finding->reproduced || !reproduced))
        return;
    hpt_shrinker_adopt(shrinker, g_steal_pointer(&before));
    finding->reproduced = reproduced;
    finding->attempts = attempts;
}

static void shrink_and_measure(hpt_shrinker *shrinker)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        unsigned gains = shrinker->gains;
        shrink(shrinker);
        if (round && shrinker->gains == gains)
            break;
        bool was_fresh = shrinker->fresh;
        hpt_measure_rate(shrinker);
        /* If the measuring found the steps blocked, so were the candidates before it. */
        bool was_blocked = shrinker->fresh && !was_fresh;
        if (!shrinker->finding->reproduced ||
            (hpt_tries_needed(shrinker) <= shrinker->tries && !was_blocked))
            break;
        shrinker->tries = hpt_tries_needed(shrinker);
    }
}

/* Whether a race has narrowed to one that needs no more work. */
static bool is_known_race(const hpt_shrinker *shrinker)
{
    const hpt_failure *best = shrinker->finding->failure;
    hpt_results *results = shrinker->session->results;
    return hpt_failure_is(best, HPT_CHECK_RACE) && hpt_results_explain(results, best) &&
           !hpt_results_unsteady(results, best);
}

static bool reduce_plain(hpt_shrinker *shrinker)
{
    bool is_sliced = hpt_shrinker_is_costly(shrinker) && HPT_BEST(shrinker)->count <= FEW_STEPS;
    if (is_sliced && !hpt_look_for_cause(shrinker, HPT_WITH_FEW_STEPS))
        return false;
    shrink_steps(shrinker);
    hpt_shrink_by_model(shrinker);
    if (!hpt_follow_variant(shrinker) || !hpt_rule_out_plain_bug(shrinker) ||
        (!is_sliced && !hpt_look_for_cause(shrinker, HPT_WITH_FEW_STEPS)))
        return false;
    shrink_and_measure(shrinker);
    g_autoptr(hpt_failure) shrunk = hpt_failure_copy(shrinker->finding->failure);
    if (!hpt_follow_variant(shrinker) || !hpt_look_for_cause(shrinker, HPT_FULLY_SHRUNK))
        return false;
    if (!hpt_shrinker_owns(shrinker, shrunk))
        shrink_and_measure(shrinker);
    return true;
}

static bool reduce_race(hpt_shrinker *shrinker)
{
    unsigned gains = shrinker->gains;
    within(shrinker, RACE_TIME_SHARE, RACE_STEP_RUNS, shrink_steps);
    if (is_known_race(shrinker) || !hpt_rule_out_plain_bug(shrinker))
        return false;
    if (!depends_on_timing(shrinker))
        return reduce_plain(shrinker);
    if (shrinker->gains != gains)
        hpt_measure_rate(shrinker);
    shrink_values_of_race(shrinker);
    return true;
}

bool hpt_reduce(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    if (!hpt_rule_out_plain_bug(shrinker) || !hpt_look_for_cause(shrinker, HPT_AS_FIRST_SEEN))
        return false;
    unsigned gains = shrinker->gains;
    hpt_shrink_by_model(shrinker);
    if (!depends_on_timing(shrinker))
        hpt_shrink_to_dependencies(shrinker);
    if (hpt_shrinker_is_costly(shrinker) ||
        (!shrinker->flaky &&
         (shrinker->gains || hpt_shrinker_spent(shrinker) || hpt_repeat_unblocked(shrinker))))
        return reduce_plain(shrinker);
    if (depends_on_timing(shrinker))
        within(shrinker, PAIR_TIME_SHARE, PAIR_RUNS, hpt_shrink_to_racing_pair);
    if (is_known_race(shrinker))
        return false;
    hpt_measure_rate(shrinker);
    /* A guess that failed once more, though not in the sample, is still the best there is. */
    if (!finding->reproduced && shrinker->gains != gains && depends_on_timing(shrinker) &&
        !finding->failure->expired_view) {
        finding->reproduced++;
        finding->attempts++;
    }
    if (!finding->reproduced)
        return true;
    shrinker->tries = hpt_tries_needed(shrinker);
    return depends_on_timing(shrinker) ? reduce_race(shrinker) : reduce_plain(shrinker);
}
