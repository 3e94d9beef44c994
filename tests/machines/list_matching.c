#include "machines/laws/list_matching.h"
#include "engine/choices/random.h"
#include "support/test.h"

static hpt_truth passes(hpt_relation by, const char *value, const char *item)
{
    json_auto_t *field = json_string("a.b"), *given = test_json(value),
                *row = json_pack("{s:{s:o}}", "a", "b", test_json(item));
    return hpt_passes(&(hpt_list_parameter){.filters = field, .by = by}, given, row);
}

static const struct {
    const char *value, *item;
    hpt_relation by;
    hpt_truth truth;
} cases[] = {
    {"'oak'", "'oak'", HPT_IS_EQUAL, HPT_SURELY},
    {"'oak'", "'Oak'", HPT_IS_EQUAL, HPT_PERHAPS},
    {"'oak'", "'oák'", HPT_IS_EQUAL, HPT_PERHAPS},
    {"'oak'", "'oak '", HPT_IS_EQUAL, HPT_PERHAPS},
    {"'oak'", "'oaks'", HPT_IS_EQUAL, HPT_SURELY_NOT},
    {"'oak'", "null", HPT_IS_EQUAL, HPT_SURELY_NOT},
    {"'oak'", "['ink', 'oak']", HPT_IS_EQUAL, HPT_SURELY},
    {"false", "null", HPT_IS_EQUAL, HPT_PERHAPS},
    {"false", "true", HPT_IS_EQUAL, HPT_SURELY_NOT},
    {"'7'", "7", HPT_IS_EQUAL, HPT_SURELY},
    {"7", "'7'", HPT_IS_EQUAL, HPT_SURELY},
    {"[1, 2]", "2", HPT_IS_EQUAL, HPT_SURELY},
    {"[1, 2]", "2", HPT_IS_OTHER, HPT_SURELY_NOT},
    {"1", "null", HPT_IS_OTHER, HPT_PERHAPS},
    {"'oak'", "'an oak tree'", HPT_HAS_WORD, HPT_SURELY},
    {"'oak'", "'cloak'", HPT_HAS_WORD, HPT_PERHAPS},
    {"'oak'", "'cloak'", HPT_CONTAINS, HPT_SURELY},
    {"'oak'", "'ink'", HPT_CONTAINS, HPT_SURELY_NOT},
    {"9", "'10.00'", HPT_IS_AT_LEAST, HPT_SURELY},
    {"9", "null", HPT_IS_AT_MOST, HPT_PERHAPS},
    {"9", "9.0000001", HPT_IS_ABOVE, HPT_PERHAPS},
    {"9", "9", HPT_IS_FROM, HPT_PERHAPS},
    {"'2060-01-09'", "'2060-01-09T12:00:00Z'", HPT_IS_AT_MOST, HPT_SURELY},
    {"'2060-01-09'", "'2060-01-10T01:00:00Z'", HPT_IS_AT_MOST, HPT_PERHAPS},
    {"'2060-01-09T12:00:00Z'", "'2060-01-09T16:00:00+07:00'", HPT_IS_ABOVE, HPT_SURELY_NOT},
    {"'2060-01-09T12:00:00Z'", "'2060-01-09T16:00:00'", HPT_IS_ABOVE, HPT_PERHAPS},
};

TEST_EACH(a_filter_is_sure_only_where_all_services_agree, G_N_ELEMENTS(cases))
{
    ck_assert_int_eq(passes(cases[_i].by, cases[_i].value, cases[_i].item), cases[_i].truth);
}

static json_t *random_text(hpt_random *random)
{
    static const char *const pieces[] = {"a", "b", "A", "B", "-", " ", "9", "10", "é"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t n = hpt_random_index(random, 4); n > 0; n--)
        g_string_append(text, pieces[hpt_random_index(random, G_N_ELEMENTS(pieces))]);
    return json_string(text->str);
}

static char *letters_of(const char *text)
{
    GString *letters = g_string_new(NULL);
    for (; *text; text++)
        if (!strchr(" -", *text))
            g_string_append_c(letters, g_ascii_tolower(*text));
    return g_string_free(letters, FALSE);
}

TEST_EACH(an_order_of_texts_holds_by_bytes_and_without_case_or_punctuation, 5)
{
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    int ordered = 0;
    for (int i = 0; i < 1000; i++) {
        json_auto_t *a = random_text(random), *b = random_text(random);
        if (hpt_order_of(a, b, false) != HPT_LESS)
            continue;
        g_autofree char *left = letters_of(json_string_value(a)),
                        *right = letters_of(json_string_value(b));
        ck_assert_int_eq(hpt_order_of(b, a, false), HPT_GREATER);
        ck_assert_str_lt(json_string_value(a), json_string_value(b));
        ck_assert_str_lt(left, right);
        ordered++;
    }
    ck_assert_int_gt(ordered, 0);
}

TEST_EACH(a_number_is_on_one_side_of_an_edge_and_not_on_the_other, 5)
{
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    for (int i = 0; i < 200; i++) {
        int own = (int)hpt_random_index(random, 25) - 12,
            edge = (int)hpt_random_index(random, 25) - 12;
        g_autofree char *item = g_strdup_printf(i % 2 ? "%d" : "'%d.00'", own),
                        *value = g_strdup_printf("%d", edge);
        hpt_truth truth = own >= edge ? HPT_SURELY : HPT_SURELY_NOT;
        ck_assert_int_eq(passes(HPT_IS_AT_LEAST, value, item), truth);
        ck_assert_int_eq(passes(HPT_IS_BELOW, value, item), HPT_SURELY - truth);
    }
}
