/* The pass that cuts elements out of lists, and joins lists that are elements. */
#include "engine/shrink/spans.h"
#include "engine/shrink/value.h"

typedef struct list {
    const hpt_span_ref *at;
    const hpt_span *elements;
    guint count;
} list;

/* The choice sequence without the marked elements. */
static hpt_choice_sequence *without(const list *self, const bool *marks)
{
    const hpt_choice_sequence *chosen = self->at->chosen;
    hpt_choice_sequence *script = hpt_choice_sequence_new();
    guint done = 0;
    for (guint i = 0; i < self->count; i++) {
        if (!marks[i])
            continue;
        hpt_choice_sequence_add_range(script, chosen, done, self->elements[i].start);
        done = self->elements[i].end;
    }
    hpt_choice_sequence_add_range(script, chosen, done, chosen->choices->len);
    return script;
}

static int64_t marked_before(const bool *marks, int64_t position)
{
    int64_t count = 0;
    for (int64_t i = 0; i < position; i++)
        count += marks[i];
    return count;
}

/* Where the bounds forced the length, the latest number before the list that equals it. */
static hpt_choice *drawn_length(const list *self, hpt_choice_sequence *script)
{
    bool forced = HPT_CHOICE(self->at->chosen, self->elements[self->count - 1].start)->min == 1;
    for (guint i = self->at->span->start; forced && i-- > 0;)
        if (HPT_CHOICE(script, i)->kind == HPT_CHOICE_INT &&
            HPT_CHOICE(script, i)->value == self->count && HPT_CHOICE(script, i)->min < self->count)
            return HPT_CHOICE(script, i);
    return NULL;
}

static bool is_position(const list *self, const hpt_choice *choice)
{
    return choice->kind == HPT_CHOICE_INT && choice->value >= 0 && choice->value < self->count;
}

/* Keeps each number that may be a position in the list pointing at the same element. */
static void renumber(const list *self, const bool *marks, hpt_choice_sequence *script)
{
    const hpt_choice_sequence *chosen = self->at->chosen;
    guint start = self->at->span->start;
    guint end = self->at->span->end + script->choices->len - chosen->choices->len;
    bool holds_positions = true;
    for (guint i = start; i < self->at->span->end; i++)
        holds_positions &= HPT_CHOICE(chosen, i)->kind != HPT_CHOICE_INT ||
                           is_position(self, HPT_CHOICE(chosen, i));
    for (guint i = start; i < script->choices->len; i++) {
        hpt_choice *choice = HPT_CHOICE(script, i);
        if (is_position(self, choice) &&
            (i < end ? holds_positions : choice->max == self->count - 1))
            choice->value -= marked_before(marks, choice->value);
    }
}

/*
 * [1, 2, 900, 3] becomes [900]. A list whose length was drawn before it, or that has positions
 * drawn in it, survives the loss of an element only if those numbers go down with it.
 */
static bool try_cutting(void *data, const bool *marks)
{
    const list *self = data;
    hpt_choice_sequence *adjusted = without(self, marks);
    hpt_choice *length = drawn_length(self, adjusted);
    if (length)
        length->value -= marked_before(marks, self->count);
    renumber(self, marks, adjusted);
    return hpt_span_ref_try(self->at, adjusted) ||
           (!length && hpt_span_ref_try(self->at, without(self, marks)));
}

/* The end of an inner list and the "one more?" after it go wherever the border is marked. */
static bool try_joining(void *data, const bool *marks)
{
    const list *self = data;
    g_autofree hpt_span *borders = g_new(hpt_span, self->count - 1);
    for (guint i = 0; i + 1 < self->count; i++)
        borders[i] = (hpt_span){.start = self->elements[i].end - 1, self->elements[i].end + 1};
    return hpt_span_ref_try(self->at, without(&(list){self->at, borders, self->count - 1}, marks));
}

static bool holds_only_lists(const list *self)
{
    const hpt_choice_sequence *chosen = self->at->chosen;
    guint found = 0, label = g_str_hash(HPT_LIST_LABEL);
    for (guint i = (guint)self->at->index; i < chosen->spans->len && found < self->count; i++)
        found += HPT_SPAN(chosen, i)->label == label &&
                 HPT_SPAN(chosen, i)->start == self->elements[found].start + 1 &&
                 HPT_SPAN(chosen, i)->end == self->elements[found].end;
    return found == self->count;
}

/* [[0], [0]] becomes [[0, 0]]. Joins come first: one list is cut in fewer runs than many. */
static bool shorten(const hpt_span_ref *at)
{
    if (at->span->label != g_str_hash(HPT_LIST_LABEL))
        return false;
    g_autoptr(GArray) children = hpt_span_ref_children(at);
    list self = {at, (const hpt_span *)children->data, children->len};
    bool halving = !at->shrinker->settled;
    if (self.count > 1 && holds_only_lists(&self) &&
        hpt_sift(self.count - 1, halving, try_joining, &self))
        return true;
    hpt_sift(self.count, halving, try_cutting, &self);
    return false;
}

static bool try_cutting_both(void *data, const bool *marks)
{
    const list *pair = data;
    hpt_edit edits[] = {hpt_span_ref_edit(pair[0].at, without(&pair[0], marks)),
                        hpt_span_ref_edit(pair[1].at, without(&pair[1], marks))};
    return hpt_shrinker_try_edits(pair->at->shrinker, edits, 2);
}

/* add([a, b]); find([a, b]) becomes add([b]); find([b]): two steps' lists have to line up. */
static bool shorten_in_pairs(const hpt_span_ref *at)
{
    g_autoptr(GArray) ours = hpt_span_ref_children(at);
    if (at->span->label != g_str_hash(HPT_LIST_LABEL) || ours->len < 2)
        return false;
    for (int step = at->step + 1; step < HPT_BEST(at->shrinker)->count; step++) {
        g_autoptr(hpt_choice_sequence) chosen =
            hpt_choice_sequence_ref(HPT_BEST(at->shrinker)->steps[step].chosen);
        for (int i = 0; chosen && i < (int)chosen->spans->len; i++) {
            hpt_span_ref partner = {at->shrinker, step, chosen, i, HPT_SPAN(chosen, i)};
            g_autoptr(GArray) theirs = hpt_span_ref_children(&partner);
            list pair[] = {{at, (const hpt_span *)ours->data, ours->len},
                           {&partner, (const hpt_span *)theirs->data, theirs->len}};
            if (partner.span->label == at->span->label && theirs->len == ours->len &&
                hpt_sift(ours->len, false, try_cutting_both, pair))
                return true;
        }
    }
    return false;
}

void hpt_shrink_lists(hpt_shrinker *shrinker)
{
    hpt_each_span(shrinker, shorten);
    hpt_each_span(shrinker, shorten_in_pairs);
}
