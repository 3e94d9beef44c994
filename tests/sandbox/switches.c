/* Each switch of a dialect: one script, played with the switch and without. */
#include "sandbox/rig.h"

#define STORE(name) "proxy POST /api/v1/indexes {'indexName': '" name "'}", "wait"
#define CREATE "controller POST /api/v2/indexes/a"
#define DELETE(name) "controller DELETE /api/v2/indexes/" name
#define MODIFY "controller PUT /api/v2/indexes/$seeded {'numberOfShards': 2}"
#define STATUS(name) "controller GET /api/v2/indexes/" name "/status"
#define RECORD ADMIN_INDEX "$seeded"
#define TARGET(name) \
    "admin POST " RECORD "/aliases/write-targets {'targetIndexId': '$account-" name "'}"
#define CONFIGS ACCOUNT_INDEX "$seeded/query-configs"
#define CONFIG(fields) "admin POST " CONFIGS " {" fields "}", "save /id"
#define BATCH             \
    "admin POST " CONFIGS \
    "/batch {'items': [{'query': 'b'}, {'query': 'C'}, {'query': 'a'}, {'query': 'B'}]}"
#define SECOND_PAGE \
    "admin GET " CONFIGS "?limit=1", "save /next_cursor", "admin GET " CONFIGS "?cursor=$it"
#define IMPORT(data) "admin POST " RECORD "/import/all {'data': {" data "}}"
#define IMPORT_B                                                                      \
    CONFIG("'query': 'a'"), IMPORT("'queries': {'query_configs': [{'query': 'b'}]}"), \
        "admin GET " CONFIGS
#define NEW_FORK "admin POST " ACCOUNT_INDEX "$seeded/forks {'target_index_name': 'b'}", "save /id"
#define FORK NEW_FORK, "wait"
#define GET_FORK "admin GET /api/v1/forks/$it"
#define MOVE(how) "admin POST /api/v1/forks/$it/" how
#define VIEW(fields) "controller POST /api/merchandising/$seeded/views {" fields "}"
#define SEARCH(fields) "proxy POST " PROXY_INDEX "$seeded/search {" fields "}"
#define NEW_JOB(method, items) \
    "proxy " method " " PROXY_INDEX "$seeded/documents {'documents': [" items "]}", "save /jobId"
#define GET_JOB "proxy GET " PROXY_INDEX "$seeded/jobs/$it"
#define JOB(method, items) NEW_JOB(method, items), "wait", GET_JOB
#define FETCH(id) "proxy POST " PROXY_INDEX "$seeded/get-documents {'documentIds': ['" id "']}"

/*
 * A step is a request; "wait", for every lag; "pass MILLISECONDS"; "expect STATUS"; or "save
 * POINTER", which keeps a string of the last response as $it. What is compared is the last
 * response: its status if `look` is NULL, else what is at that pointer. A "*" in it stands for each
 * element of an array.
 */
static const struct {
    const char *dialect; /* the script is also played with all of it but the last switch */
    const char *steps[12];
    const char *look, *without, *with;
} cases[] = {
    {"settings-record=stores",
     {CREATE, "wait", "admin GET " ADMIN_INDEX "a/jobs"},
     NULL,
     "200",
     "404"},
    {"settings-record=stores", {CREATE, "wait", TARGET("a")}, NULL, "200", "404"},
    {"settings-record=stores",
     {CREATE, "wait", CREATE "b", "wait", "admin POST " ADMIN_INDEX "ab/setup",
      "admin GET /api/v1/admin/indexes"},
     "/items/*/set_up",
     "[true, false, true]",
     "[true, true]"},
    {"default-size=larger",
     {CREATE " {'inferenceType': 'marqo.GPU'}", "controller GET /api/v2/indexes"},
     "/results/0/storageClass",
     "'BASIC'",
     "'BALANCED'"},
    {"modify=whole", {MODIFY}, NULL, "200", "400"},
    {"delete-while-busy=400", {CREATE, DELETE("a")}, NULL, "409", "400"},
    {"first-settings=defaults",
     {"admin GET " RECORD},
     "/collections_config",
     "{}",
     "{'default': {'limit': 24}}"},
    {"first-settings=defaults",
     {STORE("a"), TARGET("a")},
     "/index_aliases/doc_writes/enabled",
     "true",
     "false"},
    {"set-up-flags=none", {"admin GET " RECORD}, "/feature_flags/qcfg_overrides", "true", "false"},
    {"set-up-flags=all", {"admin GET " RECORD}, "/feature_flags/agentic_chat", "false", "true"},
    {"repeated-set-up=refused", {"admin POST " RECORD "/setup"}, NULL, "200", "409"},
    {"settings-update=merges",
     {"admin PATCH " RECORD " {'cache_config': {'a': 1}}",
      "admin PATCH " RECORD " {'cache_config': {'b': 2}}"},
     "/cache_config",
     "{'b': 2}",
     "{'a': 1, 'b': 2}"},

    {"duplicate-config=replaces", {BATCH}, "/results/3/status", "409", "200"},
    {"duplicate-config=replaces",
     {BATCH, CONFIG("'query': 'c'"), "admin GET " CONFIGS},
     "/items/*/query",
     "['b', 'C', 'a']",
     "['B', 'c', 'a']"},
    {"config-update=merges",
     {CONFIG("'query': 'a', 'quote_mode': 'token'"), "admin PUT " CONFIGS "/$it {'query': 'b'}"},
     "/quote_mode",
     "null",
     "'token'"},
    {"config-order=newest-first",
     {BATCH, SECOND_PAGE},
     "/items/*/query",
     "['C', 'a']",
     "['C', 'b']"},
    {"config-order=by-query", {BATCH, SECOND_PAGE}, "/items/*/query", "['C', 'a']", "['b', 'C']"},
    {"default-quote-mode=no_quotes",
     {CONFIG("'query': 'a', 'quote_mode': null"), CONFIG("'query': 'b'"), "admin GET " CONFIGS},
     "/items/*/quote_mode",
     "[null, null]",
     "[null, 'no_quotes']"},
    {"last-page=may-be-empty", {CONFIG("'query': 'a'"), SECOND_PAGE}, "/items", "null", "[]"},

    {"delete-missing-config=succeeds", {"admin DELETE " CONFIGS "/x"}, NULL, "404", "204"},
    {"delete-missing-profile=succeeds", {"admin DELETE " RECORD "/profiles/x"}, NULL, "404", "204"},
    {"delete-missing-view=succeeds",
     {"controller DELETE /api/merchandising/$seeded/views/x"},
     NULL,
     "404",
     "204"},
    {"delete-missing-key=succeeds", {"controller DELETE /api/api_keys/x"}, NULL, "404", "204"},
    {"delete-missing-write-target=succeeds",
     {"admin DELETE " RECORD "/aliases/write-targets/x"},
     NULL,
     "404",
     "200"},
    {"delete-missing-index=succeeds", {DELETE("x")}, NULL, "404", "200"},
    {"duplicate-key-name=allowed",
     {"controller POST /api/api_keys {'name': 'default', 'scope': 'read'}"},
     NULL,
     "409",
     "201"},
    {"duplicate-write-target=refused", {STORE("a"), TARGET("a"), TARGET("a")}, NULL, "200", "409"},
    {"deleted-alias-target=kept",
     {STORE("a"), "admin PUT " RECORD "/aliases/read-target {'targetIndexId': '$account-a'}",
      DELETE("a"), SEARCH("'q': 'a'"), "expect 200", "admin GET " RECORD},
     "/index_aliases/doc_reads/targets/*/weight",
     "[]",
     "[1]"},

    {"fork-copies-settings=no",
     {"admin PATCH " RECORD " {'feature_flags': {'agentic_search': false}}", FORK,
      "admin GET " ADMIN_INDEX "b"},
     "/feature_flags/agentic_search",
     "false",
     "true"},
    {"fork-copies-profiles=no",
     {"admin PUT " RECORD "/profiles/p {'search_config': {}}", FORK,
      "admin GET " ADMIN_INDEX "b/profiles"},
     "/items/*/profile_id",
     "['p']",
     "[]"},
    {"fork-copies-configs=no",
     {CONFIG("'query': 'a'"), FORK, "admin GET " ACCOUNT_INDEX "b/query-configs"},
     "/items/*/query",
     "['a']",
     "[]"},
    {"fork-copies-documents=no",
     {FORK, JOB("POST", PRODUCT("x", "")), "controller GET /api/v2/indexes/b/stats"},
     "/numberOfDocuments",
     "13",
     "1"},
    {"fork-copies-merchandising=yes",
     {VIEW("'trigger': 'a'"), FORK, "controller GET /api/merchandising/b/views"},
     "/results/*/trigger",
     "[]",
     "['a']"},
    {"fork-aliases=listed",
     {FORK, "admin GET " RECORD},
     "/index_aliases/doc_writes/targets/*/index_id",
     "[]",
     "['sbx7k2q9-sandbox-products', 'sbx7k2q9-b']"},
    {"fork-aliases=listed",
     {FORK, MOVE("cutover"), "admin GET " RECORD},
     "/index_aliases/doc_reads/enabled",
     "false",
     "true"},
    {"repeated-move=succeeds", {FORK, MOVE("cutover"), MOVE("cutover")}, NULL, "409", "200"},
    {"abort-after-cutover=accepted",
     {FORK, MOVE("cutover"), MOVE("abort"), GET_FORK},
     "/status",
     "'CUT_OVER'",
     "'ABORTED'"},
    {"deleted-source=keeps-serving",
     {FORK, MOVE("cutover"), DELETE("$seeded"), "wait", SEARCH("'q': 'a'")},
     NULL,
     "404",
     "200"},
    {"deleted-source=keeps-serving",
     {FORK, MOVE("cutover"), DELETE("$seeded"), DELETE("b"), "wait", STORE("b"),
      SEARCH("'q': 'a'")},
     NULL,
     "404",
     "404"},
    {"forks-of-deleted=kept",
     {FORK, MOVE("cutover"), DELETE("b"), SEARCH("'q': 'a'"), "expect 200", MOVE("rollback")},
     NULL,
     "404",
     "409"},
    {"forks-of-deleted=kept",
     {FORK, MOVE("cutover"), DELETE("b"), "wait", FORK, MOVE("cutover"),
      "admin GET " ACCOUNT_INDEX "$seeded/forks"},
     "/items/*/status",
     "['CUT_OVER']",
     "['CUT_OVER', 'CUT_OVER']"},

    {"import-configs=added", {IMPORT_B}, "/items/*/query", "['b']", "['a', 'b']"},
    {"import-configs=ignored", {IMPORT_B}, "/items/*/query", "['b']", "['a']"},
    {"import-flags=ignored",
     {IMPORT(
         "'feature_flags': {'index_settings_record': {'feature_flags': {'agentic_chat': true}}}")},
     "/feature_flags/agentic_chat",
     "true",
     "false"},

    {"patch-of-missing=creates",
     {JOB("PATCH", "{'_id': 'x'}"), FETCH("x")},
     "/results/0/_found",
     "false",
     "true"},
    {"patch-of-missing=ignored", {JOB("PATCH", "{'_id': 'x'}")}, "/failedItems", "['x']", "[]"},
    {"collapses=yes",
     {JOB("POST", PRODUCT("x", "") ", " PRODUCT("y", ", 'parentProductId': 'p'"))},
     "/failedItems",
     "[]",
     "['x']"},
    {"collapses=yes",
     {SEARCH("'q': 'a', 'collapseFields': [{'name': 'parentProductId'}]")},
     NULL,
     "400",
     "200"},
    {"collapses=yes",
     {SEARCH("'q': 'a', 'collapseFields': [{'name': 'color'}]")},
     NULL,
     "400",
     "400"},
    {"repeated-patch-id=in-order",
     {JOB("PATCH", "{'_id': 'product-01', 'price': 1}, {'_id': 'product-01'}"),
      FETCH("product-01")},
     "/results/0/price",
     "10",
     "1"},
    {"filter-case=exact",
     {SEARCH("'q': 'a', 'filter': '_id:Product-01'")},
     "/hits/*/_id",
     "['product-01']",
     "[]"},
    {"images=fetched",
     {JOB("PATCH", "{'_id': 'product-01', 'variantImageUrl': 'https://a.invalid/'}, {'_id': "
                   "'product-02', 'variantImageUrl': 'https://a.example/b.invalid'}")},
     "/failedItems",
     "[]",
     "['product-01']"},
    {"trigger-spelling=exact",
     {VIEW("'trigger': 'Z', 'exclusions': ['product-01']"), SEARCH("'q': 'z'")},
     "/hits/0/_id",
     "'product-02'",
     "'product-01'"},
    {"clashing-pins=accepted",
     {VIEW("'trigger': 'z', 'pins': [{'document_id': 'product-09', 'position': 1}, {'document_id': "
           "'product-05', 'position': 1}]"),
      SEARCH("'q': 'z', 'limit': 2")},
     "/hits/*/_id",
     "['product-01', 'product-02']",
     "['product-05', 'product-09']"},
    {"cache-seconds=2",
     {FETCH("x"), NEW_JOB("POST", PRODUCT("x", "")), "pass 1999", FETCH("x")},
     "/results/0/_found",
     "true",
     "false"},
    {"cache-seconds=2",
     {FETCH("x"), NEW_JOB("POST", PRODUCT("x", "")), "pass 1999", FETCH("x"), "pass 1", FETCH("x")},
     "/results/0/_found",
     "true",
     "true"},

    {"lists=bare", {"admin GET " RECORD "/profiles"}, "", "{'items': []}", "[]"},
    {"lists=renamed",
     {"admin GET " CONFIGS},
     "",
     "{'items': [], 'next_cursor': null}",
     "{'entries': [], 'next_cursor': null}"},
    {"envelope=data",
     {"admin GET " RECORD "/profiles"},
     "",
     "{'items': []}",
     "{'data': {'items': []}, 'success': true}"},
    {"spelling=flipped",
     {CONFIG("'query': 'a', 'search_config': {'a_b': 1}"), "admin GET " CONFIGS "/$it"},
     "/searchConfig",
     "null",
     "{'a_b': 1}"},
    {"spelling=flipped",
     {"admin PATCH " RECORD " {'cacheConfig': {'a_b': 1}}", "admin GET " RECORD},
     "/cache_config",
     "{}",
     "{'a_b': 1}"},
    {"routes=moved",
     {"proxy GET /api/v1/webhooks/metrics", "expect 200", "admin GET " RECORD "/search-profiles"},
     NULL,
     "404",
     "200"},
    {"statuses=plain",
     {BATCH},
     "/results/*/status",
     "[201, 201, 201, 409]",
     "[200, 200, 200, 400]"},
    {"statuses=plain", {NEW_FORK}, NULL, "202", "200"},
    {"fork-words=other", {FORK, GET_FORK}, "/status", "'READY'", "'mirroring'"},

    {"creation-seconds=3",
     {CREATE, "pass 2999", STATUS("a")},
     "/indexStatus",
     "'READY'",
     "'CREATING'"},
    {"creation-seconds=3",
     {CREATE, DELETE("$seeded"), "pass 2", STATUS("$seeded")},
     "/indexStatus",
     "'DELETED'",
     "'DELETED'"},
    {"creation-seconds=3,fork-phases=several",
     {NEW_FORK, "pass 1000", GET_FORK},
     "/status",
     "'PENDING'",
     "'COPYING'"},
    {"index-phases=several",
     {CREATE, "pass 25", STATUS("a")},
     "/indexStatus",
     "'READY'",
     "'WARMING_UP'"},
    {"index-phases=several",
     {DELETE("$seeded"), "pass 25", STATUS("$seeded")},
     "/indexStatus",
     "'DELETED'",
     "'RELEASING'"},
    {"creation-seconds=2,after-create=missing-at-first",
     {CREATE, "pass 999", STATUS("a")},
     NULL,
     "200",
     "404"},
    {"after-create=missing-at-first",
     {NEW_FORK, "pass 30", GET_FORK},
     "/status",
     "'READY'",
     "'PENDING'"},
    {"after-create=missing-at-first", {NEW_FORK, GET_FORK}, NULL, "200", "404"},
    {"after-create=missing-at-first",
     {NEW_JOB("PATCH", "{'_id': 'x'}"), GET_JOB},
     NULL,
     "200",
     "404"},
    {"after-modify=stale-at-first",
     {MODIFY, "controller GET /api/v2/indexes"},
     "/results/0/numberOfShards",
     "2",
     "1"},
    {"after-modify=stale-at-first",
     {MODIFY, STATUS("$seeded")},
     "/indexStatus",
     "'MODIFYING'",
     "'READY'"},
    {"after-modify=stale-at-first",
     {MODIFY, "pass 30", STATUS("$seeded")},
     "/indexStatus",
     "'READY'",
     "'MODIFYING'"},
};

static void take_step(rig *r, const char *step)
{
    const char *argument = step + strcspn(step, " ");
    if (g_str_equal(step, "wait"))
        rig_wait(r);
    else if (g_str_has_prefix(step, "pass "))
        r->now += g_ascii_strtoll(argument, NULL, 10) * G_TIME_SPAN_MILLISECOND;
    else if (g_str_has_prefix(step, "expect "))
        ck_assert_int_eq(r->status, g_ascii_strtoll(argument, NULL, 10));
    else if (g_str_has_prefix(step, "save "))
        rig_save(r, "it", argument + 1);
    else
        rig_send(r, "%s", step);
}

static json_t *look_at(const rig *r, const char *pointer)
{
    if (!pointer)
        return json_integer(r->status);
    g_auto(GStrv) halves = g_strsplit(pointer, "/*", 2);
    json_t *found = hpt_json_at(r->json, *pointer ? halves[0] : "");
    if (!found)
        return json_null();
    return *pointer && halves[1] ? hpt_json_pluck(found, halves[1]) : json_incref(found);
}

static void expect_outcome(size_t row, const char *dialect, const char *outcome)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.dialect = dialect});
    for (const char *const *step = cases[row].steps; *step; step++)
        take_step(r, *step);
    json_auto_t *seen = look_at(r, cases[row].look);
    json_auto_t *wanted = test_json(outcome);
    ck_assert_msg(hpt_json_equal(seen, wanted), "with \"%s\", not %s: %ld %.600s", dialect, outcome,
                  r->status, r->text->str);
}

TEST_EACH(a_script_ends_as_its_switch_says, G_N_ELEMENTS(cases))
{
    const char *dialect = cases[_i].dialect, *last = strrchr(dialect, ',');
    g_autofree char *others = g_strndup(dialect, last ? (size_t)(last - dialect) : 0);
    expect_outcome(_i, others, cases[_i].without);
    expect_outcome(_i, dialect, cases[_i].with);
}
