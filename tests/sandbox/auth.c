/* Credentials, and the order in which requests are refused. */
#include "sandbox/rig.h"

TEST(secrets_differ_between_starts_with_one_seed)
{
    g_autoptr(rig) first = rig_start((hpt_sandbox_options){.seed = 1});
    g_autoptr(rig) second = rig_start((hpt_sandbox_options){.seed = 1});
    for (const char *const *name = LIST("API_KEY", "ADMIN_TOKEN", "CONTROLLER_PASSWORD"); *name;
         name++)
        ck_assert_str_ne(rig_variable(first, *name), rig_variable(second, *name));
}

TEST(each_service_takes_only_its_own_kind_of_credential)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_set_header(r, "X-API-Key", NULL);
    expect_status(r, 401, "proxy GET /api/v1/account");
    g_autofree char *bearer = g_strconcat("Bearer ", rig_variable(r, "API_KEY"), NULL);
    rig_set_header(r, "Authorization", bearer);
    expect_status(r, 200, "proxy GET /api/v1/account");
    expect_status(r, 401, "controller GET /api/account");
    expect_status(r, 401, "controller GET /api/v2/indexes");
    expect_status(r, 401, "admin GET /api/v1/admin/indexes");
}

TEST(the_admin_token_stands_for_a_session_and_needs_no_csrf_token)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 201, "controller POST /api/api_keys {'name': 'a', 'scope': 'read'}");
    rig_set_header(r, "Authorization", "Bearer wrong");
    expect_status(r, 401, "controller GET /api/api_keys");
}

TEST(signing_in_needs_a_csrf_token_and_replaces_it)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_set_header(r, "Authorization", NULL);
    const char *wrong =
        "controller POST /api/account/signin {'email': 'a@b.invalid', 'password': 'x'}";
    expect_status(r, 403, "%s", wrong);
    rig_set_header(r, "Cookie", "csrftoken=early");
    rig_set_header(r, "X-CSRFToken", "early");
    expect_status(r, 401, "%s", wrong);

    rig_sign_in(r);
    expect_status(r, 201, "controller POST /api/api_keys {'name': 'a', 'scope': 'read'}");
    g_autofree char *cookies =
        g_strdup_printf("sessionid=%s; csrftoken=early", hpt_json_text(r->saved, "/sessionid"));
    rig_set_header(r, "Cookie", cookies);
    rig_set_header(r, "X-CSRFToken", "early");
    expect_status(r, 403, "controller POST /api/api_keys {'name': 'b', 'scope': 'read'}");
    expect_status(r, 200, "controller GET /api/api_keys");
}

static const struct {
    const char *scope;
    int write, manage;
} scopes[] = {{"read", 403, 403}, {"read_write", 202, 403}, {"admin", 202, 200}};

TEST_EACH(a_key_does_what_its_scope_allows_until_it_is_deleted, G_N_ELEMENTS(scopes))
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_sign_in(r);
    expect_status(r, 201, "controller POST /api/api_keys {'name': 'a', 'scope': '%s'}",
                  scopes[_i].scope);
    rig_save(r, "id", "/id");
    rig_set_header(r, "X-API-Key", hpt_json_text(r->json, "/key"));
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': ''}");
    expect_status(r, scopes[_i].write,
                  "proxy DELETE " PROXY_INDEX "$seeded/documents {'ids': ['a']}");
    expect_status(r, scopes[_i].manage, "controller POST /api/v2/indexes/a");
    expect_status(r, 204, "controller DELETE /api/api_keys/$id");
    expect_status(r, 401, "proxy POST " PROXY_INDEX "$seeded/search {'q': ''}");
    expect_status(r, 401, "controller GET /api/v2/indexes");
}

TEST(auth_comes_before_validation_and_validation_before_the_handler)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 404, "proxy POST " PROXY_INDEX "missing/search {'q': '', 'limit': 1}");
    expect_status(r, 400, "proxy POST " PROXY_INDEX "missing/search {'q': '', 'limit': 0}");
    rig_set_header(r, "X-API-Key", "wrong");
    expect_status(r, 401, "proxy POST " PROXY_INDEX "missing/search {'q': '', 'limit': 0}");
}

TEST(an_index_id_comes_before_the_key_on_a_read_and_is_refused_on_a_write)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    const char *search = "proxy POST " PROXY_INDEX "$seeded/search {'q': 'a'}";
    const char *delete = "proxy DELETE " PROXY_INDEX "$seeded/documents {'ids': ['a']}";
    rig_set_header(r, "X-Marqo-Index-Id", "sbx7k2q9-other");
    expect_status(r, 404, "%s", search);
    rig_set_header(r, "X-Marqo-Index-Id", "sbx7k2q9-sandbox-products");
    expect_status(r, 400, "%s", delete);
    expect_status(r, 200, "proxy GET " PROXY_INDEX "$seeded/jobs");
    rig_set_header(r, "X-API-Key", "wrong");
    expect_status(r, 200, "%s", search);
    expect_status(r, 401, "%s", delete);
    expect_status(r, 401, "proxy GET " PROXY_INDEX "$seeded/jobs");
}
