#include "util/yaml.h"

#include "support/test.h"

static json_t *parse(const char *text, GError **error)
{
    return hpt_yaml_parse(text, strlen(text), NULL, error);
}

static const char *const readings[][2] = {
    {"200: ok\nmaximum: 1e2\non: [yes, no]\nday: 2024-01-02",
     "{'200': 'ok', 'maximum': 100, 'on': ['yes', 'no'], 'day': '2024-01-02'}"},
    {"[~, null, True, '1', !!str 2, 0x1F, 0o17, 010, -.5, 1_000, 1.2.3, +, .inf]",
     "[null, null, true, '1', '2', 31, 15, 10, -0.5, '1_000', '1.2.3', '+', '.inf']"},
    {"a: &a {x: 1, y: 1}\nb: {y: 2, <<: [*a, {x: 3, z: 3}]}",
     "{'a': {'x': 1, 'y': 1}, 'b': {'x': 1, 'y': 2, 'z': 3}}"},
    {"\ufeffa: |\r\n  one\r\n  two\r\n", "{'a': 'one\\ntwo\\n'}"},
    {"\ufeff{\"a\":\t\"\\ud83d\\ude00\"}", "{'a': '😀'}"},
    {"# nothing\n", "null"},
};

TEST_EACH(text_is_read_as_yaml_1_2, G_N_ELEMENTS(readings))
{
    json_auto_t *value = parse(readings[_i][0], NULL);
    assert_json(value, readings[_i][1]);
}

TEST(a_huge_number_leaves_the_other_integers_whole)
{
    json_auto_t *value = parse("[18446744073709551615, 1]", NULL);
    ck_assert(json_is_real(json_array_get(value, 0)));
    ck_assert(json_is_integer(json_array_get(value, 1)));
}

static const char *const refusals[][2] = {
    {"a: 1\na: 2", "line 2, column 1: duplicate key a"},
    {"{\"a\": 1, \"a\": 2}", "line 1, column 10: duplicate key a"},
    {"a: [1\nb: 2", "line 2, column 2"},
    {"a: &a [*a]", "alias *a"},
    {"a: 1\n---\nb: 2", "second document"},
    {"a: 1\nb: \xff", "line 2, column 4"},
    {"a:\n\tb: 1", "line 2, column 1: a tab cannot indent"},
    {"[1]: 2", "a key must be text"},
    {"<<: 1", "<< takes a mapping"},
};

TEST_EACH(bad_text_is_refused_with_its_place, G_N_ELEMENTS(refusals))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(parse(refusals[_i][0], &error));
    assert_contains(error->message, refusals[_i][1]);
}

TEST(nesting_and_alias_expansion_are_limited)
{
    g_autoptr(GError) depth = NULL, expansion = NULL;
    g_autofree char *deep = g_strnfill(1000000, '[');
    ck_assert_ptr_null(parse(deep, &depth));
    assert_contains(depth->message, "nested deeper than the limit");

    g_autoptr(GString) text = g_string_new("a0: &a0 x\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    ck_assert_ptr_null(parse(text->str, &expansion));
    assert_contains(expansion->message, "aliases expand");
}
