#include "engine/run/delete_races.h"

#include "engine/run/read_back.h"

#define RACES 8 /* in a run */
#define MAKING_TRIES 3

static bool may_race(hpt_entry *entry)
{
    return entry->use_count == 1 && !entry->rule->alone && !entry->reads && !entry->rule->revives &&
           entry->produces == HPT_NONE && !g_atomic_pointer_get(&entry->skipped);
}

static hpt_entry *consumer_of(const hpt_rulebook *book, int bundle)
{
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (may_race(each) && each->rule->consumes && each->uses[0] == bundle)
            return each;
    return NULL;
}

static unsigned weight_of(const hpt_rulebook *book, hpt_entry *write)
{
    if (!may_race(write) || write->rule->consumes || !consumer_of(book, write->uses[0]))
        return 0;
    return write->rule->weight ? write->rule->weight : HPT_USUAL_WEIGHT;
}

bool hpt_has_delete_races(const hpt_rulebook *book)
{
    const hpt_machine *machine = book->machine;
    if (!machine->uses_deleted || machine->never_races || machine->stateless || book->budgeted)
        return false;
    for (int i = 0; i < book->count; i++)
        if (book->entries[i].creates)
            return false;
    for (int i = 0; i < book->count; i++)
        if (weight_of(book, &book->entries[i]))
            return true;
    return false;
}

static int live_instance(const hpt_run *run, int bundle)
{
    for (int step = run->sequence->count - 1; step >= 0; step--)
        if (run->sequence->steps[step].entry->produces == bundle &&
            HPT_INSTANCE(run, step) == HPT_INSTANCE_LIVE)
            return step;
    return HPT_NONE;
}

/* Makes an instance by the simplest rule, and what that needs. Returns its step, or HPT_NONE. */
static int make(hpt_run *run, int bundle, int depth)
{
    hpt_rulebook *book = run->sequence->book;
    hpt_record plan = {book->entries};
    while (plan.entry < book->entries + book->count && plan.entry->produces != bundle)
        plan.entry++;
    if (plan.entry == book->entries + book->count || depth > (int)book->bundles->len)
        return HPT_NONE;
    for (int use = 0; use < plan.entry->use_count; use++) {
        int needed = plan.entry->uses[use], there = live_instance(run, needed);
        if ((plan.refs[use] = there == HPT_NONE ? make(run, needed, depth + 1) : there) == HPT_NONE)
            return HPT_NONE;
    }
    for (int i = 0, step = run->sequence->count; i < MAKING_TRIES;
         i++, step = run->sequence->count) {
        if (!hpt_run_step(run, &plan))
            continue;
        if (HPT_INSTANCE(run, step) == HPT_INSTANCE_LIVE) {
            hpt_run_read_back_instance(run, step);
            return step;
        }
    }
    return HPT_NONE;
}

/* False if there is no use in going on. */
static bool race_with_delete(hpt_run *run, hpt_entry *write)
{
    int instance = make(run, write->uses[0], 0), first = run->sequence->count;
    /* Code in this process is not called from several threads unless it says that it may be. */
    if (instance == HPT_NONE || (!run->scope.requests && !run->scope.machine->thread_safe))
        return false;
    /* Another worker may have found the delete to be untestable. */
    hpt_entry *consumer = consumer_of(run->sequence->book, write->uses[0]);
    if (!consumer)
        return false;
    hpt_run_enter(run, &(hpt_record){write, {instance}, .branch = 1});
    hpt_run_enter(run, &(hpt_record){consumer, {instance}, .branch = 2});
    if (hpt_run_race(run, first))
        hpt_run_read_back_since(run, first);
    return true;
}

void hpt_play_delete_races(hpt_run *run, hpt_random *random)
{
    hpt_rulebook *book = run->sequence->book;
    g_autofree unsigned *weights = g_new(unsigned, book->count);
    run->random = random;
    run->gathers = true;
    unsigned total = 0;
    for (int i = 0; i < book->count; i++)
        total += weights[i] = weight_of(book, &book->entries[i]);
    for (int i = 0; i < RACES && total && !run->over &&
                    !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING);
         i++)
        if (!race_with_delete(
                run, &book->entries[hpt_random_weighted(random, weights, (size_t)book->count)]))
            break;
}
