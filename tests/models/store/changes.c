#include "models/store/changes.h"
#include "util/random_json.h"

#define UUID(digit) "'00000000-0000-4000-8000-00000000000" digit "'"

static const struct {
    const char *written, *read;
    hpt_behaviour behaviour;
} changes[] = {
    {"1.23456", "1.23", HPT_ROUNDED},
    {"1.239", "1.23", HPT_ROUNDED},
    {"1.6", "2", HPT_ROUNDED},
    {"'1.239'", "'1.24'", HPT_ROUNDED},
    {"'2061-03-04T05:06:07Z'", "'2061-03-04T05:06:00Z'", HPT_ROUNDED},
    {"'2061-03-04T05:06:07Z'", "'2061-03-04T00:00:00Z'", HPT_ROUNDED},
    {"'<b>a</b> c'", "'a c'", HPT_SANITISED},
    {"'a<b&c'", "'a&lt;b&amp;c'", HPT_SANITISED},
    {"'example.org'", "'example.org.'", HPT_REFORMATTED},
    {"'example.org'", "'https://example.org'", HPT_REFORMATTED},
    {"'0171 234567'", "'+49171234567'", HPT_REFORMATTED},
    {"'#abc'", "'#aabbcc'", HPT_REFORMATTED},
    {"'café'", "'cafe'", HPT_REFORMATTED},
    {"'a日'", "'arì'", HPT_REFORMATTED},
    {"['日\u3000']", "['rì ']", HPT_REFORMATTED},
    {"['a']", "['all', 'a']", HPT_EXTENDED},
    {"{'uid': " UUID("1") ", 'n': 1}", "{'uid': " UUID("2") ", 'n': 1}", HPT_COMPLETED},
    {"{'uid': " UUID("1") ", 'n': 1}", "{'uid': null, 'n': 1}", HPT_COMPLETED},
    {"['a', 'a']", "['b', 'a']", HPT_EXTENDED},
    {"['é', 'b']", "['b', 'e']", HPT_REFORMATTED},
    {"{'prices': [1.234]}", "{'prices': [1.23]}", HPT_ROUNDED},

    /* Nobody means these. */
    {"1.9", "1", 0},
    {"1.23456", "1.25", 0},
    {"70000", "4464", 0},
    {"101", "100", 0},
    {"1.5", "-1.5", 0},
    {"'2061-03-04T05:06:07+02:00'", "'2061-03-04T05:06:07Z'", 0},
    {"'abcdef'", "'abc'", 0},
    {"'a<b>c</b> and more'", "'a'", 0},
    {"'café'", "'caf?'", 0},
    {"'café'", "'cafÃ©'", 0},
    {"'a日'", "'a?'", 0},
    {"'a日'", "'a'", 0},
    {"'a日'", "'aæ—¥'", 0},
    {"'a'", "''", 0},
    {"'a'", "null", 0},
    {"7", "'seven'", 0},
    {"false", "true", 0},
    {"['a', 'b']", "['a']", 0},
    {"['a']", "['b', 'c']", 0},
    {"['é', 'b']", "['c', 'e']", 0},
    {"{'a': 1.234, 'b': 'kept'}", "{'a': 1.23}", 0},
    {UUID("1"), UUID("2"), 0},
    {UUID("1"), "null", 0},
    {"{'uid': " UUID("1") ", 'n': 1}", "{'n': 1}", 0},
};

TEST_EACH(a_change_has_a_behaviour_only_if_a_designer_could_mean_it, G_N_ELEMENTS(changes))
{
    json_auto_t *written = test_json(changes[_i].written), *read = test_json(changes[_i].read);
    hpt_behaviour behaviour = hpt_change_of(written, read, &(hpt_comparison){0});
    ck_assert_msg(behaviour == changes[_i].behaviour, "%s as %s is %s", changes[_i].written,
                  changes[_i].read, behaviour ? hpt_behaviour_name(behaviour) : "no behaviour");
}

TEST(an_integer_of_64_bits_may_not_be_rounded_to_a_double)
{
    json_auto_t *written = test_json("9007199254740993"), *read = test_json("9007199254740992");
    ck_assert_int_eq(hpt_change_of(written, read, &(hpt_comparison){0}), HPT_ROUNDED);
    ck_assert_int_eq(hpt_change_of(written, read, &(hpt_comparison){.wide = true}), 0);
}

TEST(a_mask_is_blank_and_a_value_is_not)
{
    json_auto_t *blank = test_json("[null, '', '********', 'sk-•••', '[REDACTED]']"),
                *shown = test_json("['a*b', 'secret', 7]");
    for (size_t i = 0; i < json_array_size(blank); i++)
        ck_assert(hpt_is_blank(json_array_get(blank, i)));
    for (size_t i = 0; i < json_array_size(shown); i++)
        ck_assert(!hpt_is_blank(json_array_get(shown, i)));
}

TEST(any_two_values_give_no_behaviour_or_one_that_a_value_can_show)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000; i++) {
        json_auto_t *written = test_random_json(random, i % 3),
                    *read = test_random_json(random, i % 3);
        hpt_behaviour behaviour = hpt_change_of(written, read, &(hpt_comparison){0});
        ck_assert(!(behaviour & ~HPT_SEEN_IN_A_VALUE) && !(behaviour & (behaviour - 1)));
        ck_assert_int_eq(hpt_change_of(written, NULL, &(hpt_comparison){0}), 0);
    }
}
