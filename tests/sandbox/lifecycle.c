/* Indexes, query configs and forks, as the catalog describes them. */
#include "sandbox/rig.h"

static void expect_index_status(rig *r, const char *name, const char *status)
{
    expect_status(r, 200, "controller GET /api/v2/indexes/%s/status", name);
    ck_assert_str_eq(hpt_json_text(r->json, "/indexStatus"), status);
}

TEST(an_index_changes_status_exactly_when_the_lag_has_passed)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.lag_ms = 500});
    expect_status(r, 404, "controller GET /api/v2/indexes/a/status");
    expect_status(r, 200, "controller POST /api/v2/indexes/a");
    r->now += 499999;
    expect_index_status(r, "a", "CREATING");
    expect_status(r, 409, "controller DELETE /api/v2/indexes/a");
    r->now += 1;
    expect_index_status(r, "a", "READY");
    expect_status(r, 200, "controller PUT /api/v2/indexes/a {'numberOfShards': 2}");
    expect_index_status(r, "a", "MODIFYING");
    rig_wait(r);
    expect_status(r, 400, "controller PUT /api/v2/indexes/a {'numberOfShards': 1}");
    expect_status(r, 200, "controller DELETE /api/v2/indexes/a");
    expect_index_status(r, "a", "DELETING");
    expect_status(r, 409, "controller POST /api/v2/indexes/a");
    rig_wait(r);
    expect_index_status(r, "a", "DELETED");
    expect_status(r, 200, "controller POST /api/v2/indexes/a");
    expect_status(r, 200, "controller GET /api/v2/indexes");
    expect_at(r, "/results/0/numberOfShards", "1");
    expect_at(r, "/results/0/storageClass", "'BASIC'");
}

TEST(config_keys_ignore_case_and_accents_and_nothing_else)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 207,
                  "admin POST " ACCOUNT_INDEX "$seeded/query-configs/batch {'items': ["
                  "{'query': 'Café'}, {'query': 'cafe'}, {'query': 'cafe '},"
                  "{'query': 'cafe\\u0000a'}, {'query': 'cafe\\u0000A'}]}");
    expect_each(r, "/results", "/status", "[201, 409, 201, 201, 409]");
}

TEST(a_cursor_outlives_the_config_that_it_follows)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 207,
                  "admin POST " ACCOUNT_INDEX "$seeded/query-configs/batch"
                  " {'items': [{'query': 'b'}, {'query': 'a'}]}");
    expect_status(r, 200, "admin GET " ACCOUNT_INDEX "$seeded/query-configs?limit=1");
    expect_each(r, "/items", "/query", "['b']");
    rig_save(r, "cursor", "/next_cursor");
    rig_save(r, "id", "/items/0/id");
    expect_status(r, 204, "admin DELETE " ACCOUNT_INDEX "$seeded/query-configs/$id");
    expect_status(r, 200,
                  "admin GET " ACCOUNT_INDEX "$seeded/query-configs?limit=1&cursor=$cursor");
    expect_each(r, "/items", "/query", "['a']");
    expect_at(r, "/next_cursor", "null");
    expect_status(r, 400, "admin GET " ACCOUNT_INDEX "$seeded/query-configs?cursor=x");
}

static void fork_index(rig *r, const char *source, const char *target)
{
    expect_status(r, 202, "admin POST " ACCOUNT_INDEX "%s/forks {'target_index_name': '%s'}",
                  source, target);
    expect_at(r, "/status", "'PENDING'");
    rig_save(r, "fork", "/id");
    rig_wait(r);
}

static void expect_documents(rig *r, const char *index, const char *ids)
{
    rig_wait(r);
    expect_status(r, 200, "proxy POST " PROXY_INDEX "%s/search {'q': ''}", index);
    expect_each(r, "/hits", "/_id", ids);
}

#define ADD(r, index, id) \
    expect_status(        \
        r, 202, "proxy POST " PROXY_INDEX index "/documents {'documents': [" PRODUCT(id, "") "]}")

TEST(a_fork_has_every_accepted_write_and_mirrors_down_a_chain_until_aborted)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_add_index(r, "a");
    ADD(r, "a", "pending");
    fork_index(r, "a", "b");
    fork_index(r, "b", "c");
    ADD(r, "a", "mirrored");
    expect_status(r, 200, "admin POST /api/v1/forks/$fork/abort");
    ADD(r, "a", "late");
    expect_documents(r, "b", "['late', 'mirrored', 'pending']");
    expect_documents(r, "c", "['mirrored', 'pending']");
}

TEST(a_cutover_moves_reads_until_rollback_or_the_targets_deletion)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    rig_add_index(r, "a");
    fork_index(r, "a", "b");
    ADD(r, "b", "only-b");
    expect_status(r, 409, "admin POST /api/v1/forks/$fork/cleanup");
    expect_status(r, 200, "admin POST /api/v1/forks/$fork/cutover");
    expect_documents(r, "a", "['only-b']");
    expect_status(r, 200, "admin POST /api/v1/forks/$fork/rollback");
    expect_documents(r, "a", "[]");
    expect_status(r, 200, "admin POST /api/v1/forks/$fork/cutover");
    expect_status(r, 200, "controller DELETE /api/v2/indexes/b");
    expect_documents(r, "a", "[]");
    expect_status(r, 404, "admin GET /api/v1/forks/$fork");
}
