#include "models/marqo/proxy.h"
#include "models/marqo/documents.h"
#include "models/marqo/merchandising.h"
#include "models/marqo/query_configs.h"
#include "models/marqo/settings.h"
#include "models/marqo/support.h"

static bool once_possible(const json_t *model, const json_t *scene)
{
    json_auto_t *past = hpt_model_past_scenes(model, "a");
    return hpt_json_contains(past, scene);
}

TEST(the_two_views_lag_apart_and_documents_do_not_lag)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_config(model, "a", literal("{'query': 'x'}"));
    hpt_model_remember(model);
    hpt_model_save_view(model, "a", literal("{'trigger': 'x'}"));
    hpt_model_write_documents(model, "a", hpt_add_document, literal("[{'_id': 'x'}]"), NULL);
    hpt_model_remember(model);

    json_auto_t *scene = hpt_model_scene(model, "a");
    json_object_set(scene, "configs", literal("[]"));
    ck_assert(once_possible(model, scene));
    ck_assert(once_possible(model, json_null()));
    json_object_set(scene, "documents", literal("{}"));
    ck_assert(!once_possible(model, scene));
}

TEST(query_configs_are_in_force_only_while_their_flag_is_on)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_config(model, "a", literal("{'query': 'x'}"));
    json_auto_t *on = hpt_model_scene(model, "a");
    hpt_model_update_settings(model, "a", literal("{'feature_flags': {'qcfg_overrides': false}}"));
    json_auto_t *off = hpt_model_scene(model, "a");
    assert_json(json_object_get(on, "configs"), "[{'query': 'x'}]");
    ck_assert_ptr_null(json_object_get(off, "configs"));
}
