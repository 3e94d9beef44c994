#include "models/marqo/merchandising.h"
#include "models/marqo/support.h"

TEST(there_is_one_view_for_each_context_and_normalised_trigger)
{
    json_auto_t *model = test_account("a");
    hpt_model_save_view(model, "a", literal("{'trigger': 'é', 'exclusions': ['x']}"));
    hpt_model_save_view(model, "a", literal("{'trigger': 'e', 'context': 'collection'}"));
    hpt_model_save_view(model, "a", literal("{'trigger': 'E'}"));
    ck_assert_int_eq(hpt_model_delete_view(model, "a", "collection", "É"), 204);
    ck_assert_int_eq(hpt_model_delete_view(model, "a", "collection", "e"), 404);
    assert_json(hpt_model_part(model, "a", "/views"),
                "[{'context': 'search', 'trigger': 'E', 'pins': [], 'exclusions': []}]");
}

TEST(pins_share_neither_a_document_nor_a_position)
{
    json_auto_t *model = test_account("a");
    json_t *view = literal("{'trigger': 'e', 'pins': [{'document_id': 'x', 'position': 1}, "
                           "{'document_id': 'y', 'position': 1}]}");
    ck_assert_int_eq(hpt_model_save_view(model, "a", view), 400);
    json_integer_set(hpt_json_at(view, "/pins/1/position"), 2);
    ck_assert_int_eq(hpt_model_save_view(model, "a", view), 200);
    json_string_set(hpt_json_at(view, "/pins/1/document_id"), "x");
    ck_assert_int_eq(hpt_model_save_view(model, "a", view), 400);
}
