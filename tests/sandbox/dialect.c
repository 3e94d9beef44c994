/* How a dialect is named, the second one, and the documents that the services publish. */
#include "sandbox/dialect.h"
#include "openapi/document/catalog.h"
#include "sandbox/rig.h"

static char *in_force(const char *text, guint32 seed)
{
    hpt_sb_dialect dialect;
    ck_assert(hpt_sb_dialect_parse(&dialect, text, seed, NULL));
    return hpt_sb_dialect_text(&dialect);
}

static const char *const namings[][2] = {
    {NULL, "catalog"},
    {"second", "second"},
    {"lists=bare,lists=renamed", "lists=renamed"},
    {"random,catalog,envelope=data", "envelope=data"},
    {"creation-seconds=1.5,second,routes=catalog", "second,routes=catalog,creation-seconds=1.5"},
};

TEST_EACH(a_later_word_of_a_dialect_wins, G_N_ELEMENTS(namings))
{
    g_autofree char *text = in_force(namings[_i][0], 1);
    ck_assert_str_eq(text, namings[_i][1]);
}

TEST(a_random_dialect_follows_from_its_seed_and_its_text_names_it)
{
    int bare = 0, cached = 0;
    for (guint32 seed = 0; seed < 150; seed++) {
        g_autofree char *numbered = g_strdup_printf("random=%u", seed);
        g_autofree char *text = in_force("random", seed);
        g_autofree char *by_number = in_force(numbered, seed + 1);
        g_autofree char *by_text = in_force(text, seed + 1);
        ck_assert_str_eq(by_number, text);
        ck_assert_str_eq(by_text, text);
        ck_assert(!strstr(text, "creation-seconds") && !strstr(text, "images"));
        bare += strstr(text, "lists=bare") != NULL;
        cached += strstr(text, "cache-seconds=2") != NULL;
    }
    ck_assert(bare > 30 && bare < 70 && cached > 30 && cached < 70);
}

static const struct {
    const char *dialect;
    double seconds;
} lags[] = {
    {"catalog", 0.002},
    {"after-create=missing-at-first", 0.06},
    {"creation-seconds=20,after-modify=stale-at-first,cache-seconds=2", 22},
};

TEST_EACH(the_longest_lag_covers_the_dialect, G_N_ELEMENTS(lags))
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.dialect = lags[_i].dialect});
    ck_assert_double_eq_tol(hpt_sandbox_longest_lag_seconds(r->sandbox), lags[_i].seconds, 1e-6);
}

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
