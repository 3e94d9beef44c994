/* The settings record, profiles, and what admin_lambda reports about an index. */
#include "sandbox/handlers.h"

#include "util/yaml.h"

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

json_t *hpt_sb_default_settings(const hpt_sb_dialect *dialect)
{
    static const char defaults[] =
        "{search_config: {paginationConfig: {strongStablePageSize: 1, weakStablePageSize: 5}},"
        " collections_config: {default: {limit: 24}}, add_docs_config: {batch_size: 100},"
        " agentic_config: {language: en}, feature_flags: {agentic_chat: true}}";
    json_t *settings = json_pack("{so}", "feature_flags", default_flags());
    for (size_t i = 0; i < G_N_ELEMENTS(block_names); i++)
        json_object_set_new(settings, block_names[i], json_object());
    if (dialect->first_settings_have_defaults) {
        json_auto_t *more = hpt_yaml_parse(defaults, strlen(defaults), NULL, NULL);
        json_object_update_recursive(settings, more);
    }
    return settings;
}

void hpt_sb_set_up(hpt_sb_stack *stack, const char *name)
{
    static const char *const turned_on[][5] = {
        [HPT_SB_TWO_FLAGS] = {"qcfg_overrides", "agentic_search"},
        [HPT_SB_NO_FLAGS] = {NULL},
        [HPT_SB_ALL_FLAGS] = {"qcfg_overrides", "agentic_search", "agentic_chat",
                              "agentic_customer_support"},
    };
    json_t *settings =
        hpt_db_row(stack->db, "SELECT settings FROM indexes WHERE name = ?", "s", name);
    for (const char *const *flag = turned_on[stack->dialect.set_up_flags]; *flag; flag++)
        json_object_set_new(json_object_get(settings, "feature_flags"), *flag, json_true());
    hpt_db_write(stack->db,
                 "UPDATE indexes SET set_up = 1, pixel_id = ?, settings = ?"
                 " WHERE name = ? AND NOT set_up",
                 "oos", hpt_sb_new_id(), settings, name);
}

void hpt_sb_change_settings(hpt_sb_call *call, const json_t *blocks, const json_t *flags)
{
    json_t *settings = hpt_sb_get(call->index, "settings");
    bool merges = hpt_sb_bug(call->stack, "settings-update-merges-blocks") ||
                  (call->dialect->settings_update_merges &&
                   g_str_equal(call->operation, "update_index_settings"));
    for (size_t i = 0; i < G_N_ELEMENTS(block_names); i++) {
        json_t *block = json_object_get(blocks, block_names[i]);
        if (merges)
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

static bool list_admin_indexes(hpt_sb_call *call)
{
    json_t *items = hpt_db_rows(call->db, "SELECT name FROM live_indexes WHERE set_up OR NOT ?",
                                "b", call->dialect->only_stores_have_records);
    size_t i;
    json_t *name;
    json_array_foreach (items, i, name)
        json_array_set_new(items, i, hpt_sb_settings_record(call->stack, json_string_value(name)));
    return hpt_sb_answer_list(call, "items", items);
}

static bool update_index_settings(hpt_sb_call *call)
{
    hpt_sb_change_settings(call, call->body, json_object_get(call->body, "feature_flags"));
    return hpt_sb_answer_record(call);
}

static bool set_up_index(hpt_sb_call *call)
{
    if (call->dialect->repeated_set_up_refused && json_is_true(hpt_sb_get(call->index, "set_up")))
        return hpt_sb_refuse(call, 409, "the index is set up already");
    hpt_sb_set_up(call->stack, call->name);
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
    return hpt_sb_answer_deleted(call, rows || call->dialect->missing_delete_succeeds.profile,
                                 "profile");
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
    {"get_index_details", hpt_sb_answer_record, HPT_SB_RECORD},
    {"update_index_settings", update_index_settings, HPT_SB_RECORD},
    {"set_up_index", set_up_index, HPT_SB_LIVE},
    {"list_profiles", list_profiles, HPT_SB_RECORD},
    {"save_profile", save_profile, HPT_SB_RECORD},
    {"delete_profile", delete_profile, HPT_SB_RECORD},
    {"list_onboardings", list_onboardings},
    {"list_alarms", list_alarms, HPT_SB_RECORD},
    {"get_index_analytics", get_index_analytics, HPT_SB_RECORD},
    {"get_pixel", get_pixel, HPT_SB_RECORD},
    {NULL},
};
