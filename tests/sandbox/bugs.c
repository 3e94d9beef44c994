/* The planted bugs that no campaign looks for. The others are tested by being found. */
#include "sandbox/rig.h"

/* Requests that a clean sandbox refuses, and one bug lets through or crashes on. */
static const struct {
    const char *bug, *request;
    long clean, buggy;
} probes[] = {
    {"wrong-type-accepted", "controller POST /api/search/$seeded {'limit': 'a'}", 400, 200},
    {"missing-field-accepted", "proxy POST " PROXY_INDEX "$seeded/recommendations/for-you {}", 400,
     200},
    {"maximum-not-enforced", "admin GET " ADMIN_INDEX "$seeded/jobs?limit=101", 400, 200},
    {"negative-number-accepted", "admin GET " ADMIN_INDEX "$seeded/analytics?days=-1", 400, 200},
    {"length-not-enforced",
     "proxy POST " PROXY_INDEX "$seeded/recommendations/queries {'q': '$long'}", 400, 200},
    {"enum-not-enforced", "proxy GET " PROXY_INDEX "$seeded/jobs?status=a", 400, 200},
    {"pattern-not-enforced",
     "proxy POST " PROXY_INDEX "$seeded/recommendations/queries {'namespace': '!'}", 400, 200},
    {"bad-uuid-crashes", "proxy GET " PROXY_INDEX "$seeded/jobs/a", 400, 500},
    {"bad-url-accepted", "proxy POST " PROXY_INDEX "$seeded/reverse-image-search {'q': 'a b'}", 400,
     200},
    {"bad-base64-crashes", "proxy GET " PROXY_INDEX "$seeded/collections?body=!", 400, 500},
    {"route-declared-but-unmounted", "admin GET " ADMIN_INDEX "$seeded/pixel", 200, 404},
    {"body-redirects-the-request", "admin PATCH " ADMIN_INDEX "a {'index_name': '$seeded'}", 404,
     200},
};

TEST(a_validation_bug_changes_the_answer_to_its_probe)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++)
        g_strv_builder_add(builder, probes[i].bug);
    g_auto(GStrv) bugs = g_strv_builder_end(builder);
    for (int on = 0; on < 2; on++) {
        g_autoptr(rig) r =
            rig_start((hpt_sandbox_options){.bugs = on ? (const char *const *)bugs : NULL});
        json_object_set_new(r->saved, "long", json_sprintf("%0257d", 0));
        rig_sign_in(r);
        for (size_t i = 0; i < G_N_ELEMENTS(probes); i++)
            ck_assert_msg(rig_send(r, "%s", probes[i].request) ==
                              (on ? probes[i].buggy : probes[i].clean),
                          "%s: %ld", probes[i].bug, r->status);
    }
}

TEST(the_auth_bugs_let_a_stranger_in)
{
    g_autoptr(rig) r = rig_start(
        (hpt_sandbox_options){.bugs = LIST("route-needs-no-credential", "any-token-accepted",
                                           "validation-comes-before-auth")});
    rig_set_header(r, "Authorization", NULL);
    expect_status(r, 200, "admin GET " ADMIN_INDEX "$seeded/export/pixel");
    expect_status(r, 400, "admin PATCH " ADMIN_INDEX "$seeded []");
    expect_status(r, 401, "admin GET " ADMIN_INDEX "$seeded/pixel");
    rig_set_header(r, "Authorization", "Bearer wrong");
    expect_status(r, 200, "admin GET " ADMIN_INDEX "$seeded/pixel");
}

TEST(a_declaration_bug_parts_the_live_document_from_the_route_table)
{
    g_autoptr(rig) r =
        rig_start((hpt_sandbox_options){.bugs = LIST("declared-field-is-never-read")});
    expect_status(r, 200, "admin GET /openapi.json");
    assert_contains(r->text->str, "page_size");
    expect_status(r, 200, "status GET /_sandbox/routes/admin_lambda.csv");
    assert_contains(r->text->str, "/query-configs,system_account_id index_name limit cursor\n");
}
