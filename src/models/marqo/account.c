#include "models/marqo/account.h"

#include "util/json_edit.h"

json_t *hpt_model_new(void)
{
    return json_pack("{s:{}, s:{}, s:{}, s:{}, s:{}, s:{s:{}, s:{}}}", "indexes", "deleted",
                     "forks", "keys", "ghosts", "past", "proxy", "merchandising");
}

json_t *hpt_model_index(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "indexes"), name);
}

json_t *hpt_model_part(const json_t *model, const char *name, const char *pointer)
{
    return hpt_json_at(hpt_model_index(model, name), pointer);
}

json_t *hpt_model_record(const json_t *model, const char *name, const char *pointer)
{
    bool has_one = hpt_model_index(model, name) &&
                   (hpt_model_is_store(model, name) ||
                    hpt_model_assumes(model, HPT_SETTINGS_RECORD, "every-index"));
    return has_one ? hpt_model_part(model, name, pointer) : NULL;
}

bool hpt_model_is_store(const json_t *model, const char *name)
{
    return json_is_true(hpt_model_part(model, name, "/settings/set_up"));
}

bool hpt_model_was_deleted(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "deleted"), name) != NULL;
}
