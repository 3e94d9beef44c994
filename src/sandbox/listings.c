/* What is shown of indexes: statuses, lists, fields and counts. */
#include "sandbox/handlers.h"

static bool is_stale(const hpt_sb_stack *stack, const json_t *index)
{
    return hpt_sb_is(index, "status", "MODIFYING") && hpt_sb_is_hidden(stack, index);
}

static const char *shown_status(const hpt_sb_stack *stack, const json_t *index)
{
    static const char *const phases[][3] = {
        {"CREATING", "PROVISIONING", "WARMING_UP"},
        {"MODIFYING", "MODIFYING", "WARMING_UP"},
        {"DELETING", "DELETING", "RELEASING"},
    };
    if (is_stale(stack, index))
        return "READY";
    for (size_t i = 0; stack->dialect.index_phases && i < G_N_ELEMENTS(phases); i++)
        if (hpt_sb_is(index, "status", phases[i][0]))
            return phases[i][hpt_sb_phase(stack, index)];
    return hpt_json_text(index, "/status");
}

static json_t *shown_fields(const hpt_sb_stack *stack, const json_t *index)
{
    return hpt_sb_get(index, is_stale(stack, index) ? "old_fields" : "fields");
}

static bool answer_status(hpt_sb_call *call, const char *key)
{
    json_auto_t *index = hpt_db_row(
        call->db, "SELECT status, shown_at, due FROM indexes WHERE name = ?", "s", call->name);
    if (!index && hpt_sb_was_deleted(call->db, call->name))
        return hpt_sb_answer(call, 200, json_pack("{ss}", key, "DELETED"));
    if (!index || (hpt_sb_is(index, "status", "CREATING") && hpt_sb_is_hidden(call->stack, index)))
        return hpt_sb_refuse(call, 404, "index not found");
    return hpt_sb_answer(call, 200, json_pack("{ss}", key, shown_status(call->stack, index)));
}

static bool get_index_status(hpt_sb_call *call)
{
    return answer_status(call, "indexStatus");
}

static bool get_legacy_index_status(hpt_sb_call *call)
{
    return answer_status(call, "index_status");
}

/* Lists say CPU.SMALL for marqo.CPU.small, and BASIC for marqo.basic. */
static void respell(json_t *entry, const char *key)
{
    const char *value = json_string_value(json_object_get(entry, key));
    if (!value || !g_str_has_prefix(value, "marqo."))
        return;
    g_autofree char *capitals = g_ascii_strup(value + strlen("marqo."), -1);
    json_object_set_new(entry, key, json_string(capitals));
}

static json_t *endpoint(const json_t *index)
{
    return json_sprintf("https://%s.sandbox.invalid", hpt_json_text(index, "/name"));
}

json_t *hpt_sb_index_entry(hpt_sb_stack *stack, const json_t *index)
{
    const char *name = hpt_json_text(index, "/name");
    json_t *entry = json_pack(
        "{ss ss sO so so}", "indexName", name, "indexStatus", shown_status(stack, index), "Created",
        hpt_sb_get(index, "created_at"), "marqoEndpoint", endpoint(index), "docs.count",
        json_sprintf("%" JSON_INTEGER_FORMAT, hpt_sb_document_count(stack->db, name)));
    json_object_update(entry, shown_fields(stack, index));
    respell(entry, "inferenceType");
    respell(entry, "storageClass");
    return entry;
}

static json_t *legacy_entry(hpt_sb_stack *stack, const json_t *index)
{
    return json_pack("{sO ss so}", "index_name", hpt_sb_get(index, "name"), "index_status",
                     shown_status(stack, index), "endpoint", endpoint(index));
}

static bool list(hpt_sb_call *call, json_t *(*entry)(hpt_sb_stack *, const json_t *))
{
    json_t *indexes =
        hpt_db_rows(call->db,
                    "SELECT name, status, created_at, fields, shown_at, due, old_fields"
                    " FROM indexes ORDER BY name",
                    "");
    size_t i;
    json_t *index;
    json_array_foreach (indexes, i, index)
        json_array_set_new(indexes, i, entry(call->stack, index));
    return hpt_sb_answer_list(call, "results", indexes);
}

static bool list_indexes(hpt_sb_call *call)
{
    return list(call, hpt_sb_index_entry);
}

static bool list_legacy_indexes(hpt_sb_call *call)
{
    return list(call, legacy_entry);
}

static bool list_store_indexes(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "indexes",
                              hpt_db_rows(call->db,
                                          "SELECT name AS indexName, created_at AS createdAt"
                                          " FROM live_indexes WHERE set_up",
                                          ""));
}

static bool get_index_settings(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_incref(shown_fields(call->stack, call->index)));
}

static bool get_index_stats(hpt_sb_call *call)
{
    json_int_t count = hpt_sb_document_count(call->db, call->name);
    json_t *documents = hpt_sb_bug(call->stack, "stats-count-is-text")
                            ? json_sprintf("%" JSON_INTEGER_FORMAT, count)
                            : json_integer(count);
    return hpt_sb_answer(call, 200,
                         json_pack("{so sI s{sfsf}}", "numberOfDocuments", documents,
                                   "numberOfVectors", count, "backend", "memory_used_percentage",
                                   0.5, "storage_used_percentage", 0.5));
}

const hpt_sb_handler hpt_sb_listing_handlers[] = {
    {"list_indexes", list_indexes},
    {"get_index_status", get_index_status},
    {"get_index_settings", get_index_settings, HPT_SB_LIVE},
    {"get_index_stats", get_index_stats, HPT_SB_LIVE},
    {"list_legacy_indexes", list_legacy_indexes},
    {"get_legacy_index_status", get_legacy_index_status},
    {"list_store_indexes", list_store_indexes},
    {NULL},
};
