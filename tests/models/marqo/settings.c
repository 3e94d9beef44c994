#include "models/marqo/settings.h"
#include "models/marqo/aliases.h"
#include "models/marqo/query_configs.h"
#include "models/marqo/support.h"

TEST(a_block_is_replaced_whole_and_flags_one_by_one)
{
    json_auto_t *model = test_account("a");
    hpt_model_update_settings(model, "a",
                              literal("{'search_config': {'x': 1}, 'cache_config': {'x': 1}}"));
    hpt_model_update_settings(
        model, "a",
        literal("{'search_config': {'y': 2}, 'feature_flags': {'agentic_search': false}}"));
    hpt_model_set_up_index(model, "a");
    assert_json(hpt_model_part(model, "a", "/settings/search_config"), "{'y': 2}");
    assert_json(hpt_model_part(model, "a", "/settings/cache_config"), "{'x': 1}");
    assert_json(hpt_model_part(model, "a", "/settings/feature_flags/qcfg_overrides"), "true");
    assert_json(hpt_model_part(model, "a", "/settings/feature_flags/agentic_search"), "false");
}

TEST(profile_ids_are_case_sensitive)
{
    json_auto_t *model = test_account("a");
    ck_assert_int_eq(hpt_model_save_profile(model, "a", "p", literal("{}")), 200);
    ck_assert_int_eq(hpt_model_delete_profile(model, "a", "P"), 404);
    ck_assert_int_eq(hpt_model_delete_profile(model, "a", "p"), 204);
}

TEST(an_import_replaces_configs_renames_aliases_and_leaves_the_cache_config)
{
    json_auto_t *model = test_account("abc");
    hpt_model_update_settings(model, "a",
                              literal("{'search_config': {'x': 1}, 'cache_config': {'x': 1}}"));
    hpt_model_add_write_target(model, "a", "c");
    hpt_model_add_write_target(model, "a", "b");
    hpt_model_create_config(model, "b", literal("{'query': 'x'}"));
    ck_assert_int_eq(hpt_model_import(model, "a", "b"), 200);
    assert_json(hpt_model_part(model, "b", "/settings/search_config"), "{'x': 1}");
    assert_json(hpt_model_part(model, "b", "/settings/cache_config"), "{}");
    assert_json(hpt_model_part(model, "b", "/configs"), "[]");
    assert_json(hpt_model_part(model, "b", "/aliases/doc_writes/targets"), "['b', 'c']");

    json_auto_t *before = json_deep_copy(model);
    hpt_model_import(model, "a", "a");
    ck_assert(hpt_json_equal(model, before));
}
