#include "clients/http/settings_files.h"

#include "openapi/support.h"

static json_t *read_both(const char *earlier, const char *later, GError **error)
{
    const char *paths[] = {test_file("earlier.yaml", earlier), test_file("later.yaml", later),
                           NULL};
    return hpt_settings_read_all((char *const *)paths, NULL, error);
}

static const char *const overlays[][3] = {
    {"{auth: {command: [a]}}", "{auth: {oauth2: {token_url: /t, client_id: b}}}",
     "{'auth': {'oauth2': {'token_url': '/t', 'client_id': 'b'}}}"},
    {"{url: a, learn: true, include: [a]}", "{url: b, learn: false, include: [b]}",
     "{'url': 'b', 'learn': false, 'include': ['b']}"},
    {"deadlines: {a: 1, b: 1}", "deadlines: {b: 2, c: 2}",
     "{'deadlines': {'a': 1, 'b': 2, 'c': 2}}"},
    {"headers: {X-A: a, X-B: a}", "headers: {x-a: b}", "{'headers': {'x-a': 'b', 'X-B': 'a'}}"},
    {"resources: {a: {id: x, fixed: {p: 1}, fields: {p: {q: 1}, r: 1}}, b: {id: x}}",
     "resources: {a: {fixed: {s: 1}, fields: {p: {t: 1}}}, b: false}",
     "{'resources': {'a': {'id': 'x', 'fixed': {'s': 1}, 'fields': {'p': {'t': 1}, 'r': 1}},"
     "'b': false}}"},
    {"resources: {a: {id: x}, b: false}", "resources: {a: , b: {id: y}}",
     "{'resources': {'a': {'id': 'x'}, 'b': {'id': 'y'}}}"},
    {"services: {s: {url: a, resources: {a: {id: x, fields: {p: 1}}}}}",
     "services: {s: {resources: {a: {fields: {q: 1}}}}}",
     "{'services': {'s': {'url': 'a', 'resources': {'a': {'id': 'x', 'fields': {'p': 1, 'q': "
     "1}}}}}}"},
    {"requests: {POST /a: {body: {p: 1}, rare: [p]}, GET /a: {}}",
     "requests: {POST /a: {body: {q: 1}}}",
     "{'requests': {'POST /a': {'body': {'q': 1}, 'rare': ['p']}, 'GET /a': {}}}"},
    {"operations: {a: {path: /a}, b: {path: /b}}", "operations: {a: {method: PUT}}",
     "{'operations': {'a': {'method': 'PUT'}, 'b': {'path': '/b'}}}"},
};

TEST_EACH(the_later_file_wins_key_by_key, G_N_ELEMENTS(overlays))
{
    json_auto_t *settings = read_both(overlays[_i][0], overlays[_i][1], NULL);
    assert_json(settings, overlays[_i][2]);
}

TEST(a_fault_is_an_error_of_its_own_file_although_the_later_one_replaces_it)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_both("learn: 1", "learn: true", &error));
    assert_contains(error->message, "earlier.yaml: ");
}
