/* Query configs. An index's `config_set` names the rows that are its own. */
#include "sandbox/handlers.h"

#define SELECT_CONFIGS \
    "SELECT id, query, normalized_query, quote_mode, search_config, created_at FROM configs "
#define CURSOR_PREFIX "after-"

static const char *set_of(const json_t *index)
{
    return hpt_json_text(index, "/config_set");
}

static json_t *key_of(const hpt_sb_stack *stack, const json_t *config)
{
    if (hpt_sb_bug(stack, "config-key-keeps-accents")) {
        g_autofree char *lower = g_utf8_strdown(hpt_json_text(config, "/query"), -1);
        return json_string(lower);
    }
    return hpt_sb_normalise(json_object_get(config, "query"));
}

json_t *hpt_sb_configs(hpt_db *db, const json_t *index)
{
    return hpt_db_rows(db, SELECT_CONFIGS "WHERE index_name = ? ORDER BY seq", "s", set_of(index));
}

json_t *hpt_sb_add_config(hpt_sb_stack *stack, const char *set, const json_t *config)
{
    json_auto_t *id = hpt_sb_new_id();
    hpt_db_write(stack->db, "INSERT OR IGNORE INTO configs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 "IsOOoOOo", ++stack->serial, set, id, hpt_sb_get(config, "query"),
                 key_of(stack, config), hpt_sb_get(config, "quote_mode"),
                 hpt_sb_get(config, "search_config"), hpt_sb_timestamp(stack));
    return hpt_db_row(stack->db, SELECT_CONFIGS "WHERE id = ?", "O", id);
}

json_t *hpt_sb_query_override(hpt_sb_stack *stack, const json_t *index, const json_t *query)
{
    json_auto_t *key = hpt_sb_bug(stack, "search-skips-normalising") ? hpt_json_ref(query)
                                                                     : hpt_sb_normalise(query);
    json_t *override = hpt_db_row(
        hpt_sb_lagging(stack),
        "SELECT search_config FROM configs WHERE index_name = ? AND normalized_query = ?", "sO",
        set_of(index), key);
    json_auto_t *place = json_pack("[OO]", hpt_sb_get(index, "seq"), key);
    return override ? override : hpt_sb_left_copy(stack, "deleted-config-still-filters", place);
}

/* The config that the path names, or NULL after refusing the call. */
static json_t *find_config(hpt_sb_call *call)
{
    json_t *config = hpt_db_row(call->db, SELECT_CONFIGS "WHERE index_name = ? AND id = ?", "sO",
                                set_of(call->index), hpt_sb_get(call->path, "config_id"));
    if (!config)
        hpt_sb_refuse(call, 404, "query config not found");
    return config;
}

static const char taken[] = "the index has a config for this query";

static bool create_query_config(hpt_sb_call *call)
{
    json_t *config = hpt_sb_add_config(call->stack, set_of(call->index), call->body);
    return config ? hpt_sb_answer(call, 201, config) : hpt_sb_refuse(call, 409, taken);
}

static bool batch_create_query_configs(hpt_sb_call *call)
{
    json_int_t before = call->stack->serial;
    json_t *results = json_array(), *item;
    size_t i;
    json_array_foreach (hpt_sb_get(call->body, "items"), i, item) {
        json_t *config = hpt_sb_add_config(call->stack, set_of(call->index), item);
        json_array_append_new(results, config ? json_pack("{siso}", "status", 201, "item", config)
                                              : json_pack("{siss}", "status", 409, "error", taken));
        if (!config && hpt_sb_bug(call->stack, "batch-conflict-undoes-earlier-items"))
            hpt_db_write(call->db, "DELETE FROM configs WHERE seq > ?", "I", before);
    }
    if (hpt_sb_bug(call->stack, "batch-omits-last-result"))
        json_array_remove(results, i - 1);
    return hpt_sb_answer(call, 207, json_pack("{so}", "results", results));
}

static bool list_query_configs(hpt_sb_call *call)
{
    const char *cursor = json_string_value(json_object_get(call->query, "cursor"));
    guint64 after = 0;
    if (cursor && !(g_str_has_prefix(cursor, CURSOR_PREFIX) &&
                    g_ascii_string_to_unsigned(cursor + strlen(CURSOR_PREFIX), 10, 1,
                                               (guint64)call->stack->serial, &after, NULL)))
        return hpt_sb_refuse(call, 400, "cursor: not one that this operation gave out");
    size_t limit = hpt_sb_count(call->query, "limit", 50);
    json_t *items = hpt_db_rows(
        call->db, SELECT_CONFIGS "WHERE index_name = ? AND seq > ? ORDER BY seq LIMIT ?", "sII",
        set_of(call->index), (json_int_t)after, (json_int_t)limit + 1);
    json_t *next = NULL;
    if (json_array_size(items) > limit) {
        size_t last = hpt_sb_bug(call->stack, "next-page-skips-a-config") ? limit : limit - 1;
        next = json_sprintf(CURSOR_PREFIX "%" JSON_INTEGER_FORMAT,
                            hpt_db_int(call->db, "SELECT seq FROM configs WHERE id = ?", "O",
                                       hpt_sb_get(json_array_get(items, last), "id")));
    } else if (hpt_sb_bug(call->stack, "last-page-repeats-its-cursor")) {
        next = json_string(cursor ? cursor : CURSOR_PREFIX "1");
    }
    return hpt_sb_answer(
        call, 200,
        json_pack("{soso?}", "items", hpt_sb_truncate(items, limit), "next_cursor", next));
}

static bool get_query_config(hpt_sb_call *call)
{
    json_t *config = find_config(call);
    return config && hpt_sb_answer(call, 200, config);
}

static bool update_query_config(hpt_sb_call *call)
{
    json_auto_t *old = find_config(call);
    if (!old)
        return false;
    if (hpt_sb_bug(call->stack, "config-update-keeps-omitted-fields"))
        json_object_update_missing(call->body, old);
    const json_t *keyed_by =
        hpt_sb_bug(call->stack, "config-update-keeps-old-key") ? old : call->body;
    if (!hpt_db_write(call->db,
                      "UPDATE OR IGNORE configs SET query = ?, normalized_query = ?,"
                      " quote_mode = ?, search_config = ? WHERE id = ?",
                      "OoOOO", hpt_sb_get(call->body, "query"), key_of(call->stack, keyed_by),
                      hpt_sb_get(call->body, "quote_mode"), hpt_sb_get(call->body, "search_config"),
                      hpt_sb_get(old, "id")))
        return hpt_sb_refuse(call, 409, taken);
    return get_query_config(call);
}

static bool delete_query_config(hpt_sb_call *call)
{
    json_auto_t *config = find_config(call);
    if (!config)
        return false;
    if (!hpt_sb_bug(call->stack, "config-delete-sometimes-lost") ||
        g_rand_boolean(call->stack->random))
        hpt_db_write(call->db, "DELETE FROM configs WHERE id = ?", "O", hpt_sb_get(config, "id"));
    json_auto_t *place =
        json_pack("[OO]", hpt_sb_get(call->index, "seq"), hpt_sb_get(config, "normalized_query"));
    hpt_sb_leave_copy(call->stack, "deleted-config-still-filters", place,
                      hpt_sb_get(config, "search_config"));
    return hpt_sb_answer(call, 204, NULL);
}

const hpt_sb_handler hpt_sb_config_handlers[] = {
    {"create_query_config", create_query_config, HPT_SB_LIVE},
    {"batch_create_query_configs", batch_create_query_configs, HPT_SB_LIVE},
    {"list_query_configs", list_query_configs, HPT_SB_LIVE},
    {"get_query_config", get_query_config, HPT_SB_LIVE},
    {"update_query_config", update_query_config, HPT_SB_LIVE},
    {"delete_query_config", delete_query_config, HPT_SB_LIVE},
    {NULL},
};
