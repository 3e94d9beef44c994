#include "models/marqo/settings.h"

#include "models/marqo/aliases.h"
#include "models/marqo/query_configs.h"
#include "util/json_edit.h"

#include <glib.h>

/* A new object with a copy of `value` (taken) under each name. */
static json_t *each_of(const char *names, json_t *value)
{
    json_t *object = json_object();
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name; name++)
        json_object_set_new(object, *name, json_copy(value));
    json_decref(value);
    return object;
}

json_t *hpt_first_settings(void)
{
    json_t *settings = each_of(HPT_CONFIG_BLOCKS, json_object());
    json_object_set_new(settings, "feature_flags", each_of(HPT_FEATURE_FLAGS, json_false()));
    json_object_set_new(settings, "set_up", json_false());
    return settings;
}

void hpt_index_start_as(json_t *index, const json_t *record)
{
    if (!json_is_object(record))
        return;
    json_t *settings = hpt_fields(record, HPT_CONFIG_BLOCKS);
    json_object_set_new(settings, "feature_flags",
                        hpt_fields(json_object_get(record, "feature_flags"), HPT_FEATURE_FLAGS));
    json_object_set(settings, "set_up", hpt_json_at(index, "/settings/set_up"));
    json_object_set_new(index, "settings", settings);
    hpt_copy_fields(index, record, "aliases");
}

static void set_flags(json_t *settings, const json_t *changes)
{
    hpt_copy_fields(json_object_get(settings, "feature_flags"),
                    json_object_get(changes, "feature_flags"), HPT_FEATURE_FLAGS);
}

int hpt_model_set_up_index(json_t *model, const char *name)
{
    json_t *settings = hpt_model_part(model, name, "/settings"),
           *learned = hpt_model_assumed(model, HPT_SET_UP_CHANGES);
    if (!settings)
        return 404;
    if (hpt_model_is_store(model, name))
        return hpt_model_assumes(model, HPT_REPEATED_SET_UP, "succeeds") ? 200 : 409;
    json_auto_t *changes = learned
                               ? json_incref(learned)
                               : json_pack("{s:o}", "feature_flags",
                                           each_of("qcfg_overrides agentic_search", json_true()));
    hpt_copy_fields(settings, changes, HPT_CONFIG_BLOCKS);
    set_flags(settings, changes);
    json_object_set_new(settings, "set_up", json_true());
    return 200;
}

int hpt_model_update_settings(json_t *model, const char *name, const json_t *changes)
{
    json_t *settings = hpt_model_record(model, name, "/settings"), *block;
    if (!settings)
        return 404;
    json_auto_t *blocks = hpt_fields(changes, HPT_CONFIG_BLOCKS);
    const char *key;
    json_object_foreach (blocks, key, block) {
        json_auto_t *merged = json_copy(json_object_get(settings, key));
        json_object_update(merged, block);
        bool merges = merged && !hpt_json_equal(merged, block) &&
                      hpt_model_assumes(model, HPT_SETTINGS_UPDATE, "merges");
        json_object_set(settings, key, merges ? merged : block);
    }
    set_flags(settings, changes);
    return 200;
}

int hpt_model_save_profile(json_t *model, const char *name, const char *id, const json_t *config)
{
    json_t *profiles = hpt_model_record(model, name, "/profiles");
    if (!profiles)
        return 404;
    json_object_set_new(profiles, id, hpt_model_with_defaults(model, HPT_PROFILE_DEFAULTS, config));
    return 200;
}

int hpt_model_delete_profile(json_t *model, const char *name, const char *id)
{
    json_t *profiles = hpt_model_record(model, name, "/profiles");
    return !profiles ? 404
           : json_object_del(profiles, id) == 0
               ? 204
               : hpt_model_delete_missing(model, HPT_DELETE_MISSING_PROFILE);
}

static void import_configs(json_t *model, json_t *index, const json_t *configs)
{
    json_t *own = json_object_get(index, "configs"), *config;
    size_t i;
    if (hpt_json_equal(own, configs) || hpt_model_assumes(model, HPT_IMPORT_CONFIGS, "ignored"))
        return;
    if (hpt_model_knows(model, HPT_IMPORT_CONFIGS, "replaced"))
        json_array_clear(own);
    json_array_foreach (configs, i, config)
        if (!hpt_config_for(own, hpt_json_text(config, "/query")))
            json_array_append_new(own, json_deep_copy(config));
}

int hpt_model_import(json_t *model, const char *from, const char *into)
{
    const json_t *source = hpt_model_record(model, from, ""),
                 *theirs = json_object_get(source, "settings");
    json_t *index = hpt_model_record(model, into, ""),
           *settings = json_object_get(index, "settings");
    if (!source || !index)
        return 404;
    hpt_copy_fields(settings, theirs, HPT_IMPORTED_BLOCKS);
    if (!hpt_json_equal(json_object_get(settings, "feature_flags"),
                        json_object_get(theirs, "feature_flags")) &&
        hpt_model_assumes(model, HPT_IMPORT_FLAGS, "set"))
        set_flags(settings, theirs);
    import_configs(model, index, json_object_get(source, "configs"));
    hpt_model_aliases(model, into);
    json_object_set_new(index, "aliases",
                        hpt_aliases_moved(hpt_model_aliases(model, from), from, into));
    return 200;
}
