#include "engine/lower.h"

#include <float.h>
#include <math.h>

/* Up to this far from simplest every value is tried: such a choice is usually an alternative. */
#define EXHAUSTIVE 4
/* Past this a double no longer holds every integer. */
#define EXACT_DOUBLES 9007199254740992.0

typedef struct lowering {
    hpt_choice best; /* owns its units */
    hpt_predicate holds;
    void *data;
    guint unit; /* the position in a string that is being lowered */
    int places; /* the decimal places of the float that is being lowered */
} lowering;

int64_t hpt_towards(int64_t from, int64_t to, uint64_t distance)
{
    return (int64_t)(to > from ? (uint64_t)from + distance : (uint64_t)from - distance);
}

uint64_t hpt_largest(uint64_t most, bool (*works)(void *data, uint64_t n), void *data)
{
    if (!most || !works(data, 1))
        return 0;
    if (most == 1 || works(data, most))
        return most;
    uint64_t good = 1, bad = most;
    while (bad - good > 1) {
        /* Bisect the number of bits first, then the number. */
        guint low_bits = g_bit_storage(good), high_bits = g_bit_storage(bad);
        uint64_t n = high_bits - low_bits > 1 ? UINT64_C(1) << ((low_bits + high_bits) / 2 - 1)
                                              : good + (bad - good) / 2;
        *(works(data, n) ? &good : &bad) = n;
    }
    return good;
}

/* Takes the value's units. */
static bool offer(lowering *self, hpt_choice value)
{
    bool accepted = hpt_choice_compare(&value, &self->best) < 0 && self->holds(self->data, &value);
    GArray *spare = accepted ? self->best.units : value.units;
    if (spare)
        g_array_unref(spare);
    if (accepted)
        self->best = value;
    return accepted;
}

static bool offer_int(lowering *self, int64_t number)
{
    hpt_choice value = self->best;
    value.value = number;
    return number >= value.min && number <= value.max && offer(self, value);
}

/* Where the failure starts at a threshold, finds it: few offers if it is small or already met. */
static void bisect(lowering *self, int64_t simplest, int64_t start,
                   bool (*offer_at)(lowering *, int64_t))
{
    uint64_t good = hpt_distance(start, simplest), bad = 0;
    uint64_t each = good <= EXHAUSTIVE ? good : 2;
    for (uint64_t n = 0; n < each; bad = n++)
        if (offer_at(self, hpt_towards(simplest, start, n)))
            return;
    /* Two steps down as well as one, for failures that need an even or an odd value. */
    if (good - bad <= 1 || !(offer_at(self, hpt_towards(simplest, start, --good)) ||
                             offer_at(self, hpt_towards(simplest, start, --good))))
        return;
    while (good - bad > 1) {
        guint low_bits = g_bit_storage(bad), high_bits = g_bit_storage(good);
        uint64_t n = high_bits - low_bits > 1 ? UINT64_C(1) << ((low_bits + high_bits) / 2 - 1)
                                              : bad + (good - bad) / 2;
        *(offer_at(self, hpt_towards(simplest, start, n)) ? &good : &bad) = n;
    }
}

static void lower_int(lowering *self)
{
    int64_t simplest = hpt_simplest_int(&self->best);
    if (offer_int(self, simplest))
        return;
    if (self->best.value < 0 && self->best.value > INT64_MIN)
        offer_int(self, -self->best.value);
    bisect(self, simplest, self->best.value, offer_int);
    /* Just below 2 in the order lies -1. */
    if (self->best.value > 1)
        offer_int(self, 1 - self->best.value);
}

static bool offer_float(lowering *self, double real)
{
    hpt_choice value = self->best;
    value.real = real;
    return real >= value.low && real <= value.high && offer(self, value);
}

static bool offer_digits(lowering *self, int64_t digits)
{
    return offer_float(self, (double)digits / pow(10, self->places));
}

/* Fewest decimal places first, and then the digits that are left as an integer. */
static void lower_float(lowering *self)
{
    double simplest = hpt_simplest_float(&self->best);
    if (offer_float(self, simplest))
        return;
    offer_float(self, fabs(self->best.real));
    if (!offer_float(self, copysign(EXACT_DOUBLES, self->best.real)))
        for (int bits = DBL_MAX_EXP / 2; bits && fabs(self->best.real) > EXACT_DOUBLES;)
            bits /= offer_float(self, ldexp(self->best.real, -bits)) ? 1 : 2;
    for (; self->places < DBL_DIG; self->places++) {
        double scale = pow(10, self->places), real = self->best.real;
        if (hpt_round_to(real, self->places) == real ||
            offer_float(self, trunc(real * scale) / scale) ||
            offer_float(self, (trunc(real * scale) + copysign(1, real)) / scale))
            break;
    }
    double scale = pow(10, self->places);
    if (fabs(self->best.real * scale) <= EXACT_DOUBLES)
        bisect(self, llround(simplest * scale), llround(self->best.real * scale), offer_digits);
}

static bool offer_units(lowering *self, GArray *units)
{
    hpt_choice value = self->best;
    value.units = units;
    return offer(self, value);
}

static bool offer_cut(lowering *self, guint at, guint length)
{
    return self->best.units->len - length >= self->best.min &&
           offer_units(self, g_array_remove_range(g_array_copy(self->best.units), at, length));
}

static bool offer_length(lowering *self, int64_t length)
{
    return offer_units(self, hpt_units_new((size_t)length));
}

/* Changes every copy of the unit at once: repeats often have to stay equal. */
static bool offer_unit_everywhere(lowering *self, int64_t unit)
{
    GArray *units = g_array_copy(self->best.units);
    for (guint i = 0; i < units->len; i++)
        if (HPT_UNIT(units, i) == HPT_UNIT(self->best.units, self->unit))
            HPT_UNIT(units, i) = (guint32)unit;
    return offer_units(self, units);
}

static bool offer_unit(lowering *self, int64_t unit)
{
    GArray *units = g_array_copy(self->best.units);
    HPT_UNIT(units, self->unit) = (guint32)unit;
    return offer_units(self, units);
}

/* " 0" becomes "0 ". */
static void sort_units(lowering *self)
{
    for (guint at = 1; at < self->best.units->len; at++) {
        GArray *units = g_array_copy(self->best.units);
        HPT_UNIT(units, at - 1) = HPT_UNIT(self->best.units, at);
        HPT_UNIT(units, at) = HPT_UNIT(self->best.units, at - 1);
        offer_units(self, units);
    }
}

static void lower_units(lowering *self)
{
    int64_t min = self->best.min;
    if (offer_length(self, min) || (self->best.units->len > min && offer_length(self, min + 1)))
        return;
    if (offer_length(self, self->best.units->len)) {
        bisect(self, min, self->best.units->len, offer_length);
        return;
    }
    for (guint length = (self->best.units->len + 1) / 2; length > 0; length /= 2)
        for (guint at = 0; at + length <= self->best.units->len;)
            at += offer_cut(self, at, length) ? 0 : length;
    for (self->unit = 0; self->unit < self->best.units->len; self->unit++)
        if (!offer_unit(self, 0))
            bisect(self, 0, HPT_UNIT(self->best.units, self->unit), offer_unit_everywhere);
    sort_units(self);
}

void hpt_lower(const hpt_choice *start, hpt_predicate holds, void *data)
{
    lowering self = {*start, holds, data};
    if (start->kind == HPT_CHOICE_FLOAT) {
        lower_float(&self);
    } else if (hpt_choice_has_units(start)) {
        g_array_ref(start->units);
        lower_units(&self);
        g_array_unref(self.best.units);
    } else {
        lower_int(&self);
    }
}
