/* Answers in the catalog's shape and words: what is learned, and what is not excused. */
#include "clients/http/shapes.h"
#include "script.h"

static json_t *ask(script *net, const char *operation)
{
    hpt_target_clear(&net->target);
    net->target = (hpt_target){&net->scope};
    json_auto_t *arguments =
        test_json("{'path': {'system_account_id': 'a', 'index_name': 'i', 'fork_id': 'f'}}");
    return hpt_client_call(&net->target,
                           &(hpt_call){hpt_client_route(net->client, operation), arguments});
}

#define KEYS "[[201, {'data': [{'id': 'k', 'Name': 'n', 'scope': 'READ'}]}]]"
#define LEARNED                                                                 \
    "{'services': {'controller': {'words': {'scope': {'read': ['READ']}}}},"    \
    " 'operations': {'list_api_keys': {'statuses': {'200': 201}, 'response': {" \
    "'/body/results': '/body/data', '/body/results/*/name': '/body/data/*/Name'}}}}"

TEST_EACH(what_is_learned_is_said_once_and_with_its_settings_nothing_is, 2)
{
    g_autoptr(script) net = script_for_marqo(_i ? LEARNED : NULL, NULL, KEYS);
    for (int i = 0; i < 3; i++) {
        json_auto_t *response = ask(net, "list_api_keys");
        ck_assert_int_eq(hpt_status(response), 200);
        assert_json(json_object_get(response, "body"),
                    "{'results': [{'id': 'k', 'name': 'n', 'scope': 'read'}]}");
    }
    json_auto_t *learned = hpt_shapes_learned(net->client);
    assert_json(learned, _i ? "{}" : LEARNED);
    hpt_shapes_tell(net->client);
    ck_assert_int_eq(json_object_size(net->session->results->warnings), _i ? 0 : 3);
}

#define FORK "{'id': 'f', 'status': 'READY'}"

static const char *const changes[] = {
    "[[200, " FORK "], [200, {'data': " FORK "}]]",
    "[[200, {'data': " FORK "}], [200, " FORK "]]",
    "[[200, " FORK "], [200, {'ID': 'f', 'status': 'READY'}]]",
    "[[200, {'ID': 'f', 'status': 'READY'}], [200, " FORK "]]",
};

TEST_EACH(an_answer_that_changes_its_shape_is_a_finding, G_N_ELEMENTS(changes))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, changes[_i]);
    json_decref(ask(net, "get_fork"));
    ck_assert(!net->target.gave_up);
    json_decref(ask(net, "get_fork"));
    ck_assert(net->target.verdict.outcome == HPT_FAIL &&
              net->target.verdict.check == HPT_CHECK_SCHEMA);
}

static const char *const documented[][2] = {
    {"list_indexes", "[{'indexName': 'a'}]"},
    {"list_indexes", "{'results': [{'index_name': 'a'}]}"},
    {"get_index_status", "{'data': {'indexStatus': 'READY'}}"},
    {"get_index_status", "{'indexStatus': 'ready'}"},
    {"get_index_status", "{'indexStatus': 'WARMING'}"},
};

TEST_EACH(a_documented_answer_is_left_for_the_checks_as_it_came, G_N_ELEMENTS(documented))
{
    g_autofree char *responses = g_strdup_printf("[[202, %s]]", documented[_i][1]);
    g_autoptr(script) net = script_for_marqo(NULL, NULL, responses);
    json_auto_t *response = ask(net, documented[_i][0]);
    ck_assert_int_eq(hpt_status(response), 202);
    assert_json(json_object_get(response, "body"), documented[_i][1]);
}

#define IS(status) "[200, {'id': 'f', 'status': '" #status "'}]"

TEST(an_accepted_move_names_its_phase_once_and_another_phases_word_stays_wrong)
{
    static const char *const steps[][2] = {
        {"cutover_fork", "CUT_OVER"}, {"get_fork", "CUT_OVER"}, {"cleanup_fork", "CUT_OVER"},
        {"cutover_fork", "blue"},     {"abort_fork", "READY"},  {"abort_fork", "errored"},
    };
    g_autoptr(script) net = script_for_marqo(
        NULL, NULL,
        "[" IS(green) "," IS(green) "," IS(green) "," IS(blue) "," IS(READY) "," IS(errored) "]");
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        json_auto_t *response = ask(net, steps[i][0]);
        ck_assert_str_eq(hpt_json_text(response, "/body/status"), steps[i][1]);
    }
}

TEST(states_may_have_several_live_words_for_one_of_ours)
{
    g_autoptr(script) net =
        script_for_marqo("{'operations': {'get_fork': {'states': {'ABORTED': ['one', 'two']}}}}",
                         NULL, "[" IS(one) "," IS(two) "]");
    for (int i = 0; i < 2; i++) {
        json_auto_t *response = ask(net, "get_fork");
        ck_assert_str_eq(hpt_json_text(response, "/body/status"), "ABORTED");
    }
}
