#include "clients/marqo/admin_lambda.h"

#include "clients/http/response.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/lists.h"
#include "clients/marqo/phases.h"
#include "clients/marqo/services.h"
#include "resources/requests/result.h"
#include "util/json_edit.h"

/* The parameters (new) of an operation on something that an index holds. */
static json_t *item_params(const char *index, const char *param, const char *id)
{
    return json_pack("{s:s, s:s}", "index_name", index, param, id);
}

static char *index_id(hpt_target *target, const char *index)
{
    return g_strconcat(hpt_account_id(target), "-", index, NULL);
}

json_t *hpt_admin_create_config(hpt_target *target, const char *index, const json_t *config)
{
    return hpt_http(target, "create_query_config", hpt_index_params(index), hpt_json_ref(config));
}

json_t *hpt_admin_create_configs(hpt_target *target, const char *index, const json_t *batch)
{
    return hpt_http(target, "batch_create_query_configs", hpt_index_params(index),
                    hpt_json_ref(batch));
}

json_t *hpt_admin_get_config(hpt_target *target, const char *index, const char *id)
{
    return hpt_http(target, "get_query_config", item_params(index, "config_id", id), NULL);
}

json_t *hpt_admin_update_config(hpt_target *target, const char *index, const char *id,
                                const json_t *config)
{
    return hpt_http(target, "update_query_config", item_params(index, "config_id", id),
                    hpt_json_ref(config));
}

json_t *hpt_admin_delete_config(hpt_target *target, const char *index, const char *id)
{
    return hpt_http(target, "delete_query_config", item_params(index, "config_id", id), NULL);
}

json_t *hpt_admin_create_fork(hpt_target *target, const char *source, const char *copy)
{
    return hpt_send(target, (hpt_request){"create_fork", hpt_index_params(source),
                                          json_pack("{s:s}", "target_index_name", copy),
                                          hpt_index_undo(copy)});
}

json_t *hpt_admin_get_fork(hpt_target *target, const char *id)
{
    return hpt_http(target, "get_fork", json_pack("{s:s}", "fork_id", id), NULL);
}

json_t *hpt_admin_list_forks(hpt_target *target, const char *source)
{
    return hpt_list_whole(target, "list_forks", hpt_index_params(source));
}

json_t *hpt_admin_move_fork(hpt_target *target, const char *id, const char *move)
{
    g_autofree char *operation = g_strconcat(move, "_fork", NULL);
    json_t *response = hpt_http(target, operation, json_pack("{s:s}", "fork_id", id), NULL);
    for (hpt_wait wait = {"fork"}; hpt_succeeded(response) &&
                                   hpt_text_is(response, "/body/status", "PENDING") &&
                                   hpt_poll(target, &wait);) {
        json_auto_t *now = hpt_poll_once(target, "get_fork", json_pack("{s:s}", "fork_id", id));
        if (hpt_succeeded(now))
            json_object_set(response, "body", json_object_get(now, "body"));
    }
    return response;
}

json_t *hpt_admin_list_indexes(hpt_target *target)
{
    return hpt_list_whole(target, "list_admin_indexes", NULL);
}

json_t *hpt_admin_index_details(hpt_target *target, const char *index)
{
    return hpt_http(target, "get_index_details", hpt_index_params(index), NULL);
}

json_t *hpt_admin_set_up_index(hpt_target *target, const char *index)
{
    return hpt_http(target, "set_up_index", hpt_index_params(index), NULL);
}

json_t *hpt_admin_update_settings(hpt_target *target, const char *index, const json_t *changes)
{
    return hpt_http(target, "update_index_settings", hpt_index_params(index),
                    hpt_json_ref(changes));
}

json_t *hpt_admin_export_all(hpt_target *target, const char *index)
{
    return hpt_http(target, "export_all", hpt_index_params(index), NULL);
}

json_t *hpt_admin_import_all(hpt_target *target, const char *index, const json_t *exported)
{
    return hpt_http(target, "import_all", hpt_index_params(index), hpt_json_ref(exported));
}

json_t *hpt_admin_save_profile(hpt_target *target, const char *index, const char *id,
                               const json_t *search_config)
{
    return hpt_http(target, "save_profile", item_params(index, "profile_id", id),
                    json_pack("{s:o}", "search_config", hpt_json_ref(search_config)));
}

json_t *hpt_admin_delete_profile(hpt_target *target, const char *index, const char *id)
{
    return hpt_http(target, "delete_profile", item_params(index, "profile_id", id), NULL);
}

json_t *hpt_admin_list_profiles(hpt_target *target, const char *index)
{
    return hpt_list_whole(target, "list_profiles", hpt_index_params(index));
}

json_t *hpt_admin_add_write_target(hpt_target *target, const char *index, const char *other)
{
    g_autofree char *id = index_id(target, other);
    return hpt_http(target, "add_write_target", hpt_index_params(index),
                    json_pack("{s:s}", "targetIndexId", id));
}

json_t *hpt_admin_remove_write_target(hpt_target *target, const char *index, const char *other)
{
    g_autofree char *id = index_id(target, other);
    return hpt_http(target, "remove_write_target", item_params(index, "target_index_id", id), NULL);
}

json_t *hpt_admin_set_write_enabled(hpt_target *target, const char *index, bool enabled)
{
    return hpt_http(target, "set_write_enabled", hpt_index_params(index),
                    json_pack("{s:b}", "enabled", enabled));
}

json_t *hpt_admin_set_read_target(hpt_target *target, const char *index, const char *other,
                                  bool enabled)
{
    g_autofree char *id = index_id(target, other);
    return hpt_http(target, "set_read_target", hpt_index_params(index),
                    json_pack("{s:s, s:b}", "targetIndexId", id, "enabled", enabled));
}

json_t *hpt_admin_ids_to_names(hpt_target *target, json_t *response)
{
    json_auto_t *with_ids = response;
    g_autofree char *start_of_id = index_id(target, "hpt-");
    return with_ids ? hpt_json_replace(with_ids, start_of_id, "hpt-") : NULL;
}
