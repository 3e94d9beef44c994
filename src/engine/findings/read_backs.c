#include "engine/findings/read_backs.h"

#include "engine/run/read_back.h"

#define MOST_MACHINES 4

/* The rule of a write that a finding shows to break the best's law in the best's field; or NULL. */
static hpt_entry *telling_write(const hpt_shrinker *shrinker, const hpt_rulebook *book)
{
    const hpt_failure *best = shrinker->finding->failure;
    g_autoptr(GPtrArray) known = hpt_results_failures(shrinker->session->results);
    for (guint i = 0; i < known->len; i++) {
        const hpt_failure *each = known->pdata[i];
        const hpt_entry *last =
            each->sequence ? each->sequence->steps[each->sequence->count - 1].entry : NULL;
        if (last && !last->reads && !last->creates && hpt_failures_agree_on(each, best, "law") &&
            hpt_failures_agree_on(each, best, "field"))
            return hpt_rulebook_find(book, last->rule->name);
    }
    return NULL;
}

bool hpt_may_read_back(hpt_shrinker *shrinker)
{
    return !hpt_shrinking_has_ended(shrinker->session) && !hpt_shrinker_obstacle(shrinker) &&
           hpt_shrinker_can_repeat(shrinker);
}

GPtrArray *hpt_failing_read_backs(hpt_shrinker *shrinker, const hpt_sequence *steps)
{
    GPtrArray *failures = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_failure_free);
    g_autoptr(hpt_run) run = hpt_shrinker_begin_run(shrinker, steps->book);
    hpt_run_sequence(run, steps);
    if (run->failure)
        g_ptr_array_add(failures, g_steal_pointer(&run->failure));
    hpt_rulebook *book = steps->book;
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (each->rule->probe)
            hpt_run_try_on_each(run, each, failures);
    hpt_entry *write = telling_write(shrinker, book);
    if (write)
        hpt_run_try_on_each(run, write, failures);
    hpt_shrinker_end_run(shrinker, run);
    return failures;
}

static bool has_rule(const hpt_sequence *sequence, const hpt_rule *rule)
{
    for (int at = 0; at < sequence->count; at++)
        if (g_str_equal(sequence->steps[at].entry->rule->name, rule->name))
            return true;
    return false;
}

bool hpt_has_related_finding(hpt_shrinker *shrinker, const hpt_rule *read_back)
{
    g_autoptr(GPtrArray) known = hpt_results_failures(shrinker->session->results);
    for (guint i = 0; i < known->len; i++) {
        const hpt_sequence *steps = ((const hpt_failure *)known->pdata[i])->sequence;
        int write = steps ? hpt_sequence_write_before(steps, steps->count) : HPT_NONE;
        if (write != HPT_NONE && has_rule(HPT_BEST(shrinker), steps->steps[write].entry->rule) &&
            (!read_back ||
             g_str_equal(steps->steps[steps->count - 1].entry->rule->name, read_back->name)))
            return true;
    }
    return false;
}

static bool makes(const hpt_sequence *sequence, int bundle)
{
    for (int at = 0; at < sequence->count; at++)
        if (sequence->steps[at].entry->produces == bundle)
            return true;
    return false;
}

static bool is_covered(const hpt_shrinker *shrinker, const GPtrArray *chosen, const char *rule)
{
    for (guint i = 0; i < chosen->len; i++)
        if (hpt_rulebook_find(((const hpt_sequence *)chosen->pdata[i])->book, rule))
            return true;
    return hpt_rulebook_find(HPT_BEST(shrinker)->book, rule);
}

static bool adds_a_read_back(hpt_shrinker *shrinker, const GPtrArray *chosen,
                             const hpt_sequence *steps)
{
    const hpt_rulebook *book = steps->book;
    for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (each->rule->probe && !is_covered(shrinker, chosen, each->rule->name) &&
            (hpt_has_related_finding(shrinker, each->rule) ||
             (shrinker->session->results->baseline &&
              (!each->use_count || makes(steps, each->uses[0])))))
            return true;
    return false;
}

static hpt_sequence *steps_for(const hpt_sequence *best, int count, hpt_rulebook *book,
                               bool in_part)
{
    if (book->budgeted != best->book->budgeted || book->machine->stateless)
        return NULL;
    /* The instance that the best fails on must keep its label. */
    const hpt_entry *last = best->steps[best->count - 1].entry;
    int bundle = last->use_count ? last->uses[0] : (int)best->book->bundles->len;
    g_autofree bool *keep = g_new(bool, best->count);
    for (int at = 0; at < best->count; at++)
        keep[at] = at < count && (!in_part || best->steps[at].entry->produces == bundle ||
                                  hpt_rulebook_find(book, best->steps[at].entry->rule->name));
    g_autoptr(hpt_sequence) kept = hpt_sequence_keeping(best, keep);
    return hpt_sequence_for_book(kept, book);
}

GPtrArray *hpt_steps_for_other_machines(hpt_shrinker *shrinker, int count, bool in_part)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    const GPtrArray *books = shrinker->session->books;
    GPtrArray *chosen = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_sequence_free);
    for (guint i = 0; i < books->len && chosen->len < MOST_MACHINES; i++) {
        g_autoptr(hpt_sequence) steps = steps_for(best, count, books->pdata[i], in_part);
        if (steps && adds_a_read_back(shrinker, chosen, steps))
            g_ptr_array_add(chosen, g_steal_pointer(&steps));
    }
    return chosen;
}
