#include "util/jq_program.h"
#include "support/test.h"
#include "util/jq_tokens.h"

#include <glib/gstdio.h>

static hpt_jq_answer ask(hpt_jq *jq, const char *input, char **reason)
{
    json_auto_t *value = test_json(input);
    return hpt_jq_ask(jq, value, reason);
}

static const struct {
    const char *input;
    hpt_jq_answer answer;
    const char *reason;
} answers[] = {
    {"[true, true]", HPT_JQ_TRUE},
    {"[true, false, true]", HPT_JQ_FALSE},
    {"[]", HPT_JQ_NOTHING},
    {"[true, null]", HPT_JQ_ERROR, "of type null"},
    {"3", HPT_JQ_ERROR, "Cannot iterate over number"},
    {"[true]", HPT_JQ_TRUE},
};

TEST(every_output_must_be_true_and_an_error_ends_only_that_input)
{
    g_autoptr(hpt_jq) jq = hpt_jq_new(".[]", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        g_autofree char *reason = NULL;
        ck_assert_int_eq(ask(jq, answers[i].input, &reason), answers[i].answer);
        assert_contains(reason ? reason : "", answers[i].reason ? answers[i].reason : "");
    }
}

TEST(a_program_that_does_not_compile_is_refused_in_one_line)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_jq_new("nothing(1)", &error));
    ck_assert_str_eq(error->message, "nothing/1 is not defined");
}

TEST(a_program_sees_no_environment)
{
    g_setenv("HPT_TEST_VARIABLE", "set", TRUE);
    g_autoptr(hpt_jq) jq = hpt_jq_new("env == {} and $ENV == {}", NULL);
    g_autofree char *reason = NULL;
    ck_assert_int_eq(ask(jq, "null", &reason), HPT_JQ_TRUE);
}

TEST(a_program_can_open_no_file)
{
    g_autofree char *folder = g_dir_make_tmp("hpt-jq-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "data.json", NULL),
                    *program =
                        g_strdup_printf("import \"data\" as $data {search: \"%s\"}; true", folder);
    ck_assert(g_file_set_contents(path, "1", -1, NULL));
    g_autoptr(hpt_jq) jq = hpt_jq_new(program, NULL);
    g_unlink(path);
    g_rmdir(folder);
    ck_assert_ptr_null(jq);
}

static const char *const excesses[][2] = {
    {"until(false; .)", "it took more than"},
    {"[] | .[30000000] = 1 | true", "it needed more than"},
};

TEST_EACH(a_program_that_breaks_a_limit_ends_alone, G_N_ELEMENTS(excesses))
{
    g_autoptr(hpt_jq) other = hpt_jq_new("true", NULL), jq = hpt_jq_new(excesses[_i][0], NULL);
    g_autofree char *first = NULL, *again = NULL, *none = NULL;
    ck_assert_int_eq(ask(jq, "null", &first), HPT_JQ_ENDED);
    ck_assert_int_eq(ask(jq, "null", &again), HPT_JQ_ENDED);
    ck_assert_str_eq(first, again);
    assert_contains(first, excesses[_i][1]);
    ck_assert_int_eq(ask(other, "null", &none), HPT_JQ_TRUE);
}

TEST(strings_and_comments_have_no_names_except_what_is_interpolated)
{
    g_autofree hpt_jq_token *tokens =
        hpt_jq_tokens("\".a \\\" \\((.b) + \"\\($c)\") .d\" # .e\n| 1.e3, ..|.f");
    g_autoptr(GString) names = g_string_new(NULL);
    for (const hpt_jq_token *token = tokens; token->kind; token++)
        if (token->kind == HPT_JQ_FIELD || token->kind == HPT_JQ_VARIABLE)
            g_string_append(names, token->text);
    ck_assert_str_eq(names->str, "bcf");
}

TEST_EACH(any_text_has_no_more_tokens_than_twice_its_length, 20)
{
    static const char alphabet[] = "\"\\()$.#\n a1[";
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    for (int round = 0; round < 50; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int length = g_rand_int_range(random, 0, 12); length > 0; length--)
            g_string_append_c(text, alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)]);
        g_autofree char *exact = g_strdup(text->str);
        g_autofree hpt_jq_token *tokens = hpt_jq_tokens(exact);
        size_t count = 0;
        while (tokens[count].kind)
            count++;
        ck_assert_uint_le(count, 2 * text->len);
    }
}
