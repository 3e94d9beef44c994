#include "engine/findings/shares.h"

#include "engine/run/plan.h"

/* Leases get one creation in so many, and at least the two that one run may need. */
#define LEASE_PART 7
#define FEWEST_LEASES 2

bool hpt_run_is_in_shard(const hpt_options *options, size_t machine, unsigned number)
{
    return !options->shards || (machine + number) % options->shards == options->shard - 1;
}

/* Gives one creation at a time to the run that is furthest from its goal. Returns those left. */
static unsigned fill(GArray *runs, guint first, unsigned (*goal)(const hpt_rulebook *book),
                     bool evenly, unsigned left)
{
    for (; left; left--) {
        hpt_planned_run *neediest = NULL;
        int most = G_MININT;
        for (guint i = first; i < runs->len; i++) {
            hpt_planned_run *each = &g_array_index(runs, hpt_planned_run, i);
            int lack = (int)goal(each->book) - (int)each->creations,
                claim = evenly ? -(int)each->creations : lack;
            neediest = lack > 0 && claim > most ? each : neediest;
            most = lack > 0 ? MAX(most, claim) : most;
        }
        if (!neediest)
            break;
        neediest->creations++;
    }
    return left;
}

hpt_shares hpt_shares_of(const hpt_options *options, hpt_rulebook *const *books, size_t count,
                         unsigned creations)
{
    hpt_shares shares = {g_array_new(FALSE, FALSE, sizeof(hpt_planned_run))};
    for (size_t i = 0; i < count && !shares.leases; i++)
        if (books[i]->budgeted && hpt_plan_can_lease(books[i]))
            shares.leases = MIN(creations, MAX(FEWEST_LEASES, options->max_creates / LEASE_PART));
    unsigned left = creations - shares.leases;
    for (unsigned number = 0; number < options->runs && left; number++) {
        guint first = shares.runs->len;
        unsigned needed = 0;
        for (size_t i = 0; i < count; i++) {
            unsigned needs = books[i]->budgeted ? hpt_plan_needs(books[i]) : 0;
            needed += needs;
            if (needs && hpt_run_is_in_shard(options, i, number))
                g_array_append_vals(shares.runs, &(hpt_planned_run){books[i], number}, 1);
        }
        /* Only the first round is worth playing in part. */
        if (!needed || (number && left < needed)) {
            g_array_set_size(shares.runs, first);
            break;
        }
        left = fill(shares.runs, first, hpt_plan_needs, true, left);
        left = fill(shares.runs, first, hpt_plan_wants, false, left);
    }
    for (guint i = shares.runs->len; i-- > 0;)
        if (!g_array_index(shares.runs, hpt_planned_run, i).creations)
            g_array_remove_index(shares.runs, i);
    return shares;
}

void hpt_shares_clear(hpt_shares *shares)
{
    g_clear_pointer(&shares->runs, g_array_unref);
}
