/*
 * The pass that guesses a race's two steps. Sixty steps that fail one time in twenty cannot be cut
 * down piece by piece, since each cut needs some eighty runs. But nearly every race comes down to
 * a = create(); update(a) | delete(a); get(a), of which there are few, and short ones. So all of
 * those are run in turn, more and more often, until one fails.
 */
#include "engine/shrink/passes.h"

/* A race that shows one time in twenty is missed in so many runs once in 700. */
#define MOST_TRIES 128
/* The less likely guesses get one run for so many of the others. */
#define LONG_SHOT 4
#define MOST_GUESSES 8 /* of each sort */
/* Read-backs follow each race, so the damage of an earlier one seldom waits to be seen. */
#define LATEST_RACES 2

typedef struct guesses {
    const hpt_sequence *whole;
    GPtrArray *likely, *long_shots; /* hpt_sequence */
} guesses;

/* Whether a step uses an instance, or one that was made from it. */
static bool reaches(const hpt_sequence *sequence, int at, int instance)
{
    const hpt_record *record = &sequence->steps[at];
    for (int use = 0; use < record->entry->use_count; use++)
        if (record->refs[use] == instance ||
            hpt_sequence_refers(sequence, record->refs[use], instance))
            return true;
    return false;
}

/* Whether two steps go for one instance, or make two of a kind. */
static bool meet(const hpt_sequence *sequence, int a, int b)
{
    const hpt_record *one = &sequence->steps[a], *other = &sequence->steps[b];
    for (int use = 0; use < one->entry->use_count; use++)
        if (reaches(sequence, b, one->refs[use]))
            return true;
    for (int use = 0; use < other->entry->use_count; use++)
        if (reaches(sequence, a, other->refs[use]))
            return true;
    return one->label && one->entry->produces == other->entry->produces;
}

static void keep_makers(const hpt_sequence *sequence, bool *keep)
{
    for (int at = sequence->count - 1; at >= 0; at--)
        for (int use = 0; keep[at] && use < sequence->steps[at].entry->use_count; use++)
            keep[sequence->steps[at].refs[use]] = true;
}

/* The last read too: it may give a racing step its ETag, or the model a value to count from. */
static void keep_history(const hpt_sequence *sequence, int race, bool *keep)
{
    int last_read = HPT_NONE;
    for (int at = 0; at < race; at++) {
        const hpt_record *record = &sequence->steps[at];
        bool is_related = false;
        for (int use = 0; use < record->entry->use_count; use++)
            is_related |= keep[record->refs[use]];
        if (is_related && record->entry->reads)
            last_read = at;
        else
            keep[at] |= is_related;
    }
    if (last_read != HPT_NONE)
        keep[last_read] = true;
    keep_makers(sequence, keep);
}

/* Adds the steps that `keep` marks, of which only those of the race at `race` still race. */
static void guess(const guesses *self, GPtrArray *sort, int race, const bool *keep)
{
    g_autoptr(hpt_sequence) all = hpt_sequence_copy(self->whole, self->whole->count);
    for (int at = 0, end = hpt_sequence_race_end(all, race); at < all->count; at++)
        if (at < race || at >= end)
            all->steps[at].branch = 0;
    if (sort->len < MOST_GUESSES)
        g_ptr_array_add(sort, hpt_sequence_keeping(all, keep));
}

/* The racing steps `a` and `b`, or with HPT_NONE the whole race: bare, and with their history. */
static void guess_both_ways(const guesses *self, int race, int a, int b, bool is_likely)
{
    const hpt_sequence *whole = self->whole;
    int last = whole->count - 1, end = hpt_sequence_race_end(whole, race);
    g_autofree bool *keep = g_new0(bool, whole->count);
    for (int at = race; at < end; at++)
        keep[at] = a == HPT_NONE || at == a || at == b;
    keep[last] |= last >= end;
    keep_makers(whole, keep);
    guess(self, is_likely ? self->likely : self->long_shots, race, keep);
    keep_history(whole, race, keep);
    if (is_likely || a == HPT_NONE)
        guess(self, self->long_shots, race, keep);
}

static bool is_likely_pair(const hpt_sequence *whole, int a, int b)
{
    int last = whole->count - 1;
    bool is_seen_in_race = whole->steps[last].branch;
    return meet(whole, a, b) &&
           (is_seen_in_race ? !whole->steps[a].entry->reads || !whole->steps[b].entry->reads
                            : !whole->steps[a].entry->reads && !whole->steps[b].entry->reads);
}

static void guess_at(const guesses *self, int race, bool is_last)
{
    const hpt_sequence *whole = self->whole;
    int end = hpt_sequence_race_end(whole, race);
    guess_both_ways(self, race, HPT_NONE, HPT_NONE, false);
    for (int a = race; a < end; a++)
        for (int b = a + 1; b < end; b++)
            if (whole->steps[a].branch != whole->steps[b].branch)
                guess_both_ways(self, race, a, b, is_last && is_likely_pair(whole, a, b));
}

static bool try_each(hpt_shrinker *shrinker, const GPtrArray *sort, unsigned tries)
{
    shrinker->tries = tries;
    for (guint i = 0; i < sort->len; i++) {
        const hpt_sequence *each = sort->pdata[i];
        if (hpt_shrinker_try(shrinker, hpt_sequence_copy(each, each->count)))
            return true;
    }
    return false;
}

void hpt_shrink_to_racing_pair(hpt_shrinker *shrinker)
{
    g_autoptr(hpt_sequence) whole = hpt_shrinker_copy_best(shrinker);
    g_autoptr(GPtrArray) likely = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_sequence_free),
                         long_shots =
                             g_ptr_array_new_with_free_func((GDestroyNotify)hpt_sequence_free);
    int race = whole->count;
    for (int i = 0; i < LATEST_RACES && (race = hpt_sequence_race_before(whole, race)) != HPT_NONE;
         i++)
        guess_at(&(guesses){whole, likely, long_shots}, race, i == 0);
    unsigned usual = shrinker->tries;
    for (unsigned tries = LONG_SHOT; tries <= MOST_TRIES; tries *= 2)
        if (try_each(shrinker, likely, tries) || try_each(shrinker, long_shots, tries / LONG_SHOT))
            break;
    shrinker->tries = usual;
}
