#include "machines/learn/offers.h"
#include "openapi/jsonschema/pattern.h"
#include "util/random_json.h"

static const struct {
    json_t *(*offered)(const char *text);
    const char *text, *expected;
} offers[] = {
    {hpt_offered_choices, "must be one of: rsa, ed25519", "['rsa', 'ed25519']"},
    {hpt_offered_choices, "Input should be 'a b', 'c' or 'd'", "['a b', 'c', 'd']"},
    {hpt_offered_choices, "must be one of [red green blue]", "['red', 'green', 'blue']"},
    {hpt_offered_choices, "Allowed values: A | B.", "['A', 'B']"},
    {hpt_offered_choices, "expected \"image/png\" or \"text/csv\"", "['image/png', 'text/csv']"},
    {hpt_offered_choices, "values accepted for Enum class: [NEW, PAID]", "['NEW', 'PAID']"},
    {hpt_offered_choices, "This field is required.", "[]"},
    {hpt_offered_patterns, "must match \"[A-Z]{3}\"", "['^(?:[A-Z]{3})$']"},
    {hpt_offered_patterns, "String should match pattern '^[a-z]+$'", "['^[a-z]+$']"},
    {hpt_offered_patterns, "must match /[0-9]+/", "['^(?:[0-9]+)$']"},
    {hpt_offered_patterns, "must match \"[a-\"", "[]"},
    {hpt_offered_patterns, "must match 'password'", "[]"},
    {hpt_offered_examples, "a zone, e.g. Europe/Oslo.", "['Europe/Oslo']"},
    {hpt_offered_examples, "MUST be a code such as 'nb', or NOK", "['nb', 'NOK']"},
    {hpt_offered_examples, "it can't be what it isn't", "[]"},
    {hpt_offered_numbers, "between -5 and 2.5.", "[-5, 2.5]"},
    {hpt_offered_numbers, "sha256 of v1.2 on 2060-01-15", "[]"},
};

TEST_EACH(a_text_offers_the_values_that_it_names, G_N_ELEMENTS(offers))
{
    json_auto_t *offered = offers[_i].offered(offers[_i].text);
    assert_json(offered, offers[_i].expected);
}

static void assert_all_are_in(json_t *taken, const char *text)
{
    json_auto_t *values = taken;
    for (size_t i = 0; i < json_array_size(values); i++)
        assert_contains(text, json_string_value(json_array_get(values, i)));
}

TEST(any_text_offers_only_its_own_words_and_patterns_that_compile)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000; i++) {
        g_autofree char *text = test_random_text(random, 30);
        assert_all_are_in(hpt_offered_choices(text), text);
        assert_all_are_in(hpt_offered_examples(text), text);
        json_auto_t *patterns = hpt_offered_patterns(text), *numbers = hpt_offered_numbers(text);
        for (size_t j = 0; j < json_array_size(patterns); j++) {
            g_autoptr(hpt_pattern) pattern =
                hpt_pattern_new(json_string_value(json_array_get(patterns, j)), NULL);
            ck_assert_ptr_nonnull(pattern);
        }
        for (size_t j = 0; j < json_array_size(numbers); j++)
            ck_assert(json_is_number(json_array_get(numbers, j)));
    }
}
