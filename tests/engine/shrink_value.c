#include "engine/choices/random.h"
#include "engine/shrink/value.h"
#include "support/test.h"

#include <float.h>
#include <math.h>

typedef struct search {
    bool (*fails)(const hpt_choice *value);
    hpt_choice best;
    char text[400];
    unsigned offers;
} search;

static int64_t threshold;

static const char *text_of(const hpt_choice *value)
{
    static char text[400];
    for (guint i = 0; i <= value->units->len; i++)
        text[i] = (char)(i < value->units->len ? 'a' + HPT_UNIT(value->units, i) : 0);
    return text;
}

static bool holds(void *data, const hpt_choice *value)
{
    search *self = data;
    self->offers++;
    if (!self->fails(value))
        return false;
    self->best = *value;
    g_strlcpy(self->text, value->units ? text_of(value) : "", sizeof self->text);
    return true;
}

static search lowered(hpt_choice start, bool (*fails)(const hpt_choice *))
{
    search self = {fails};
    ck_assert(holds(&self, &start));
    self.offers = 0;
    hpt_shrink_value(&start, holds, &self);
    return self;
}

static hpt_choice integer(int64_t value)
{
    return (hpt_choice){HPT_CHOICE_INT, .value = value, .min = INT64_MIN, .max = INT64_MAX};
}

static bool past_threshold(const hpt_choice *number)
{
    return threshold < 0 ? number->value <= threshold : number->value >= threshold;
}

TEST(an_integer_ends_at_its_threshold_in_offers_that_grow_with_the_threshold)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    for (int i = 0; i < 3000; i++) {
        int64_t size = hpt_random_between(random, 0, INT64_MAX >> i % 63);
        int64_t start =
            hpt_random_between(random, size, INT64_MAX >> hpt_random_index(random, i % 63 + 1));
        threshold = i % 2 && size ? -size : size;
        search result = lowered(integer(threshold < 0 ? -start : start), past_threshold);
        ck_assert_int_eq(result.best.value, threshold);
        ck_assert_uint_le(result.offers, 20 + 3 * g_bit_storage(size) / 2);
    }
}

TEST(a_large_integer_that_is_near_its_threshold_gets_there_soon)
{
    threshold = INT64_MAX - 1000;
    search result = lowered(integer(threshold + 3), past_threshold);
    ck_assert_int_eq(result.best.value, threshold);
    ck_assert_uint_le(result.offers, 40);
}

static bool is_far(const hpt_choice *number)
{
    return hpt_distance(number->value, 0) >= 70;
}

static bool is_not_tiny(const hpt_choice *number)
{
    return number->value != 0 && number->value != 1;
}

TEST(of_two_integers_equally_near_the_positive_is_simpler)
{
    ck_assert_int_eq(lowered(integer(INT64_MIN), is_far).best.value, 70);
    ck_assert_int_eq(lowered(integer(999), is_not_tiny).best.value, -1);
}

static bool anything(G_GNUC_UNUSED const hpt_choice *value)
{
    return true;
}

TEST(an_integer_stays_in_its_bounds)
{
    hpt_choice negative = {HPT_CHOICE_INT, .value = -50, .min = -90, .max = -7};
    ck_assert_int_eq(lowered(negative, anything).best.value, -7);
}

static bool above_a_half(const hpt_choice *number)
{
    return number->real > 0.5 && number->real < 1;
}

static bool above_a_thousand(const hpt_choice *number)
{
    return fabs(number->real) > 1000;
}

TEST(a_float_loses_digits_and_then_size)
{
    hpt_choice start = {HPT_CHOICE_FLOAT, .real = 0.87654321, .low = -DBL_MAX, .high = DBL_MAX};
    ck_assert(lowered(start, above_a_half).best.real == 0.6);
    start.real = -3.7e200;
    search result = lowered(start, above_a_thousand);
    ck_assert(result.best.real == 1001);
    ck_assert_uint_le(result.offers, 30);
}

static bool has_q(const hpt_choice *value)
{
    return strchr(text_of(value), 'q');
}

static bool is_long(const hpt_choice *value)
{
    return value->units->len >= 100;
}

static bool is_long_with_q(const hpt_choice *value)
{
    return value->units->len >= 5 && has_q(value);
}

static bool has_a_double(const hpt_choice *value)
{
    return g_regex_match_simple("([^a])\\1", text_of(value), 0, 0);
}

static const struct {
    bool (*fails)(const hpt_choice *);
    const char *minimum;
    unsigned offers;
} texts[] = {
    {has_q, "^q$", 30},
    {is_long, "^a{100}$", 20},
    {is_long_with_q, "^aaaaq$", 70},
    {has_a_double, "^bb$", 30},
};

TEST_EACH(a_long_text_keeps_only_what_the_failure_needs, G_N_ELEMENTS(texts))
{
    g_autoptr(GArray) units = hpt_units_new(300);
    for (guint i = 0; i < units->len; i++)
        HPT_UNIT(units, i) = i == 70 || i == 71 ? 'q' - 'a' : 1 + i % 13;
    search result =
        lowered((hpt_choice){HPT_CHOICE_STRING, 26, .max = 300, .units = units}, texts[_i].fails);
    ck_assert_msg(g_regex_match_simple(texts[_i].minimum, result.text, 0, 0), "%s", result.text);
    ck_assert_uint_le(result.offers, texts[_i].offers);
}

typedef struct needs {
    bool kept[1000];
    unsigned tries;
} needs;

static bool spares_two(void *data, const bool *marks)
{
    needs *self = data;
    self->tries++;
    if (marks[17] || marks[803])
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(self->kept); i++)
        self->kept[i] = !marks[i];
    return true;
}

TEST(the_sieve_finds_two_items_of_a_thousand_in_few_tries)
{
    needs result = {0};
    ck_assert(hpt_sift(G_N_ELEMENTS(result.kept), true, spares_two, &result));
    for (size_t i = 0; i < G_N_ELEMENTS(result.kept); i++)
        ck_assert_int_eq(result.kept[i], i == 17 || i == 803);
    ck_assert_uint_le(result.tries, 36);
}
