/* Each kind of weather. */
#include "sandbox/rig.h"

#define SET_FILTER \
    "admin PATCH " ADMIN_INDEX "$seeded {'search_config': {'filter': 'price:[* TO %d]'}}"

TEST_EACH(a_lagging_view_never_goes_back_and_catches_up_in_time, 3)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("lag=100"), .seed = _i});
    size_t shown = 12, stale = 0;
    for (size_t left = 11; left > 0; left--) {
        /* The seeded prices are 10, 15, 20 and so on. */
        expect_status(r, 200, SET_FILTER, 5 + 5 * (int)left);
        r->now += 20000;
        expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': '', 'limit': 20}");
        size_t hits = json_array_size(hpt_json_at(r->json, "/hits"));
        ck_assert(hits >= left && hits <= shown);
        stale += hits > left;
        shown = hits;
    }
    ck_assert_uint_gt(stale, 0);
    rig_wait(r);
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': ''}");
    expect_each(r, "/hits", "/_id", "['product-01']");
}

TEST(a_new_key_is_listed_at_once_and_works_after_the_lag)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("lag=1000")});
    rig_sign_in(r);
    expect_status(r, 201, "controller POST /api/api_keys {'name': 'a', 'scope': 'read'}");
    expect_status(r, 200, "controller GET /api/api_keys");
    rig_set_header(r, "X-API-Key", hpt_json_text(r->json, "/results/1/key"));
    expect_status(r, 401, "proxy GET /api/v1/account");
    rig_wait(r);
    expect_status(r, 200, "proxy GET /api/v1/account");
}

TEST(a_lagging_proxy_never_shows_a_deleted_index_as_empty)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("lag=1000")});
    expect_status(r, 200, "controller DELETE /api/v2/indexes/$seeded");
    expect_status(r, 404, "proxy POST " PROXY_INDEX "$seeded/search {'q': ''}");
}

#define WRITES 20

static const struct {
    const char *weather;
    long least_status, most_status;
    size_t least_done, most_done;
} storms[] = {
    {"fail-before=1", 500, 504, 0, 0},
    {"fail-after=1", 500, 504, WRITES, WRITES},
    {"drop=1", 0, 0, 1, WRITES - 1},
};

TEST_EACH(a_failed_write_has_happened_or_not_as_its_weather_says, G_N_ELEMENTS(storms))
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST(storms[_i].weather)});
    for (int i = 0; i < WRITES; i++) {
        rig_send(r, "proxy POST /api/v1/collections {'id': 'c%d', 'displayName': 'c'}", i);
        ck_assert(r->status >= storms[_i].least_status && r->status <= storms[_i].most_status);
    }
    expect_status(r, 200, "proxy POST " PROXY_INDEX "$seeded/search {'q': ''}");
    expect_status(r, 200, "proxy GET /api/v1/collections");
    size_t done = json_array_size(hpt_json_at(r->json, "/collections"));
    ck_assert(done >= storms[_i].least_done && done <= storms[_i].most_done);
}

TEST(a_throttled_request_does_nothing_and_says_when_to_retry)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("throttle=1")});
    expect_status(r, 429, "controller POST /api/v2/indexes/a");
    assert_contains(r->head->str, "Retry-After: 0");
    expect_status(r, 200, "status GET /_sandbox/leftovers");
    expect_at(r, "", "[]");
}

TEST(a_session_expires_and_a_new_one_works)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("expire=1")});
    rig_set_header(r, "Authorization", NULL);
    for (int round = 0; round < 2; round++) {
        rig_sign_in(r);
        expect_status(r, 200, "controller GET /api/account");
        expect_status(r, 401, "controller GET /api/account");
    }
}

TEST(the_tenants_dump_changes_only_when_its_data_does)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("tenant=1")});
    expect_status(r, 200, "controller GET /api/v2/indexes");
    expect_each(r, "/results", "/indexName", "['hptools-1', 'sandbox-products']");
    expect_status(r, 200, "status GET /_sandbox/tenant");
    g_autofree char *before = g_strdup(r->text->str);

    rig_add_index(r, "hpt-a");
    for (const char *const *index = LIST("hpt-a", "$seeded"); *index; index++)
        expect_status(r, 202,
                      "proxy POST " PROXY_INDEX
                      "%s/documents {'documents': [" PRODUCT("hpt-b", "") "]}",
                      *index);
    expect_status(r, 200, "status GET /_sandbox/leftovers");
    expect_at(r, "", "[{'kind': 'index', 'name': 'hpt-a'}, {'kind': 'document', 'name': 'hpt-b'}]");
    expect_status(r, 200, "status GET /_sandbox/tenant");
    ck_assert(g_str_equal(r->text->str, before));

    expect_status(r, 202,
                  "proxy DELETE " PROXY_INDEX "hptools-1/documents {'ids': ['product-01']}");
    expect_status(r, 200, "status GET /_sandbox/tenant");
    ck_assert(!g_str_equal(r->text->str, before));
}
