/* Documents, filters, merchandising, aliases, export and import. */
#include "sandbox/filter.h"
#include "sandbox/rig.h"

static const struct {
    const char *filter, *passing; /* NULL if it does not parse */
} filters[] = {
    {"color:red", "['a']"},
    {"color:Red", "['a']"},
    {"Color:red", "[]"},
    {"color:réd", "[]"},
    {"color:re", "[]"},
    {"color:(navy blue)", "['b']"},
    {"color:navy\\ blue", "['b']"},
    {"price:10.0", "['a']"},
    {"price:[10 TO 20]", "['a', 'b']"},
    {"price:[11 TO *]", "['b']"},
    {"tags:y", "['a']"},
    {"sale:true", "['b']"},
    {"NOT color:red", "['b', 'c']"},
    {"_id:c OR color:red AND price:20", "['c']"},
    {"NOT(_id:c OR color:red) AND price:20", "['b']"},
    {"color", NULL},
    {"color:", NULL},
    {"color:red blue", NULL},
    {"color:red AND", NULL},
    {"color:red\\", NULL},
    {"(color:red", NULL},
    {"price:[a TO 2]", NULL},
    {"price:[1 TO 2", NULL},
};

TEST_EACH(a_filter_keeps_the_documents_that_match, G_N_ELEMENTS(filters))
{
    json_auto_t *documents =
        test_json("[{'_id': 'a', 'color': 'red', 'price': 10, 'tags': ['x', 'y']},"
                  " {'_id': 'b', 'color': 'navy blue', 'price': 20, 'sale': true},"
                  " {'_id': 'c'}]");
    json_auto_t *filter = json_string(filters[_i].filter);
    ck_assert(hpt_sb_filter(&(hpt_sb_stack){0}, filter, documents) ==
              (filters[_i].passing != NULL));
    json_auto_t *ids = hpt_json_pluck(documents, "/_id");
    assert_json(ids, filters[_i].passing ? filters[_i].passing : "['a', 'b', 'c']");
}

TEST(writes_show_when_their_jobs_complete_in_the_order_accepted)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    const char *get = "proxy POST " PROXY_INDEX "$seeded/get-documents {'documentIds': ['a', 'a']}";
    expect_status(r, 202,
                  "proxy POST " PROXY_INDEX
                  "$seeded/documents {'documents': [" PRODUCT("a", ", 'color': 'red'") "]}");
    expect_status(r, 202,
                  "proxy PATCH " PROXY_INDEX
                  "$seeded/documents {'documents': [{'_id': 'a', 'price': 2}, {'_id': 'b'}]}");
    rig_save(r, "job", "/jobId");
    expect_status(r, 200, "%s", get);
    expect_each(r, "/results", "/_found", "[false]");
    expect_status(r, 200, "proxy GET " PROXY_INDEX "$seeded/jobs?status=PENDING");
    expect_each(r, "/jobs", "/totalItems", "[2, 1]");
    rig_wait(r);
    expect_status(r, 200, "proxy GET " PROXY_INDEX "$seeded/jobs/$job");
    expect_at(r, "/failedItems", "['b']");
    expect_status(r, 200, "%s", get);
    expect_at(r, "/results/0/price", "2");
    expect_at(r, "/results/0/color", "'red'");
}

TEST(search_filters_then_excludes_then_pins_then_pages)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_sign_in(r);
    expect_status(r, 201,
                  "admin POST " ACCOUNT_INDEX
                  "$seeded/query-configs {'query': 'é', 'search_config': {'filter': 'color:red'}}");
    expect_status(r, 200,
                  "controller POST /api/merchandising/$seeded/views {'trigger': 'È', 'exclusions': "
                  "['product-04'], 'pins': ["
                  "{'document_id': 'product-01', 'position': 9}, {'document_id': 'product-02', "
                  "'position': 2},"
                  "{'document_id': 'product-04', 'position': 3}, {'document_id': 'product-10', "
                  "'position': 1}]}");
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': 'E'}");
    expect_each(r, "/hits", "/_id", "['product-10', 'product-07', 'product-01']");
    expect_status(r, 200,
                  "proxy POST " PROXY_INDEX "$seeded/search {'q': 'E', 'offset': 1, 'limit': 1}");
    expect_each(r, "/hits", "/_id", "['product-07']");
}

TEST(an_import_points_the_sources_aliases_to_itself_at_the_target)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_add_index(r, "a");
    rig_add_index(r, "b");
    rig_add_index(r, "c");
    expect_status(r, 200,
                  "admin POST " ADMIN_INDEX
                  "a/aliases/write-targets {'targetIndexId': '$account-c'}");
    expect_status(r, 200,
                  "admin PATCH " ADMIN_INDEX
                  "a {'agentic_config': {'x': 1}, 'cache_config': {'x': 1}}");
    expect_status(r, 200, "admin GET " ADMIN_INDEX "a/export/all");
    expect_status(r, 200, "admin POST " ADMIN_INDEX "b/import/all %s", r->text->str);
    expect_at(r, "/agentic_config", "{'x': 1}");
    expect_at(r, "/cache_config", "{}");
    expect_each(r, "/index_aliases/doc_writes/targets", "/index_id",
                "['sbx7k2q9-b', 'sbx7k2q9-c']");

    expect_status(r, 202,
                  "proxy POST " PROXY_INDEX "b/documents {'documents': [" PRODUCT("x", "") "]}");
    rig_wait(r);
    expect_status(r, 200, "controller GET /api/v2/indexes");
    expect_each(r, "/results", "/docs.count", "['0', '1', '1', '12']");
    expect_status(r, 200, "controller DELETE /api/v2/indexes/c");
    expect_status(r, 200, "admin GET " ADMIN_INDEX "b");
    expect_each(r, "/index_aliases/doc_writes/targets", "/index_id", "['sbx7k2q9-b']");
}

TEST(a_context_can_stand_for_a_query)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'context': {}}");
}
