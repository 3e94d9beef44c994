/* The passes that simplify, replace and reorder whole arguments and whole spans of choices. */
#include "engine/shrink/spans.h"

#include "engine/shrink/value.h"

/* So few parts of a value are likely to be needed, each of them, and are tried one by one. */
#define FEW_PARTS 5

void hpt_each_span(hpt_shrinker *shrinker, bool (*edit)(const hpt_span_ref *at))
{
    for (int step = 0, index = HPT_NONE; step < HPT_BEST(shrinker)->count;) {
        g_autoptr(hpt_choice_sequence) chosen =
            hpt_choice_sequence_ref(HPT_BEST(shrinker)->steps[step].chosen);
        if (!chosen || index >= (int)chosen->spans->len) {
            step++;
            index = HPT_NONE;
            continue;
        }
        hpt_span whole = {.end = chosen->choices->len, .parent = HPT_NONE};
        index += !edit(&(hpt_span_ref){shrinker, step, chosen, index,
                                       index == HPT_NONE ? &whole : HPT_SPAN(chosen, index)});
    }
}

GArray *hpt_span_ref_children(const hpt_span_ref *at)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(hpt_span));
    for (guint i = (guint)(at->index + 1);
         i < at->chosen->spans->len && HPT_SPAN(at->chosen, i)->parent >= at->index; i++)
        if (HPT_SPAN(at->chosen, i)->parent == at->index)
            g_array_append_vals(children, HPT_SPAN(at->chosen, i), 1);
    return children;
}

hpt_edit hpt_span_ref_edit(const hpt_span_ref *at, hpt_choice_sequence *script)
{
    guint end = at->span->end + script->choices->len - at->chosen->choices->len;
    return (hpt_edit){at->step, script, {at->index, end, end}};
}

bool hpt_span_ref_try(const hpt_span_ref *at, hpt_choice_sequence *script)
{
    hpt_edit edit = hpt_span_ref_edit(at, script);
    return hpt_shrinker_try_edits(at->shrinker, &edit, 1);
}

/* Spans with one label may still differ in kind. A script that mixes them up is not worth a run. */
static bool try_if_it_fits(const hpt_span_ref *at, hpt_choice_sequence *script)
{
    g_autoptr(hpt_choice_sequence) owned = script;
    g_autoptr(hpt_choice_sequence) drawn =
        hpt_shrinker_redraw(at->shrinker, hpt_span_ref_edit(at, hpt_choice_sequence_ref(script)));
    bool fits = drawn && drawn->choices->len == script->choices->len;
    for (guint i = 0; fits && i < script->choices->len; i++)
        fits = HPT_CHOICE(drawn, i)->kind == HPT_CHOICE(script, i)->kind;
    return fits && hpt_span_ref_try(at, g_steal_pointer(&owned));
}

static bool is_simplest(const hpt_choice_sequence *chosen, guint start, guint end)
{
    while (start < end && hpt_choice_is_simplest(HPT_CHOICE(chosen, start)))
        start++;
    return start == end;
}

/* The steps whose arguments are being sifted. */
typedef struct steps {
    hpt_shrinker *shrinker;
    int *positions;
    int count;
} steps;

static bool try_simplest_steps(void *data, const bool *marks)
{
    const steps *self = data;
    g_autofree hpt_edit *edits = g_new(hpt_edit, self->count);
    int count = 0;
    for (int i = 0; i < self->count; i++)
        if (marks[i])
            edits[count++] = (hpt_edit){self->positions[i], NULL, HPT_NO_FENCE};
    return hpt_shrinker_try_edits(self->shrinker, edits, count);
}

void hpt_shrink_all_arguments(hpt_shrinker *shrinker)
{
    int count = HPT_BEST(shrinker)->count;
    g_autofree hpt_edit *edits = g_new(hpt_edit, count);
    for (int i = 0; i < count; i++)
        edits[i] = (hpt_edit){i, NULL, HPT_NO_FENCE};
    hpt_shrinker_try_edits(shrinker, edits, count);
}

/* Most steps' arguments have no part in the failure. */
void hpt_shrink_arguments(hpt_shrinker *shrinker)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    g_autofree int *positions = g_new(int, best->count);
    steps self = {shrinker, positions};
    for (int i = 0; i < best->count; i++) {
        const hpt_choice_sequence *chosen = best->steps[i].chosen;
        if (!chosen || !is_simplest(chosen, 0, chosen->choices->len))
            positions[self.count++] = i;
    }
    hpt_sift((size_t)self.count, !shrinker->settled && self.count > FEW_PARTS, try_simplest_steps,
             &self);
}

/* A span directly inside another, or a choice that is in none of those. */
typedef struct part {
    int span; /* or HPT_NONE */
    guint start, end;
} part;

typedef struct parts {
    const hpt_span_ref *at;
    GArray *list;
} parts;

static GArray *parts_to_simplify(const hpt_span_ref *at)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(part));
    const guint element = g_str_hash(HPT_ELEMENT_LABEL);
    guint next = (guint)(at->index + 1);
    for (guint start = at->span->start + (at->span->label == element); start < at->span->end;) {
        while (next < at->chosen->spans->len && (HPT_SPAN(at->chosen, next)->start < start ||
                                                 HPT_SPAN(at->chosen, next)->end <= start))
            next++;
        const hpt_span *child = next < at->chosen->spans->len ? HPT_SPAN(at->chosen, next) : NULL;
        bool is_span = child && child->start == start;
        part found = {is_span ? (int)next : HPT_NONE, start, is_span ? child->end : start + 1};
        if (!is_simplest(at->chosen, start + (is_span && child->label == element), found.end))
            g_array_append_val(list, found);
        start = found.end;
    }
    return list;
}

/* `chosen` (taken) with one part simplest, as a new choice sequence; NULL if it is discarded. */
static hpt_choice_sequence *with_simplest(const hpt_span_ref *at, hpt_choice_sequence *chosen,
                                          const part *which)
{
    g_autoptr(hpt_choice_sequence) before G_GNUC_UNUSED = chosen;
    /* A draw from a model that has changed since may have come out quite differently. */
    if (which->end > chosen->choices->len || at->index >= (int)chosen->spans->len)
        return NULL;
    if (which->span != HPT_NONE)
        return hpt_shrinker_redraw(at->shrinker,
                                   (hpt_edit){at->step,
                                              hpt_choice_sequence_ref(chosen),
                                              {which->span, which->start, which->end}});
    /* A choice of another kind does not fit, and so is drawn as the simplest. */
    bool is_bool = HPT_CHOICE(chosen, which->start)->kind == HPT_CHOICE_BOOL;
    hpt_choice_sequence *script = hpt_choice_sequence_new();
    hpt_choice_sequence_add_range(script, chosen, 0, which->start);
    hpt_choice_sequence_add(script, &(hpt_choice){is_bool ? HPT_CHOICE_INT : HPT_CHOICE_BOOL});
    hpt_choice_sequence_add_range(script, chosen, which->end, chosen->choices->len);
    guint end = at->index == HPT_NONE ? 0 : HPT_SPAN(chosen, at->index)->end;
    return hpt_shrinker_redraw(at->shrinker, (hpt_edit){at->step, script, {at->index, end, end}});
}

/* From the last to the first, so that each part is still where it was. */
static bool try_simplest_parts(void *data, const bool *marks)
{
    const parts *self = data;
    hpt_choice_sequence *chosen = hpt_choice_sequence_ref(self->at->chosen);
    for (guint i = self->list->len; chosen && i-- > 0;)
        if (marks[i])
            chosen = with_simplest(self->at, chosen, &g_array_index(self->list, part, i));
    return chosen && hpt_shrinker_try_edits(self->at->shrinker,
                                            &(hpt_edit){self->at->step, chosen, HPT_NO_FENCE}, 1);
}

/* {"a": [3, 1], "b": 7, "c": "xy"} becomes {"a": [], "b": 7, "c": ""}. */
static bool simplify_parts(const hpt_span_ref *at)
{
    g_autoptr(GArray) list = parts_to_simplify(at);
    hpt_sift(list->len, !at->shrinker->settled && list->len > FEW_PARTS, try_simplest_parts,
             &(parts){at, list});
    return false;
}

void hpt_shrink_spans(hpt_shrinker *shrinker)
{
    hpt_each_span(shrinker, simplify_parts);
}

/* (1 + (2 / 0)) becomes (2 / 0). */
static bool hoist(const hpt_span_ref *at)
{
    const hpt_span *outer = at->span;
    for (guint i = (guint)(at->index + 1); at->index != HPT_NONE && i < at->chosen->spans->len &&
                                           HPT_SPAN(at->chosen, i)->parent >= at->index;
         i++) {
        const hpt_span *inner = HPT_SPAN(at->chosen, i);
        if (inner->label != outer->label)
            continue;
        hpt_choice_sequence *script = hpt_choice_sequence_new();
        hpt_choice_sequence_add_range(script, at->chosen, 0, outer->start);
        hpt_choice_sequence_add_range(script, at->chosen, inner->start, inner->end);
        hpt_choice_sequence_add_range(script, at->chosen, outer->end, at->chosen->choices->len);
        if (try_if_it_fits(at, script))
            return true;
    }
    return false;
}

void hpt_shrink_by_hoisting(hpt_shrinker *shrinker)
{
    hpt_each_span(shrinker, hoist);
}

static int compare_spans(const void *left, const void *right, void *chosen)
{
    const hpt_span *a = left, *b = right;
    int order = 0;
    for (guint i = 0; !order && a->start + i < a->end && b->start + i < b->end; i++)
        order = hpt_choice_compare(HPT_CHOICE((hpt_choice_sequence *)chosen, a->start + i),
                                   HPT_CHOICE((hpt_choice_sequence *)chosen, b->start + i));
    return order;
}

/* Tries the `count` children from `first` on in their order of simplicity. */
static bool try_sorted(const hpt_span_ref *at, const hpt_span *first, guint count)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof *first);
    g_array_sort_with_data(g_array_append_vals(sorted, first, count), compare_spans, at->chosen);
    if (memcmp(sorted->data, first, count * sizeof *first) == 0)
        return false;
    hpt_choice_sequence *script = hpt_choice_sequence_new();
    guint done = 0;
    for (guint i = 0; i < count; done = first[i++].end) {
        const hpt_span *span = &g_array_index(sorted, hpt_span, i);
        hpt_choice_sequence_add_range(script, at->chosen, done, first[i].start);
        hpt_choice_sequence_add_range(script, at->chosen, span->start, span->end);
    }
    hpt_choice_sequence_add_range(script, at->chosen, done, at->chosen->choices->len);
    return try_if_it_fits(at, script);
}

/* [2, 1, 0] becomes [0, 1, 2]: each run of spans with one label at once, or else two neighbours. */
static bool sort_children(const hpt_span_ref *at)
{
    g_autoptr(GArray) list = hpt_span_ref_children(at);
    const hpt_span *children = (const hpt_span *)list->data;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && children[end].label == children[first].label)
            end++;
        if (try_sorted(at, &children[first], end - first))
            return true;
        for (guint i = first; i + 1 < end; i++)
            if (try_sorted(at, &children[i], 2))
                return true;
    }
    return false;
}

void hpt_shrink_by_sorting(hpt_shrinker *shrinker)
{
    hpt_each_span(shrinker, sort_children);
}
