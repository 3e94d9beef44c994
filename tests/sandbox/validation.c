/* Options, routing, and validation by the catalog. */
#include "openapi/document/catalog.h"
#include "sandbox/dispatch.h"
#include "sandbox/rig.h"

static const struct {
    const char *request, *parameter;
} faults[] = {
    {"proxy POST " PROXY_INDEX "$seeded/search {}", "q: "},
    {"proxy POST " PROXY_INDEX "$seeded/search/composite {'queries': [{}]}", "queries.0.q: "},
    {"controller POST /api/v2/indexes/a {'annParameters': {'spaceType': 'angular'}}",
     "annParameters.parameters: "},
    {"proxy POST " PROXY_INDEX "$seeded/search {'q': '', 'limit': '1'}", "limit: "},
    {"proxy POST " PROXY_INDEX "$seeded/search {'q': '', 'limit':", "body: "},
    {"proxy POST " PROXY_INDEX "$seeded/search", "body: "},
    {"proxy POST " PROXY_INDEX "a%2Fb/search {'q': ''}", "index_name: "},
    {"proxy POST " PROXY_INDEX "$seeded/documents {'documents': [{'_id': 'a'}]}",
     "documents.0.productTitle: "},
    {"proxy GET " PROXY_INDEX "$seeded/jobs/1", "job_id: "},
    {"proxy GET " PROXY_INDEX "$seeded/collections?body=e30!", "body: "},
    {"proxy GET " PROXY_INDEX "$seeded/collections?body=e30", "body.collectionName: "},
    {"admin GET " ACCOUNT_INDEX "$seeded/query-configs?limit=101", "limit: "},
};

TEST(a_refusal_names_the_parameter)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        expect_status(r, 400, "%s", faults[i].request);
        expect_at(r, "/status", "400");
        ck_assert_msg(g_str_has_prefix(hpt_json_text(r->json, "/error"), faults[i].parameter), "%s",
                      r->text->str);
    }
}

TEST(an_operations_own_validation_mode_beats_the_general_one)
{
    g_autoptr(rig) r = rig_start(
        (hpt_sandbox_options){.validation = LIST("list_jobs=enforce", "warn", "search=off")});
    expect_status(r, 400, "proxy GET " PROXY_INDEX "$seeded/jobs?status=x");
    expect_status(r, 200, "admin GET " ADMIN_INDEX "$seeded/jobs?limit=101");
    assert_contains(r->head->str, "X-Validation-Warning: limit: ");
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': '', 'limit': 1001}");
    ck_assert_ptr_null(strstr(r->head->str, "X-Validation-Warning"));
}

TEST(every_catalog_operation_has_a_handler)
{
    for (const char *const *service = LIST("search_proxy", "controller", "admin_lambda"); *service;
         service++) {
        g_autoptr(hpt_document) document = hpt_catalog_load(*service);
        ck_assert_uint_gt(document->operation_count, 0);
        for (size_t i = 0; i < document->operation_count; i++)
            ck_assert_msg(hpt_sb_handler_of(document->operations[i].id), "%s",
                          document->operations[i].id);
    }
}

TEST(a_path_without_a_route_gets_its_frameworks_answer)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 404, "proxy GET /openapi.json");
    ck_assert_str_eq(r->text->str, "404 Not Found");
    expect_status(r, 404, "controller GET /nothing");
    assert_contains(r->head->str, "text/html");
    expect_status(r, 404, "admin GET /nothing");
    expect_at(r, "", "{'detail': 'Not Found'}");
    expect_status(r, 405, "admin DELETE /api/v1/admin/indexes");
    expect_status(r, 200, "status GET /api/status");
    expect_at(r, "/controller", "'running'");
}

static const struct {
    hpt_sandbox_options options;
    const char *message;
} mistakes[] = {
    {{.bugs = LIST("nothing")}, "fork-shares-configs"},
    {{.weather = LIST("hail")}, "the choices are all, lag, fail-before"},
    {{.weather = LIST("")}, "unknown weather"},
    {{.weather = LIST("drop=5")}, "from 0 to 1"},
    {{.weather = LIST("lag=nan")}, "milliseconds"},
    {{.weather = LIST("lag=")}, "milliseconds"},
    {{.dialect = "third"}, "catalog, second, random, random=N, and NAME=VALUE for settings-record"},
    {{.dialect = "second,,random"}, "unknown dialect"},
    {{.dialect = "lists"}, "the choices are wrapped, bare, renamed"},
    {{.dialect = "random=-1"}, "a whole number"},
    {{.dialect = "cache-seconds=nan"}, "seconds, from 0"},
    {{.validation = LIST("maybe")}, "enforce, warn, off"},
    {{.validation = LIST("nothing=off")}, "no operation \"nothing\""},
};

TEST_EACH(a_wrong_option_is_an_error_that_gives_the_choices, G_N_ELEMENTS(mistakes))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_sandbox_start(&mistakes[_i].options, &error));
    assert_contains(error->message, mistakes[_i].message);
}
