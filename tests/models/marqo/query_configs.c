#include "models/marqo/query_configs.h"
#include "models/marqo/support.h"

TEST(a_batch_is_judged_item_by_item_ignoring_case_and_accents)
{
    json_auto_t *model = test_account("a"), *statuses = json_array();
    json_t *items =
        literal("[{'query': 'Café'}, {'query': 'cafe'}, {'query': 'tea', 'quote_mode': null}]");
    ck_assert_int_eq(hpt_model_create_configs(model, "a", items, statuses), 207);
    assert_json(statuses, "[201, 409, 201]");
    assert_json(hpt_model_part(model, "a", "/configs"), "[{'query': 'Café'}, {'query': 'tea'}]");
    ck_assert_int_eq(hpt_model_create_configs(model, "b", items, statuses), 404);
}

TEST(an_update_replaces_the_config_in_its_place)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_config(model, "a", literal("{'query': 'x', 'quote_mode': 'phrase'}"));
    hpt_model_create_config(model, "a", literal("{'query': 'y'}"));
    ck_assert_int_eq(hpt_model_update_config(model, "a", "x", literal("{'query': 'Y'}")), 409);
    ck_assert_int_eq(hpt_model_update_config(model, "a", "z", literal("{'query': 'y'}")), 404);
    ck_assert_int_eq(hpt_model_update_config(model, "a", "x", literal("{'query': 'X'}")), 200);
    assert_json(hpt_model_part(model, "a", "/configs"), "[{'query': 'X'}, {'query': 'y'}]");
}

TEST(a_deleted_query_is_free_again)
{
    json_auto_t *model = test_account("a");
    ck_assert_int_eq(hpt_model_create_config(model, "a", literal("{'query': 'x'}")), 201);
    ck_assert_int_eq(hpt_model_delete_config(model, "a", "X"), 204);
    ck_assert_int_eq(hpt_model_delete_config(model, "a", "x"), 404);
    ck_assert_int_eq(hpt_model_create_config(model, "a", literal("{'query': 'x'}")), 201);
}

TEST(a_full_last_page_is_followed_by_no_empty_one)
{
    assert_new_json(hpt_page_sizes(0, 2), "[0]");
    assert_new_json(hpt_page_sizes(4, 2), "[2, 2]");
    assert_new_json(hpt_page_sizes(5, 2), "[2, 2, 1]");
}
