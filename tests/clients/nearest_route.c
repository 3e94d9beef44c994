/* Which moved routes are rebound unasked. */
#include "clients/http/shapes.h"
#include "script.h"

#define INDEX "/api/v1/accounts/{system_account_id}/indexes/{index_name}"
#define BODY(field)                                                                       \
    "{'requestBody': {'content': {'application/json': {'schema': {'properties': {'" field \
    "': {}}}}}}}"
#define FORK "'/forks/{id}': {'get': {}}, "

static const struct {
    const char *paths, *operation, *label; /* no label if it stays */
} cases[] = {
    {"{" FORK "'/forks/{id}/cancel': {'post': {}}}", "abort_fork", "POST /forks/{fork_id}/cancel"},
    {"{" FORK "'/forks/{id}/pause': {'post': {}}}", "abort_fork"},
    {"{" FORK "'/forks/{id}/abort-all': {'post': {}}}", "abort_fork"},
    {"{" FORK "'/forks/{id}/abort-a': {'post': {}}, '/forks/{id}/abort-b': {'post': {}}}",
     "abort_fork"},
    {"{" FORK "'/api/v1/jobs/{id}/abort': {'post': {}}}", "abort_fork"},
    {"{'" INDEX "/query-rules/{id}': {'delete': {}}}", "delete_query_config"},
    {"{'" INDEX "/query-rules/{id}': {'get': {}, 'delete': {}}}", "delete_query_config",
     "DELETE " INDEX "/query-rules/{config_id}"},
    {"{'" INDEX "/query-configs': {'get': {}, 'put': " BODY("configs") "}}", "create_query_config"},
    {"{'" INDEX "/query-configs': {'get': {}, 'put': " BODY("query") "}}", "create_query_config",
     "PUT " INDEX "/query-configs"},
    {"{'/api/v1/accounts/{account}/indexes/{index_id}/profiles': {'get': {}}}", "list_profiles"},
    {"{'" INDEX "/export/all': {'get': {}}}", "export_all"},
};

TEST_EACH(a_route_is_rebound_only_to_a_clear_and_safe_match, G_N_ELEMENTS(cases))
{
    g_autoptr(script) net = script_for_marqo(NULL, cases[_i].paths, "[200]");
    const hpt_route *route = hpt_client_route(net->client, cases[_i].operation);
    hpt_service_unready(route->service, NULL);
    ck_assert_str_eq(route->live.label,
                     cases[_i].label ? cases[_i].label : route->operation->label);
}

TEST_EACH(a_rebinding_is_learned_unless_the_settings_have_one, 2)
{
    g_autoptr(script) net =
        script_for_marqo(_i ? "{'operations': {'get_fork': {'path': '/f/{fork_id}'}}}" : NULL,
                         "{'/forks/{id}': {'get': {}}, '/f/{id}': {'get': {}}}", "[200]");
    script_call(net, "get_fork", "{'path': {'fork_id': 'x'}}");
    assert_json(net->sent, _i ? "['GET " SCRIPT_URL "/f/x']" : "['GET " SCRIPT_URL "/forks/x']");
    json_auto_t *learned = hpt_shapes_learned(net->client);
    assert_json(learned,
                _i ? "{}"
                   : "{'operations': {'get_fork': {'method': 'GET', 'path': '/forks/{fork_id}'}}}");
}

TEST(a_route_that_is_rebound_to_an_excluded_path_is_not_sent)
{
    g_autoptr(script) net = script_for_marqo(NULL, "{'/forks/{id}': {'get': {}}}", "[200]");
    g_ptr_array_add(net->client->excluded, g_regex_new("^GET /forks", 0, 0, NULL));
    script_call(net, "get_fork", "{'path': {'fork_id': 'x'}}");
    assert_json(net->sent, "[]");
}
