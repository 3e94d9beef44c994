#include "engine/shrink/value.h"

#include <float.h>
#include <math.h>

/* Up to this far from simplest every value is tried: such a choice is usually an alternative. */
#define EXHAUSTIVE 4
/* A group of so few items is not worth halving. */
#define FEW_ITEMS 3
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

typedef struct range {
    size_t from, to;
} range;

static bool try_marking(bool *marks, range items, hpt_marks_work works, void *data)
{
    memset(marks + items.from, true, items.to - items.from);
    bool worked = works(data, marks);
    memset(marks + items.from, worked, items.to - items.from);
    return worked;
}

/* Large groups first, wherever they are: each one that goes makes the later runs shorter. */
bool hpt_sift(size_t count, bool halving, hpt_marks_work works, void *data)
{
    g_autofree bool *marks = g_new0(bool, count);
    if (!count || try_marking(marks, (range){0, count}, works, data))
        return count;
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(range));
    g_array_append_vals(failed, &(range){0, count}, 1);
    for (guint i = 0; i < failed->len; i++) {
        range whole = g_array_index(failed, range, i);
        size_t size = whole.to - whole.from,
               part = halving && size > FEW_ITEMS ? (size + 1) / 2 : 1;
        guint known = failed->len;
        for (size_t at = whole.from; size > 1 && at < whole.to; at += part) {
            range items = {at, MIN(at + part, whole.to)};
            /* If the rest of a group that failed has worked, the fault lies here. */
            bool to_blame = items.to == whole.to && failed->len == known;
            if (to_blame || !try_marking(marks, items, works, data))
                g_array_append_val(failed, items);
        }
    }
    return memchr(marks, true, count);
}

/*
 * A distance between one that is too near and one that works. Thresholds are mostly small, so the
 * number of bits is found first. After several misses in a row the start was probably close to its
 * threshold already, and the guesses close in on it faster.
 */
static uint64_t next_guess(uint64_t bad, uint64_t good, unsigned *misses)
{
    guint low_bits = g_bit_storage(bad), high_bits = g_bit_storage(good);
    if (high_bits - low_bits > 1) {
        *misses = 0;
        return UINT64_C(1) << (MIN(2 * low_bits, (low_bits + high_bits + 1) / 2) - 1);
    }
    unsigned shift = *misses < 4 ? 1 : 1U << MIN(*misses - 3, 5);
    return good - MAX((good - bad) >> shift, 1);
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
    uint64_t good = hpt_distance(start, simplest), bad = EXHAUSTIVE;
    for (uint64_t n = 0; n < MIN(good, EXHAUSTIVE); n++) {
        /* What lies between 1 and the end of the range is skipped unless that end works. */
        if (n == 2 && good > EXHAUSTIVE && !offer_at(self, hpt_towards(simplest, start, bad)))
            break;
        if (n == 2)
            good = MIN(good, EXHAUSTIVE);
        if (offer_at(self, hpt_towards(simplest, start, n)))
            return;
    }
    /* Two steps down as well as one, for failures that need an even or an odd value. */
    if (good <= bad + 1 || !(offer_at(self, hpt_towards(simplest, start, --good)) ||
                             offer_at(self, hpt_towards(simplest, start, --good))))
        return;
    for (unsigned misses = 0; good > bad + 1;) {
        uint64_t n = next_guess(bad, good, &misses);
        bool works = offer_at(self, hpt_towards(simplest, start, n));
        *(works ? &good : &bad) = n;
        misses = works ? 0 : misses + 1;
    }
}

/* The positive of two equally near comes first, so a value of either sign tries both. */
static bool offer_either_sign(lowering *self, int64_t number)
{
    bool near = hpt_distance(number, 0) < EXHAUSTIVE;
    return near ? offer_int(self, ABS(number)) || (number && offer_int(self, -ABS(number)))
                : offer_int(self, number);
}

static void lower_int(lowering *self)
{
    bisect(self, hpt_simplest_int(&self->best), self->best.value, offer_either_sign);
    /* Just below -9 in the order lies 9, and below that -8. */
    int64_t value = self->best.value;
    if (value > INT64_MIN && hpt_distance(value, 0) > (value > 0))
        offer_int(self, value < 0 ? -value : 1 - value);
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

/* The units of a string that are being sifted, as they were at the start. */
typedef struct letters {
    lowering *lowering;
    GArray *units;
    GArray *positions; /* guint32, of the items */
    bool cutting;      /* the marked ones go; otherwise they become zero */
} letters;

static bool offer_marked(void *data, const bool *marks)
{
    const letters *self = data;
    GArray *units = hpt_units_new(0);
    for (guint i = 0, item = 0; i < self->units->len; i++) {
        bool listed = item < self->positions->len && HPT_UNIT(self->positions, item) == i;
        bool marked = listed && marks[item++];
        if (!marked || !self->cutting)
            g_array_append_vals(units, &(guint32){marked ? 0 : HPT_UNIT(self->units, i)}, 1);
    }
    if (units->len >= self->lowering->best.min)
        return offer_units(self->lowering, units);
    g_array_unref(units);
    return false;
}

static void sift_units(lowering *self, bool zeros, bool cutting, bool halving)
{
    g_autoptr(GArray) units = g_array_ref(self->best.units), positions = hpt_units_new(0);
    for (guint32 i = 0; i < units->len; i++)
        if ((HPT_UNIT(units, i) == 0) == zeros)
            g_array_append_val(positions, i);
    hpt_sift(positions->len, halving, offer_marked, &(letters){self, units, positions, cutting});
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

/*
 * "xq%zr" fails for its "%". Zeros come before cuts, since a failure may need the length too, and
 * then most cuts of a run of zeros give a string that was tried already.
 */
static void lower_units(lowering *self)
{
    int64_t min = self->best.min;
    if (offer_length(self, min))
        return;
    sift_units(self, false, false, true);
    g_autoptr(GArray) zeros = hpt_units_new(self->best.units->len);
    if (!hpt_units_compare(self->best.units, zeros)) {
        bisect(self, min, self->best.units->len, offer_length);
        return;
    }
    sift_units(self, true, true, true);
    sift_units(self, false, true, false);
    for (self->unit = 0; self->unit < self->best.units->len; self->unit++)
        bisect(self, 0, HPT_UNIT(self->best.units, self->unit), offer_unit_everywhere);
    sort_units(self);
}

void hpt_shrink_value(const hpt_choice *start, hpt_predicate holds, void *data)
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
