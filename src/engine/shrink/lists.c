/* The pass that cuts elements out of lists, and joins lists that are elements. */
#include "engine/shrink/spans.h"
#include "engine/shrink/value.h"

typedef struct list {
    const hpt_place *at;
    const hpt_span *elements;
    guint count;
} list;

/* The log without the marked elements. */
static hpt_log *without(const list *self, const bool *marks)
{
    const hpt_log *log = self->at->log;
    hpt_log *script = hpt_log_new();
    guint done = 0;
    for (guint i = 0; i < self->count; i++) {
        if (!marks[i])
            continue;
        hpt_log_add_range(script, log, done, self->elements[i].start);
        done = self->elements[i].end;
    }
    hpt_log_add_range(script, log, done, log->choices->len);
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
static hpt_choice *drawn_length(const list *self, hpt_log *script)
{
    bool forced = HPT_CHOICE(self->at->log, self->elements[self->count - 1].start)->min == 1;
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
static void renumber(const list *self, const bool *marks, hpt_log *script)
{
    const hpt_log *log = self->at->log;
    guint start = self->at->span->start;
    guint end = self->at->span->end + script->choices->len - log->choices->len;
    bool holds_positions = true;
    for (guint i = start; i < self->at->span->end; i++)
        holds_positions &=
            HPT_CHOICE(log, i)->kind != HPT_CHOICE_INT || is_position(self, HPT_CHOICE(log, i));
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
    hpt_log *adjusted = without(self, marks);
    hpt_choice *length = drawn_length(self, adjusted);
    if (length)
        length->value -= marked_before(marks, self->count);
    renumber(self, marks, adjusted);
    return hpt_place_try(self->at, adjusted) ||
           (!length && hpt_place_try(self->at, without(self, marks)));
}

/* The end of an inner list and the "one more?" after it go wherever the border is marked. */
static bool try_joining(void *data, const bool *marks)
{
    const list *self = data;
    g_autofree hpt_span *borders = g_new(hpt_span, self->count - 1);
    for (guint i = 0; i + 1 < self->count; i++)
        borders[i] = (hpt_span){.start = self->elements[i].end - 1, self->elements[i].end + 1};
    return hpt_place_try(self->at, without(&(list){self->at, borders, self->count - 1}, marks));
}

static bool holds_only_lists(const list *self)
{
    const hpt_log *log = self->at->log;
    guint found = 0, label = g_str_hash(HPT_LIST_LABEL);
    for (guint i = (guint)self->at->index; i < log->spans->len && found < self->count; i++)
        found += HPT_SPAN(log, i)->label == label &&
                 HPT_SPAN(log, i)->start == self->elements[found].start + 1 &&
                 HPT_SPAN(log, i)->end == self->elements[found].end;
    return found == self->count;
}

/* [[0], [0]] becomes [[0, 0]]. A join comes first, since one list is cut in fewer runs than many.
 */
static bool shorten(const hpt_place *at)
{
    if (at->span->label != g_str_hash(HPT_LIST_LABEL))
        return false;
    g_autoptr(GArray) children = hpt_place_children(at);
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
    hpt_edit edits[] = {hpt_place_edit(pair[0].at, without(&pair[0], marks)),
                        hpt_place_edit(pair[1].at, without(&pair[1], marks))};
    return hpt_shrinker_try_edits(pair->at->shrinker, edits, 2);
}

/* add([a, b]); find([a, b]) becomes add([b]); find([b]): two steps' lists have to line up. */
static bool shorten_with_twin(const hpt_place *at)
{
    g_autoptr(GArray) ours = hpt_place_children(at);
    if (at->span->label != g_str_hash(HPT_LIST_LABEL) || ours->len < 2)
        return false;
    for (int step = at->step + 1; step < HPT_BEST(at->shrinker)->count; step++) {
        g_autoptr(hpt_log) log = hpt_log_ref(HPT_BEST(at->shrinker)->steps[step].log);
        for (int i = 0; log && i < (int)log->spans->len; i++) {
            hpt_place twin = {at->shrinker, step, log, i, HPT_SPAN(log, i)};
            g_autoptr(GArray) theirs = hpt_place_children(&twin);
            list pair[] = {{at, (const hpt_span *)ours->data, ours->len},
                           {&twin, (const hpt_span *)theirs->data, theirs->len}};
            if (twin.span->label == at->span->label && theirs->len == ours->len &&
                hpt_sift(ours->len, false, try_cutting_both, pair))
                return true;
        }
    }
    return false;
}

void hpt_shrink_lists(hpt_shrinker *shrinker)
{
    hpt_each_span(shrinker, shorten);
    hpt_each_span(shrinker, shorten_with_twin);
}
