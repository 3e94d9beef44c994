#include "engine/choices/choices.h"

#include <math.h>

/* The usual number of elements that a list has beyond its minimum. */
#define USUAL_LIST 4.0
/* The most letters beyond its minimum that stand in for a proposed text. */
#define USUAL_LETTERS 16
#define LAST_CODE_POINT 0x10ffff

struct hpt_choices {
    hpt_random *random;
    const hpt_choice_sequence *script;
    hpt_choice_sequence *chosen;
    int open_span;
    guint cursor; /* in the script */
    hpt_fence fence;
    bool discarded;
};

static hpt_choices *choices_new(hpt_random *random, const hpt_choice_sequence *script)
{
    hpt_choices *choices = g_new(hpt_choices, 1);
    *choices =
        (hpt_choices){random, script, hpt_choice_sequence_new(), .open_span = -1, .fence.span = -1};
    return choices;
}

hpt_choices *hpt_choices_random(hpt_random *random)
{
    return choices_new(random, NULL);
}

hpt_choices *hpt_choices_scripted(const hpt_choice_sequence *script)
{
    return choices_new(NULL, script);
}

void hpt_choices_fence(hpt_choices *choices, const hpt_fence *fence)
{
    choices->fence = *fence;
}

void hpt_choices_free(hpt_choices *choices)
{
    hpt_choice_sequence_unref(choices->chosen);
    g_free(choices);
}

hpt_choice_sequence *hpt_choices_made(hpt_choices *choices)
{
    while (choices->open_span >= 0)
        hpt_span_end(choices);
    return choices->discarded ? NULL : choices->chosen;
}

bool hpt_assume(hpt_choices *choices, bool condition)
{
    choices->discarded |= !condition;
    return condition;
}

void hpt_span_begin(hpt_choices *choices, const char *label)
{
    hpt_span span = {g_str_hash(label), choices->chosen->choices->len,
                     .parent = choices->open_span};
    choices->open_span = (int)choices->chosen->spans->len;
    g_array_append_val(choices->chosen->spans, span);
}

void hpt_span_end(hpt_choices *choices)
{
    g_return_if_fail(choices->open_span >= 0);
    hpt_span *span = HPT_SPAN(choices->chosen, choices->open_span);
    span->end = choices->chosen->choices->len;
    if (choices->open_span == choices->fence.span) {
        choices->cursor = choices->fence.resume;
        choices->fence.span = -1;
    }
    choices->open_span = span->parent;
}

static GArray *fitted_units(const hpt_choice *bounds, const hpt_choice *wanted)
{
    guint length = wanted ? wanted->units->len : 0;
    GArray *units = hpt_units_new((size_t)CLAMP((int64_t)length, bounds->min, bounds->max));
    for (guint i = 0; i < MIN(length, units->len); i++)
        if (HPT_UNIT(wanted->units, i) < bounds->alphabet)
            HPT_UNIT(units, i) = HPT_UNIT(wanted->units, i);
    return units;
}

static const hpt_choice *next_in_script(hpt_choices *choices, hpt_choice_kind kind)
{
    guint at = choices->cursor++;
    bool in_fence =
        choices->fence.span >= 0 && choices->fence.span < (int)choices->chosen->spans->len;
    if (!choices->script || at >= choices->script->choices->len ||
        (in_fence && at >= choices->fence.limit))
        return NULL;
    return HPT_CHOICE(choices->script, at)->kind == kind ? HPT_CHOICE(choices->script, at) : NULL;
}

static void follow_script(hpt_choices *choices, hpt_choice *choice)
{
    const hpt_choice *wanted = next_in_script(choices, choice->kind);
    if (hpt_choice_has_units(choice))
        choice->units = fitted_units(choice, wanted);
    else if (choice->kind == HPT_CHOICE_FLOAT)
        choice->real = wanted && wanted->real >= choice->low && wanted->real <= choice->high
                           ? wanted->real
                           : hpt_simplest_float(choice);
    else
        choice->value = wanted && wanted->value >= choice->min && wanted->value <= choice->max
                            ? wanted->value
                            : hpt_simplest_int(choice);
}

/* False once the draw is discarded: simplest choices bring it to an end soonest. */
static bool at_random(hpt_choices *choices)
{
    hpt_assume(choices, choices->chosen->choices->len < HPT_MAX_CHOICES);
    return choices->random && !choices->discarded;
}

/* Takes the choice's units. The result is valid until the next choice. */
static const hpt_choice *record(hpt_choices *choices, hpt_choice *choice)
{
    g_array_append_vals(choices->chosen->choices, choice, 1);
    return HPT_CHOICE(choices->chosen, choices->chosen->choices->len - 1);
}

/* Empty bounds discard the draw, since they are often computed from earlier choices. */
static const hpt_choice *choose_biased(hpt_choices *choices, hpt_choice choice)
{
    if (!hpt_assume(choices, choice.min <= choice.max && choice.low <= choice.high)) {
        choice.max = choice.min;
        choice.high = choice.low;
    }
    if (at_random(choices))
        hpt_random_fill(choices->random, &choice);
    else
        follow_script(choices, &choice);
    return record(choices, &choice);
}

bool hpt_draw_bool(hpt_choices *choices, double probability)
{
    hpt_choice choice = {HPT_CHOICE_BOOL, .min = probability >= 1, .max = probability > 0};
    if (at_random(choices))
        choice.value = hpt_random_chance(choices->random, probability);
    else
        follow_script(choices, &choice);
    return record(choices, &choice)->value;
}

size_t hpt_draw_weighted(hpt_choices *choices, const unsigned *weights, size_t count)
{
    if (!hpt_assume(choices, count > 0))
        return 0;
    hpt_choice choice = {HPT_CHOICE_INT, .max = (int64_t)count - 1};
    if (!at_random(choices))
        follow_script(choices, &choice);
    else if (weights)
        choice.value = (int64_t)hpt_random_weighted(choices->random, weights, count);
    else
        choice.value = hpt_random_between(choices->random, 0, choice.max);
    /* An alternative of weight 0 is out of bounds for the shrinker too. */
    for (size_t i = 0; weights && i < count && !weights[choice.value]; i++)
        choice.value = (int64_t)i;
    return (size_t)record(choices, &choice)->value;
}

size_t hpt_draw_index(hpt_choices *choices, size_t count)
{
    return hpt_draw_weighted(choices, NULL, count);
}

int64_t hpt_draw_int(hpt_choices *choices, int64_t min, int64_t max)
{
    return choose_biased(choices, (hpt_choice){HPT_CHOICE_INT, .min = min, .max = max})->value;
}

double hpt_draw_float(hpt_choices *choices, double min, double max)
{
    hpt_choice bounds = {HPT_CHOICE_FLOAT, .low = fmax(min, -DBL_MAX), .high = fmin(max, DBL_MAX)};
    return choose_biased(choices, bounds)->real;
}

static const GArray *choose_units(hpt_choices *choices, hpt_choice_kind kind, guint32 alphabet,
                                  size_t min, size_t max)
{
    hpt_choice bounds = {kind, alphabet, .min = (int64_t)min, .max = (int64_t)MIN(max, G_MAXINT)};
    return choose_biased(choices, bounds)->units;
}

json_t *hpt_draw_text(hpt_choices *choices, const char *alphabet, size_t min, size_t max)
{
    /* An ASCII alphabet is indexed as it is. */
    glong size = (glong)strlen(alphabet);
    bool ascii = g_str_is_ascii(alphabet);
    g_autofree gunichar *letters = ascii ? NULL : g_utf8_to_ucs4(alphabet, -1, NULL, &size, NULL);
    if (!hpt_assume(choices, (ascii || letters) && size > 0))
        return json_string("");
    const GArray *units = choose_units(choices, HPT_CHOICE_STRING, (guint32)size, min, max);
    g_autoptr(GString) text = g_string_sized_new(units->len);
    for (guint i = 0; i < units->len; i++) {
        if (letters)
            g_string_append_unichar(text, letters[HPT_UNIT(units, i)]);
        else
            g_string_append_c(text, alphabet[HPT_UNIT(units, i)]);
    }
    return json_stringn_nocheck(text->str, text->len);
}

/* Any text as units: a position in HPT_UNICODE, or else its size plus the code point. */
typedef struct repertoire {
    gunichar *letters;
    guint32 size;
    GHashTable *positions; /* counted from 1 */
} repertoire;

static void *new_repertoire(G_GNUC_UNUSED void *data)
{
    static repertoire self;
    self.letters = g_utf8_to_ucs4_fast(HPT_UNICODE, -1, NULL);
    self.positions = g_hash_table_new(NULL, NULL);
    for (; self.letters[self.size]; self.size++)
        g_hash_table_insert(self.positions, GUINT_TO_POINTER(self.letters[self.size]),
                            GUINT_TO_POINTER(self.size + 1));
    return &self;
}

static GArray *units_of(const repertoire *all, const char *text)
{
    GArray *units = hpt_units_new((size_t)g_utf8_strlen(text, -1));
    for (guint i = 0; i < units->len; i++, text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        guint place =
            GPOINTER_TO_UINT(g_hash_table_lookup(all->positions, GUINT_TO_POINTER(letter)));
        HPT_UNIT(units, i) = place ? place - 1 : all->size + letter;
    }
    return units;
}

static json_t *text_of(const repertoire *all, const GArray *units)
{
    g_autoptr(GString) text = g_string_sized_new(units->len);
    for (guint i = 0; i < units->len; i++) {
        guint32 unit = HPT_UNIT(units, i);
        gunichar letter = unit < all->size ? all->letters[unit] : unit - all->size;
        g_string_append_unichar(text, letter && g_unichar_validate(letter) ? letter : 'a');
    }
    return json_stringn_nocheck(text->str, text->len);
}

json_t *hpt_draw_proposed_text(hpt_choices *choices, size_t min, size_t max,
                               json_t *(*propose)(hpt_choices *choices, const void *data),
                               const void *data)
{
    static GOnce once = G_ONCE_INIT;
    const repertoire *all = g_once(&once, new_repertoire, NULL);
    hpt_choice choice = {HPT_CHOICE_STRING, all->size + LAST_CODE_POINT + 1, .min = (int64_t)min,
                         .max = (int64_t)MIN(max, G_MAXINT)};
    if (!at_random(choices)) {
        follow_script(choices, &choice);
        return text_of(all, record(choices, &choice)->units);
    }
    guint recorded = choices->chosen->choices->len, spans = choices->chosen->spans->len;
    json_t *text = propose(choices, data);
    size_t length = text ? (size_t)g_utf8_strlen(json_string_value(text), -1) : 0;
    if (!text || length < min || length > max) {
        json_decref(text);
        text = hpt_draw_text(choices, HPT_LOWER, min, MIN(max, min + USUAL_LETTERS));
    }
    g_array_set_size(choices->chosen->choices, recorded);
    g_array_set_size(choices->chosen->spans, spans);
    choice.units = units_of(all, json_string_value(text));
    record(choices, &choice);
    return text;
}

size_t hpt_draw_bytes(hpt_choices *choices, uint8_t *buffer, size_t min, size_t max)
{
    const GArray *units = choose_units(choices, HPT_CHOICE_BYTES, UINT8_MAX + 1, min, max);
    size_t length = MIN(units->len, max);
    for (size_t i = 0; i < length; i++)
        buffer[i] = (uint8_t)HPT_UNIT(units, i);
    return length;
}

static double chance_of_more(const hpt_list *list)
{
    if (list->count < list->min || list->count >= list->max)
        return list->count < list->min;
    double extra = list->average > 0 ? list->average - (double)list->min
                                     : fmin(USUAL_LIST, (double)(list->max - list->min) * 0.75);
    return 1 - 1 / (1 + fmax(extra, 0.1));
}

/*
 * "One more?" is recorded even where the bounds leave no choice, and opens the element's span,
 * so that cutting a span out leaves the rest of the choice sequence lined up.
 */
bool hpt_draw_more(hpt_choices *choices, hpt_list *list)
{
    if (list->count)
        hpt_span_end(choices);
    else
        hpt_span_begin(choices, HPT_LIST_LABEL);
    bool more = hpt_draw_bool(choices, chance_of_more(list));
    if (!more) {
        hpt_span_end(choices);
        return false;
    }
    hpt_span_begin(choices, HPT_ELEMENT_LABEL);
    HPT_SPAN(choices->chosen, choices->open_span)->start--;
    list->count++;
    return true;
}
