#include "openapi/generate/draw.h"

#include "openapi/jsonschema/format.h"

#include <float.h>
#include <math.h>

/* Where a schema sets no bound. Most services keep a number in 32 bits or in a double. */
#define OPEN_BOUND 2147483647.0L
#define OPEN_BOUND_64 9007199254740991.0L
/* How far from the simplest value an everyday one lies. */
#define EVERYDAY 100
/* Quarters up to here are exact in a 32-bit float, even when it is printed with six digits. */
#define FLOAT_BOUND 9999
#define FLOAT_STEP 0.25

typedef struct interval {
    hpt_bound low, high;
} interval;

static interval interval_of(const hpt_shape *shape)
{
    interval in = {shape->minimum, shape->maximum}, format = {{-OPEN_BOUND - 1}, {OPEN_BOUND}};
    bool sized = hpt_format_bounds(shape->format, &format.low, &format.high);
    if (isinf(in.low.value))
        in.low.value = sized ? fmaxl(format.low.value, -OPEN_BOUND_64)
                             : fminl(format.low.value, 2 * in.high.value);
    if (isinf(in.high.value))
        in.high.value = sized ? fminl(format.high.value, OPEN_BOUND_64)
                              : fmaxl(format.high.value, 2 * in.low.value);
    if (sized && in.low.value < format.low.value)
        in.low = format.low;
    if (sized && in.high.value > format.high.value)
        in.high = format.high;
    return in;
}

/* A product without its binary noise: 3 * 0.1 is 0.3. */
static double tidy(long double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", (double)number), NULL);
}

static long double multiple(long double count, double step)
{
    return step == floor(step) ? count * step : tidy(count * step);
}

/* A multiple of `step` in the interval. Everyday ones lie within `reach` steps of the simplest. */
static json_t *draw_multiple(hpt_choices *choices, interval in, double step, int reach,
                             unsigned nudge)
{
    long double limit = step == floor(step) ? floorl(INT64_MAX / (long double)step) : 1e12L;
    long double low = roundl(in.low.value / step), high = roundl(in.high.value / step);
    low += multiple(low, step) < in.low.value ||
           (in.low.exclusive && multiple(low, step) == in.low.value);
    high -= multiple(high, step) > in.high.value ||
            (in.high.exclusive && multiple(high, step) == in.high.value);
    low = fmaxl(low, -limit - (step == 1));
    high = fminl(high, limit);
    if (low > high)
        return NULL;
    long double simplest = CLAMP(0, low, high);
    if (!hpt_draw_bool(choices, 0.25)) {
        low = high > 0 ? simplest : fmaxl(low, simplest - reach);
        high = fminl(high, simplest + reach);
    }
    long double count = hpt_draw_int(choices, (int64_t)low, (int64_t)high);
    return hpt_number_new(
        multiple(nudge ? low + fmodl(count - low + nudge, high - low + 1) : count, step));
}

static json_t *draw_real(hpt_choices *choices, interval in)
{
    double low = (double)in.low.value, high = (double)in.high.value;
    low = in.low.exclusive || low < in.low.value ? nextafter(low, INFINITY) : low;
    high = in.high.exclusive || high > in.high.value ? nextafter(high, -INFINITY) : high;
    return low <= high ? json_real(hpt_draw_float(choices, low, high)) : NULL;
}

/* The least multiple of a step such as 1.5 that is a multiple of `unit` too, or 0. */
static double common_step(double step, double unit)
{
    for (int times = 1; times <= 1000; times++)
        if (fmodl(multiple(times, step), unit) == 0)
            return (double)multiple(times, step);
    return 0;
}

/* A number that a server can keep in 32 bits and give back unchanged, or NULL. */
static json_t *draw_float32(hpt_choices *choices, interval in, double step, unsigned nudge)
{
    interval small = {in.low.value < -FLOAT_BOUND ? (hpt_bound){-FLOAT_BOUND} : in.low,
                      in.high.value > FLOAT_BOUND ? (hpt_bound){FLOAT_BOUND} : in.high};
    json_t *number = NULL;
    /* A narrow interval needs finer steps. Past 2^-12 they have too many digits. */
    for (int halvings = 0; !number && halvings <= 10; halvings++) {
        double unit = ldexp(FLOAT_STEP, -halvings), both = step ? common_step(step, unit) : unit;
        if (both)
            number = draw_multiple(choices, small, both, EVERYDAY * 4, nudge);
    }
    if (number || step)
        return number;
    json_auto_t *real = draw_real(choices, in);
    float rounded = (float)CLAMP(json_real_value(real), -FLT_MAX, FLT_MAX);
    if (rounded <= in.low.value || rounded >= in.high.value)
        rounded = nextafterf(rounded, rounded <= in.low.value ? FLT_MAX : -FLT_MAX);
    bool inside = real && rounded > in.low.value && rounded < in.high.value;
    return inside ? json_real(rounded) : json_incref(real);
}

json_t *hpt_draw_number(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    enum {
        WHOLE,
        PRICE,
        REAL
    };
    static const unsigned weights[] = {[WHOLE] = 2, [PRICE] = 3, [REAL] = 2};
    hpt_choices *choices = drawer->choices;
    interval in = interval_of(shape);
    bool fractions = shape->types & HPT_TYPE_FRACTION;
    double step = shape->multiple_of ? shape->multiple_of : 1;
    json_t *narrow = fractions && g_strcmp0(shape->format, "float") == 0
                         ? draw_float32(choices, in, shape->multiple_of, slot.nudge)
                         : NULL;
    if (narrow)
        return narrow;
    if (!fractions || shape->multiple_of)
        return draw_multiple(choices, in, fractions ? step : fmax(common_step(step, 1), 1),
                             EVERYDAY, slot.nudge);
    size_t kind = (hpt_draw_weighted(choices, weights, G_N_ELEMENTS(weights)) + slot.nudge % 2) %
                  G_N_ELEMENTS(weights);
    json_t *number = kind == WHOLE ? draw_multiple(choices, in, 1, EVERYDAY, slot.nudge) : NULL;
    if (!number && kind != REAL)
        number = draw_multiple(choices, in, 0.01, EVERYDAY * 100, slot.nudge);
    return number ? number : draw_real(choices, in);
}
