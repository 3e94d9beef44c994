/* The headers that the Marqo services get. */
#include "clients/marqo/services.h"
#include "script.h"

static const struct {
    const char *operation;
    bool is_a_read;
} operations[] = {
    {"search", true},         {"get_documents", true},     {"browse_collection_by_get", true},
    {"add_documents", false}, {"delete_documents", false}, {"list_jobs", false},
};

TEST_EACH(only_search_proxys_reads_carry_the_index_id, G_N_ELEMENTS(operations))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[200]");
    ck_assert_int_eq(script_call(net, operations[_i].operation, "{'path': {'index_name': 'i'}}"),
                     200);
    g_autofree char *headers = script_headers(net);
    ck_assert_int_eq(strstr(headers, "x-marqo-index-id: acct-i") != NULL, operations[_i].is_a_read);
}

TEST_EACH(a_bearer_token_alone_will_do_for_the_controller, 2)
{
    char *environment[] = {"HIPPOTHESIS_CONTROLLER_URL=" SCRIPT_URL,
                           _i ? "TOKEN=token-one" : "HIPPOTHESIS_CONTROLLER_TOKEN=token-one", NULL};
    json_auto_t *file = test_json(
        _i ? "{'services': {'controller': {'headers': {'Authorization': 'Bearer $TOKEN'}}}}"
           : "{}");
    g_autoptr(script) net =
        script_new((hpt_settings){file, environment, hpt_marqo_services}, "[404, 200]");
    ck_assert_int_eq(script_call(net, "list_api_keys", NULL), 200);
    assert_json(net->sent, "['GET " SCRIPT_URL "/api/schema/', 'GET " SCRIPT_URL
                           "/api/account', 'GET " SCRIPT_URL "/api/api_keys']");
    g_autofree char *headers = script_headers(net);
    ck_assert_str_eq(headers, "Authorization: Bearer token-one");
}
