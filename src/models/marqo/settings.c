#include "models/marqo/settings.h"

#include "models/marqo/aliases.h"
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

int hpt_model_set_up_index(json_t *model, const char *name)
{
    json_t *settings = hpt_model_part(model, name, "/settings");
    if (!settings)
        return 404;
    if (!hpt_model_is_store(model, name))
        json_object_update_new(json_object_get(settings, "feature_flags"),
                               each_of("qcfg_overrides agentic_search", json_true()));
    json_object_set_new(settings, "set_up", json_true());
    return 200;
}

int hpt_model_update_settings(json_t *model, const char *name, const json_t *changes)
{
    json_t *settings = hpt_model_part(model, name, "/settings");
    if (!settings)
        return 404;
    hpt_copy_fields(settings, changes, HPT_CONFIG_BLOCKS);
    hpt_copy_fields(json_object_get(settings, "feature_flags"),
                    json_object_get(changes, "feature_flags"), HPT_FEATURE_FLAGS);
    return 200;
}

int hpt_model_save_profile(json_t *model, const char *name, const char *id, const json_t *config)
{
    json_t *profiles = hpt_model_part(model, name, "/profiles");
    if (!profiles)
        return 404;
    json_object_set_new(profiles, id, json_deep_copy(config));
    return 200;
}

int hpt_model_delete_profile(json_t *model, const char *name, const char *id)
{
    return json_object_del(hpt_model_part(model, name, "/profiles"), id) == 0 ? 204 : 404;
}

int hpt_model_import(json_t *model, const char *from, const char *into)
{
    const json_t *source = hpt_model_index(model, from);
    json_t *index = hpt_model_index(model, into);
    if (!source || !index)
        return 404;
    hpt_copy_fields(json_object_get(index, "settings"), json_object_get(source, "settings"),
                    HPT_IMPORTED_BLOCKS " feature_flags");
    hpt_copy_fields(index, source, "configs");
    json_object_set_new(index, "aliases",
                        hpt_aliases_moved(json_object_get(source, "aliases"), from, into));
    return 200;
}
