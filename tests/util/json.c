#include "util/json.h"
#include "support/test.h"

static const struct {
    const char *a, *b;
    bool equal;
} pairs[] = {
    {"1", "1.0", true},
    {"{'a': 1, 'b': [2]}", "{'b': [2.0], 'a': 1}", true},
    {"9007199254740993", "9007199254740992.0", false},
    {"'a\\u0000b'", "'a\\u0000c'", false},
    {"[1]", "[1, null]", false},
    {"{'a': null}", "{'b': null}", false},
    {"0", "false", false},
};

TEST_EACH(equality_is_by_meaning_and_the_order_agrees, G_N_ELEMENTS(pairs))
{
    json_auto_t *a = test_json(pairs[_i].a), *b = test_json(pairs[_i].b);
    ck_assert_int_eq(hpt_json_equal(a, b), pairs[_i].equal);
    ck_assert_int_eq(hpt_json_compare(a, b) == 0, pairs[_i].equal);
    ck_assert_int_eq(hpt_json_compare(a, b) < 0, hpt_json_compare(b, a) > 0);
}

TEST(numbers_are_written_in_their_shortest_form)
{
    json_auto_t *value = test_json("[0.1, 0.30000000000000004, 1.0, 1e100]");
    g_autofree char *text = hpt_json_dump(value);
    ck_assert_str_eq(text, "[0.1, 0.30000000000000004, 1.0, 1e100]");
}

TEST(pointers_follow_escapes_and_indexes)
{
    json_auto_t *value = test_json("{'a/b': [{'~': 7}]}");
    ck_assert_int_eq(hpt_json_int(value, "/a~1b/0/~0"), 7);
    ck_assert_ptr_null(hpt_json_at(value, "/a~1b/1"));
    ck_assert_ptr_eq(hpt_json_at(value, ""), value);
}

TEST(an_integer_past_64_bits_has_the_nearest_real_for_its_size)
{
    json_auto_t *value = test_json("\ufeff[18446744073709551615]");
    ck_assert(json_number_value(json_array_get(value, 0)) == 18446744073709551615.0);
}

static const char *const beyond[] = {"1e400", "\"\\ud800\"", "{\"\\u0000\": 1}"};

TEST_EACH(legal_json_that_cannot_be_held_is_told_from_broken_json, G_N_ELEMENTS(beyond))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_json_parse(beyond[_i], strlen(beyond[_i]), &error));
    ck_assert_int_eq(error->code, HPT_ERROR_UNREPRESENTABLE);
}

TEST(replacing_reaches_keys_and_nested_strings)
{
    json_auto_t *value = test_json("{'x-1': ['a x-2 x-3', 4]}");
    json_auto_t *changed = hpt_json_replace(value, "x-", "");
    assert_json(changed, "{'1': ['a 2 3', 4]}");
    assert_json(value, "{'x-1': ['a x-2 x-3', 4]}");
}
