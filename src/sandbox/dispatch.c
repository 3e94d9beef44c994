#include "sandbox/dispatch.h"

#include "sandbox/cache.h"
#include "sandbox/handlers.h"

static const hpt_sb_handler *const families[] = {
    hpt_sb_account_handlers, hpt_sb_agentic_handlers,  hpt_sb_alias_handlers,
    hpt_sb_config_handlers,  hpt_sb_document_handlers, hpt_sb_export_handlers,
    hpt_sb_fork_handlers,    hpt_sb_index_handlers,    hpt_sb_merchandising_handlers,
    hpt_sb_search_handlers,  hpt_sb_settings_handlers, hpt_sb_store_handlers,
    hpt_sb_listing_handlers,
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
    bool needs_store =
        needs & HPT_SB_SET_UP || (needs & HPT_SB_RECORD && call->dialect->only_stores_have_records);
    if (!call->index || (needs_store && !json_is_true(hpt_sb_get(call->index, "set_up"))))
        return hpt_sb_refuse(call, 404, "index not found");
    call->name = hpt_json_text(call->index, "/name");
    return true;
}

static bool check_index_id(hpt_sb_call *call)
{
    const char *sent = hpt_json_text(call->headers, "/" HPT_SB_INDEX_ID_HEADER);
    json_auto_t *id = hpt_sb_index_id(call->name);
    return !*sent || g_strcmp0(sent, json_string_value(id)) == 0 ||
           hpt_sb_refuse(call, 404, HPT_SB_INDEX_ID_HEADER ": not the id of this index");
}

bool hpt_sb_handle(hpt_sb_call *call, const hpt_sb_handler *handler)
{
    if (hpt_sb_bug_in(call, "body-redirects-the-request", "update_index_settings"))
        json_object_update_existing(call->path, call->body);
    call->name = hpt_json_text(call->path, "/index_name");
    if (handler->needs & HPT_SB_SERVED && !check_index_id(call))
        return false;
    bool needs_index =
        handler->needs & (HPT_SB_LIVE | HPT_SB_SET_UP | HPT_SB_SERVED | HPT_SB_RECORD);
    bool cached = handler->needs & HPT_SB_CACHED && call->dialect->cache_seconds > 0;
    g_autofree char *key = cached ? hpt_sb_cache_key(call) : NULL;
    if (key && hpt_sb_answer_from_cache(call, key))
        return true;
    if ((needs_index && !find_index(call, handler->needs)) || !handler->handle(call))
        return false;
    if (key)
        hpt_sb_cache_answer(call, key);
    return true;
}
