/* admin_lambda's settings record: config blocks, flags, profiles, aliases, export and import. */
#include "models/marqo/settings.h"
#include "clients/marqo/admin_lambda.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"
#include "models/marqo/aliases.h"
#include "models/marqo/query_configs.h"

static json_t *set_up(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_set_up_index(target, hpt_first(target, step));
}

static hpt_verdict check_set_up(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen, hpt_model_set_up_index(model, step->uses[0]));
}

static hpt_verdict check_set_up_again(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_refusal_is_the_aim(check_set_up(model, step, seen));
}

static bool when_not_store(const json_t *model, const hpt_step *step)
{
    return !hpt_when_store(model, step);
}

/* The keys differ, so that a merge shows where the block should have been replaced. */
static json_t *draw_block(hpt_choices *choices)
{
    static const char *const blocks[] = {"{}", "{\"a\": 1}", "{\"b\": 0.5}",
                                         "{\"a\": 0, \"b\": false}",
                                         "{\"c\": {\"d\": [\"é\", null]}}"};
    return json_loads(HPT_ONE_OF(choices, blocks), 0, NULL);
}

static json_t *draw_flags(hpt_choices *choices)
{
    json_t *flags = json_object();
    g_auto(GStrv) names = g_strsplit(HPT_FEATURE_FLAGS, " ", 0);
    for (char **name = names; *name; name++)
        hpt_maybe_set(choices, 0.5, flags, *name, json_boolean(hpt_draw_bool(choices, 0.5)));
    return flags;
}

static json_t *draw_settings(hpt_choices *choices, const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    json_t *changes = json_object();
    g_auto(GStrv) names = g_strsplit(HPT_CONFIG_BLOCKS, " ", 0);
    for (char **name = names; *name; name++)
        if (g_str_equal(*name, "search_config"))
            hpt_maybe_set(choices, 0.4, changes, *name, hpt_draw_search_config(choices));
        else
            hpt_maybe_set(choices, 0.3, changes, *name, draw_block(choices));
    hpt_maybe_set(choices, 0.5, changes, "feature_flags", draw_flags(choices));
    /* No import clears this block, so a lease could never be reset. */
    if (!hpt_model_knows(model, HPT_SETTINGS_UPDATE, "replaces"))
        json_object_del(changes, "cache_config");
    return changes;
}

static json_t *update_settings(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_update_settings(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_update(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_update_settings(model, step->uses[0], step->args));
}

static json_t *draw_profile_id(hpt_choices *choices, HPT_UNUSED const json_t *model,
                               HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:o}", "id", hpt_draw_profile_id(choices));
}

static json_t *draw_profile(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *args = draw_profile_id(choices, model, step);
    json_object_set_new(args, "search_config", hpt_draw_search_config(choices));
    return args;
}

static json_t *save_profile(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_save_profile(target, hpt_first(target, step), hpt_json_text(step->args, "/id"),
                                  json_object_get(step->args, "search_config"));
}

static hpt_verdict check_save_profile(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_save_profile(model, step->uses[0], hpt_json_text(step->args, "/id"),
                                        json_object_get(step->args, "search_config"));
    return hpt_check_write(model, step, seen, status);
}

static bool when_profiled(const json_t *model, const hpt_step *step)
{
    return json_object_size(hpt_model_part(model, step->uses[0], "/profiles")) > 0;
}

static json_t *delete_profile(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_delete_profile(target, hpt_first(target, step),
                                    hpt_json_text(step->args, "/id"));
}

static hpt_verdict check_delete_profile(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_delete_profile(model, step->uses[0], hpt_json_text(step->args, "/id"));
    return hpt_check_write(model, step, seen, status);
}

static json_t *list_profiles(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_list_profiles(target, hpt_first(target, step));
}

static hpt_verdict check_profiles(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *profiles = hpt_model_record(model, step->uses[0], "/profiles"), *config;
    json_auto_t *expected = json_array();
    json_auto_t *observed =
        hpt_fields_of_each(hpt_json_at(seen, "/body/items"), "profile_id search_config");
    const char *id;
    json_object_foreach (profiles, id, config)
        json_array_append_new(expected,
                              json_pack("{s:s, s:O}", "profile_id", id, "search_config", config));
    return hpt_check_read(model, seen, "/body/items", profiles ? hpt_json_sorted(expected) : NULL,
                          hpt_json_sorted(observed), "an index's profiles");
}

static json_t *draw_switch(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:b}", "enabled", !hpt_draw_bool(choices, 0.4));
}

static bool is_enabled(const hpt_step *step)
{
    return json_is_true(json_object_get(step->args, "enabled"));
}

static bool when_two(HPT_UNUSED const json_t *model, const hpt_step *step)
{
    return !g_str_equal(step->uses[0], step->uses[1]);
}

static json_t *add_write_target(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_add_write_target(target, hpt_first(target, step), hpt_second(target, step));
}

static hpt_verdict check_add_target(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_add_write_target(model, step->uses[0], step->uses[1]));
}

static bool when_aliased(const json_t *model, const hpt_step *step)
{
    return hpt_model_part(model, step->uses[0], "/aliases/doc_writes/targets/0") != NULL;
}

static json_t *remove_write_target(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_remove_write_target(target, hpt_first(target, step), hpt_second(target, step));
}

static hpt_verdict check_remove_target(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_remove_write_target(model, step->uses[0], step->uses[1]));
}

static json_t *switch_writes(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_set_write_enabled(target, hpt_first(target, step), is_enabled(step));
}

static hpt_verdict check_switch(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_set_write_enabled(model, step->uses[0], is_enabled(step)));
}

static json_t *set_read_target(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_set_read_target(target, hpt_first(target, step), hpt_second(target, step),
                                     is_enabled(step));
}

static hpt_verdict check_read_target(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_set_read_target(model, step->uses[0], step->uses[1], is_enabled(step));
    return hpt_check_write(model, step, seen, status);
}

static json_t *export_and_import(hpt_target *target, const hpt_step *step)
{
    json_auto_t *exported = hpt_admin_export_all(target, hpt_first(target, step));
    if (!hpt_succeeded(exported))
        return json_incref(exported);
    return hpt_admin_import_all(target, hpt_name(target, hpt_subject(step)),
                                json_object_get(exported, "body"));
}

static hpt_verdict check_import(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_import(model, step->uses[0], hpt_subject(step)));
}

/* An export shows the record several times over, so each part may come from a copy of its own. */
static hpt_verdict check_record(const json_t *model, const json_t *index, const json_t *seen,
                                const json_t *blocks, const json_t *flags, const json_t *aliases)
{
    json_auto_t *with_flags = hpt_record_in(flags), *with_aliases = hpt_record_in(aliases);
    json_t *observed = hpt_fields(blocks, HPT_CONFIG_BLOCKS " set_up"),
           *expected = json_copy(json_object_get(index, "settings"));
    hpt_copy_fields(observed, with_flags, "feature_flags");
    /* No page shows this field. */
    if (!json_object_get(observed, "set_up"))
        json_object_del(expected, "set_up");
    hpt_verdict settings =
        hpt_check_read(model, seen, "/body", expected, observed, "an index's settings");
    if (json_object_get(index, "has_fork_aliases"))
        return settings;
    return hpt_then(settings, hpt_check_read(model, seen, "/body/index_aliases",
                                             hpt_json_ref(json_object_get(index, "aliases")),
                                             json_incref(json_object_get(with_aliases, "aliases")),
                                             "an index's aliases"));
}

/* An index (borrowed) whose record is to be checked, or NULL if it has none. */
static const json_t *record_of(const json_t *model, const hpt_step *step)
{
    static const hpt_assumed parts[] = {HPT_FIRST_SETTINGS, HPT_STORE_SETTINGS, HPT_SET_UP_CHANGES};
    for (size_t i = 0; i < HPT_COUNT(parts); i++)
        if (hpt_model_knows(model, parts[i], HPT_UNKNOWN))
            hpt_model_cannot_say(model);
    return hpt_model_record(model, step->uses[0], "");
}

static json_t *get_settings(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_ids_to_names(target, hpt_admin_index_details(target, hpt_first(target, step)));
}

static hpt_verdict check_settings(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *record = json_object_get(seen, "body");
    return check_record(model, record_of(model, step), seen, record, record, record);
}

static json_t *export(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_ids_to_names(target, hpt_admin_export_all(target, hpt_first(target, step)));
}

static hpt_verdict check_export(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *index = record_of(model, step), *data = hpt_json_at(seen, "/body/data");
    hpt_verdict record =
        check_record(model, index, seen, hpt_json_at(data, "/configs/index_settings_record"),
                     hpt_json_at(data, "/feature_flags/index_settings_record"),
                     hpt_json_at(data, "/aliases/index_settings_record"));
    json_auto_t *configs =
        hpt_fields_of_each(hpt_json_at(data, "/queries/query_configs"), HPT_CONFIG_FIELDS);
    return hpt_then(record,
                    hpt_check_read(model, seen, "/body/data/queries",
                                   hpt_configs_to_compare(model, json_object_get(index, "configs")),
                                   hpt_configs_to_compare(model, configs),
                                   "an export's query configs"));
}

#define RECORD_READ_BACKS "get_settings search get_documents"

static const hpt_rule rules[] = {
    {"set_up", NULL, set_up, check_set_up, .suits = when_not_store, .uses = "index", .weight = 60},
    {"set_up_again", NULL, set_up, check_set_up_again, .suits = hpt_when_store, .uses = "index",
     .weight = 5, .touches = RECORD_READ_BACKS},
    {"update_settings", draw_settings, update_settings, check_update, .uses = "index",
     .takes = "create_index_config:object? search_config:object? collections_config:object? "
              "add_docs_config:object? agentic_config:object? cache_config:object? "
              "feature_flags:object?",
     .touches = "get_settings export search", .weight = 12},
    {"save_profile", draw_profile, save_profile, check_save_profile, .uses = "index",
     .takes = "id:string search_config:object", .weight = 7, .touches = "list_profiles search"},
    {"delete_profile", draw_profile_id, delete_profile, check_delete_profile,
     .suits = when_profiled, .uses = "index", .takes = "id:string",
     .touches = "list_profiles search"},
    {"add_write_target", NULL, add_write_target, check_add_target, .suits = when_two,
     .uses = "index index", .touches = "get_settings", .weight = 15, .alone = true},
    {"remove_write_target", NULL, remove_write_target, check_remove_target, .suits = when_aliased,
     .uses = "index index", .touches = "get_settings", .alone = true},
    {"switch_writes", draw_switch, switch_writes, check_switch, .suits = when_aliased,
     .uses = "index", .takes = "enabled:boolean", .touches = "get_settings", .alone = true,
     .weight = 20},
    {"set_read_target", draw_switch, set_read_target, check_read_target, .uses = "index index",
     .takes = "enabled:boolean", .touches = RECORD_READ_BACKS},
    {"export_and_import", NULL, export_and_import, check_import, .suits = when_two,
     .uses = "index index", .weight = 25, .alone = true},
    {"reimport", NULL, export_and_import, check_import, .uses = "index", .weight = 3,
     .alone = true},
    {"get_settings", NULL, get_settings, check_settings, .uses = "index", .probe = true},
    {"list_profiles", NULL, list_profiles, check_profiles, .uses = "index", .probe = true},
    {"export", NULL, export, check_export, .uses = "index", .probe = true},
};

static const hpt_loan loans[] = {
    {&hpt_indexes_machine, "create_index delete_index create_again"},
    {&hpt_documents_machine, "create_store"},
    {&hpt_forks_machine, "fork"},
    {&hpt_query_configs_machine, "add_config"},
};

const hpt_machine hpt_settings_machine = {
    "settings",       "change settings, profiles and aliases; export and import them",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "update_settings get_settings"};
