/* The passes that simplify whole arguments and whole spans of choices. */
#include "engine/lower.h"
#include "engine/shrinker.h"

/* One span of one step of the best, as it was when the attempt began. */
typedef struct place {
    hpt_shrinker *shrinker;
    int step;
    hpt_log *log;
    int index;
    const hpt_span *span;
} place;

/* All arguments simplest at once, then step by step: most have no part in the failure. */
void hpt_shrink_arguments(hpt_shrinker *shrinker)
{
    int count = HPT_BEST(shrinker)->count;
    g_autofree hpt_edit *edits = g_new(hpt_edit, count);
    for (int i = 0; i < count; i++)
        edits[i] = (hpt_edit){i, NULL, HPT_NO_FENCE};
    if (hpt_shrinker_try_edits(shrinker, edits, count))
        return;
    for (int i = 0; i < HPT_BEST(shrinker)->count; i++)
        hpt_shrinker_try_edits(shrinker, &edits[i], 1);
}

/* The log with the choices [start, end) replaced by its choices [from, to). */
static hpt_log *spliced(const hpt_log *log, guint start, guint end, guint from, guint to)
{
    hpt_log *script = hpt_log_new();
    hpt_log_add_range(script, log, 0, start);
    hpt_log_add_range(script, log, from, to);
    hpt_log_add_range(script, log, end, log->choices->len);
    return script;
}

static bool try_script(const place *at, hpt_log *script, hpt_fence fence)
{
    return hpt_shrinker_try_edits(at->shrinker, &(hpt_edit){at->step, script, fence}, 1);
}

/* [[3, 1], [2]] becomes [[], [2]]. */
static bool make_simplest(const place *at)
{
    hpt_fence fence = {at->index, at->span->start, at->span->end};
    return try_script(at, hpt_log_ref(at->log), fence);
}

/* The next span with the same parent and label, or NULL. */
static const hpt_span *next_sibling(const hpt_log *log, const hpt_span *span)
{
    for (const hpt_span *other = span + 1; other < HPT_SPAN(log, log->spans->len); other++)
        if (other->parent == span->parent)
            return other->label == span->label ? other : NULL;
    return NULL;
}

static bool cut_elements(void *data, uint64_t count)
{
    const place *at = data;
    const hpt_span *last = at->span;
    while (--count)
        last = next_sibling(at->log, last);
    return try_script(at, spliced(at->log, at->span->start, last->end, 0, 0), HPT_NO_FENCE);
}

/*
 * A list whose length was drawn before it, or whose elements are positions in it, survives the loss
 * of an element only if those numbers go down with it.
 */
static bool cut_and_count_down(const place *at)
{
    const hpt_span *list = HPT_SPAN(at->log, at->span->parent);
    bool length_was_drawn = HPT_CHOICE(at->log, at->span->start)->min == 1 && list->start > 0;
    hpt_log *script = spliced(at->log, at->span->start, at->span->end, 0, 0);
    guint first = length_was_drawn ? list->start - 1 : list->start;
    guint end = length_was_drawn ? list->start : script->choices->len;
    for (guint i = first; i < end; i++) {
        hpt_choice *choice = HPT_CHOICE(script, i);
        choice->value -= choice->kind == HPT_CHOICE_INT && choice->value > MAX(choice->min, 0);
    }
    return try_script(at, script, HPT_NO_FENCE);
}

/* [1, 2, 3, 900] becomes [900]: the cut grows while it works. */
static bool cut(const place *at)
{
    if (at->span->label != g_str_hash(HPT_ELEMENT_LABEL))
        return false;
    uint64_t most = 0;
    for (const hpt_span *span = at->span; span; span = next_sibling(at->log, span))
        most++;
    return hpt_largest(most, cut_elements, (void *)at) || cut_and_count_down(at);
}

/* How many elements of its list come before an element, and how many after. */
static void count_siblings(const hpt_log *log, const hpt_span *element, int around[2])
{
    around[0] = around[1] = 0;
    for (const hpt_span *other = HPT_SPAN(log, 0); other < HPT_SPAN(log, log->spans->len); other++)
        if (other != element && other->parent == element->parent && other->label == element->label)
            around[other > element]++;
}

/* add([a, b]); find([a, b]) becomes add([b]); find([b]): two steps' lists have to line up. */
static bool cut_in_two_steps(const place *at)
{
    int ours[2], theirs[2];
    count_siblings(at->log, at->span, ours);
    if (at->span->label != g_str_hash(HPT_ELEMENT_LABEL) || ours[0] + ours[1] == 0)
        return false;
    for (int step = at->step + 1; step < HPT_BEST(at->shrinker)->count; step++) {
        const hpt_log *log = HPT_BEST(at->shrinker)->steps[step].log;
        for (guint i = 0; log && i < log->spans->len; i++) {
            const hpt_span *twin = HPT_SPAN(log, i);
            count_siblings(log, twin, theirs);
            if (twin->label != at->span->label || memcmp(ours, theirs, sizeof ours) != 0)
                continue;
            hpt_edit edits[] = {
                {at->step, spliced(at->log, at->span->start, at->span->end, 0, 0), HPT_NO_FENCE},
                {step, spliced(log, twin->start, twin->end, 0, 0), HPT_NO_FENCE},
            };
            if (hpt_shrinker_try_edits(at->shrinker, edits, 2))
                return true;
        }
    }
    return false;
}

/* (1 + (2 / 0)) becomes (2 / 0). */
static bool hoist(const place *at)
{
    const hpt_span *end = HPT_SPAN(at->log, at->log->spans->len), *outer = at->span;
    for (const hpt_span *inner = outer + 1; inner < end && inner->start < outer->end; inner++) {
        if (inner->label != outer->label)
            continue;
        guint stop = outer->start + inner->end - inner->start;
        if (try_script(at, spliced(at->log, outer->start, outer->end, inner->start, inner->end),
                       (hpt_fence){at->index, stop, stop}))
            return true;
    }
    return false;
}

/* [1, 0] becomes [0, 1]. */
static bool swap_with_sibling(const place *at)
{
    const hpt_span *first = at->span, *second = next_sibling(at->log, first);
    if (!second)
        return false;
    hpt_log *script = hpt_log_new();
    hpt_log_add_range(script, at->log, 0, first->start);
    hpt_log_add_range(script, at->log, second->start, second->end);
    hpt_log_add_range(script, at->log, first->end, second->start);
    hpt_log_add_range(script, at->log, first->start, first->end);
    hpt_log_add_range(script, at->log, second->end, at->log->choices->len);
    return try_script(at, script, HPT_NO_FENCE);
}

/* [[0], [0]] becomes [[0, 0]]: the end of one inner list and the start of the next go. */
static bool join_with_sibling(const place *at)
{
    const hpt_span *second = next_sibling(at->log, at->span);
    return second && at->span->end - at->span->start > 1 &&
           HPT_CHOICE(at->log, at->span->end - 1)->kind == HPT_CHOICE_BOOL &&
           try_script(at, spliced(at->log, at->span->end - 1, second->start + 1, 0, 0),
                      HPT_NO_FENCE);
}

/* Applies `edit` to each span of each step, and again to the same place while it works. */
static void each_span(hpt_shrinker *shrinker, bool (*edit)(const place *))
{
    for (int step = 0, index = 0; step < HPT_BEST(shrinker)->count;) {
        g_autoptr(hpt_log) log = hpt_log_ref(HPT_BEST(shrinker)->steps[step].log);
        if (!log || index >= (int)log->spans->len) {
            step++;
            index = 0;
        } else if (!edit(&(place){shrinker, step, log, index, HPT_SPAN(log, index)})) {
            index++;
        }
    }
}

void hpt_shrink_spans(hpt_shrinker *shrinker)
{
    static bool (*const edits[])(const place *) = {
        hoist, cut, cut_in_two_steps, make_simplest, join_with_sibling, swap_with_sibling};
    for (size_t i = 0; i < HPT_COUNT(edits); i++)
        each_span(shrinker, edits[i]);
}
