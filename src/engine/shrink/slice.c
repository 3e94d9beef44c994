/*
 * The pass that asks the model which steps a failure needs, where a run costs creations. In
 * a = create(); add(a, x); add(a, y); b = fork(a); delete(b, x); list(a), the list lacks x. So the
 * last write stays, and of the others only those that bring x to where that write can act on it.
 */
#include "engine/run/worlds.h"
#include "engine/shrink/passes.h"
#include "engine/shrink/value.h"
#include "util/json.h"

#define DEEPEST 3
/* How many of a sequence's tails are tried on leases. */
#define FREE_CUTS 12

/* What the model says as some of the best's steps are played against it. */
typedef struct story {
    bool is_playable;
    bool culprit_changes;
    /* A bit for each witness that the model had at some time, and had for the failing instance. */
    unsigned had, held;
    json_t *expected; /* by the failing step; NULL if it would not fail */
} story;

typedef struct slicer {
    const hpt_sequence *sequence;
    int culprit;                /* the last write, which may be the failing step */
    const json_t *witnesses[2]; /* a part that is only expected, and one that is only observed */
    bool *needed;
    GArray *spares; /* the other writes, in the order in which they should go */
    bool *keep;
    story whole;
} slicer;

/* A read may show only some fields of what the model holds. */
static bool is_shown_as(const json_t *value, const json_t *part)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)part, key, member)
        if (!hpt_json_equal(json_object_get(value, key), member))
            return false;
    return json_object_size(part) || hpt_json_equal(value, part);
}

static bool contains(const json_t *value, const json_t *part)
{
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        if (contains(member, part))
            return true;
    json_array_foreach (value, i, member)
        if (contains(member, part))
            return true;
    return is_shown_as(value, part);
}

static bool is_held_by(const json_t *value, const char *label, const json_t *part)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if (g_str_equal(key, label) ? contains(member, part) : is_held_by(member, label, part))
            return true;
    return false;
}

/* An element of a list that only the first of the two has, at any depth; or NULL. */
static const json_t *only_in(const json_t *one, const json_t *other, int depth)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (one, i, member)
        if (!hpt_json_contains(other, member))
            return member;
    const json_t *found = NULL;
    json_object_foreach (depth ? (json_t *)one : NULL, key, member)
        found = found ? found : only_in(member, json_object_get(other, key), depth - 1);
    return found;
}

/* A bit for each witness in a value; with a label, only for those under it. */
static unsigned witnesses_in(const slicer *self, const json_t *value, const char *label)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < HPT_COUNT(self->witnesses); i++) {
        const json_t *each = self->witnesses[i];
        bits |= (unsigned)(each && (label ? is_held_by(value, label, each) : contains(value, each)))
                << i;
    }
    return bits;
}

static bool is_playable(const slicer *self, const bool *keep, int at, const json_t *model)
{
    const hpt_record *record = &self->sequence->steps[at];
    hpt_step step = hpt_sequence_step(self->sequence, at);
    for (int use = 0; use < record->entry->use_count; use++)
        if (!keep[record->refs[use]])
            return false;
    return !step.rule->when || step.rule->when(model, &step);
}

static story tell(const slicer *self, const bool *keep)
{
    const hpt_sequence *sequence = self->sequence;
    json_auto_t *model = hpt_rulebook_model(sequence->book);
    const char *label = hpt_sequence_step(sequence, sequence->count - 1).uses[0];
    story told = {true};
    for (int at = 0; at < sequence->count && told.is_playable; at++) {
        if (!keep[at] || !(told.is_playable = is_playable(self, keep, at, model)))
            continue;
        hpt_step step = hpt_sequence_step(sequence, at);
        json_auto_t *before = at == self->culprit ? json_deep_copy(model) : NULL;
        hpt_verdict verdict = step.rule->check(model, &step, sequence->steps[at].seen);
        told.culprit_changes |= before && !json_equal(before, model);
        told.had |= witnesses_in(self, model, NULL);
        told.held |= witnesses_in(self, model, label);
        if (at + 1 == sequence->count && verdict.outcome >= HPT_NOT_YET)
            told.expected = json_pack("[O?, O?]", json_object_get(verdict.detail, "path"),
                                      json_object_get(verdict.detail, "expected"));
        hpt_verdict_clear(&verdict);
    }
    return told;
}

static bool is_same_story(const slicer *self, const story *part)
{
    const story *whole = &self->whole;
    if (!part->is_playable || !part->expected || part->culprit_changes != whole->culprit_changes ||
        part->had != whole->had || part->held != whole->held)
        return false;
    unsigned expected = witnesses_in(self, whole->expected, NULL);
    if (!whole->had && !expected)
        return hpt_json_equal(part->expected, whole->expected);
    return hpt_json_equal(json_array_get(part->expected, 0), json_array_get(whole->expected, 0)) &&
           witnesses_in(self, part->expected, NULL) == expected;
}

static bool can_drop(void *data, const bool *marks)
{
    slicer *self = data;
    const hpt_sequence *sequence = self->sequence;
    g_autofree bool *keep = g_memdup2(self->keep, (gsize)sequence->count);
    for (guint i = 0; i < self->spares->len; i++)
        keep[g_array_index(self->spares, int, i)] &= !marks[i];
    for (int at = 0; at < sequence->count; at++)
        for (int use = 0; use < sequence->steps[at].entry->use_count; use++)
            keep[at] &= keep[sequence->steps[at].refs[use]];
    story part = tell(self, keep);
    bool is_same = is_same_story(self, &part);
    json_decref(part.expected);
    if (is_same)
        memcpy(self->keep, keep, (size_t)sequence->count);
    return is_same;
}

static bool is_near(const slicer *self, int at)
{
    const hpt_record *record = &self->sequence->steps[at];
    bool near = !record->label;
    for (int use = 0; use < record->entry->use_count; use++)
        near &= self->needed[record->refs[use]];
    return near;
}

/* Writes to other instances go first, and then the latest. */
static void drop_spares(slicer *self)
{
    g_array_set_size(self->spares, 0);
    for (int near = 0; near < 2; near++)
        for (int at = self->sequence->count - 1; at >= 0; at--)
            if (self->keep[at] && !self->needed[at] && is_near(self, at) == near)
                g_array_append_val(self->spares, at);
    hpt_sift(self->spares->len, true, can_drop, self);
}

/* Which makers a lease stands in for. */
typedef enum leasing {
    FOR_ALL,
    FOR_THOSE_THAT_USE_NOTHING,
    FOR_NONE,
    LEASINGS
} leasing;

static hpt_sequence *with_leases(const hpt_sequence *sequence, leasing which)
{
    hpt_sequence *edited = hpt_sequence_copy(sequence, sequence->count);
    for (int at = 0; at + 1 < edited->count; at++) {
        hpt_record *record = &edited->steps[at];
        hpt_entry *leasable = record->entry->creates && record->label
                                  ? hpt_rulebook_leasable(edited->book, record->entry->produces)
                                  : NULL;
        if (!leasable || which == FOR_NONE || (which != FOR_ALL && record->entry->use_count))
            continue;
        record->entry = leasable;
        json_decref(record->args);
        record->args = json_object();
        g_clear_pointer(&record->chosen, hpt_choice_sequence_unref);
    }
    return edited;
}

/* The candidates that one way of leasing gives. */
typedef struct slices {
    hpt_sequence *least; /* what the model needs for the same story */
    hpt_sequence *near;  /* with every write to those instances */
    bool is_plausible;   /* the model tells the same story with these leases */
} slices;

static slices slices_of(const slicer *original, leasing which)
{
    g_autoptr(hpt_sequence) sequence = with_leases(original->sequence, which);
    int last = sequence->count - 1;
    g_autofree bool *needed = g_new0(bool, sequence->count), *keep = g_new(bool, sequence->count);
    g_autoptr(GArray) spares = g_array_new(FALSE, FALSE, sizeof(int));
    slicer self = {sequence,
                   original->culprit,
                   {original->witnesses[0], original->witnesses[1]},
                   needed,
                   spares,
                   keep,
                   original->whole};
    needed[last] = needed[self.culprit] = true;
    json_auto_t *model = hpt_rulebook_model(sequence->book);
    for (int at = last; at >= 0; at--)
        for (int use = 0; needed[at] && use < sequence->steps[at].entry->use_count; use++)
            needed[sequence->steps[at].refs[use]] = true;
    /* A step that readied an instance may not apply to a lease, which is ready. */
    for (int at = 0; at <= last; at++) {
        keep[at] = needed[at] ||
                   (!sequence->steps[at].entry->reads && is_playable(&self, keep, at, model));
        hpt_step step = hpt_sequence_step(sequence, at);
        if (keep[at] && at < last)
            hpt_model_advance(model, &step, sequence->steps[at].seen);
    }
    g_autofree bool *writes = g_memdup2(keep, (gsize)sequence->count);
    story all = tell(&self, keep);
    slices made = {.is_plausible = self.whole.expected && is_same_story(&self, &all)};
    json_decref(all.expected);
    /* A step may be needed only for another, which goes later. */
    for (int round = 0; round < 2 && made.is_plausible; round++)
        drop_spares(&self);
    for (int at = 0; at < last && !made.is_plausible; at++)
        keep[at] = needed[at];
    made.least = hpt_sequence_keeping(sequence, keep);
    /* The model knows nothing of what a service keeps by mistake. */
    for (int at = 0; at < last; at++)
        keep[at] |= writes[at] && is_near(&self, at);
    made.near = hpt_sequence_keeping(sequence, keep);
    return made;
}

static bool try_copy(hpt_shrinker *shrinker, const hpt_sequence *sequence)
{
    return hpt_shrinker_try(shrinker, hpt_sequence_copy(sequence, sequence->count));
}

/* A write may do to a lease what it did not to the instance that failed. So it tries without some.
 */
static bool try_parts_for_free(hpt_shrinker *shrinker, const hpt_sequence *near)
{
    if (hpt_sequence_cost(near, true))
        return false;
    g_autofree bool *keep = g_new(bool, near->count);
    for (int from = 0; from < near->count; from += 1 + near->count / FREE_CUTS) {
        for (int at = 0; at < near->count; at++)
            keep[at] = at >= from || near->steps[at].label;
        if (hpt_shrinker_try(shrinker, hpt_sequence_keeping(near, keep)))
            return true;
    }
    for (int rule = 0; rule < near->book->count; rule++) {
        for (int at = 0; at < near->count; at++)
            keep[at] = near->steps[at].entry->rank != rule || near->steps[at].label ||
                       at + 1 == near->count;
        if (hpt_shrinker_try(shrinker, hpt_sequence_keeping(near, keep)))
            return true;
    }
    return false;
}

/* The least first, and of each size first the one with the most leases. */
static void try_slices(hpt_shrinker *shrinker, const slices *all)
{
    const slices *on_leases = &all[FOR_ALL], *usual = &all[FOR_THOSE_THAT_USE_NOTHING],
                 *fresh = &all[FOR_NONE];
    bool is_free = !hpt_sequence_cost(on_leases->least, true);
    if (!shrinker->is_fresh &&
        (((is_free || on_leases->is_plausible) && try_copy(shrinker, on_leases->least)) ||
         try_copy(shrinker, usual->least) || (is_free && try_copy(shrinker, on_leases->near)) ||
         try_parts_for_free(shrinker, usual->near) || try_copy(shrinker, usual->near)))
        return;
    if (!try_copy(shrinker, fresh->least))
        try_copy(shrinker, fresh->near);
}

void hpt_shrink_by_model(hpt_shrinker *shrinker)
{
    g_autoptr(hpt_failure) best = hpt_failure_copy(shrinker->finding->failure);
    const hpt_sequence *sequence = best->sequence;
    if (!hpt_shrinker_is_costly(shrinker) || hpt_failure_is(best, HPT_CHECK_RACE) ||
        hpt_failure_is_at_end(best))
        return;
    const json_t *expected = json_object_get(best->divergence, "expected"),
                 *observed = json_object_get(best->divergence, "observed");
    slicer self = {sequence,
                   sequence->count - 1,
                   {only_in(expected, observed, DEEPEST), only_in(observed, expected, DEEPEST)}};
    while (self.culprit > 0 && sequence->steps[self.culprit].entry->reads)
        self.culprit--;
    g_autofree bool *keep = g_new(bool, sequence->count);
    for (int at = 0; at < sequence->count; at++)
        keep[at] = at + 1 == sequence->count || !sequence->steps[at].entry->reads;
    self.whole = tell(&self, keep);
    slices all[LEASINGS];
    for (leasing which = 0; which < LEASINGS; which++)
        all[which] = slices_of(&self, which);
    try_slices(shrinker, all);
    for (leasing which = 0; which < LEASINGS; which++) {
        hpt_sequence_free(all[which].least);
        hpt_sequence_free(all[which].near);
    }
    json_decref(self.whole.expected);
}
