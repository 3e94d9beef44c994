/* Export and import of an index's metadata. */
#include "sandbox/handlers.h"

static json_t *record_data(hpt_sb_call *call)
{
    return json_pack("{so}", "index_settings_record",
                     hpt_sb_settings_record(call->stack, call->name));
}

static json_t *infra_data(hpt_sb_call *call)
{
    return json_pack("{so}", "control_plane_index_record",
                     hpt_sb_index_entry(call->stack, call->index));
}

static json_t *queries_data(hpt_sb_call *call)
{
    return json_pack("{sos[]}", "query_configs", hpt_sb_configs(call->db, call->index),
                     "redirects");
}

static json_t *merchandising_data(hpt_sb_call *call)
{
    return json_pack("{sosO}", "views", hpt_sb_views(call->db, call->name), "synonyms",
                     hpt_sb_get(call->index, "synonyms"));
}

static const struct {
    const char *name;
    json_t *(*data)(hpt_sb_call *call);
} categories[] = {
    {"configs", record_data},
    {"aliases", record_data},
    {"infra", infra_data},
    {"queries", queries_data},
    {"merchandising", merchandising_data},
    {"feature_flags", record_data},
    {"pixel", record_data},
};

/* Takes `included` and `data`. */
static bool answer_export(hpt_sb_call *call, json_t *included, json_t *data)
{
    const char *name = hpt_sb_bug(call->stack, "export-names-wrong-index") ? "default" : call->name;
    json_t *metadata =
        json_pack("{so ss ss ss so so s[]}", "exported_at", hpt_sb_timestamp(call->stack),
                  "export_version", "1.0.0", "source_account", HPT_SB_ACCOUNT, "source_index", name,
                  "index_id", hpt_sb_index_id(name), "included_categories", included, "warnings");
    return hpt_sb_answer(call, 200, json_pack("{soso}", "metadata", metadata, "data", data));
}

/* The operation's id is "export_" and the category's name. */
static bool export_category(hpt_sb_call *call)
{
    size_t i = 0;
    while (!g_str_has_suffix(call->operation, categories[i].name))
        i++;
    return answer_export(call, json_pack("[s]", categories[i].name), categories[i].data(call));
}

static bool export_all(hpt_sb_call *call)
{
    json_t *included = json_array(), *data = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(categories); i++) {
        json_array_append_new(included, json_string(categories[i].name));
        json_object_set_new(data, categories[i].name, categories[i].data(call));
    }
    return answer_export(call, included, data);
}

static void import_configs(hpt_sb_call *call, const json_t *configs)
{
    const char *set = hpt_json_text(call->index, "/config_set");
    if (call->dialect->import_configs == HPT_SB_CONFIGS_REPLACED &&
        !hpt_sb_bug(call->stack, "import-keeps-old-configs"))
        hpt_db_write(call->db, "DELETE FROM configs WHERE index_name = ?", "s", set);
    for (size_t i = 0; i < json_array_size(configs); i++)
        json_decref(hpt_sb_add_config(call->stack, set, json_array_get(configs, i)));
}

static bool import_all(hpt_sb_call *call)
{
    const json_t *data = json_object_get(call->body, "data");
    json_auto_t *blocks = json_copy(hpt_json_at(data, "/configs/index_settings_record"));
    json_object_del(blocks, "cache_config");
    if (hpt_sb_bug(call->stack, "import-skips-search-config"))
        json_object_del(blocks, "search_config");
    const json_t *flags = hpt_json_at(data, "/feature_flags/index_settings_record/feature_flags");
    hpt_sb_change_settings(call, blocks, call->dialect->import_ignores_flags ? NULL : flags);
    const json_t *aliases = hpt_json_at(data, "/aliases/index_settings_record/index_aliases");
    if (aliases)
        hpt_sb_import_aliases(call, aliases, hpt_json_at(call->body, "/metadata/index_id"));
    const json_t *configs = hpt_json_at(data, "/queries/query_configs");
    if (configs && call->dialect->import_configs != HPT_SB_CONFIGS_IGNORED)
        import_configs(call, configs);
    return hpt_sb_answer_record(call);
}

const hpt_sb_handler hpt_sb_export_handlers[] = {
    {"export_configs", export_category, HPT_SB_RECORD},
    {"export_aliases", export_category, HPT_SB_RECORD},
    {"export_infra", export_category, HPT_SB_RECORD},
    {"export_queries", export_category, HPT_SB_RECORD},
    {"export_merchandising", export_category, HPT_SB_RECORD},
    {"export_feature_flags", export_category, HPT_SB_RECORD},
    {"export_pixel", export_category, HPT_SB_RECORD},
    {"export_all", export_all, HPT_SB_RECORD},
    {"import_all", import_all, HPT_SB_RECORD},
    {NULL},
};
