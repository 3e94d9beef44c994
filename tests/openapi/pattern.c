#include "openapi/jsonschema/pattern.h"

#include "engine/choices/choices.h"
#include "openapi/generate/draw_pattern.h"
#include "support/test.h"

/* A pattern that PCRE refuses or misreads as it stands, a string that matches, and one that does
 * not. */
static const char *const patterns[][3] = {
    {"^[^\\uD800-\\uDFFF]+$", "é", ""},
    {"^[\\u0020-\\uDBFF]$", "日", "\t"},
    {"^[\\uDC00-\\uFFFD]$", "\ue000", "a"},
    {"^[a-z\\uD800-\\uDFFF]+$", "a😀", "é"},
    {"^\\uD83D\\uDE00$", "😀", "😁"},
    {"^[\\uD800\\uDC00-\\uDBFF\\uDFFF]$", "😀", "a"},
    {"^[\\uD800-\\uDBFF][\\uDC00-\\uDFFF]$", "😀", "a"},
    {"^\\u{1F600}$", "😀", "a"},
    {"^.{0,65536}$", "a", "\n"},
    {"^([a-z]|-){1,4096}$", "a-b", "A"},
    {"^(([a-z]|-){1,255}\\.){1,255}$", "a.b.", "a"},
    {"^\\p{Punctuation}\\P{Letter}$", "!1", "!a"},
    {"^\\p{General_Category=Currency_Symbol}\\p{sc=Greek}$", "$ω", "$a"},
    {"^\\p{Assigned}$", "a", "\u0378"},
    {"^[a-\\d]+$", "a-1", "b"},
    {"^[\\p{Lu}-z]+$", "A-z", "b"},
    {"^[.,.][:;:]$", ",;", "a;"},
    {"^[[:alpha:]_[]+$", "a_[", "1"},
    {"^(a|[])$", "a", "]"},
    {"^(?<$first>a)b$", "ab", "b"},
    {"^[\\v-\\r]$", "\f", "\n"},
};

static hpt_pattern_result match(const hpt_pattern *pattern, const char *text)
{
    return hpt_pattern_match(pattern, text, strlen(text));
}

TEST_EACH(an_ecmascript_pattern_is_matched_and_drawn_from, G_N_ELEMENTS(patterns))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(hpt_pattern) pattern = hpt_pattern_new(patterns[_i][0], &error);
    ck_assert_msg(pattern, "%s", error ? error->message : "");
    ck_assert_int_eq(match(pattern, patterns[_i][1]), HPT_PATTERN_MATCHES);
    ck_assert_int_eq(match(pattern, patterns[_i][2]), HPT_PATTERN_FAILS);
    g_autoptr(hpt_choices) choices = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_pattern_draw(choices, pattern, (hpt_range){1, 10}, false);
    ck_assert_msg(match(pattern, json_string_value(drawn)) == HPT_PATTERN_MATCHES, "%s gave %s",
                  patterns[_i][0], json_string_value(drawn));
}

TEST(a_string_that_may_exceed_a_dropped_count_is_left_open)
{
    g_autoptr(hpt_pattern) pattern = hpt_pattern_new("^([a-z]|-){1,4096}$", NULL);
    g_autofree char *text = g_strnfill(4097, 'a');
    ck_assert_int_eq(match(pattern, text), HPT_PATTERN_UNDECIDED);
    ck_assert_int_eq(match(pattern, text + 1), HPT_PATTERN_MATCHES);
}

static const struct {
    const char *source;
    hpt_error_code code;
} refused[] = {
    {"^(a$", HPT_ERROR_INPUT},
    {"[z-a]", HPT_ERROR_INPUT},
    {"(a{0,70000}", HPT_ERROR_INPUT},
    {"\\p{Nonsense}", HPT_ERROR_INPUT},
    {"(?<=a+)b", HPT_ERROR_UNREPRESENTABLE},
    {"a{70000}", HPT_ERROR_UNREPRESENTABLE},
};

TEST_EACH(a_broken_pattern_is_told_from_one_beyond_us, G_N_ELEMENTS(refused))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_pattern_new(refused[_i].source, &error));
    ck_assert_int_eq(error->code, refused[_i].code);
}
