#include "engine/choices/choice_sequence.h"

#include "util/macros.h"

#include <float.h>
#include <math.h>

static void clear_choice(void *data)
{
    hpt_choice *choice = data;
    g_clear_pointer(&choice->units, g_array_unref);
}

hpt_choice_sequence *hpt_choice_sequence_new(void)
{
    hpt_choice_sequence *chosen = g_rc_box_new(hpt_choice_sequence);
    chosen->choices = g_array_new(FALSE, FALSE, sizeof(hpt_choice));
    chosen->spans = g_array_new(FALSE, FALSE, sizeof(hpt_span));
    g_array_set_clear_func(chosen->choices, clear_choice);
    return chosen;
}

hpt_choice_sequence *hpt_choice_sequence_ref(hpt_choice_sequence *chosen)
{
    return chosen ? g_rc_box_acquire(chosen) : NULL;
}

static void clear_choices(void *data)
{
    hpt_choice_sequence *chosen = data;
    g_array_unref(chosen->choices);
    g_array_unref(chosen->spans);
}

void hpt_choice_sequence_unref(hpt_choice_sequence *chosen)
{
    if (chosen)
        g_rc_box_release_full(chosen, clear_choices);
}

void hpt_choice_sequence_add(hpt_choice_sequence *chosen, const hpt_choice *choice)
{
    if (choice->units)
        g_array_ref(choice->units);
    g_array_append_vals(chosen->choices, choice, 1);
}

void hpt_choice_sequence_add_range(hpt_choice_sequence *chosen, const hpt_choice_sequence *from,
                                   guint start, guint end)
{
    for (guint i = start; i < end; i++)
        hpt_choice_sequence_add(chosen, HPT_CHOICE(from, i));
}

GArray *hpt_units_new(size_t length)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint32)), (guint)length);
}

bool hpt_choice_has_units(const hpt_choice *choice)
{
    return choice->kind == HPT_CHOICE_STRING || choice->kind == HPT_CHOICE_BYTES;
}

uint64_t hpt_distance(int64_t a, int64_t b)
{
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

double hpt_round_to(double real, int places)
{
    double scale = pow(10, places), rounded = round(real * scale) / scale;
    return isfinite(rounded) ? rounded : real;
}

int64_t hpt_simplest_int(const hpt_choice *bounds)
{
    return CLAMP(0, bounds->min, bounds->max);
}

double hpt_simplest_float(const hpt_choice *bounds)
{
    double nearest = CLAMP(0, bounds->low, bounds->high);
    double whole = nearest > 0 ? ceil(nearest) : floor(nearest);
    return whole >= bounds->low && whole <= bounds->high ? whole : nearest;
}

bool hpt_choice_is_simplest(const hpt_choice *choice)
{
    if (choice->kind == HPT_CHOICE_FLOAT)
        return choice->real == hpt_simplest_float(choice);
    if (!hpt_choice_has_units(choice))
        return choice->value == hpt_simplest_int(choice);
    for (guint i = 0; i < choice->units->len; i++)
        if (HPT_UNIT(choice->units, i))
            return false;
    return choice->units->len == choice->min;
}

static int decimal_places(double real)
{
    int places = 0;
    while (places < DBL_DECIMAL_DIG && hpt_round_to(real, places) != real)
        places++;
    return places;
}

static int compare_floats(double a, double b)
{
    int order = decimal_places(a) - decimal_places(b);
    if (!order)
        order = HPT_COMPARE(fabs(a), fabs(b));
    return order ? order : HPT_COMPARE(b, a);
}

int hpt_units_compare(const GArray *a, const GArray *b)
{
    int order = HPT_COMPARE(a->len, b->len);
    for (guint i = 0; !order && i < a->len; i++)
        order = HPT_COMPARE(HPT_UNIT(a, i), HPT_UNIT(b, i));
    return order;
}

int hpt_choice_compare(const hpt_choice *a, const hpt_choice *b)
{
    if (a->kind != b->kind)
        return HPT_COMPARE(a->kind, b->kind);
    if (a->kind == HPT_CHOICE_FLOAT)
        return compare_floats(a->real, b->real);
    if (hpt_choice_has_units(a))
        return hpt_units_compare(a->units, b->units);
    uint64_t a_far = hpt_distance(a->value, hpt_simplest_int(a));
    uint64_t b_far = hpt_distance(b->value, hpt_simplest_int(b));
    return a_far != b_far ? HPT_COMPARE(a_far, b_far) : HPT_COMPARE(a->value < 0, b->value < 0);
}

int hpt_choice_sequence_compare(const hpt_choice_sequence *a, const hpt_choice_sequence *b)
{
    int order = HPT_COMPARE(a->choices->len, b->choices->len);
    for (guint i = 0; !order && i < a->choices->len; i++)
        order = hpt_choice_compare(HPT_CHOICE(a, i), HPT_CHOICE(b, i));
    return order;
}
