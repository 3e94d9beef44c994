/* The second dialect, and the documents that the services publish. */
#include "openapi/document/catalog.h"
#include "sandbox/rig.h"

TEST(the_second_dialect_moves_routes_and_respells_fields_statuses_and_states)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.dialect = "second"});
    expect_status(r, 404, "admin GET " ACCOUNT_INDEX "$seeded/forks");
    expect_status(r, 400,
                  "admin POST " ACCOUNT_INDEX "$seeded/index-forks {'target_index_name': 'a'}");
    assert_contains(r->text->str, "targetName: ");
    expect_status(r, 201, "admin POST " ACCOUNT_INDEX "$seeded/index-forks {'targetName': 'a'}");
    expect_at(r, "/targetName", "'a'");
    expect_at(r, "/status", "'preparing'");
    expect_status(r, 200, "proxy GET " PROXY_INDEX "$seeded/jobs?status=SUCCEEDED");
    expect_each(r, "/jobs", "/itemCount", "[12]");
}

static const struct {
    const char *service, *request;
} publishers[] = {{"controller", "controller GET /api/schema/"},
                  {"admin_lambda", "admin GET /openapi.json"}};

static hpt_document *fetch(rig *r, const char *request)
{
    expect_status(r, 200, "%s", request);
    ck_assert_ptr_null(strstr(r->text->str, "x-hpt-"));
    hpt_document *live = hpt_document_new(r->json, "live", NULL);
    ck_assert_uint_eq(live->warnings->len, 0);
    return live;
}

TEST_EACH(a_live_document_has_the_routes_of_its_dialect, G_N_ELEMENTS(publishers))
{
    g_autoptr(rig) plain = rig_start((hpt_sandbox_options){0});
    g_autoptr(rig) other = rig_start((hpt_sandbox_options){.dialect = "second"});
    g_autoptr(hpt_document) catalog = hpt_catalog_load(publishers[_i].service);
    g_autoptr(hpt_document) same = fetch(plain, publishers[_i].request);
    g_autoptr(hpt_document) moved = fetch(other, publishers[_i].request);
    ck_assert_uint_eq(moved->operation_count, catalog->operation_count);
    ck_assert_ptr_null(strstr(other->text->str, "operationId"));
    size_t gone = 0;
    for (size_t i = 0; i < catalog->operation_count; i++) {
        const hpt_operation *operation = &catalog->operations[i];
        ck_assert_ptr_nonnull(hpt_document_find(same, operation->label));
        if (hpt_document_find(moved, operation->label))
            continue;
        ck_assert_str_ne(hpt_json_text(operation->raw, "/x-hpt-evidence"), "documented");
        gone++;
    }
    ck_assert_uint_gt(gone, 10);
}
