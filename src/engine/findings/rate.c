#include "engine/findings/rate.h"

#include "engine/findings/blocked.h"

#include <math.h>

/* A failure that shows half the time passes for a steady one on 1 finding in 2^CONFIRMATIONS. */
#define CONFIRMATIONS 6
/* A request that hangs costs its whole time limit, more than once. */
#define HANG_CONFIRMATIONS 1
/* A sample without a single failure ends early, after so many runs and requests. */
#define FRUITLESS_RUNS 7
#define FRUITLESS_REQUESTS 400
#define SLOW_SAMPLE 6
/* While shrinking a flaky failure: the chance of giving up a good candidate, and the most runs. */
#define CANDIDATE_MISS 0.02
#define MOST_RACE_TRIES 80
/* A short race is run until it has shown so often, within a larger sample. */
#define RACE_HITS 3
#define RACE_SAMPLE 120
#define SHORT_RACE 12

unsigned hpt_runs_to_see(unsigned k, unsigned n, double miss)
{
    /* A rate measured on few runs is rough, and drops as steps go: never trust more than a half. */
    double rate = fmin(0.5, (k + 0.5) / (n + 1));
    return (unsigned)ceil(log(miss) / log(1 - rate));
}

unsigned hpt_confirmations(const hpt_failure *failure)
{
    if (!hpt_failure_is_slow(failure))
        return CONFIRMATIONS;
    return failure->expired_view ? HPT_SLOW_CONFIRMATIONS : HANG_CONFIRMATIONS;
}

/* How many runs the rate is taken from, now that those so far have cost `requests`. */
static unsigned sample_size(const hpt_shrinker *shrinker, uint64_t requests)
{
    const hpt_finding *finding = shrinker->finding;
    if (hpt_shrinker_is_costly(shrinker))
        return hpt_sequence_was_leased(finding->failure->sequence) ? 0 : 1;
    if (!shrinker->flaky)
        return hpt_confirmations(finding->failure);
    if (hpt_sequence_has_race(HPT_BEST(shrinker)) &&
        !hpt_failure_is(finding->failure, HPT_CHECK_TIMEOUT))
        return finding->reproduced < RACE_HITS && HPT_BEST(shrinker)->count <= SHORT_RACE
                   ? RACE_SAMPLE
                   : HPT_RATE_SAMPLE;
    if (hpt_failure_is_slow(finding->failure))
        return SLOW_SAMPLE;
    bool fruitless = !finding->reproduced && requests > FRUITLESS_REQUESTS &&
                     !hpt_failure_is(finding->failure, HPT_CHECK_RACE);
    return fruitless ? FRUITLESS_RUNS : HPT_RATE_SAMPLE;
}

void hpt_measure_rate(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    uint64_t before = finding->shrink_requests;
    bool hurried = shrinker->hurried;
    shrinker->hurried = false;
    finding->reproduced = finding->attempts = 0;
    while (finding->attempts < sample_size(shrinker, finding->shrink_requests - before) &&
           !(finding->attempts && hpt_shrinker_spent(shrinker)) &&
           hpt_shrinker_can_repeat(shrinker)) {
        bool failed = hpt_repeat_unblocked(shrinker);
        if (!failed &&
            (hpt_shrinking_has_ended(shrinker->session) || hpt_shrinker_obstacle(shrinker)))
            break;
        finding->reproduced += failed;
        finding->attempts++;
        /* A race needs many runs, and one that has waited out its deadline is proof enough. */
        shrinker->hurried |=
            failed && hurried && !shrinker->fresh && hpt_sequence_has_race(HPT_BEST(shrinker));
    }
    shrinker->hurried = hurried;
}

unsigned hpt_tries_needed(const hpt_shrinker *shrinker)
{
    const hpt_finding *finding = shrinker->finding;
    unsigned most = hpt_sequence_has_race(HPT_BEST(shrinker)) ? MOST_RACE_TRIES : HPT_MOST_TRIES;
    return shrinker->flaky
               ? MIN(most, hpt_runs_to_see(finding->reproduced, finding->attempts, CANDIDATE_MISS))
               : 1;
}
