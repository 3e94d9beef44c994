#include "models/marqo/forks.h"
#include "models/marqo/aliases.h"
#include "models/marqo/indexes.h"
#include "models/marqo/merchandising.h"
#include "models/marqo/query_configs.h"
#include "models/marqo/support.h"

TEST(a_fork_starts_as_a_copy_and_is_then_configured_apart)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_config(model, "a", literal("{'query': 'x'}"));
    hpt_model_save_view(model, "a", literal("{'trigger': 'x'}"));
    ck_assert_int_eq(hpt_model_create_fork(model, "a", "b"), 202);
    hpt_model_create_config(model, "b", literal("{'query': 'y'}"));
    assert_json(hpt_model_part(model, "a", "/configs"), "[{'query': 'x'}]");
    assert_json(hpt_model_part(model, "b", "/configs"), "[{'query': 'x'}, {'query': 'y'}]");
    assert_json(hpt_model_part(model, "b", "/views"), "[]");
    ck_assert(hpt_model_is_store(model, "b"));
    ck_assert_int_eq(hpt_model_create_fork(model, "a", "b"), 409);
    ck_assert_int_eq(hpt_model_create_fork(model, "c", "d"), 404);
}

static const struct {
    const char *moves, *status, *server, *receivers;
    int last_answer;
} histories[] = {
    {"cutover", "CUT_OVER", "b", "['a', 'b']", 200},
    {"cutover rollback", "READY", "a", "['a', 'b']", 200},
    {"cutover cleanup", "COMPLETED", "b", "['a', 'b']", 200},
    {"abort", "ABORTED", "a", "['a']", 200},
    {"rollback", "READY", "a", "['a', 'b']", 409},
    {"cleanup", "READY", "a", "['a', 'b']", 409},
    {"cutover abort", "CUT_OVER", "b", "['a', 'b']", 409},
    {"abort cutover", "ABORTED", "a", "['a']", 409},
    {"cutover cleanup rollback", "COMPLETED", "b", "['a', 'b']", 409},
};

TEST_EACH(a_forks_status_decides_where_reads_and_writes_go, G_N_ELEMENTS(histories))
{
    json_auto_t *model = test_account("a");
    hpt_model_create_fork(model, "a", "b");
    g_auto(GStrv) moves = g_strsplit(histories[_i].moves, " ", 0);
    int answer = 0;
    for (char **move = moves; *move; move++)
        answer = hpt_model_move_fork(model, "b", *move);
    ck_assert_int_eq(answer, histories[_i].last_answer);
    ck_assert_str_eq(hpt_json_text(hpt_model_fork(model, "b"), "/status"), histories[_i].status);
    ck_assert_str_eq(hpt_model_server(model, "a"), histories[_i].server);
    assert_new_json(hpt_model_receivers(model, "a"), histories[_i].receivers);
}

TEST(a_source_is_cut_over_to_one_fork_at_a_time)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_fork(model, "a", "b");
    hpt_model_create_fork(model, "a", "c");
    ck_assert_int_eq(hpt_model_move_fork(model, "c", "cutover"), 200);
    ck_assert_int_eq(hpt_model_move_fork(model, "b", "cutover"), 409);
}

TEST(a_chain_is_followed_until_its_middle_is_deleted)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_fork(model, "a", "b");
    hpt_model_create_fork(model, "b", "c");
    hpt_model_move_fork(model, "b", "cutover");
    hpt_model_move_fork(model, "c", "cutover");
    ck_assert_str_eq(hpt_model_server(model, "a"), "c");
    assert_new_json(hpt_model_receivers(model, "a"), "['a', 'b', 'c']");

    hpt_model_delete_index(model, "b");
    ck_assert_str_eq(hpt_model_server(model, "a"), "a");
    assert_new_json(hpt_model_forks_of(model, "a"), "[]");
    ck_assert_int_eq(hpt_model_move_fork(model, "c", "rollback"), 404);
    ck_assert_ptr_nonnull(hpt_model_index(model, "c"));
}
