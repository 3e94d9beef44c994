#include "support/test.h"

#include "util/json.h"

#include <stdlib.h>

/* Generous: it is there to end a hang, and a busy machine under sanitizers is slow. */
#define TIMEOUT_SECONDS 120

static Suite *suite;

/* One Check test case a file, named for it, so that CK_RUN_CASE=shrink.c runs that file. */
void test_register(const char *file, const TTest *test, int repeats)
{
    static TCase *current;
    static const char *current_file;
    if (!suite)
        suite = suite_create("hippothesis");
    if (g_strcmp0(file, current_file) != 0) {
        current_file = file;
        current = tcase_create(strrchr(file, '/') + 1);
        tcase_set_timeout(current, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current);
    }
    tcase_add_loop_test(current, test, 0, repeats);
}

json_t *test_json(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(GError) error = NULL;
    json_t *value = hpt_json_parse(quoted, strlen(quoted), &error);
    ck_assert_msg(value, "%s: %s", quoted, error->message);
    return value;
}

void test_assert_json(const char *file, int line, const json_t *actual, const char *expected)
{
    json_auto_t *wanted = test_json(expected);
    g_autofree char *shown = hpt_json_dump(actual);
    ck_assert_msg(hpt_json_equal(actual, wanted), "%s:%d: expected %.900s, got %.900s", file, line,
                  expected, shown);
}

void test_assert_contains(const char *file, int line, const char *text, const char *part)
{
    ck_assert_msg(text && strstr(text, part), "%s:%d: no \"%s\" in: %.1500s", file, line, part,
                  text ? text : "NULL");
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
