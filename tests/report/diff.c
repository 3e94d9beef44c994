#include "report/diff.h"
#include "support/test.h"

/* A line for each row: its mark, the left side and the right side. */
static char *lines_of(const json_t *expected, const json_t *observed)
{
    json_auto_t *rows = hpt_diff(expected, observed);
    GString *out = g_string_new(NULL);
    const json_t *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        if (g_str_equal(hpt_json_text(row, "/kind"), "changed"))
            g_string_append_printf(out, "<%s|%s> ", hpt_json_text(row, "/expected"),
                                   hpt_json_text(row, "/observed"));
        else
            g_string_append_printf(out, "%s ", hpt_json_text(row, "/expected"));
    }
    return g_strdelimit(g_strchomp(g_string_free(out, FALSE)), "\"", '\'');
}

static const char *const examples[][3] = {
    {"1", "1.0", "1"},
    {"[]", "{}", "<[]|{}>"},
    {"{'a': 1, 'b': 2}", "{'c': null, 'a': 1}", "{ 'a': 1 <'b': 2|> <|'c': null> }"},
    {"[1, 2, 3]", "[0, 1, 3]", "[ <|0> 1 <2|> 3 ]"},
    {"[{'id': 1, 'n': 5}, 7]", "[{'n': 6, 'id': 1}, 7]", "[ { 'id': 1 <'n': 5|'n': 6> } 7 ]"},
    {"[1, 2, 3, 4, 5, 6, 7]", "[1, 2, 3, 4, 5, 6]", "[ … 4 the same 5 6 <7|> ]"},
    {"[0, 1, 2, 3, 4, 5, 6]", "[1, 2, 3, 4, 5, 6]", "[ <0|> 1 2 … 4 the same ]"},
};

TEST_EACH(only_what_differs_is_marked, G_N_ELEMENTS(examples))
{
    json_auto_t *expected = test_json(examples[_i][0]), *observed = test_json(examples[_i][1]);
    g_autofree char *lines = lines_of(expected, observed);
    ck_assert_str_eq(lines, examples[_i][2]);
}

TEST(a_value_that_is_missing_has_an_empty_side)
{
    g_autofree char *lines = lines_of(NULL, json_null());
    ck_assert_str_eq(lines, "<|null>");
}

static json_t *random_digits(GRand *random)
{
    json_t *digits = json_array();
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
        json_array_append_new(digits, json_integer(g_rand_int_range(random, 0, 4)));
    return digits;
}

TEST_EACH(each_side_reads_as_its_own_value, 20)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    json_auto_t *left = random_digits(random), *right = random_digits(random);
    json_array_append_new(left, json_integer(9));
    json_auto_t *rows = hpt_diff(left, right);
    for (int side = 0; side < 2; side++) {
        json_auto_t *read = json_array();
        for (size_t i = 1; i + 1 < json_array_size(rows); i++) {
            const char *text =
                hpt_json_text(json_array_get(rows, i), side ? "/observed" : "/expected");
            if (*text)
                json_array_append_new(read, test_json(text));
        }
        ck_assert(hpt_json_equal(read, side ? right : left));
    }
}

TEST(a_huge_difference_is_cut_and_says_so)
{
    json_auto_t *expected = json_array(), *observed = json_array();
    for (int i = 1; i < 5000; i++) {
        json_array_append_new(expected, json_integer(i));
        json_array_append_new(observed, json_integer(-i));
    }
    json_auto_t *rows = hpt_diff(expected, observed);
    ck_assert_uint_eq(json_array_size(rows), HPT_DIFF_MOST_ROWS);
    assert_contains(hpt_json_text(json_array_get(rows, HPT_DIFF_MOST_ROWS - 1), "/observed"),
                    "the rest is in report.json");
}
