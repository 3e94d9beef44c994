/* What search_proxy keeps for the whole account: collection records and webhooks. */
#include "sandbox/handlers.h"

static bool list_collections(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "collections",
                              hpt_db_rows(call->db, "SELECT record FROM collections", ""));
}

static bool create_collection(hpt_sb_call *call)
{
    json_t *id = hpt_sb_get(call->body, "id");
    json_auto_t *record = json_pack(
        "{sO sO sO so}", "id", id, "displayName", hpt_sb_get(call->body, "displayName"), "metadata",
        hpt_sb_get(call->body, "metadata"), "createdAt", hpt_sb_timestamp(call->stack));
    if (!hpt_db_write(call->db, "INSERT OR IGNORE INTO collections VALUES (?, ?, ?)", "IOO",
                      ++call->stack->serial, id, record))
        return hpt_sb_refuse(call, 409, "a collection with this id already exists");
    return hpt_sb_answer(call, 201, json_incref(record));
}

static bool get_collection(hpt_sb_call *call)
{
    json_t *record = hpt_db_row(call->db, "SELECT record FROM collections WHERE id = ?", "O",
                                hpt_sb_get(call->path, "id"));
    return record ? hpt_sb_answer(call, 200, record)
                  : hpt_sb_refuse(call, 404, "collection not found");
}

static bool delete_collection(hpt_sb_call *call)
{
    int rows = hpt_db_write(call->db, "DELETE FROM collections WHERE id = ?", "O",
                            hpt_sb_get(call->path, "id"));
    return hpt_sb_answer_deleted(call, rows, "collection");
}

/* A webhook is only recorded: the sandbox never sends a request. */
static bool create_webhook(hpt_sb_call *call)
{
    json_t *record = json_pack("{sn sn ss ss ss sn}", "webhookUrl", "metricSets", "cadence", "1h",
                               "period", "1h", "timeRange", "12h", "indexAllowlist");
    json_object_update_existing(record, call->body);
    json_object_update_new(record, json_pack("{so sb so}", "webhookId", hpt_sb_new_id(), "enabled",
                                             true, "createdAt", hpt_sb_timestamp(call->stack)));
    hpt_db_write(call->db, "INSERT INTO webhooks VALUES (?, ?, ?)", "IOO", ++call->stack->serial,
                 hpt_sb_get(record, "webhookId"), record);
    g_autofree char *secret = hpt_sb_new_secret("signing");
    json_object_set_new(record, "signingSecret", json_string(secret));
    return hpt_sb_answer(call, 201, record);
}

static bool list_webhooks(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "webhooks",
                              hpt_db_rows(call->db, "SELECT record FROM webhooks", ""));
}

static bool delete_webhook(hpt_sb_call *call)
{
    int rows = hpt_db_write(call->db, "DELETE FROM webhooks WHERE id = ?", "O",
                            hpt_sb_get(call->path, "webhook_id"));
    return hpt_sb_answer_deleted(call, rows, "webhook");
}

/* The account has its default settings from the start, so initialising it is a read too. */
static bool get_store_account(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_pack("{ss}", "systemAccountId", HPT_SB_ACCOUNT));
}

/* The sandbox has no shoppers, so there is nothing to plot. */
static bool get_analytics(hpt_sb_call *call)
{
    if (hpt_sb_bug(call->stack, "analytics-crashes-past-a-month") &&
        hpt_sb_count(call->query, "days", 0) > 31)
        return hpt_sb_crash(call);
    return hpt_sb_answer_list(call, "points", json_array());
}

const hpt_sb_handler hpt_sb_store_handlers[] = {
    {"list_collections", list_collections},
    {"create_collection", create_collection, HPT_SB_WRITE_SCOPE},
    {"get_collection", get_collection},
    {"delete_collection", delete_collection, HPT_SB_WRITE_SCOPE},
    {"create_webhook", create_webhook, HPT_SB_ADMIN_SCOPE},
    {"list_webhooks", list_webhooks},
    {"delete_webhook", delete_webhook, HPT_SB_ADMIN_SCOPE},
    {"get_store_account", get_store_account},
    {"init_store_account", get_store_account, HPT_SB_ADMIN_SCOPE},
    {"get_analytics", get_analytics},
    {NULL},
};
