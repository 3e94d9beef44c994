#include "models/store/totals.h"

#include "models/store/compare.h"

#include <math.h>

/* Beyond this, a column may overflow or a sum be kept in less than full precision. */
#define LARGEST 1e9
#define PRECISION 1e-9
/* A sum of fractions may be kept in 32 bits, and each of its terms rounded to cents. */
#define SINGLE_PRECISION 1e-6
#define CENT 0.01

double hpt_amount_of(const json_t *value)
{
    return json_is_number(value)        ? json_number_value(value)
           : hpt_is_decimal_text(value) ? g_ascii_strtod(json_string_value(value), NULL)
                                        : NAN;
}

static bool is_whole(double amount)
{
    return amount == round(amount);
}

json_t *hpt_amount_new(double amount)
{
    return is_whole(amount) && fabs(amount) < (double)G_MAXINT64 ? json_integer((json_int_t)amount)
                                                                 : json_real(amount);
}

bool hpt_same_amount(double a, double b)
{
    return fabs(a - b) <= PRECISION * fmax(1, fabs(a));
}

static bool has_one_of(const json_t *item, const char *field, const json_t *values)
{
    const json_t *value = json_object_get(item, field);
    return hpt_json_contains(values, value ? value : json_null());
}

bool hpt_meets(const json_t *item, const json_t *conditions)
{
    const char *field;
    json_t *values;
    json_object_foreach ((json_t *)conditions, field, values)
        if (!has_one_of(item, field, values))
            return false;
    return true;
}

static bool is_left_out(const json_t *entry, const json_t *part)
{
    const char *field;
    json_t *values;
    json_object_foreach (json_object_get(entry, "unless"), field, values)
        if (has_one_of(part, field, values))
            return true;
    return false;
}

double hpt_share_of(const json_t *part, const json_t *sum)
{
    double share = 1;
    for (size_t i = 0; i < json_array_size(sum); i++)
        share *= hpt_amount_of(json_object_get(part, json_string_value(json_array_get(sum, i))));
    return share;
}

hpt_total hpt_total_of(const json_t *entry, const json_t *parts, size_t doubtful)
{
    const json_t *sum = json_object_get(entry, "sum");
    hpt_total total = {0};
    bool is_plain = true;
    json_t *part;
    size_t i;
    json_array_foreach (parts, i, part) {
        if (is_left_out(entry, part))
            continue;
        double share = hpt_share_of(part, sum);
        if (!hpt_meets(part, json_object_get(entry, "when"))) {
            doubtful++;
            continue;
        }
        /* What is below zero may be left out, or count as its size. */
        is_plain &= share >= 0;
        total.least += share;
        total.slack += is_whole(share) ? 0 : CENT + SINGLE_PRECISION * share;
    }
    /* A part of another kind, such as a refund, may go into a sum in any way. */
    if (!is_plain || total.least > LARGEST || (doubtful && json_array_size(sum)))
        return (hpt_total){NAN, NAN};
    total.most = total.least + (double)doubtful;
    return total;
}

bool hpt_total_allows(hpt_total total, const json_t *shown)
{
    double amount = json_is_null(shown) ? 0 : hpt_amount_of(shown);
    /* A whole number may be the rounded sum of fractions, each rounded on its own. */
    double slack = json_is_integer(shown) ? total.slack / CENT : total.slack;
    slack += PRECISION * fmax(1, total.most);
    return isnan(total.least) || isnan(amount) ||
           (amount >= total.least - slack && amount <= total.most + slack);
}
