#include "clients/marqo/controller.h"

#include <hippothesis/json.h>

#include "clients/marqo/lists.h"

json_t *hpt_index_params(const char *index)
{
    return json_pack("{s:s}", "index_name", index);
}

hpt_undo hpt_index_undo(const char *index)
{
    return (hpt_undo){"delete_index", hpt_index_params(index)};
}

json_t *hpt_controller_create_index(hpt_target *target, const char *index, const json_t *fields)
{
    return hpt_send(target, (hpt_request){"create_index", hpt_index_params(index),
                                          hpt_json_ref(fields), hpt_index_undo(index)});
}

json_t *hpt_controller_modify_index(hpt_target *target, const char *index, const json_t *fields)
{
    return hpt_http(target, "modify_index", hpt_index_params(index), hpt_json_ref(fields));
}

json_t *hpt_controller_delete_index(hpt_target *target, const char *index, const char *key)
{
    return hpt_send(target,
                    (hpt_request){"delete_index", hpt_index_params(index), .credential = key});
}

json_t *hpt_controller_index_status(hpt_target *target, const char *index, const char *key)
{
    return hpt_send(target,
                    (hpt_request){"get_index_status", hpt_index_params(index), .credential = key});
}

json_t *hpt_controller_index_settings(hpt_target *target, const char *index)
{
    return hpt_http(target, "get_index_settings", hpt_index_params(index), NULL);
}

json_t *hpt_controller_index_stats(hpt_target *target, const char *index)
{
    return hpt_http(target, "get_index_stats", hpt_index_params(index), NULL);
}

json_t *hpt_controller_list_indexes(hpt_target *target)
{
    return hpt_list_whole(target, "list_indexes", NULL);
}

json_t *hpt_controller_search(hpt_target *target, const char *index, int limit)
{
    return hpt_http(target, "console_search", hpt_index_params(index),
                    json_pack("{s:i}", "limit", limit));
}

json_t *hpt_controller_create_key(hpt_target *target, const char *name, const char *scope)
{
    hpt_undo undo = {"delete_api_key",        .id_param = "key_id", .id_at = "/id",
                     .list = "list_api_keys", .name_at = "/name",   .name = name};
    json_t *body = json_pack("{s:s, s:s}", "name", name, "scope", scope);
    return hpt_send(target, (hpt_request){"create_api_key", NULL, body, undo});
}

json_t *hpt_controller_delete_key(hpt_target *target, const char *id)
{
    return hpt_http(target, "delete_api_key", json_pack("{s:s}", "key_id", id), NULL);
}

json_t *hpt_controller_list_keys(hpt_target *target)
{
    return hpt_list_whole(target, "list_api_keys", NULL);
}

json_t *hpt_controller_save_view(hpt_target *target, const char *index, const json_t *view)
{
    return hpt_http(target, "save_view", hpt_index_params(index), hpt_json_ref(view));
}

json_t *hpt_controller_delete_view(hpt_target *target, const char *index, const char *id)
{
    return hpt_http(target, "delete_view",
                    json_pack("{s:s, s:s}", "index_name", index, "view_id", id), NULL);
}

json_t *hpt_controller_list_views(hpt_target *target, const char *index)
{
    return hpt_list_whole(target, "list_views", hpt_index_params(index));
}

json_t *hpt_controller_save_synonyms(hpt_target *target, const char *index, const json_t *synonyms)
{
    return hpt_http(target, "save_synonyms", hpt_index_params(index), hpt_json_ref(synonyms));
}

json_t *hpt_controller_synonyms(hpt_target *target, const char *index)
{
    return hpt_http(target, "get_synonyms", hpt_index_params(index), NULL);
}
