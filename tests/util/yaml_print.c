#include "util/yaml_print.h"

#include "support/test.h"
#include "util/text.h"
#include "util/yaml.h"

TEST(objects_are_blocks_and_only_what_needs_them_has_quotes)
{
    json_auto_t *settings =
        test_json("{'resources': {'note': {'read': 'GET /notes/{id}', 'fixed': {}, 'lag': 0.5,"
                  "'skip': ['a-b', 'a b', 'no', {'c': null}]}}, 'POST /x': {'200': true}}");
    g_autofree char *text = hpt_yaml_block(settings);
    ck_assert_str_eq(text, "resources:\n"
                           "  note:\n"
                           "    read: GET /notes/{id}\n"
                           "    fixed: {}\n"
                           "    lag: 0.5\n"
                           "    skip: [a-b, \"a b\", \"no\", {c: null}]\n"
                           "POST /x:\n"
                           "  \"200\": true\n");
}

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

/* A key cannot hold a NUL. */
static GString *draw_text(GRand *random, bool is_key)
{
    static const char *const pieces[] = {
        "a",  "GET ", "/", "{id}", "true", "Null", "e",  "1", "0x1F", ".",   "-",  "_",  " ", ": ",
        " #", ",",    "]", "}",    "<<",   "~",    "\"", "'", "\\",   "---", "\n", "\t", "*", "?"};
    static const gunichar odd[] = {0,      1,      0x7f,   0x85,    0xa0,   0xe9,
                                   0x2028, 0xfeff, 0xffff, 0x1f600, 0xe0001};
    GString *text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--) {
        gunichar character = PICK(random, odd);
        if (g_rand_int_range(random, 0, 4) || (is_key && !character))
            g_string_append(text, PICK(random, pieces));
        else
            g_string_append_unichar(text, character);
    }
    if (!g_rand_int_range(random, 0, 40))
        g_string_append_printf(text, "%0*d", g_rand_int_range(random, 980, 1050), 0);
    return text;
}

static json_t *draw_value(GRand *random, int depth)
{
    static const char *const scalars[] = {"null", "true",   "-7",
                                          "0.1",  "1e100",  "-0.0",
                                          "2.0",  "1.5e-9", "123456789012345678901234567890"};
    int kind = g_rand_int_range(random, 0, depth ? 6 : 3);
    if (!kind)
        return test_json(PICK(random, scalars));
    if (kind < 3) {
        g_autoptr(GString) text = draw_text(random, false);
        return json_stringn(text->str, text->len);
    }
    json_t *container = kind == 3 ? json_array() : json_object();
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--) {
        g_autoptr(GString) key = draw_text(random, true);
        if (kind == 3)
            json_array_append_new(container, draw_value(random, depth - 1));
        else
            json_object_set_new(container, key->str, draw_value(random, depth - 1));
    }
    return container;
}

static void assert_reads_back(const char *text, const json_t *value)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *read = hpt_yaml_parse(text, strlen(text), NULL, &error);
    if (!hpt_json_equal(read, value))
        ck_abort_msg("%s: %.1500s", error ? error->message : "it changed", text);
}

TEST(whatever_is_printed_reads_back_equal)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 3000; i++) {
        json_auto_t *value = draw_value(random, 3), *list = json_pack("[O]", value);
        g_autofree char *block = hpt_yaml_block(value);
        g_autoptr(GString) item = g_string_new("- "), braces = g_string_new("[");
        hpt_yaml_append(item, value, false);
        hpt_yaml_append(braces, value, true);
        ck_assert(hpt_is_one_line(item->str));
        assert_reads_back(block, value);
        assert_reads_back(item->str, list);
        assert_reads_back(g_string_append_c(braces, ']')->str, list);
    }
}
