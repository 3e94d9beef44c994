#include "util/redact.h"
#include "support/test.h"

static char *redacted(const hpt_redactor *redactor, const char *text)
{
    json_auto_t *value = json_string(text), *clean = hpt_redact(redactor, value, HPT_REACH_VALUE);
    return g_strdup(json_string_value(clean));
}

static const struct {
    const char *secret;
    hpt_reach reach;
    const char *text, *clean;
} cases[] = {
    {"p@ss w/rd+1", HPT_REACH_TEXT, "x=p%40ss%20w%2Frd%2B1&y", "x=*&y"},
    {"p@ss w/rd+1", HPT_REACH_TEXT, "x=p%40ss+w%2Frd%2B1 p%40ss%20w%2frd%2b1", "x=* *"},
    {"a\"b/c\u00e9-123", HPT_REACH_TEXT, "a\\\"b\\/c\\u00e9-123", "*"},
    {"Tr0ub4dor&3", HPT_REACH_TEXT, "<td>Tr0ub4dor&amp;3</td>", "<td>*</td>"},
    {"Tr0ub4dor&3", HPT_REACH_TEXT, "Basic VHIwdWI0ZG9yJjM=", "Basic *"},
    {"Tr0ub4dor&3", HPT_REACH_TEXT, "Basic Ym9iOlRyMHViNGRvciYz", "Basic Ym9iOl*"},
    {"0123456789abcdef", HPT_REACH_TEXT, "it was 0123456789a…", "it was *…"},
    {"0123456789abcdef", HPT_REACH_TEXT, "0123456789a is another", "0123456789a is another"},
    {"test", HPT_REACH_WORD, "the latest test, tested: a%3Dtest", "the latest *, tested: a%3D*"},
    {"cat", HPT_REACH_VALUE, "a cat got \"cat\"", "a cat got \"*\""},
    {"a", HPT_REACH_VALUE, "a", "*"},
};

TEST_EACH(a_secret_is_known_in_each_spelling_and_only_within_its_reach, G_N_ELEMENTS(cases))
{
    g_autoptr(hpt_redactor) redactor = hpt_redactor_new();
    hpt_redactor_add(redactor, cases[_i].secret, "*", cases[_i].reach);
    g_autofree char *clean = redacted(redactor, cases[_i].text);
    ck_assert_str_eq(clean, cases[_i].clean);
}

TEST(the_longest_secret_wins_and_a_stand_in_is_left_alone)
{
    g_autoptr(hpt_redactor) redactor = hpt_redactor_new();
    hpt_redactor_add(redactor, "abcd", "<short>", HPT_REACH_TEXT);
    hpt_redactor_add(redactor, "abcdefgh", "<long>", HPT_REACH_TEXT);
    hpt_redactor_add(redactor, "long", "<other>", HPT_REACH_TEXT);
    g_autofree char *clean = redacted(redactor, "abcdefgh abcd abcdez abcdefghi");
    ck_assert_str_eq(clean, "<long> <short> <short>ez <long>i");
}

TEST(only_a_guessed_secret_can_be_taken_back)
{
    g_autoptr(hpt_redactor) redactor = hpt_redactor_new();
    hpt_redactor_add(redactor, "given-0001", "*", HPT_REACH_ALWAYS);
    hpt_redactor_add(redactor, "guess-0001", "*", HPT_REACH_TEXT);
    hpt_redactor_add(redactor, "given-0001", "", HPT_REACH_NOWHERE);
    hpt_redactor_add(redactor, "guess-0001", "", HPT_REACH_NOWHERE);
    hpt_redactor_add(redactor, "guess-0001", "*", HPT_REACH_TEXT);
    g_autofree char *clean = redacted(redactor, "given-0001 guess-0001");
    ck_assert_str_eq(clean, "* guess-0001");
}

static char *random_text(GRand *random, int least, int most)
{
    static const char *const pieces[] = {"a", "b", "1", "\"", "\\", "%", "/", " ", "é", "&"};
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, least, most + 1); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

TEST(no_secret_survives_among_any_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autoptr(hpt_redactor) redactor = hpt_redactor_new();
        g_autofree char *secret = random_text(random, 3, 12), *before = random_text(random, 0, 9),
                        *after = random_text(random, 0, 9),
                        *in_url = g_uri_escape_string(secret, NULL, FALSE);
        hpt_redactor_add(redactor, secret, "*", HPT_REACH_TEXT);
        g_autofree char *text = g_strconcat(before, secret, after, in_url, NULL),
                        *clean = redacted(redactor, text);
        ck_assert_msg(!strstr(clean, secret) && !strstr(clean, in_url) &&
                          g_utf8_validate(clean, -1, NULL),
                      "%s in %s", secret, clean);
    }
}
