#include "engine/shrink/shrinker.h"

#include "engine/run/budget.h"
#include "engine/run/run.h"
#include "util/json.h"

#define MOST_RUNS 5000 /* for one finding */

/* Of the creations for shrinking, one finding gets a third, and at least so many. */
#define FEWEST_CREATIONS 10
#define MOST_COSTLY_EDITS 3
/* Shrinking ends after candidates of so many steps in all were too costly to run, one after
 * another. */
#define MOST_FORGONE 20000
#define READABLE_STEPS 10
#define MOST_LOST_LEASES 2
/* A fresh value may be taken too. */
#define FRESH_TRIES 3

/* A node of the tree of all prefixes that were run. Its key is its parent and its last step. */
typedef struct prefix {
    unsigned misses;    /* runs that got through it without the failure */
    unsigned dead_ends; /* runs that ended there in another way */
    bool excused;       /* a run that got here had an unknown outcome, and was not counted */
} prefix;

void hpt_shrinker_init(hpt_shrinker *shrinker)
{
    double seconds = hpt_session_shrink_seconds(shrinker->session);
    shrinker->give_up = hpt_session_now(shrinker->session) + (int64_t)(seconds * G_USEC_PER_SEC);
    shrinker->most_runs = MOST_RUNS;
    shrinker->most_requests = G_MAXUINT64;
    shrinker->most_creations = MAX(FEWEST_CREATIONS, shrinker->session->options.max_creates / 3);
    shrinker->tries = 1;
    shrinker->blocked = HPT_NONE;
    shrinker->claimed = json_copy(shrinker->finding->failure->divergence);
    shrinker->hurried = true;
    shrinker->tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void hpt_shrinker_clear(hpt_shrinker *shrinker)
{
    g_hash_table_unref(shrinker->tried);
    json_decref(shrinker->models);
    json_decref(shrinker->claimed);
    json_decref(shrinker->refusal);
    hpt_fresh_values_free(shrinker->fresh);
}

hpt_shrink_limits hpt_shrinker_limit(hpt_shrinker *shrinker, double time_share, unsigned runs)
{
    const hpt_session *session = shrinker->session;
    hpt_shrink_limits before = {shrinker->give_up, shrinker->most_runs};
    int64_t now = hpt_session_now(session), end = before.give_up;
    double all = session->options.max_seconds + hpt_session_shrink_seconds(session);
    if (session->options.max_seconds > 0)
        end = MIN(end, session->began + (int64_t)(all * G_USEC_PER_SEC));
    shrinker->give_up = MIN(end, now + (int64_t)((double)(end - now) * time_share));
    shrinker->most_runs = MIN(before.most_runs, shrinker->finding->shrink_runs + runs);
    return before;
}

void hpt_shrinker_restore(hpt_shrinker *shrinker, hpt_shrink_limits limits)
{
    shrinker->give_up = limits.give_up;
    shrinker->most_runs = limits.most_runs;
}

hpt_sequence *hpt_shrinker_copy_best(const hpt_shrinker *shrinker)
{
    return hpt_sequence_copy(HPT_BEST(shrinker), HPT_BEST(shrinker)->count);
}

bool hpt_shrinking_has_ended(hpt_session *session)
{
    return hpt_session_stopped(session) || hpt_session_time_is_up(session, HPT_PHASE_SHRINKING);
}

const char *hpt_shrinker_obstacle(const hpt_shrinker *shrinker)
{
    const hpt_sequence *best = shrinker->finding->failure->sequence;
    const char *reason = NULL;
    for (int i = 0; !reason && i < best->count; i++)
        reason = g_atomic_pointer_get(&best->steps[i].entry->skipped);
    return reason;
}

bool hpt_shrinker_spent(const hpt_shrinker *shrinker)
{
    return hpt_shrinking_has_ended(shrinker->session) || hpt_shrinker_obstacle(shrinker) ||
           shrinker->forgone >= MOST_FORGONE ||
           shrinker->finding->shrink_runs >= shrinker->most_runs ||
           shrinker->finding->shrink_requests >= shrinker->most_requests ||
           hpt_session_now(shrinker->session) > shrinker->give_up;
}

static unsigned cost_of(const hpt_shrinker *shrinker, const hpt_sequence *sequence)
{
    return sequence->book->budgeted ? hpt_sequence_cost(sequence, !shrinker->is_fresh) : 0;
}

bool hpt_shrinker_is_costly(const hpt_shrinker *shrinker)
{
    return cost_of(shrinker, HPT_BEST(shrinker));
}

static unsigned creations_left(const hpt_shrinker *shrinker)
{
    /* A trace that is still too long to read is worth more. */
    unsigned most = shrinker->most_creations * (HPT_BEST(shrinker)->count > READABLE_STEPS ? 2 : 1);
    return MIN(most - MIN(shrinker->finding->shrink_creations, most),
               hpt_budget_left(shrinker->session, HPT_PHASE_SHRINKING));
}

bool hpt_shrinker_can_repeat(hpt_shrinker *shrinker)
{
    return cost_of(shrinker, HPT_BEST(shrinker)) <= creations_left(shrinker);
}

/* Enough must be left to confirm on fresh instances what showed on leases. */
static bool can_afford(const hpt_shrinker *shrinker, const hpt_sequence *candidate)
{
    unsigned cost = cost_of(shrinker, candidate), fresh = hpt_sequence_cost(candidate, false);
    const hpt_sequence *best = HPT_BEST(shrinker);
    unsigned owed = hpt_sequence_was_leased(best) ? hpt_sequence_cost(best, false) : 0;
    return !cost || cost + MAX(cost < fresh ? fresh : 0, owed) <= creations_left(shrinker);
}

bool hpt_shrinker_owns(const hpt_shrinker *shrinker, const hpt_failure *failure)
{
    const hpt_failure *best = shrinker->finding->failure;
    return failure &&
           (hpt_failure_explains(failure, best) || hpt_failure_is_same_damage(failure, best));
}

static void replace_best(hpt_shrinker *shrinker, hpt_failure *failure)
{
    hpt_failure_free(shrinker->finding->failure);
    shrinker->finding->failure = failure;
    g_clear_pointer(&shrinker->models, hpt_json_free);
}

void hpt_shrinker_adopt(hpt_shrinker *shrinker, hpt_failure *failure)
{
    if (!hpt_shrinker_owns(shrinker, failure))
        g_hash_table_remove_all(shrinker->tried);
    replace_best(shrinker, failure);
    shrinker->gains++;
    shrinker->improved(shrinker);
}

/* The nodes of a sequence's prefixes, shortest first. The array is new. */
static prefix **prefixes(hpt_shrinker *shrinker, const hpt_sequence *sequence)
{
    GPtrArray *nodes = g_ptr_array_new();
    prefix *node = NULL;
    for (int i = 0; i < sequence->count; i++) {
        const hpt_record *record = &sequence->steps[i];
        g_autofree char *args = hpt_json_dump(record->args);
        g_autoptr(GString) key = g_string_new(args);
        g_string_append_printf(key, "%p %d %d", (void *)node, record->branch, record->entry->rank);
        for (int use = 0; use < record->entry->use_count; use++)
            g_string_append_printf(key, " %d", record->refs[use]);
        node = g_hash_table_lookup(shrinker->tried, key->str);
        if (!node)
            g_hash_table_insert(shrinker->tried, g_strdup(key->str), node = g_new0(prefix, 1));
        g_ptr_array_add(nodes, node);
    }
    return (prefix **)g_ptr_array_free(nodes, FALSE);
}

hpt_run *hpt_shrinker_begin_run(hpt_shrinker *shrinker, hpt_rulebook *book)
{
    hpt_run *run = hpt_run_new_shrinking(shrinker->session, book);
    run->fresh = shrinker->fresh;
    run->sought = g_intern_string(hpt_failure_signature(shrinker->finding->failure));
    if (shrinker->hurried)
        run->scope.hurried_view = shrinker->finding->failure->expired_view;
    if (shrinker->is_fresh)
        run->means = HPT_MEANS_FRESH;
    return run;
}

void hpt_shrinker_end_run(hpt_shrinker *shrinker, hpt_run *run)
{
    hpt_run_end(run);
    shrinker->finding->shrink_requests += run->scope.requests;
    shrinker->finding->shrink_steps += (uint64_t)run->sequence->count;
    shrinker->finding->shrink_runs++;
    shrinker->finding->shrink_creations += run->creations;
    /* Hurry can make a slow value look late or lost. That is no finding of its own. */
    const hpt_failure *failure = run->failure;
    if (failure && run->scope.hurried_view && !hpt_shrinker_owns(shrinker, failure) &&
        hpt_failure_is_slow(failure))
        g_clear_pointer(&run->failure, hpt_failure_free);
}

static void queue_other(hpt_shrinker *shrinker, hpt_run *run)
{
    for (GList *link = shrinker->others->head; link; link = link->next)
        if (g_str_equal(hpt_failure_signature(link->data), hpt_failure_signature(run->failure)))
            return;
    g_queue_push_tail(shrinker->others, g_steal_pointer(&run->failure));
}

/* Returns the run (new), which has ended. `played` gets how many steps it got through. */
static hpt_run *play(hpt_shrinker *shrinker, const hpt_sequence *candidate, int *played)
{
    unsigned cost = cost_of(shrinker, candidate);
    for (int tries = 1;; tries++) {
        g_autoptr(hpt_run) run = hpt_shrinker_begin_run(shrinker, candidate->book);
        /* There may be no creation left to confirm it, so a costly run should stand by itself. */
        if (cost)
            run->scope.hurried_view = NULL;
        if (cost && cost == hpt_sequence_cost(candidate, false))
            run->means = HPT_MEANS_FRESH;
        *played = hpt_run_sequence(run, candidate);
        hpt_shrinker_end_run(shrinker, run);
        int blocked = shrinker->blocked = hpt_newly_refused(candidate, run->sequence);
        json_decref(shrinker->refusal);
        shrinker->refusal =
            blocked == HPT_NONE ? NULL : json_incref(run->sequence->steps[blocked].seen);
        if (run->failure || blocked == HPT_NONE || !json_object_size(run->renewed) ||
            tries == FRESH_TRIES)
            return g_steal_pointer(&run);
    }
}

/* The best has failed again. Its delays have worked, and its message has the real deadline. */
static void refresh_best(hpt_shrinker *shrinker, const hpt_failure *again)
{
    hpt_failure *best = shrinker->finding->failure;
    for (int at = 0; at < MIN(best->sequence->count, again->sequence->count); at++)
        best->sequence->steps[at].delay = again->sequence->steps[at].delay;
    if (shrinker->hurried)
        return;
    /* The divergence speaks of ids and values that the exchanges must have too. */
    json_object_update(best->divergence, again->divergence);
    hpt_sequence_take_journals(best->sequence, again->sequence);
}

/* Runs a candidate once and remembers how it went. True if it failed as the best does. */
static bool run_once(hpt_shrinker *shrinker, const hpt_sequence *candidate, prefix **nodes,
                     bool is_best)
{
    unsigned cost = cost_of(shrinker, candidate);
    int played;
    g_autoptr(hpt_run) run = play(shrinker, candidate, &played);
    shrinker->forgone = 0;
    /* A referee judges once the run is over, and may find fault with an earlier step. */
    if (run->failure && run->failure->sequence->count < run->sequence->count)
        played = run->sequence->steps[run->failure->sequence->count - 1].origin + 1;
    /* The bug itself may keep leases from being reset, and then they save nothing. */
    shrinker->lost_leases += run->creations > cost;
    shrinker->is_fresh |= shrinker->lost_leases > MOST_LOST_LEASES;
    bool ours = hpt_shrinker_owns(shrinker, run->failure);
    /* A write that got lost may have hidden the failure, so the candidate gets another run. */
    if (!run->failure && run->unsure && played && !nodes[played - 1]->excused) {
        nodes[played - 1]->excused = true;
        return false;
    }
    /* A failure of the tear-down says nothing of a prefix, nor of a longer run. */
    bool at_end = run->failure && hpt_failure_is_at_end(run->failure);
    int missed = played - (run->over && (ours || !at_end));
    for (int i = hpt_failure_is_at_end(shrinker->finding->failure) ? candidate->count - 1 : 0;
         i < missed; i++)
        nodes[i]->misses++;
    if (!run->failure)
        return false;

    bool gain = ours && hpt_sequence_compare(run->failure->sequence, HPT_BEST(shrinker)) < 0;
    shrinker->showed_again |= ours;
    shrinker->flaky |= ours && nodes[played - 1]->misses > 0;
    nodes[played - 1]->dead_ends += !ours && !at_end;
    if (gain)
        hpt_shrinker_adopt(shrinker, g_steal_pointer(&run->failure));
    else if (!ours)
        queue_other(shrinker, run);
    else if ((shrinker->is_fresh && hpt_sequence_was_leased(HPT_BEST(shrinker))) ||
             (is_best && shrinker->fresh))
        replace_best(shrinker, g_steal_pointer(&run->failure));
    else
        refresh_best(shrinker, run->failure);
    return ours;
}

static bool worth_running(const hpt_shrinker *shrinker, prefix **nodes, int count)
{
    for (int i = 0; i < count; i++)
        if (nodes[i]->dead_ends >= shrinker->tries)
            return false;
    return nodes[count - 1]->misses < shrinker->tries && !hpt_shrinker_spent(shrinker);
}

/* Simpler choices that give the very same requests need no run. */
static void adopt_choices(hpt_shrinker *shrinker, const hpt_sequence *candidate)
{
    hpt_failure *failure = hpt_failure_copy(shrinker->finding->failure);
    for (int i = 0; i < candidate->count; i++) {
        hpt_choice_sequence_unref(failure->sequence->steps[i].chosen);
        failure->sequence->steps[i].chosen = hpt_choice_sequence_ref(candidate->steps[i].chosen);
    }
    hpt_shrinker_adopt(shrinker, failure);
}

static bool has_same_rules(const hpt_sequence *a, const hpt_sequence *b)
{
    for (int i = 0; i < a->count; i++)
        if (a->steps[i].entry != b->steps[i].entry ||
            memcmp(a->steps[i].refs, b->steps[i].refs,
                   sizeof(int) * (size_t)a->steps[i].entry->use_count) != 0)
            return false;
    return true;
}

bool hpt_shrinker_try(hpt_shrinker *shrinker, hpt_sequence *candidate)
{
    g_autoptr(hpt_sequence) owned G_GNUC_UNUSED = candidate;
    const hpt_sequence *best = HPT_BEST(shrinker);
    if (!candidate->count || hpt_shrinker_spent(shrinker) ||
        hpt_sequence_compare(candidate, best) >= 0)
        return false;

    if (hpt_failure_is(shrinker->finding->failure, HPT_CHECK_RACE) &&
        !hpt_sequence_has_race(candidate))
        return false;

    unsigned gains = shrinker->gains;
    g_autofree prefix **nodes = prefixes(shrinker, candidate), **of_best = NULL;
    if (candidate->count == best->count)
        of_best = prefixes(shrinker, best);
    if (of_best && of_best[best->count - 1] == nodes[best->count - 1]) {
        adopt_choices(shrinker, candidate);
        return true;
    }
    /* A creation is spent on a shorter or cheaper sequence, and only seldom on a prettier one. */
    unsigned cost = cost_of(shrinker, candidate);
    shrinker->forgone += cost ? (unsigned)candidate->count : 0;
    if (cost && candidate->count == best->count && cost == cost_of(shrinker, best) &&
        worth_running(shrinker, nodes, candidate->count) &&
        (!has_same_rules(candidate, best) || shrinker->costly_edits++ >= MOST_COSTLY_EDITS))
        return false;
    /* One more than `tries`, for a run that was inconclusive or excused. */
    for (unsigned i = 0; i <= shrinker->tries && worth_running(shrinker, nodes, candidate->count) &&
                         can_afford(shrinker, candidate);
         i++)
        if (run_once(shrinker, candidate, nodes, false))
            break;
    return shrinker->gains != gains;
}

bool hpt_shrinker_repeat(hpt_shrinker *shrinker)
{
    g_autoptr(hpt_sequence) best = hpt_shrinker_copy_best(shrinker);
    g_autofree prefix **nodes = prefixes(shrinker, best);
    unsigned gains = shrinker->gains;
    bool failed = run_once(shrinker, best, nodes, true);
    shrinker->flaky |= !failed || shrinker->gains != gains;
    return failed;
}
