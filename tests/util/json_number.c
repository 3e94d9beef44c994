#include "support/test.h"
#include "util/json.h"
#include "util/yaml.h"

#define SEEDS 40

/* An integer (new) of 1 to 40 digits, often at the edge of a machine word or of a double. */
static char *random_integer(GRand *rand)
{
    static const char *const starts[] = {"900719925474099", "922337203685477580", "1",
                                         "1844674407370955161", "123456789012345678901234567890"};
    GString *text = g_string_new(g_rand_boolean(rand) ? "-" : "");
    g_string_append(text, starts[g_rand_int_range(rand, 0, G_N_ELEMENTS(starts))]);
    for (int more = g_rand_boolean(rand) ? 1 : g_rand_int_range(rand, 0, 11); more > 0; more--)
        g_string_append_c(text, (char)g_rand_int_range(rand, '0', '9' + 1));
    return g_string_free(text, FALSE);
}

static int sign_of(int number)
{
    return (number > 0) - (number < 0);
}

/* With zeros in front, the order of the digits is that of the text. */
static int order_on_paper(const char *a, const char *b)
{
    if ((*a == '-') != (*b == '-'))
        return *a == '-' ? -1 : 1;
    g_autofree char *left = g_strdup_printf("%50s", a + (*a == '-'));
    g_autofree char *right = g_strdup_printf("%50s", b + (*b == '-'));
    return sign_of(strcmp(left, right)) * (*a == '-' ? -1 : 1);
}

static void assert_written(const json_t *value, const char *expected)
{
    g_autofree char *text = hpt_json_dump(value);
    ck_assert_str_eq(text, expected);
}

TEST_EACH(integers_of_any_size_keep_their_digits_in_json_and_yaml, SEEDS)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autofree char *a = random_integer(rand), *b = random_integer(rand);
    g_autofree char *text = g_strdup_printf(
        "{\"%s\": [%s, 0.5, 3], \"b\": {\"c\": %s, \"d\": \"\\\\\", \"e\": \"\\\" %s\"}}", a, a, b,
        b);
    g_autofree char *flow = g_strconcat("# not JSON\n", text, NULL);
    json_auto_t *parsed = hpt_json_parse(text, strlen(text), NULL);
    json_auto_t *yaml = hpt_yaml_parse(flow, strlen(flow), NULL, NULL);
    json_auto_t *copy = json_deep_copy(parsed);
    json_decref(g_steal_pointer(&parsed));
    assert_written(copy, text);
    assert_written(yaml, text);
    ck_assert(hpt_json_equal(copy, yaml));

    const json_t *id = hpt_json_at(copy, "/b/c");
    g_autofree char *in_a_path = hpt_json_scalar_text(id);
    ck_assert(hpt_json_is_id(id));
    ck_assert_str_eq(in_a_path, b);
    ck_assert_int_eq(json_is_integer(id),
                     g_ascii_string_to_signed(b, 10, INT64_MIN, INT64_MAX, NULL, NULL));
}

TEST_EACH(integers_of_any_size_compare_as_on_paper, SEEDS)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    for (int i = 0; i < 200; i++) {
        g_autofree char *a = random_integer(rand), *b = random_integer(rand);
        json_auto_t *left = test_json(a), *right = test_json(b);
        ck_assert_msg(sign_of(hpt_json_compare(left, right)) == order_on_paper(a, b), "%s and %s",
                      a, b);
    }
}

/* The parser takes another path for a text with a long number, and must judge the rest alike. */
TEST_EACH(a_long_number_changes_nothing_else_in_a_text, SEEDS)
{
    static const char *const pieces[] = {"0", "1", "7",  "-",  "+", ".", "e",
                                         ",", " ", "\"", "\\", "[", "]", "true"};
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) rest = g_string_new(NULL);
        for (int count = g_rand_int_range(rand, 1, 6); count > 0; count--)
            g_string_append(rest, pieces[g_rand_int_range(rand, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *plain = g_strdup_printf("[null, %s]", rest->str);
        g_autofree char *with = g_strdup_printf("[18446744073709551615, %s]", rest->str);
        json_auto_t *expected = json_loads(plain, 0, NULL);
        json_auto_t *parsed = hpt_json_parse(with, strlen(with), NULL);
        json_array_set_new(parsed, 0, json_null());
        ck_assert_msg(expected ? json_equal(parsed, expected) : !parsed, "%s", with);
    }
}

TEST(an_error_after_a_long_number_has_its_true_place)
{
    static const char text[] = "[18446744073709551615, ?]";
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_json_parse(text, strlen(text), &error));
    assert_contains(error->message, "line 1, column 24");
}

static const struct {
    const char *a, *b;
    int order;
} pairs[] = {
    {"1e30", "1000000000000000000000000000000", 0},
    {"1e30", "1000000000000000000000000000001", -1},
    {"-9223372036854775808.0", "-9223372036854775808", 0},
    {"-9223372036854775808.0", "-9223372036854775809", 1},
    {"1.8446744073709552e19", "18446744073709551615", 1},
    {"0.1", "0.1000000000000000055511151231257827", 0},
};

TEST_EACH(a_decimal_compares_as_its_double_in_the_shortest_form, G_N_ELEMENTS(pairs))
{
    json_auto_t *a = test_json(pairs[_i].a), *b = test_json(pairs[_i].b);
    ck_assert_int_eq(sign_of(hpt_json_compare(a, b)), pairs[_i].order);
}

TEST(a_decimal_that_no_double_holds_is_written_as_it_came)
{
    static const char text[] =
        "[12345678901234567.89, 0.12345678901234567890123, 9007199254740993.0]";
    json_auto_t *value = test_json(text), *copy = json_deep_copy(value);
    assert_written(copy, text);
    ck_assert(!hpt_json_is_id(json_array_get(copy, 2)));
}

TEST(neither_text_nor_the_nearest_double_passes_for_a_long_integer)
{
    json_auto_t *id = test_json("18446744073709551615"),
                *text = test_json("'18446744073709551615'");
    json_auto_t *nearest = json_real(json_number_value(id));
    ck_assert(!hpt_json_equal(id, text) && !hpt_json_equal(id, nearest));
    ck_assert(!hpt_json_is_id(nearest));
}

TEST(a_number_in_use_outlives_the_sweeps_of_the_others)
{
    json_auto_t *kept = test_json("18446744073709551615");
    for (int i = 0; i < 5000; i++) {
        json_decref(hpt_number_parse("18446744073709551614"));
        json_auto_t *plain = json_real(0.5);
        ck_assert_ptr_null(hpt_number_digits(plain));
    }
    assert_written(kept, "18446744073709551615");
}

TEST(yaml_spells_long_integers_in_more_ways)
{
    static const char text[] =
        "- 0xFFFFFFFFFFFFFFFF\n- +018446744073709551615\n- -09223372036854775809";
    json_auto_t *value = hpt_yaml_parse(text, strlen(text), NULL, NULL);
    assert_written(value, "[18446744073709551615, 18446744073709551615, -9223372036854775809]");
}

TEST(an_ascii_dump_reads_back_the_same)
{
    json_auto_t *value = test_json("{'é😀': 18446744073709551615}");
    g_autofree char *text = hpt_json_dump_ascii(value);
    ck_assert_str_eq(text, "{\"\\u00e9\\ud83d\\ude00\": 18446744073709551615}");
}
