#include "clients/marqo/leftovers.h"

static bool is_being_deleted(const json_t *index)
{
    return g_str_has_prefix(hpt_json_text(index, "/indexStatus"), "DELET");
}

const hpt_named_list hpt_marqo_leftovers[] = {
    {"list_query_configs", "/query", "/created_at", "delete_query_config", "config_id", "/id",
     "index_name"},
    {"list_webhooks", "/webhookUrl", "/createdAt", "delete_webhook", "webhook_id", "/webhookId"},
    {"list_collections", "/id", "/createdAt", "delete_collection", "id", "/id"},
    {"list_api_keys", "/name", "/created_at", "delete_api_key", "key_id", "/id"},
    {"list_indexes", "/indexName", "/Created", "delete_index", "index_name", "/indexName",
     .is_going = is_being_deleted},
    {NULL},
};
