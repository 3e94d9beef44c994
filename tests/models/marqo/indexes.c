#include "models/marqo/indexes.h"
#include "models/marqo/query_configs.h"
#include "models/marqo/states.h"
#include "models/marqo/support.h"

TEST(a_name_is_taken_until_it_is_deleted_and_then_starts_empty)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_config(model, "a", literal("{'query': 'x'}"));
    ck_assert_int_eq(hpt_model_create_index(model, "a", NULL), 409);
    ck_assert_int_eq(hpt_model_delete_index(model, "a"), 200);
    ck_assert_int_eq(hpt_model_delete_index(model, "a"), 404);
    assert_new_json(hpt_model_states(model), "['index DELETED']");
    ck_assert_int_eq(hpt_model_create_index(model, "a", NULL), 200);
    assert_json(hpt_model_part(model, "a", "/configs"), "[]");
    assert_new_json(hpt_model_states(model), "['index READY', 'index created again']");
}

TEST(basic_storage_has_no_replicas_at_creation)
{
    json_auto_t *model = hpt_model_new();
    ck_assert_int_eq(hpt_model_create_index(model, "a", literal("{'numberOfReplicas': 1}")), 400);
    ck_assert_ptr_null(hpt_model_index(model, "a"));
}

static const struct {
    const char *fields;
    int status, shards;
} changes[] = {
    {"{'numberOfShards': 3, 'storageClass': 'marqo.balanced'}", 200, 3},
    {"{'numberOfInferences': 2}", 200, 2},
    {"{'numberOfShards': 1}", 400, 2},
    {"{'numberOfShards': 3, 'numberOfReplicas': 0}", 400, 2},
    {"{'numberOfShards': 3, 'storageClass': 'marqo.basic'}", 400, 2},
};

TEST_EACH(an_index_only_grows_and_keeps_its_storage_class, G_N_ELEMENTS(changes))
{
    json_auto_t *model = hpt_model_new();
    hpt_model_create_index(
        model, "a",
        literal("{'storageClass': 'marqo.balanced', 'numberOfShards': 2, 'numberOfReplicas': 1}"));
    ck_assert_int_eq(hpt_model_modify_index(model, "a", literal(changes[_i].fields)),
                     changes[_i].status);
    ck_assert_int_eq(hpt_json_int(hpt_model_index(model, "a"), "/cloud/numberOfShards"),
                     changes[_i].shards);
}

TEST(respelled_enums_mean_the_same)
{
    assert_new_json(
        hpt_cloud_fields(literal("{'storageClass': 'BASIC', 'inferenceType': 'CPU', 'x': 1}")),
        "{'storageClass': 'marqo.basic', 'inferenceType': 'marqo.CPU.large'}");
}

TEST(polls_may_miss_a_status_but_never_go_back)
{
    ck_assert(hpt_statuses_follow(literal("['READY']"), hpt_after_create));
    ck_assert(
        hpt_statuses_follow(literal("['DELETING', 'DELETING', 'DELETED']"), hpt_after_delete));
    ck_assert(!hpt_statuses_follow(literal("['DELETING', 'READY', 'DELETED']"), hpt_after_delete));
    ck_assert(!hpt_statuses_follow(literal("['CREATING', 'READY']"), hpt_after_modify));
}
