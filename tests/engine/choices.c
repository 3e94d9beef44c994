#include "engine/choices/choices.h"
#include "support/test.h"
#include "util/json.h"

#include <float.h>

/* One of everything, in bounds that earlier choices decide. */
static json_t *draw_mixture(hpt_choices *choices)
{
    int64_t min = hpt_draw_int(choices, INT64_MIN, INT64_MAX);
    int64_t max = hpt_draw_int(choices, min, INT64_MAX), number = hpt_draw_int(choices, min, max);
    ck_assert(min <= number && number <= max);

    double low = hpt_draw_float(choices, -DBL_MAX, DBL_MAX);
    double real = hpt_draw_float(choices, low, DBL_MAX);
    ck_assert(real >= low);

    json_t *text = hpt_draw_text(choices, HPT_UNICODE, 2, 5), *list = json_array();
    glong length = g_utf8_strlen(json_string_value(text), -1);
    ck_assert(length >= 2 && length <= 5);

    uint8_t bytes[3];
    for (hpt_list each = {1, 4}; hpt_draw_more(choices, &each);)
        json_array_append_new(list, json_integer(bytes[hpt_draw_bytes(choices, bytes, 1, 3) - 1]));
    ck_assert(json_array_size(list) >= 1 && json_array_size(list) <= 4);
    return json_pack("[I, f, o, o, b]", number, real, text, list, hpt_draw_bool(choices, 0.5));
}

TEST_EACH(values_stay_in_bounds_and_a_seed_or_a_script_gives_them_again, 10)
{
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0), second = hpt_random_new(_i, 0);
    for (int i = 0; i < 200; i++) {
        g_autoptr(hpt_choices) first = hpt_choices_random(random),
                               same = hpt_choices_random(second);
        json_auto_t *value = draw_mixture(first), *reseeded = draw_mixture(same);
        g_autoptr(hpt_choices) again = hpt_choices_scripted(hpt_choices_made(first));
        json_auto_t *scripted = draw_mixture(again);
        ck_assert(hpt_json_equal(value, reseeded));
        ck_assert(hpt_json_equal(value, scripted));
    }
}

TEST(an_empty_script_gives_the_simplest_values)
{
    g_autoptr(hpt_choices) choices = hpt_choices_scripted(NULL);
    json_auto_t *value = draw_mixture(choices);
    assert_json(value, "[0, 0, 'aa', [0], false]");
    ck_assert_int_eq(hpt_draw_int(choices, -9, -3), -3);
    ck_assert(hpt_draw_float(choices, 2.5, 9) == 3);
}

TEST(bounds_and_collisions_are_common_in_a_huge_range)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    int lowest = 0, highest = 0, repeats = 0;
    json_auto_t *texts = json_array();
    for (int i = 0; i < 200; i++) {
        int64_t value = hpt_draw_int(choices, -1000000007, 1000000007);
        lowest += value == -1000000007;
        highest += value == 1000000007;
        json_t *text = hpt_draw_text(choices, HPT_UNICODE, 9, 20);
        repeats += hpt_json_contains(texts, text);
        json_array_append_new(texts, text);
    }
    ck_assert(lowest >= 5 && highest >= 5 && repeats >= 25);
}

TEST(an_alternative_of_weight_zero_is_never_chosen)
{
    static const unsigned weights[] = {0, 9, 0, 1};
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    int counts[4] = {0};
    for (int i = 0; i < 500; i++)
        counts[hpt_draw_weighted(choices, weights, 4)]++;
    ck_assert(counts[0] + counts[2] == 0 && counts[3] > 0 && counts[1] > 4 * counts[3]);
    ck_assert_int_eq(hpt_draw_weighted(simplest, weights, 4), 1);
}

TEST(a_false_assumption_or_an_endless_draw_is_discarded)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    g_autoptr(hpt_choices) assumed = hpt_choices_random(random);
    hpt_assume(assumed, false);
    ck_assert_ptr_null(hpt_choices_made(assumed));

    g_autoptr(hpt_choices) endless = hpt_choices_random(random);
    while (hpt_draw_bool(endless, 0.99999999))
        continue;
    ck_assert_ptr_null(hpt_choices_made(endless));
}
