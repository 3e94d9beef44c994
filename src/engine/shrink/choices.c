/* The passes that lower single choices, close choices together, and pairs of numbers. */
#include "engine/shrink/passes.h"
#include "engine/shrink/value.h"

/* How many later numbers each number is paired with. */
#define PAIR_REACH 3
/* Numbers are close if their distance from simplest is this many times the gap between them. */
#define CLOSENESS 16

typedef struct position {
    int step;
    guint index;
} position;

/* Choices that are changed together, in the best as it was when the attempt began. */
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
    group self = {shrinker, hpt_shrinker_copy_best(shrinker),
                  g_array_new(FALSE, FALSE, sizeof first)};
    g_array_append_val(self.positions, first);
    return self;
}

static const hpt_choice *choice_at(const hpt_sequence *sequence, position at)
{
    return HPT_CHOICE(sequence->steps[at.step].chosen, at.index);
}

/* Moves `at` to the first choice at or after it. False when there is none. */
static bool seek(const hpt_sequence *sequence, position *at)
{
    for (; at->step < sequence->count; at->step++, at->index = 0)
        if (sequence->steps[at->step].chosen &&
            at->index < sequence->steps[at->step].chosen->choices->len)
            return true;
    return false;
}

/* Lowering an alternative changes how many choices follow it, within its innermost span. */
static hpt_fence fence_around(const hpt_choice_sequence *chosen, guint index)
{
    for (int i = (int)chosen->spans->len - 1; i >= 0; i--) {
        const hpt_span *span = HPT_SPAN(chosen, i);
        bool is_more = span->label == g_str_hash(HPT_ELEMENT_LABEL) && span->start == index;
        if (span->start <= index && index < span->end && !is_more)
            return (hpt_fence){i, span->end, span->end};
    }
    return HPT_NO_FENCE;
}

/* Tries a value for each position. */
static bool try_values(const group *self, const hpt_choice *values)
{
    g_autofree hpt_edit *edits = g_new(hpt_edit, self->positions->len);
    int count = 0;
    for (guint next = 0; next < self->positions->len; count++) {
        position first = POSITION(self, next);
        const hpt_choice_sequence *chosen = self->base->steps[first.step].chosen;
        edits[count] =
            (hpt_edit){first.step, hpt_choice_sequence_new(), fence_around(chosen, first.index)};
        for (guint i = 0; i < chosen->choices->len; i++) {
            bool changed = next < self->positions->len && POSITION(self, next).step == first.step &&
                           POSITION(self, next).index == i;
            hpt_choice_sequence_add(edits[count].script,
                                    changed ? &values[next++] : HPT_CHOICE(chosen, i));
        }
    }
    return hpt_shrinker_try_edits(self->shrinker, edits, count);
}

/* Moves `number` as far as from `from` to `to`. False if that leaves its bounds. */
static bool move_like(hpt_choice *number, int64_t from, int64_t to)
{
    int64_t bound = to > from ? number->max : number->min;
    uint64_t distance = hpt_distance(from, to);
    if (distance > hpt_distance(number->value, bound))
        return false;
    number->value = hpt_towards(number->value, bound, distance);
    return true;
}

/* Gives the first choice this value. Other integers move along with it, and the rest copy it. */
static bool holds_together(void *data, const hpt_choice *value)
{
    const group *self = data;
    g_autofree hpt_choice *values = g_new(hpt_choice, self->positions->len);
    int64_t from = choice_at(self->base, POSITION(self, 0))->value;
    for (guint i = 0; i < self->positions->len; i++) {
        bool moves = i && value->kind == HPT_CHOICE_INT;
        values[i] = moves ? *choice_at(self->base, POSITION(self, i)) : *value;
        if (moves && !move_like(&values[i], from, value->value))
            return false;
    }
    return try_values(self, values);
}

static uint64_t size_of(const hpt_choice *number)
{
    return hpt_distance(number->value, hpt_simplest_int(number));
}

static bool are_close(const hpt_choice *a, const hpt_choice *b)
{
    if (a->kind != b->kind || a->kind == HPT_CHOICE_BOOL || a->alphabet != b->alphabet)
        return false;
    return a->kind == HPT_CHOICE_INT
               ? hpt_distance(a->value, b->value) <= size_of(a) / CLOSENESS && size_of(b)
               : hpt_choice_compare(a, b) == 0;
}

static void lower_group(hpt_shrinker *shrinker, position at, bool same_bounds)
{
    g_auto(group) self = group_of(shrinker, at);
    const hpt_choice *choice = choice_at(self.base, at);
    for (position next = {at.step, at.index + 1}; seek(self.base, &next); next.index++) {
        const hpt_choice *other = choice_at(self.base, next);
        if (are_close(choice, other) &&
            (!same_bounds || (other->min == choice->min && other->max == choice->max)))
            g_array_append_val(self.positions, next);
    }
    if (self.positions->len > 1)
        hpt_shrink_value(choice, holds_together, &self);
}

/* create("qx"); create("qx") fails as a duplicate: the two names can only get simpler together. */
static void lower_with_its_like(hpt_shrinker *shrinker, position at)
{
    lower_group(shrinker, at, true);
}

/* Small numbers are often equal by chance, so those with other bounds join only now. */
static void lower_with_close_ones(hpt_shrinker *shrinker, position at)
{
    lower_group(shrinker, at, false);
}

static void lower_alone(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    hpt_shrink_value(choice_at(self.base, at), holds_together, &self);
}

static void each_choice(hpt_shrinker *shrinker, void (*lower)(hpt_shrinker *, position))
{
    for (position at = {0}; seek(HPT_BEST(shrinker), &at); at.index++)
        if (!hpt_choice_is_simplest(choice_at(HPT_BEST(shrinker), at)))
            lower(shrinker, at);
}

/* Makes the next integer that is not simplest the second of a pair. False if there is none. */
static bool next_partner(group *self)
{
    position other = POSITION(self, self->positions->len - 1);
    g_array_set_size(self->positions, 2);
    for (other.index++; seek(self->base, &other); other.index++) {
        const hpt_choice *choice = choice_at(self->base, other);
        POSITION(self, 1) = other;
        if (choice->kind == HPT_CHOICE_INT && size_of(choice))
            return choice_at(self->base, POSITION(self, 0))->kind == HPT_CHOICE_INT;
    }
    return false;
}

/* The bounds of a machine word, in which a sum wraps round. */
static bool is_word(const hpt_choice *number)
{
    uint64_t span = hpt_distance(number->min, number->max);
    return span == UINT8_MAX || span == UINT16_MAX || span == UINT32_MAX || span == UINT64_MAX;
}

/* 40, 60 fails for their sum, and becomes 0, 100; or 20, 80 if that is the second's bound. */
static bool pour_into_partner(const group *self)
{
    hpt_choice values[] = {*choice_at(self->base, POSITION(self, 0)),
                           *choice_at(self->base, POSITION(self, 1))};
    int64_t simplest = hpt_simplest_int(&values[0]), start = values[0].value;
    int64_t bound = start > simplest ? values[1].max : values[1].min;
    int64_t other_bound = start > simplest ? values[1].min : values[1].max;
    uint64_t all = size_of(&values[0]), moved = MIN(all, hpt_distance(values[1].value, bound));
    values[0].value = hpt_towards(start, simplest, moved);
    values[1].value = hpt_towards(values[1].value, bound, moved);
    if (moved && try_values(self, values))
        return true;
    if (moved == all || !is_word(&values[1]) || all - moved > hpt_distance(bound, other_bound))
        return false;
    values[0].value = simplest;
    values[1].value = hpt_towards(other_bound, bound, all - moved - 1);
    return try_values(self, values);
}

/* One run here can save the search for each of two thresholds that were only one. */
static void pour_if_large(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    if (next_partner(&self) && size_of(choice_at(self.base, at)) > CLOSENESS)
        pour_into_partner(&self);
}

void hpt_shrink_choices(hpt_shrinker *shrinker)
{
    each_choice(shrinker, lower_with_its_like);
    each_choice(shrinker, lower_with_close_ones);
    each_choice(shrinker, pour_if_large);
    each_choice(shrinker, lower_alone);
}

/* 50, 90 fails for their difference, and becomes 0, 40. */
static void keep_difference(group *self)
{
    hpt_choice first = *choice_at(self->base, POSITION(self, 0)), nearer = first;
    nearer.value = hpt_towards(first.value, hpt_simplest_int(&first), 1);
    if ((first.value < 0) == (choice_at(self->base, POSITION(self, 1))->value < 0) &&
        holds_together(self, &nearer))
        hpt_shrink_value(&nearer, holds_together, self);
}

static void lower_in_pairs(hpt_shrinker *shrinker, position at)
{
    g_auto(group) self = group_of(shrinker, at);
    unsigned gains = shrinker->gains;
    for (int i = 0; i < PAIR_REACH && shrinker->gains == gains && next_partner(&self); i++)
        if (!pour_into_partner(&self))
            keep_difference(&self);
}

void hpt_shrink_pairs(hpt_shrinker *shrinker)
{
    each_choice(shrinker, lower_in_pairs);
}
