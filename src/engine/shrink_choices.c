/* The passes that lower single choices, equal choices together, and pairs of numbers. */
#include "engine/lower.h"
#include "engine/shrinker.h"

/* How many later numbers each number is paired with. */
#define PAIR_REACH 4

typedef struct position {
    int step;
    guint index;
} position;

/* Choices that are changed together, in the logs as they were when the attempt began. */
typedef struct group {
    hpt_shrinker *shrinker;
    hpt_sequence *base;
    GArray *positions; /* in order */
} group;

#define POSITION(self, i) g_array_index((self)->positions, position, i)

static void group_clear(group *self)
{
    hpt_sequence_free(self->base);
    g_array_unref(self->positions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(group, group_clear)

static group group_of(hpt_shrinker *shrinker, position first)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    group self = {shrinker, hpt_sequence_copy(best, best->count),
                  g_array_new(FALSE, FALSE, sizeof first)};
    g_array_append_val(self.positions, first);
    return self;
}

static const hpt_choice *choice_at(const hpt_sequence *sequence, position at)
{
    return HPT_CHOICE(sequence->steps[at.step].log, at.index);
}

/* Moves `at` to the first choice at or after it. False when there is none. */
static bool seek(const hpt_sequence *sequence, position *at)
{
    for (; at->step < sequence->count; at->step++, at->index = 0)
        if (sequence->steps[at->step].log &&
            at->index < sequence->steps[at->step].log->choices->len)
            return true;
    return false;
}

/* Lowering an alternative changes how many choices follow it, within its innermost span. */
static hpt_fence fence_around(const hpt_log *log, guint index)
{
    for (int i = (int)log->spans->len - 1; i >= 0; i--) {
        const hpt_span *span = HPT_SPAN(log, i);
        bool is_more = span->label == g_str_hash(HPT_ELEMENT_LABEL) && span->start == index;
        if (span->start <= index && index < span->end && !is_more)
            return (hpt_fence){i, span->end, span->end};
    }
    return HPT_NO_FENCE;
}

/* Tries values[0] at the first position, values[stride] at the second, and so on. */
static bool try_values(const group *self, const hpt_choice *values, size_t stride)
{
    g_autofree hpt_edit *edits = g_new(hpt_edit, self->positions->len);
    int count = 0;
    for (guint next = 0; next < self->positions->len; count++) {
        position first = POSITION(self, next);
        const hpt_log *log = self->base->steps[first.step].log;
        edits[count] = (hpt_edit){first.step, hpt_log_new(), fence_around(log, first.index)};
        for (guint i = 0; i < log->choices->len; i++) {
            bool changed = next < self->positions->len && POSITION(self, next).step == first.step &&
                           POSITION(self, next).index == i;
            hpt_log_add(edits[count].script,
                        changed ? &values[next++ * stride] : HPT_CHOICE(log, i));
        }
    }
    return hpt_shrinker_try_edits(self->shrinker, edits, count);
}

static bool holds_everywhere(void *data, const hpt_choice *value)
{
    return try_values(data, value, 0);
}

static bool equal_values(const hpt_choice *a, const hpt_choice *b)
{
    return a->kind == b->kind && a->kind != HPT_CHOICE_BOOL && a->alphabet == b->alphabet &&
           (a->kind == HPT_CHOICE_INT ? a->value == b->value : hpt_choice_compare(a, b) == 0);
}

/* create("qx"); create("qx") fails as a duplicate: the two names can only get simpler together. */
static void lower_with_equals(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    const hpt_choice *choice = choice_at(self.base, at);
    for (position other = {at.step, at.index + 1}; seek(self.base, &other); other.index++)
        if (equal_values(choice, choice_at(self.base, other)))
            g_array_append_val(self.positions, other);
    if (self.positions->len > 1)
        hpt_lower(choice, holds_everywhere, &self);
}

static void lower_alone(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    hpt_lower(choice_at(self.base, at), holds_everywhere, &self);
}

static void each_choice(hpt_shrinker *shrinker, void (*lower)(hpt_shrinker *, position))
{
    for (position at = {0}; seek(HPT_BEST(shrinker), &at); at.index++)
        if (!hpt_choice_is_simplest(choice_at(HPT_BEST(shrinker), at)))
            lower(shrinker, at);
}

void hpt_shrink_choices(hpt_shrinker *shrinker)
{
    each_choice(shrinker, lower_with_equals);
    each_choice(shrinker, lower_alone);
}

/* Lowers the first of a pair by `amount`, and moves the second as far, `along` or against it. */
static bool shift(const group *self, uint64_t amount, bool along)
{
    hpt_choice values[] = {*choice_at(self->base, POSITION(self, 0)),
                           *choice_at(self->base, POSITION(self, 1))};
    int64_t simplest = hpt_simplest_int(&values[0]);
    int64_t bound = (values[0].value > simplest) == along ? values[1].min : values[1].max;
    if (amount > hpt_distance(values[1].value, bound))
        return false;
    values[0].value = hpt_towards(values[0].value, simplest, amount);
    values[1].value = hpt_towards(values[1].value, bound, amount);
    return try_values(self, values, 1);
}

/* 1000, 1001 fails for their difference, and becomes 0, 1. */
static bool keep_difference(void *data, uint64_t amount)
{
    return shift(data, amount, true);
}

/* 40, 60 fails for their sum, and becomes 0, 100. */
static bool keep_sum(void *data, uint64_t amount)
{
    return shift(data, amount, false);
}

static void lower_in_pairs(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    const hpt_choice *first = choice_at(self.base, at);
    uint64_t most = hpt_distance(first->value, hpt_simplest_int(first));
    g_array_set_size(self.positions, 2);
    int reach = first->kind == HPT_CHOICE_INT ? PAIR_REACH : 0;
    for (position other = {at.step, at.index + 1}; reach && seek(self.base, &other);
         other.index++) {
        const hpt_choice *second = choice_at(self.base, other);
        if (second->kind != HPT_CHOICE_INT || hpt_choice_is_simplest(second))
            continue;
        POSITION(&self, 1) = other;
        if (hpt_largest(most, keep_difference, &self) || hpt_largest(most, keep_sum, &self))
            return;
        reach--;
    }
}

void hpt_shrink_pairs(hpt_shrinker *shrinker)
{
    each_choice(shrinker, lower_in_pairs);
}
