/* Nothing in a path leads above the base URL. */
#include "openapi/document/path.h"

#include "engine/choices/choices.h"
#include "openapi/document/route_table.h"
#include "openapi/document/wire.h"
#include "openapi/support.h"

static const char *const climbing[] = {"/../admin",   "/a/./b",    "/a/..",
                                       "/%2e%2E/b",   "/.%252e/b", "/a\\..\\b",
                                       "/a%2f..%5cb", "/..;x/b",   "/..?a=1"};

TEST_EACH(a_path_with_a_dot_segment_is_skipped_and_never_written, G_N_ELEMENTS(climbing))
{
    g_autofree char *text =
        g_strdup_printf("openapi: 3.1.0\npaths: {'%s': {get: {}}}", climbing[_i]);
    g_autofree char *table = g_strdup_printf("method,path\nGET,\"%s\"\n", climbing[_i]);
    g_autoptr(hpt_document) document = test_document(text);
    g_autoptr(hpt_document) traced = test_exported(document->operations);
    assert_contains(document->operations->skip, "above the base URL");
    assert_contains(traced->operations->skip, "above the base URL");
    /* A route table may be of regular expressions, where a backslash escapes a dot. */
    g_autoptr(hpt_document) routes = hpt_routes_parse(table, "routes.csv", NULL);
    if (!strchr(climbing[_i], '\\'))
        assert_contains(routes->operations->skip, "above the base URL");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        hpt_wire_new(&(hpt_operation){.method = "GET", .path = climbing[_i]}, NULL, &error));
    assert_contains(error->message, "above the base URL");
}

TEST(dots_inside_a_segment_or_a_query_are_harmless)
{
    static const char *const paths[] = {"/.well-known/a", "/a/{base}...{head}", "/a..b/...",
                                        "/a?up=/../", "/100%"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        ck_assert_msg(!hpt_path_has_dot_segment(paths[i]), "%s", paths[i]);
}

static char *draw_dotted(hpt_choices *choices)
{
    static const char *const pieces[] = {".", ".", "/", "\\", "%2e", "%2F", "%5c", "%252e", "a"};
    GString *text = g_string_new(NULL);
    for (int64_t count = hpt_draw_int(choices, 0, 4); count > 0; count--)
        g_string_append(text, HPT_ONE_OF(choices, pieces));
    return g_string_free(text, FALSE);
}

/* GLib plays a proxy that decodes three times, takes a backslash for a slash, and resolves. */
TEST(no_template_and_value_that_are_written_leave_the_base)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    int written = 0;
    for (int i = 0; i < 3000; i++) {
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        g_autofree char *before = draw_dotted(choices), *value = draw_dotted(choices),
                        *after = draw_dotted(choices);
        g_autofree char *path = g_strconcat("/", before, "{p}", after, NULL);
        json_auto_t *arguments = json_pack("{s{ss}}", "path", "p", value);
        g_autoptr(hpt_wire) wire =
            hpt_wire_new(&(hpt_operation){.method = "GET", .path = path}, arguments, NULL);
        if (!wire)
            continue;
        written++;
        g_autofree char *once = g_uri_unescape_string(wire->target, NULL),
                        *twice = g_uri_unescape_string(once, NULL),
                        *thrice = g_uri_unescape_string(twice, NULL);
        g_autofree char *whole = g_strconcat("/base", g_strdelimit(thrice, "\\", '/'), NULL),
                        *resolved = g_canonicalize_filename(whole, NULL);
        ck_assert_msg(g_str_has_prefix(resolved, "/base"), "%s", wire->target);
    }
    ck_assert_int_gt(written, 500);
}
