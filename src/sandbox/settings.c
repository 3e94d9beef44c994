/* The settings record, profiles, and what admin_lambda reports about an index. */
#include "sandbox/handlers.h"

#define SELECT_PROFILES "SELECT profile_id, search_config, created_at FROM profiles "

static const char *const block_names[] = {
    "create_index_config", "search_config",  "collections_config",
    "add_docs_config",     "agentic_config", "cache_config",
};

static json_t *default_flags(void)
{
    return json_pack("{sbsbsbsb}", "qcfg_overrides", false, "agentic_search", false, "agentic_chat",
                     false, "agentic_customer_support", false);
}

json_t *hpt_sb_default_settings(void)
{
    json_t *settings = json_pack("{so}", "feature_flags", default_flags());
    for (size_t i = 0; i < G_N_ELEMENTS(block_names); i++)
        json_object_set_new(settings, block_names[i], json_object());
    return settings;
}

void hpt_sb_set_up(hpt_db *db, const char *name)
{
    hpt_db_write(db,
                 "UPDATE indexes SET set_up = 1, pixel_id = ?, settings = json_set(settings,"
                 " '$.feature_flags.qcfg_overrides', json('true'),"
                 " '$.feature_flags.agentic_search', json('true')) WHERE name = ? AND NOT set_up",
                 "os", hpt_sb_new_id(), name);
}

void hpt_sb_change_settings(hpt_sb_call *call, const json_t *blocks, const json_t *flags)
{
    json_t *settings = hpt_sb_get(call->index, "settings");
    for (size_t i = 0; i < G_N_ELEMENTS(block_names); i++) {
        json_t *block = json_object_get(blocks, block_names[i]);
        if (hpt_sb_bug(call->stack, "settings-update-merges-blocks"))
            json_object_update(json_object_get(settings, block_names[i]), block);
        else if (block)
            json_object_set(settings, block_names[i], block);
    }
    if (flags && hpt_sb_bug(call->stack, "flag-update-resets-other-flags"))
        json_object_set_new(settings, "feature_flags", default_flags());
    json_object_update(json_object_get(settings, "feature_flags"), (json_t *)flags);
    hpt_db_write(call->db, "UPDATE indexes SET settings = ? WHERE name = ?", "Os", settings,
                 call->name);
}

static json_t *alias_of(hpt_db *db, const json_t *index, const char *kind)
{
    return json_pack(
        "{sOso}", "enabled", hpt_sb_get(index, kind), "targets",
        hpt_db_rows(db, "SELECT entry FROM aliases WHERE index_name = ? AND kind = ? ORDER BY seq",
                    "Os", hpt_sb_get(index, "name"), kind));
}

json_t *hpt_sb_settings_record(hpt_db *db, const char *name)
{
    json_auto_t *index = hpt_sb_live_index(db, name);
    json_t *record = json_pack(
        "{ss ss so sO sO s{soso}}", "system_account_id", HPT_SB_ACCOUNT, "index_name", name,
        "index_id", hpt_sb_index_id(name), "set_up", hpt_sb_get(index, "set_up"), "pixel_id",
        hpt_sb_get(index, "pixel_id"), "index_aliases", "doc_reads",
        alias_of(db, index, "doc_reads"), "doc_writes", alias_of(db, index, "doc_writes"));
    json_object_update(record, hpt_sb_get(index, "settings"));
    return record;
}

bool hpt_sb_answer_record(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, hpt_sb_settings_record(call->db, call->name));
}

static bool list_admin_indexes(hpt_sb_call *call)
{
    json_t *items = hpt_db_rows(call->db, "SELECT name FROM live_indexes", ""), *name;
    size_t i;
    json_array_foreach (items, i, name)
        json_array_set_new(items, i, hpt_sb_settings_record(call->db, json_string_value(name)));
    return hpt_sb_answer_list(call, "items", items);
}

static bool update_index_settings(hpt_sb_call *call)
{
    hpt_sb_change_settings(call, call->body, json_object_get(call->body, "feature_flags"));
    return hpt_sb_answer_record(call);
}

static bool set_up_index(hpt_sb_call *call)
{
    hpt_sb_set_up(call->db, call->name);
    return hpt_sb_answer_record(call);
}

static bool list_profiles(hpt_sb_call *call)
{
    return hpt_sb_answer_list(
        call, "items",
        hpt_db_rows(call->db, SELECT_PROFILES "WHERE index_name = ?", "s", call->name));
}

static bool save_profile(hpt_sb_call *call)
{
    json_t *id = hpt_sb_get(call->path, "profile_id");
    hpt_db_write(call->db,
                 "INSERT INTO profiles VALUES (?, ?, ?, ?, ?) ON CONFLICT (index_name, profile_id)"
                 " DO UPDATE SET search_config = excluded.search_config WHERE NOT ?",
                 "IsOOob", ++call->stack->serial, call->name, id,
                 hpt_sb_get(call->body, "search_config"), hpt_sb_timestamp(call->stack),
                 hpt_sb_bug(call->stack, "profile-save-keeps-the-old-one"));
    return hpt_sb_answer(call, 200,
                         hpt_db_row(call->db,
                                    SELECT_PROFILES "WHERE index_name = ? AND profile_id = ?", "sO",
                                    call->name, id));
}

static bool delete_profile(hpt_sb_call *call)
{
    int rows =
        hpt_db_write(call->db, "DELETE FROM profiles WHERE index_name = ? AND profile_id = ?", "sO",
                     call->name, hpt_sb_get(call->path, "profile_id"));
    return hpt_sb_answer_deleted(call, rows, "profile");
}

/* The account was onboarded when its first index was made. */
static bool list_onboardings(hpt_sb_call *call)
{
    return hpt_sb_answer_list(
        call, "items",
        hpt_db_rows(call->db,
                    "SELECT pixel_id AS onboarding_id, 'Sandbox' AS account_name,"
                    " ? AS system_account_id, 'COMPLETED' AS status, created_at"
                    " FROM indexes WHERE name = ?",
                    "ss", HPT_SB_ACCOUNT, HPT_SB_INDEX));
}

static bool list_alarms(hpt_sb_call *call)
{
    static const char *const names[] = {"4xx", "5xx", "success_rate", "queue_backlog"};
    json_t *alarms = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        json_array_append_new(alarms, json_pack("{ssss}", "name", names[i], "state", "OK"));
    return hpt_sb_answer_list(call, "items", alarms);
}

/* The sandbox has no shoppers, so there is nothing to count. */
static bool get_index_analytics(hpt_sb_call *call)
{
    size_t days = hpt_sb_count(call->query, "days", 7);
    return hpt_sb_answer(call, 200,
                         json_pack("{so sI si}", "index_id", hpt_sb_index_id(call->name), "days",
                                   (json_int_t)days, "total_queries", 0));
}

static bool get_pixel(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200,
                         json_pack("{sO ss ss sb}", "pixel_account_id",
                                   hpt_sb_get(call->index, "pixel_id"), "system_account_id",
                                   HPT_SB_ACCOUNT, "index_name", call->name, "automatic_updates",
                                   false));
}

const hpt_sb_handler hpt_sb_settings_handlers[] = {
    {"list_admin_indexes", list_admin_indexes},
    {"get_index_details", hpt_sb_answer_record, HPT_SB_LIVE},
    {"update_index_settings", update_index_settings, HPT_SB_LIVE},
    {"set_up_index", set_up_index, HPT_SB_LIVE},
    {"list_profiles", list_profiles, HPT_SB_LIVE},
    {"save_profile", save_profile, HPT_SB_LIVE},
    {"delete_profile", delete_profile, HPT_SB_LIVE},
    {"list_onboardings", list_onboardings},
    {"list_alarms", list_alarms, HPT_SB_LIVE},
    {"get_index_analytics", get_index_analytics, HPT_SB_LIVE},
    {"get_pixel", get_pixel, HPT_SB_LIVE},
    {NULL},
};
