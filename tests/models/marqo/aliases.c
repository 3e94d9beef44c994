#include "models/marqo/aliases.h"
#include "models/marqo/forks.h"
#include "models/marqo/indexes.h"
#include "models/marqo/support.h"

TEST(a_write_goes_one_hop_through_aliases_and_then_down_forks)
{
    json_auto_t *model = test_account("abc");
    hpt_model_add_write_target(model, "a", "b");
    hpt_model_add_write_target(model, "b", "c");
    hpt_model_create_fork(model, "b", "d");
    assert_new_json(hpt_model_receivers(model, "a"), "['a', 'b', 'd']");
    hpt_model_set_write_enabled(model, "a", false);
    assert_new_json(hpt_model_receivers(model, "a"), "['a']");
    assert_json(hpt_model_part(model, "a", "/aliases/doc_writes/targets"), "['a', 'b']");
}

TEST(a_read_goes_one_hop_while_its_alias_is_enabled)
{
    json_auto_t *model = test_account("abc");
    hpt_model_set_read_target(model, "a", "b", true);
    hpt_model_set_read_target(model, "b", "c", true);
    ck_assert_str_eq(hpt_model_server(model, "a"), "b");
    hpt_model_set_read_target(model, "a", "b", false);
    ck_assert_str_eq(hpt_model_server(model, "a"), "a");
}

TEST(a_deleted_index_leaves_every_alias)
{
    json_auto_t *model = test_account("ab");
    hpt_model_add_write_target(model, "a", "b");
    hpt_model_set_read_target(model, "a", "b", true);
    hpt_model_delete_index(model, "b");
    ck_assert_str_eq(hpt_model_server(model, "a"), "a");
    ck_assert_int_eq(hpt_model_remove_write_target(model, "a", "b"), 404);
    ck_assert_int_eq(hpt_model_add_write_target(model, "a", "b"), 404);
}
