/* The pass that makes races smaller. */
#include "engine/shrink/passes.h"

static bool begins_race(const hpt_sequence *sequence, int at)
{
    return sequence->steps[at].branch && (!at || !sequence->steps[at - 1].branch);
}

/* The steps in their order, with `moved` taken out and, unless `to` is HPT_NONE, put there. */
static hpt_sequence *with_step_moved(const hpt_sequence *sequence, int moved, int to)
{
    g_autofree int *order = g_new(int, sequence->count);
    int count = 0;
    for (int i = 0; i < sequence->count; i++) {
        if (i == to)
            order[count++] = moved;
        if (i != moved)
            order[count++] = i;
    }
    return hpt_sequence_select(sequence, order, count);
}

/* [a; b | c] becomes a; [b | c]. */
static bool move_into_prefix(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    int first = at;
    while (!begins_race(best, first))
        if (best->steps[--first].branch == best->steps[at].branch)
            return false;
    hpt_sequence *candidate = with_step_moved(best, at, first);
    candidate->steps[first].branch = 0;
    return hpt_shrinker_try(shrinker, candidate);
}

/* Of several races in a run, one does the damage, and the others can be plain steps. */
static bool call_in_turn(hpt_shrinker *shrinker, int first)
{
    hpt_sequence *candidate = hpt_shrinker_copy_best(shrinker);
    for (int at = first, end = hpt_sequence_race_end(candidate, first); at < end; at++)
        candidate->steps[at].branch = 0;
    return hpt_shrinker_try(shrinker, candidate);
}

void hpt_shrink_races(hpt_shrinker *shrinker)
{
    for (int at = 0; at < HPT_BEST(shrinker)->count; at++)
        if (begins_race(HPT_BEST(shrinker), at))
            call_in_turn(shrinker, at);
    for (int at = HPT_BEST(shrinker)->count - 1; at >= 0; at--) {
        const hpt_sequence *best = HPT_BEST(shrinker);
        if (at < best->count && best->steps[at].branch &&
            !hpt_shrinker_try(shrinker, with_step_moved(best, at, HPT_NONE)))
            move_into_prefix(shrinker, at);
    }
}
