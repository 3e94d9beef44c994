#include "machines/marqo/stateless/recipe.h"
#include "openapi/document/catalog.h"
#include "support/test.h"
#include "util/yaml.h"

static void assert_parses(const char *yaml)
{
    json_auto_t *value = yaml ? hpt_yaml_parse(yaml, strlen(yaml), NULL, NULL) : json_object();
    ck_assert_msg(json_is_object(value), "%s", yaml);
}

TEST_EACH(every_write_that_can_be_undone_has_a_sound_recipe, 3)
{
    g_autoptr(hpt_document) catalog = hpt_catalog_load(hpt_catalog_files[_i].service);
    for (size_t i = 0; i < catalog->operation_count; i++) {
        const hpt_operation *operation = &catalog->operations[i];
        const hpt_recipe *recipe = hpt_recipe_of(operation->id);
        ck_assert_msg(recipe->id || g_str_equal(operation->method, "GET") ||
                          json_object_get(operation->raw, "x-hpt-auth-sensitive") ||
                          g_str_equal(operation->id, "init_store_account"),
                      "%s has no recipe", operation->id);
        hpt_catalog_write write = hpt_catalog_write_of(operation->id);
        ck_assert_msg(!write.undo || write.names, "%s names nothing", operation->id);
        assert_parses(recipe->fixed);
        assert_parses(recipe->larger);
        assert_parses(recipe->shows);
    }
}

#define EVENTS "'headers': {'content-type': 'text/event-stream'}, 'text': "
#define BLOCK "'sent': {'body': {'search_config': {'filter': 'a'}}}"
#define BATCH "'sent': {'body': {'items': [{'query': 'Café'}, {'query': 'cafe'}]}}"

/* What no planted bug of the sandbox breaks. A NULL path passes. */
static const struct {
    const char *id, *response, *path;
} responses[] = {
    {"recommend_similar",
     "{'sent': {'body': {'documentIds': ['a']}}, 'body': {'hits': [{'_id': 'a'}]}}",
     "/body/hits/*"},
    {"recommend_similar",
     "{'sent': {'body': {'documentIds': ['a', 'b']}}, 'body': {'hits': [{'_id': 'a'}]}}"},
    {"composite_search", "{'sent': {'body': {'queries': [{}]}}, 'body': {'results': []}}",
     "/body/results"},
    {"suggest_chat_prompts",
     "{'sent': {'body': {'maxSuggestions': 1}}, 'body': {'suggestions': ['a', 'b']}}",
     "/body/suggestions"},
    {"agentic_search", "{" EVENTS "'event: init\\ndata: {}\\n\\n'}", "/events"},
    {"agentic_search", "{" EVENTS "'event: init\\ndata: hello\\n\\n'}", "/events/*/data"},
    {"list_jobs",
     "{'sent': {'query': {'status': 'FAILED'}}, 'body': {'jobs': [{'status': 'PENDING'}]}}",
     "/body/jobs/*/status"},
    {"list_jobs",
     "{'sent': {'query': {'status': 'PENDING'}}, 'body': {'jobs': [{'status': 'QUEUED'}]}}"},
    {"list_api_keys", "{'sent': {'given': {'key_id': 'k'}}, 'body': {'results': [{'id': 'j'}]}}",
     "/body/results"},
    {"batch_create_query_configs",
     "{" BATCH ", 'body': {'results': [{'status': 201}, {'status': 201}]}}",
     "/body/results/*/status"},
    {"batch_create_query_configs",
     "{" BATCH ", 'retried': true, 'body': {'results': [{'status': 409}, {'status': 409}]}}"},
    {"batch_create_query_configs",
     "{" BATCH
     ", 'body': {'results': [{'status': 201, 'item': {'query': 'cafe'}}, {'status': 409}]}}",
     "/body/results/*/item/query"},
    {"batch_create_query_configs",
     "{" BATCH ", 'body': {'results': [{'status': 201, 'item': {'id': 'a', 'query': 'cafe'}},"
     " {'status': 200, 'item': {'id': 'a', 'query': 'cafe'}}]}}"},
    {"batch_create_query_configs",
     "{" BATCH ", 'body': {'results': [{'status': 200, 'item': {'id': 'a'}},"
     " {'status': 200, 'item': {'id': 'b'}}]}}",
     "/body/results/*/status"},
    {"update_index_settings", "{" BLOCK ", 'body': {'search_config': {'filter': 'a', 'b': 1}}}"},
    {"update_index_settings", "{" BLOCK ", 'body': {'search_config': {'b': 1}}}",
     "/body/search_config"},
    {"list_query_configs",
     "{'sent': {'query': {'limit': 2}}, 'body': {'items': [{}], 'next_cursor': 'c'}}",
     "/body/next_cursor"},
    {"cutover_fork", "{'body': {'status': 'READY'}}", "/body/status"},
};

TEST_EACH(a_response_must_keep_its_familys_invariants, G_N_ELEMENTS(responses))
{
    json_auto_t *response = test_json(responses[_i].response);
    hpt_verdict verdict = hpt_check_recipe(hpt_recipe_of(responses[_i].id), response);
    json_auto_t *detail = verdict.detail;
    ck_assert_pstr_eq(json_string_value(json_object_get(detail, "path")), responses[_i].path);
}

#define ADDED "'sent': {'body': {'documents': [{'_id': 'a'}]}}"
#define DELETED "'sent': {'body': {'ids': ['a']}}"
#define FINDS(id) "'later': [{'status': 200, 'body': {'hits': [{'_id': '" id "'}]}}]"

TEST_EACH(the_round_trip_fails_when_search_never_finds_or_never_loses_the_document, 4)
{
    static const char *const seen[] = {
        "{" ADDED ", " FINDS("b") "}", "{" DELETED ", " FINDS("a") "}",
        "{" ADDED ", " FINDS("a") "}", "{" DELETED ", " FINDS("b") "}"};
    json_auto_t *observation = test_json(seen[_i]);
    hpt_verdict verdict = hpt_search_shows_it.check(observation);
    ck_assert_int_eq(verdict.outcome, _i < 2 ? HPT_FAIL : HPT_PASS);
    hpt_verdict_clear(&verdict);
}
