#include "sandbox/handlers.h"

static const hpt_sb_handler *const families[] = {
    hpt_sb_account_handlers, hpt_sb_agentic_handlers,  hpt_sb_alias_handlers,
    hpt_sb_config_handlers,  hpt_sb_document_handlers, hpt_sb_export_handlers,
    hpt_sb_fork_handlers,    hpt_sb_index_handlers,    hpt_sb_merchandising_handlers,
    hpt_sb_search_handlers,  hpt_sb_settings_handlers, hpt_sb_store_handlers,
};

const hpt_sb_handler *hpt_sb_handler_of(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const hpt_sb_handler *handler = families[i]; handler->id; handler++)
            if (g_str_equal(handler->id, id))
                return handler;
    return NULL;
}

static bool find_index(hpt_sb_call *call, unsigned needs)
{
    const char *account = json_string_value(json_object_get(call->path, "system_account_id"));
    if (account && !g_str_equal(account, HPT_SB_ACCOUNT))
        return hpt_sb_refuse(call, 404, "account not found");
    call->index = needs & HPT_SB_SERVED ? hpt_sb_serving_index(call->stack, call->name)
                                        : hpt_sb_live_index(call->db, call->name);
    if (!call->index || (needs & HPT_SB_SET_UP && !json_is_true(hpt_sb_get(call->index, "set_up"))))
        return hpt_sb_refuse(call, 404, "index not found");
    call->name = hpt_json_text(call->index, "/name");
    return true;
}

bool hpt_sb_handle(hpt_sb_call *call, const hpt_sb_handler *handler)
{
    if (hpt_sb_bug_in(call, "body-redirects-the-request", "update_index_settings"))
        json_object_update_existing(call->path, call->body);
    call->name = hpt_json_text(call->path, "/index_name");
    bool needs_index = handler->needs & (HPT_SB_LIVE | HPT_SB_SET_UP | HPT_SB_SERVED);
    return (!needs_index || find_index(call, handler->needs)) && handler->handle(call);
}

void hpt_sb_call_clear(hpt_sb_call *call)
{
    json_decref(call->path);
    json_decref(call->query);
    json_decref(call->body);
    json_decref(call->index);
}

bool hpt_sb_answer(hpt_sb_call *call, unsigned status, json_t *body)
{
    json_decref(call->reply->json);
    call->reply->status = status;
    call->reply->json = body;
    return true;
}

bool hpt_sb_answer_list(hpt_sb_call *call, const char *key, json_t *list)
{
    return hpt_sb_answer(call, 200, json_pack("{so}", key, list));
}

bool hpt_sb_answer_deleted(hpt_sb_call *call, int rows, const char *instance)
{
    return rows ? hpt_sb_answer(call, 204, NULL)
                : hpt_sb_refuse(call, 404, "%s not found", instance);
}

bool hpt_sb_refuse(hpt_sb_call *call, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    hpt_sb_answer(call, status, json_pack("{sssi}", "error", valid, "status", status));
    return false;
}

bool hpt_sb_bug_in(const hpt_sb_call *call, const char *bug, const char *operation)
{
    return hpt_sb_bug(call->stack, bug) && g_str_equal(call->operation, operation);
}

bool hpt_sb_crash(hpt_sb_call *call)
{
    return hpt_sb_refuse(call, 500, "Internal Server Error");
}

json_t *hpt_sb_get(const json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    return member ? member : json_null();
}

size_t hpt_sb_count(const json_t *object, const char *key, size_t otherwise)
{
    const json_t *member = json_object_get(object, key);
    double count = json_is_number(member) ? json_number_value(member) : -1;
    return count >= 0 && count <= G_MAXINT ? (size_t)count : otherwise;
}

json_t *hpt_sb_truncate(json_t *array, size_t length)
{
    while (json_array_size(array) > length)
        json_array_remove(array, json_array_size(array) - 1);
    return array;
}
