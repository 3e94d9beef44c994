/* Query configs. An index's `config_set` names the rows that are its own. */
#include "sandbox/handlers.h"

#define SELECT_CONFIGS \
    "SELECT id, query, normalized_query, quote_mode, search_config, created_at FROM configs "
#define CURSOR_PREFIX "after-"
/* How many cursors of the order by query are remembered, to bound memory. */
#define CURSORS_KEPT 10000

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

/* Gives the fields that a request left out the dialect's defaults. */
static void fill_in(const hpt_sb_call *call, json_t *sent)
{
    if (call->dialect->quote_mode_has_default)
        json_object_update_missing_new(sent, json_pack("{ss}", "quote_mode", "no_quotes"));
}

/* Returns false if another config has `key`, which it takes. */
static bool overwrite(hpt_sb_call *call, json_t *id, json_t *key, const json_t *sent)
{
    return hpt_db_write(call->db,
                        "UPDATE OR IGNORE configs SET query = ?, normalized_query = ?,"
                        " quote_mode = ?, search_config = ? WHERE id = ?",
                        "OoOOO", hpt_sb_get(sent, "query"), key, hpt_sb_get(sent, "quote_mode"),
                        hpt_sb_get(sent, "search_config"), id);
}

/* The config (new) that a create leaves, with its `status`; or NULL if the create is refused. */
static json_t *create(hpt_sb_call *call, json_t *sent, unsigned *status)
{
    fill_in(call, sent);
    json_t *config = hpt_sb_add_config(call->stack, set_of(call->index), sent);
    *status = config ? 201 : 200;
    if (config || !call->dialect->duplicate_config_replaces)
        return config;
    json_t *key = key_of(call->stack, sent);
    json_auto_t *id =
        hpt_db_row(call->db, "SELECT id FROM configs WHERE index_name = ? AND normalized_query = ?",
                   "sO", set_of(call->index), key);
    overwrite(call, id, key, sent);
    return hpt_db_row(call->db, SELECT_CONFIGS "WHERE id = ?", "O", id);
}

static bool create_query_config(hpt_sb_call *call)
{
    unsigned status;
    json_t *config = create(call, call->body, &status);
    return config ? hpt_sb_answer(call, status, config) : hpt_sb_refuse(call, 409, taken);
}

static bool batch_create_query_configs(hpt_sb_call *call)
{
    json_int_t before = call->stack->serial;
    json_t *results = json_array(), *item;
    size_t i;
    json_array_foreach (hpt_sb_get(call->body, "items"), i, item) {
        unsigned status;
        json_t *config = create(call, item, &status);
        json_array_append_new(results, config
                                           ? json_pack("{siso}", "status", status, "item", config)
                                           : json_pack("{siss}", "status", 409, "error", taken));
        if (!config && hpt_sb_bug(call->stack, "batch-conflict-undoes-earlier-items"))
            hpt_db_write(call->db, "DELETE FROM configs WHERE seq > ?", "I", before);
    }
    if (hpt_sb_bug(call->stack, "batch-omits-last-result"))
        json_array_remove(results, i - 1);
    return hpt_sb_answer(call, 207, json_pack("{so}", "results", results));
}

/*
 * The cursor (new) of the page that follows a config. Its number is the config's own, or in the
 * order of queries that of a row which holds the query: a query may be too long for a cursor.
 */
static json_t *cursor_after(hpt_sb_call *call, const json_t *config)
{
    json_int_t number =
        hpt_db_int(call->db, "SELECT seq FROM configs WHERE id = ?", "O", hpt_sb_get(config, "id"));
    if (call->dialect->config_order == HPT_SB_BY_QUERY) {
        json_t *query = hpt_sb_get(config, "normalized_query");
        hpt_db_write(call->db, "INSERT OR IGNORE INTO cursors VALUES (?, ?)", "IO",
                     ++call->stack->serial, query);
        hpt_db_write(call->db,
                     "DELETE FROM cursors WHERE seq <= (SELECT seq FROM cursors"
                     " ORDER BY seq DESC LIMIT 1 OFFSET ?)",
                     "i", CURSORS_KEPT);
        number = hpt_db_int(call->db, "SELECT seq FROM cursors WHERE after_query = ?", "O", query);
    }
    return json_sprintf(CURSOR_PREFIX "%" JSON_INTEGER_FORMAT, number);
}

static bool list_query_configs(hpt_sb_call *call)
{
    static const char *const pages[] = {
        [HPT_SB_OLDEST_FIRST] =
            SELECT_CONFIGS "WHERE index_name = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3",
        [HPT_SB_NEWEST_FIRST] = SELECT_CONFIGS "WHERE index_name = ?1 AND (?2 = 0 OR seq < ?2)"
                                               " ORDER BY seq DESC LIMIT ?3",
        [HPT_SB_BY_QUERY] = SELECT_CONFIGS "WHERE index_name = ?1 AND (?2 = 0 OR normalized_query >"
                                           " (SELECT after_query FROM cursors WHERE seq = ?2))"
                                           " ORDER BY normalized_query LIMIT ?3",
    };
    const char *cursor = json_string_value(json_object_get(call->query, "cursor"));
    guint64 after = 0;
    if (cursor && !(g_str_has_prefix(cursor, CURSOR_PREFIX) &&
                    g_ascii_string_to_unsigned(cursor + strlen(CURSOR_PREFIX), 10, 1,
                                               (guint64)call->stack->serial, &after, NULL)))
        return hpt_sb_refuse(call, 400, "cursor: not one that this operation gave out");
    size_t limit = hpt_sb_count(call->query, "limit", 50);
    json_t *items = hpt_db_rows(call->db, pages[call->dialect->config_order], "sII",
                                set_of(call->index), (json_int_t)after, (json_int_t)limit + 1);
    bool more = json_array_size(items) > limit;
    json_t *next = NULL;
    if (more || (call->dialect->last_page_may_be_empty && json_array_size(items) == limit)) {
        size_t last =
            more && hpt_sb_bug(call->stack, "next-page-skips-a-config") ? limit : limit - 1;
        next = cursor_after(call, json_array_get(items, last));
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
    if (call->dialect->config_update_merges ||
        hpt_sb_bug(call->stack, "config-update-keeps-omitted-fields"))
        json_object_update_missing(call->body, old);
    fill_in(call, call->body);
    const json_t *keyed_by =
        hpt_sb_bug(call->stack, "config-update-keeps-old-key") ? old : call->body;
    if (!overwrite(call, hpt_sb_get(old, "id"), key_of(call->stack, keyed_by), call->body))
        return hpt_sb_refuse(call, 409, taken);
    return get_query_config(call);
}

static bool delete_query_config(hpt_sb_call *call)
{
    json_auto_t *config = find_config(call);
    if (!config)
        return hpt_sb_answer_deleted(call, call->dialect->missing_delete_succeeds.config,
                                     "query config");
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
    {"create_query_config", create_query_config, HPT_SB_RECORD},
    {"batch_create_query_configs", batch_create_query_configs, HPT_SB_RECORD},
    {"list_query_configs", list_query_configs, HPT_SB_RECORD},
    {"get_query_config", get_query_config, HPT_SB_RECORD},
    {"update_query_config", update_query_config, HPT_SB_RECORD},
    {"delete_query_config", delete_query_config, HPT_SB_RECORD},
    {NULL},
};
