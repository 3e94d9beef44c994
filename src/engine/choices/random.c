#include "engine/choices/random.h"

#include <hippothesis/api.h>

#include <math.h>

/* Many bugs need two equal values, which independent draws would almost never give. */
#define REUSE_CHANCE 0.25
/* How many of the latest values a reuse looks through. */
#define REUSE_WINDOW 16
/* Longer text is drawn only as the exact bound, and only when that bound is below LONGEST_TEXT. */
#define USUAL_TEXT 12
#define LONGEST_TEXT 4096

struct hpt_random {
    GRand *rand;
    hpt_choice_sequence *earlier;
};

hpt_random *hpt_random_new(uint64_t seed, uint64_t stream)
{
    guint32 words[] = {(guint32)seed, seed >> 32, (guint32)stream, stream >> 32};
    hpt_random *random = g_new(hpt_random, 1);
    random->rand = g_rand_new_with_seed_array(words, HPT_COUNT(words));
    random->earlier = hpt_choice_sequence_new();
    return random;
}

void hpt_random_free(hpt_random *random)
{
    g_rand_free(random->rand);
    hpt_choice_sequence_unref(random->earlier);
    g_free(random);
}

bool hpt_random_chance(hpt_random *random, double probability)
{
    return g_rand_double(random->rand) < probability;
}

int64_t hpt_random_between(hpt_random *random, int64_t min, int64_t max)
{
    uint64_t bits = (uint64_t)g_rand_int(random->rand) << 32, span = hpt_distance(min, max);
    bits |= g_rand_int(random->rand);
    return (int64_t)((uint64_t)min + (span == UINT64_MAX ? bits : bits % (span + 1)));
}

size_t hpt_random_index(hpt_random *random, size_t count)
{
    return (size_t)hpt_random_between(random, 0, (int64_t)count - 1);
}

size_t hpt_random_weighted(hpt_random *random, const unsigned *weights, size_t count)
{
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    int64_t left = hpt_random_between(random, 1, MAX(total, 1));
    for (size_t i = 0; i < count; i++)
        if ((left -= weights[i]) <= 0)
            return i;
    return 0;
}

/* An earlier value that was drawn in the same bounds, or NULL. */
static const hpt_choice *earlier_like(hpt_random *random, const hpt_choice *bounds)
{
    guint count = random->earlier->choices->len, window = MIN(count, REUSE_WINDOW);
    if (!window || !hpt_random_chance(random, REUSE_CHANCE))
        return NULL;
    size_t start = hpt_random_index(random, window);
    for (guint i = 0; i < window; i++) {
        const hpt_choice *other = HPT_CHOICE(random->earlier, count - 1 - (start + i) % window);
        if (other->kind == bounds->kind && other->alphabet == bounds->alphabet &&
            other->min == bounds->min && other->max == bounds->max && other->low == bounds->low &&
            other->high == bounds->high)
            return other;
    }
    return NULL;
}

/* A value at most `reach` from `centre`, within the bounds. */
static int64_t around(hpt_random *random, const hpt_choice *bounds, int64_t centre, int64_t reach)
{
    centre = CLAMP(centre, bounds->min, bounds->max);
    int64_t below = (int64_t)MIN((uint64_t)reach, hpt_distance(centre, bounds->min));
    int64_t above = (int64_t)MIN((uint64_t)reach, hpt_distance(centre, bounds->max));
    return hpt_random_between(random, centre - below, centre + above);
}

static int64_t biased_int(hpt_random *random, const hpt_choice *bounds, const hpt_choice *earlier)
{
    enum {
        ANY,
        SMALL,
        SOME_BITS,
        LOWEST,
        HIGHEST,
        WORD_EDGE
    };
    static const unsigned weights[] = {
        [ANY] = 7, [SMALL] = 5, [SOME_BITS] = 3, [LOWEST] = 2, [HIGHEST] = 2, [WORD_EDGE] = 1};
    static const int64_t edges[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                    INT32_MAX, UINT32_MAX, INT32_MIN, INT64_C(1) << 53};
    if (earlier)
        return around(random, bounds, earlier->value, hpt_random_chance(random, 0.6) ? 0 : 2);
    switch (hpt_random_weighted(random, weights, HPT_COUNT(weights))) {
    case SMALL:
        return around(random, bounds, 0, 8);
    case SOME_BITS:
        return around(random, bounds, 0, INT64_C(1) << hpt_random_between(random, 4, 32));
    case LOWEST:
        return around(random, bounds, bounds->min, hpt_random_chance(random, 0.25));
    case HIGHEST:
        return around(random, bounds, bounds->max, hpt_random_chance(random, 0.25));
    case WORD_EDGE:
        return around(random, bounds, edges[hpt_random_index(random, HPT_COUNT(edges))], 1);
    default:
        return hpt_random_between(random, bounds->min, bounds->max);
    }
}

static double biased_float(hpt_random *random, const hpt_choice *bounds)
{
    double share = g_rand_double(random->rand), simplest = hpt_simplest_float(bounds);
    double any = bounds->low * (1 - share) + bounds->high * share;
    double near = simplest + (share - 0.5) * pow(10, (double)hpt_random_between(random, 0, 4));
    const double options[] = {any,         round(any),   hpt_round_to(any, 2),
                              near,        round(near),  hpt_round_to(near, 2),
                              bounds->low, bounds->high, simplest};
    double value = options[hpt_random_index(random, HPT_COUNT(options))];
    return value >= bounds->low && value <= bounds->high ? value
                                                         : CLAMP(any, bounds->low, bounds->high);
}

static GArray *biased_units(hpt_random *random, const hpt_choice *bounds)
{
    int64_t length =
        hpt_random_between(random, bounds->min, MIN(bounds->max, bounds->min + USUAL_TEXT));
    if (hpt_random_chance(random, 0.2))
        length = bounds->max <= LONGEST_TEXT && hpt_random_chance(random, 0.5) ? bounds->max
                                                                               : bounds->min;
    /* Text from a corner of the alphabet repeats characters and shares prefixes. */
    guint32 reach = hpt_random_chance(random, 0.2) ? MIN(bounds->alphabet, 3) : bounds->alphabet;
    GArray *units = hpt_units_new((size_t)length);
    for (guint i = 0; i < units->len; i++)
        HPT_UNIT(units, i) = (guint32)hpt_random_index(random, reach);
    return units;
}

void hpt_random_fill(hpt_random *random, hpt_choice *choice)
{
    const hpt_choice *earlier = earlier_like(random, choice);
    if (choice->kind == HPT_CHOICE_FLOAT)
        choice->real = earlier ? earlier->real : biased_float(random, choice);
    else if (hpt_choice_has_units(choice))
        choice->units = earlier ? g_array_ref(earlier->units) : biased_units(random, choice);
    else
        choice->value = biased_int(random, choice, earlier);
    hpt_choice_sequence_add(random->earlier, choice);
}
