#include "engine/findings/leased.h"

#include "engine/findings/rate.h"
#include "engine/findings/reduce.h"
#include "engine/run/leases.h"
#include "util/json.h"

#define MOST_FRESH_TRIES 5

/* Runs what showed on leases on instances of its own. False if it was run, and did not show. */
static bool confirm_fresh(hpt_shrinker *shrinker)
{
    hpt_finding *finding = shrinker->finding;
    unsigned tries = MIN(hpt_tries_needed(shrinker), MOST_FRESH_TRIES), attempts = 0;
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
                         "%s was seen on an instance that several runs share, and there was no %s "
                         "left to confirm it on a new one",
                         hpt_failure_signature(finding->failure),
                         hpt_shrinking_has_ended(shrinker->session) ? "time" : "creation");
    return has_failed || !attempts;
}

bool hpt_rule_out_leases(hpt_shrinker *shrinker, const hpt_failure *first)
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
        return hpt_reduce(shrinker);
    hpt_session_warn(session,
                     "%s. That was on an instance which earlier runs had used, and a new one does "
                     "not show it, so the service may keep something that they deleted",
                     hpt_json_text(first->divergence, "/message"));
    hpt_results_release(session->results, hpt_failure_signature(first));
    return false;
}
