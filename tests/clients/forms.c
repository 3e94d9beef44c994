/* Requests in the spelling that a service wants. */
#include "script.h"
#include "util/json.h"

#define CONFIG(members) "[201, {'id': 'c', 'query': 'q', " members "}]"

/* Sends a body, and returns the status. */
static int post(script *net, const char *operation, const char *body)
{
    g_autofree char *arguments =
        g_strdup_printf("{'path': {'system_account_id': 'a', 'index_name': 'i', 'config_id': 'c', "
                        "'profile_id': 'p'},"
                        " 'body': %s}",
                        body);
    return script_call(net, operation, arguments);
}

static void assert_bodies(const script *net, const char *expected)
{
    json_auto_t *bodies = json_array();
    for (size_t i = 0; i < json_array_size(net->sent); i++) {
        const char *line = json_string_value(json_array_get(net->sent, i)),
                   *body = strchr(strchr(line, ' ') + 1, ' ');
        json_array_append_new(bodies, hpt_json_parse(body, strlen(body), NULL));
    }
    assert_json(bodies, expected);
}

static const struct {
    const char *operation, *body, *responses, *bodies;
    int status;
} refusals[] = {
    {"create_fork", "{'target_index_name': 'b'}",
     "[[422, {'loc': ['targetName'], 'msg': 'missing'}], 202]",
     "[{'target_index_name': 'b'}, {'targetName': 'b'}]", 202},
    {"save_profile", "{'search_config': {'paginationConfig': {}}}", "[400, 200]",
     "[{'search_config': {'paginationConfig': {}}}, {'searchConfig': {'paginationConfig': {}}}]",
     200},
    {"create_api_key", "{'name': 'n', 'scope': 'read'}", "[[400, 'use READ or ADMIN'], 201]",
     "[{'name': 'n', 'scope': 'read'}, {'name': 'n', 'scope': 'READ'}]", 201},
    /* The first refusal stands if the other form is refused too. */
    {"save_profile", "{'search_config': {}}", "[400, 422]",
     "[{'search_config': {}}, {'searchConfig': {}}]", 400},
    /* A success would not show that an optional field was read. */
    {"create_query_config", "{'query': 'q', 'quote_mode': 'token'}", "[400, 201]",
     "[{'query': 'q', 'quote_mode': 'token'}]", 400},
    /* It is invalid, it is documented, and it is billed. */
    {"save_profile", "{'search_config': 7}", "[[400, 'searchConfig is required'], 200]",
     "[{'search_config': 7}]", 400},
    {"add_write_target", "{'targetIndexId': 'b'}", "[[400, 'target_index_id is required'], 200]",
     "[{'targetIndexId': 'b'}]", 400},
    {"create_fork", "{'target_index_name': 'b'}", "[400, 202]", "[{'target_index_name': 'b'}]",
     400},
};

TEST_EACH(a_refused_request_is_respelled_only_where_a_success_would_prove_it,
          G_N_ELEMENTS(refusals))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, refusals[_i].responses);
    ck_assert_int_eq(post(net, refusals[_i].operation, refusals[_i].body), refusals[_i].status);
    assert_bodies(net, refusals[_i].bodies);
    ck_assert_int_eq(net->target.status, refusals[_i].status);
}

TEST(a_spelling_that_has_worked_is_kept_and_no_longer_doubted)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[400, 200, 400]");
    post(net, "save_profile", "{'search_config': {}}");
    ck_assert_int_eq(post(net, "save_profile", "{'search_config': {}}"), 400);
    assert_bodies(net, "[{'search_config': {}}, {'searchConfig': {}}, {'searchConfig': {}}]");
}

#define OURS "{'query': 'q', 'quote_mode': 'token'}"
#define THEIRS "{'query': 'q', 'quoteMode': 'token'}"
#define BOTH "{'query': 'q', 'quote_mode': 'token', 'quoteMode': 'token'}"

TEST(a_put_whose_field_was_passed_over_is_sent_again_once)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[" CONFIG("'quoteMode': null") "]");
    post(net, "update_query_config", OURS);
    assert_bodies(net, "[" OURS ", " THEIRS "]");
    ck_assert(!net->target.gave_up);
}

TEST(a_post_whose_field_was_passed_over_is_inconclusive_and_not_sent_again)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[" CONFIG("'quoteMode': null") "]");
    post(net, "create_query_config", OURS);
    ck_assert_int_eq(net->target.verdict.outcome, HPT_INCONCLUSIVE);
    post(net, "create_query_config", OURS);
    assert_bodies(net, "[" OURS ", " THEIRS "]");
    ck_assert(!net->target.gave_up);
}

TEST(a_field_that_is_lost_in_our_own_spelling_is_left_for_the_checks)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[" CONFIG("'quote_mode': null") "]");
    post(net, "update_query_config", OURS);
    assert_bodies(net, "[" OURS "]");
    ck_assert(!net->target.gave_up);
}

TEST(an_optional_field_that_answers_respell_goes_in_both_spellings_unless_that_is_refused)
{
    g_autoptr(script) net = script_for_marqo(
        NULL, NULL, "[" CONFIG("'quoteMode': null") ", 400, " CONFIG("'quoteMode': 'token'") "]");
    post(net, "create_query_config", "{'query': 'q'}");
    post(net, "create_query_config", OURS);
    post(net, "create_query_config", OURS);
    assert_bodies(net, "[{'query': 'q'}, " BOTH ", " OURS ", " OURS "]");
}

#define DECLARED                                                                                \
    "{'/api/v1/accounts/{a}/indexes/{i}/query-configs': {'post': {'requestBody': {'content': {" \
    "'application/json': {'schema': {'properties': {'query_text': {'type': 'string'},"          \
    " 'quoteMode': {'enum': ['TOKEN']}, 'region': {'type': 'string'}}}}}}}}}"

TEST(a_request_is_spelled_as_the_live_document_declares_unless_the_settings_say)
{
    g_autoptr(script) net = script_for_marqo(NULL, DECLARED, "[201]");
    post(net, "create_query_config", OURS);
    assert_bodies(net, "[{'query_text': 'q', 'quoteMode': 'TOKEN'}]");
    g_autoptr(script) set = script_for_marqo("{'operations': {'create_query_config': {'request': "
                                             "{'/body': '/body/config'}, 'request_words': {}}}}",
                                             DECLARED, "[201]");
    post(set, "create_query_config", OURS);
    assert_bodies(set, "[{'config': " OURS "}]");
}
