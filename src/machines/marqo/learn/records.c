/* Experiments on what admin_lambda keeps for an index: settings, configs, profiles and aliases. */
#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "machines/marqo/learn/survey.h"
#include "models/marqo/query_configs.h"

#include <math.h>

/* A write that takes longer is not late but lost, and is left for the machines to find. */
#define LONGEST_LAG 5
#define LAG_MARGIN 1.5

static json_t *configs_of(hpt_survey *self, const char *index)
{
    json_auto_t *limit = json_integer(HPT_LARGEST_CONFIG_PAGE),
                *list = hpt_walk_configs(self->target, index, limit, NULL);
    return hpt_survey_needs(self, json_incref(list)) ? json_incref(hpt_result_of(list).items)
                                                     : NULL;
}

/* Takes the config. */
static json_t *add_config(hpt_survey *self, const char *index, json_t *config)
{
    json_auto_t *taken = config;
    return hpt_admin_create_config(self->target, index, taken);
}

/* The queries (new) of an index's configs, run together in the order of its list. */
static char *queries_of(hpt_survey *self, const char *index)
{
    json_auto_t *configs = configs_of(self, index);
    GString *queries = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(configs); i++)
        g_string_append(queries, hpt_json_text(json_array_get(configs, i), "/query"));
    return g_string_free(queries, FALSE);
}

typedef struct lagging {
    json_t *(*list)(hpt_target *target, const char *index);
    const char *at, *name_at;
} lagging;

static json_t *list_first_configs(hpt_target *target, const char *index)
{
    return hpt_walk_configs(target, index, NULL, NULL);
}

static bool is_listed(hpt_survey *self, void *data)
{
    const lagging *each = data;
    json_auto_t *list = each->list(self->target, self->index);
    return hpt_item_with(hpt_json_at(list, each->at), each->name_at, "new") != NULL;
}

/* Writes one item to each of three lists, times it, and deletes it again. */
static void time_records(hpt_survey *self)
{
    hpt_target *target = self->target;
    json_auto_t *empty = json_object(), *view = json_pack("{s:s}", "trigger", "new"),
                *config = add_config(self, self->index, json_pack("{s:s}", "query", "new"));
    double longest =
        hpt_succeeded(config)
            ? hpt_seconds_until(self, LONGEST_LAG, is_listed,
                                &(lagging){list_first_configs, "/body/items", "/query"})
            : 0;
    json_auto_t *profile = hpt_admin_save_profile(target, self->index, "new", empty);
    if (hpt_succeeded(profile))
        longest = fmax(longest, hpt_seconds_until(self, LONGEST_LAG, is_listed,
                                                  &(lagging){hpt_admin_list_profiles, "/body/items",
                                                             "/profile_id"}));
    json_auto_t *saved = hpt_controller_save_view(target, self->index, view);
    if (hpt_succeeded(saved))
        longest = fmax(longest, hpt_seconds_until(self, LONGEST_LAG, is_listed,
                                                  &(lagging){hpt_controller_list_views,
                                                             "/body/results", "/trigger"}));
    g_autofree char *evidence =
        g_strdup_printf("The slowest of three lists showed a new item after %.2f s.", longest);
    hpt_settle_value(self, HPT_RECORD_LAG,
                     longest > 0 ? json_real(ceil(LAG_MARGIN * longest * 10) / 10)
                                 : json_integer(0),
                     NULL, evidence);
    /* An experiment that gave up halfway would leave its items for the next to count. */
    hpt_verdict ignored = hpt_target_resume(target);
    hpt_verdict_clear(&ignored);
    if (hpt_succeeded(config))
        json_decref(
            hpt_admin_delete_config(target, self->index, hpt_json_text(config, "/body/id")));
    if (hpt_succeeded(profile))
        json_decref(hpt_admin_delete_profile(target, self->index, "new"));
    if (hpt_succeeded(saved))
        json_decref(
            hpt_controller_delete_view(target, self->index, hpt_json_text(saved, "/body/id")));
    hpt_await_records(target);
}

/* A config with white space around its query, and an empty search_config. */
static void store_config(hpt_survey *self)
{
    json_auto_t *made =
        add_config(self, self->index, json_pack("{s:s, s:{}}", "query", " e ", "search_config"));
    hpt_survey_needs(self, json_incref(made));
    json_auto_t *configs = configs_of(self, self->index);
    const char *query = hpt_json_text(configs, "/0/query");
    const json_t *stored = hpt_json_at(configs, "/0/search_config");
    hpt_settle(self, HPT_QUERY_EDGES,
               g_str_equal(query, " e ") ? "kept"
               : g_str_equal(query, "e") ? "trimmed"
                                         : NULL,
               "The query \" e \" was listed as \"%s\".", query);
    hpt_settle_value(self, HPT_CONFIG_DEFAULTS,
                     json_is_object(stored) ? hpt_json_ref(stored) : NULL, json_object(),
                     "An empty one was listed so.");
    hpt_survey_needs(
        self, hpt_admin_delete_config(self->target, self->index, hpt_json_text(made, "/body/id")));
}

/* It leaves the configs b, c and a. */
static void list_configs(hpt_survey *self)
{
    static const char *const modes[] = {
        "no_quotes", "phrase", "token", "tokens_except_first", "tokens_except_last", NULL};
    for (const char *query = "bca"; *query; query++)
        hpt_survey_needs(self,
                         add_config(self, self->index, json_pack("{s:s#}", "query", query, 1)));
    json_auto_t *configs = configs_of(self, self->index), *limit = json_integer(3),
                *pages = hpt_walk_configs(self->target, self->index, limit, NULL);
    g_autofree char *queries = queries_of(self, self->index);
    const char *mode = hpt_json_text(configs, "/0/quote_mode");
    hpt_settle(self, HPT_DEFAULT_QUOTE_MODE,
               !*mode                         ? "none"
               : g_strv_contains(modes, mode) ? mode
                                              : NULL,
               "A config that was given none showed %s.", *mode ? mode : "none");
    hpt_settle(self, HPT_CONFIG_ORDER, g_str_equal(queries, "bca") ? "oldest-first" : "any",
               "Three were created in the order bca, and listed in the order %s.", queries);
    size_t count = 1 + json_array_size(hpt_result_of(pages).later);
    hpt_settle(self, HPT_LAST_PAGE, count == 1 ? "full" : "may-be-empty",
               "Three configs with a limit of three took %zu of its pages.", count);
}

static void update_config(hpt_survey *self)
{
    json_auto_t *made = add_config(self, self->index,
                                   json_pack("{s:s, s:{s:s}}", "query", "d", "search_config",
                                             "filter", "color:red")),
                *change = json_pack("{s:s, s:s}", "query", "d", "quote_mode", "phrase");
    const char *id = hpt_json_text(made, "/body/id");
    hpt_survey_needs(self, json_incref(made));
    hpt_survey_needs(self, hpt_admin_update_config(self->target, self->index, id, change));
    json_auto_t *configs = configs_of(self, self->index);
    bool is_kept = hpt_json_at(hpt_config_for(configs, "d"), "/search_config/filter");
    hpt_settle(self, HPT_CONFIG_UPDATE, is_kept ? "merges" : "replaces",
               "A search_config that an update left out was %s.", is_kept ? "kept" : "gone");
    hpt_survey_needs(self, hpt_admin_delete_config(self->target, self->index, id));
    hpt_settle_by_status(self, HPT_DELETE_MISSING_CONFIG,
                         hpt_admin_delete_config(self->target, self->index, id), "succeeds",
                         "refused");
}

static void repeat_config(hpt_survey *self)
{
    json_auto_t *response =
                    add_config(self, self->index,
                               json_pack("{s:s, s:s}", "query", "c", "quote_mode", "token")),
                *configs = configs_of(self, self->index);
    bool is_replaced = hpt_text_is(hpt_config_for(configs, "c"), "/quote_mode", "token") &&
                       json_array_size(configs) == 3;
    hpt_settle(self, HPT_DUPLICATE_CONFIG,
               hpt_is_refusal(hpt_status(response))     ? "refused"
               : hpt_succeeded(response) && is_replaced ? "replaces"
                                                        : NULL,
               "It answered %d, and left %zu configs of 3.", hpt_status(response),
               json_array_size(configs));
}

static void update_settings(hpt_survey *self)
{
    for (const char *key = "ab"; *key; key++) {
        json_auto_t *change = json_pack("{s:{s#:i}}", "collections_config", key, 1, 1);
        hpt_survey_needs(self, hpt_admin_update_settings(self->target, self->index, change));
    }
    json_auto_t *record = hpt_survey_record(self, self->index);
    const json_t *block = json_object_get(record, "collections_config");
    g_autofree char *shown = hpt_json_dump(block);
    hpt_settle(self, HPT_SETTINGS_UPDATE,
               !json_object_get(block, "b")   ? NULL
               : json_object_get(block, "a")  ? "merges"
               : json_object_size(block) == 1 ? "replaces"
                                              : NULL,
               "A block that was sent as {a: 1} and then as {b: 1} showed %s.", shown);
}

static void repeat_set_up(hpt_survey *self)
{
    hpt_settle_by_status(self, HPT_REPEATED_SET_UP,
                         hpt_admin_set_up_index(self->target, self->index), "succeeds", "refused");
}

/* It leaves one profile. */
static void delete_profile(hpt_survey *self)
{
    json_auto_t *config = json_object();
    hpt_survey_needs(self, hpt_admin_save_profile(self->target, self->index, "a", config));
    json_auto_t *list = hpt_admin_list_profiles(self->target, self->index);
    const json_t *stored = hpt_json_at(list, "/body/items/0/search_config");
    hpt_settle_value(self, HPT_PROFILE_DEFAULTS,
                     json_is_object(stored) ? hpt_json_ref(stored) : NULL, json_object(),
                     "An empty one was listed so.");
    hpt_settle_by_status(self, HPT_DELETE_MISSING_PROFILE,
                         hpt_admin_delete_profile(self->target, self->index, "b"), "succeeds",
                         "refused");
}

/* The other index has a config and a flag of its own, and then gets this one's export. */
static void import(hpt_survey *self)
{
    hpt_target *target = self->target;
    json_auto_t *ours = self->other ? hpt_survey_record(self, self->index) : NULL;
    if (!ours)
        return;
    bool flag = json_is_true(hpt_json_at(ours, "/feature_flags/agentic_chat"));
    json_auto_t *change = json_pack("{s:{s:b}}", "feature_flags", "agentic_chat", !flag);
    hpt_survey_needs(self, hpt_admin_update_settings(target, self->other, change));
    hpt_survey_needs(self, add_config(self, self->other, json_pack("{s:s}", "query", "z")));
    json_auto_t *export = hpt_admin_export_all(target, self->index);
    hpt_survey_needs(self, json_incref(export));
    hpt_survey_needs(self,
                     hpt_admin_import_all(target, self->other, json_object_get(export, "body")));
    json_auto_t *theirs = hpt_survey_record(self, self->other);
    g_autofree char *queries = queries_of(self, self->other);
    bool is_set = json_is_true(hpt_json_at(theirs, "/feature_flags/agentic_chat")) == flag;
    hpt_settle(self, HPT_IMPORT_FLAGS, is_set ? "set" : "ignored", "A flag that differed %s.",
               is_set ? "was set" : "stayed");
    hpt_settle(self, HPT_IMPORT_CONFIGS,
               !strchr(queries, 'z') ? *queries ? "replaced" : NULL
               : queries[1]          ? "added"
                                     : "ignored",
               "An index with the config z had %s after the import of b, c and a.",
               *queries ? queries : "none");
}

/* It leaves this index as a write target of the other. */
static void repeat_write_target(hpt_survey *self)
{
    hpt_target *target = self->target;
    if (!self->other)
        return;
    json_t *missing = hpt_admin_remove_write_target(target, self->other, self->index);
    hpt_survey_needs(self, hpt_admin_add_write_target(target, self->other, self->index));
    hpt_settle_by_status(self, HPT_DELETE_MISSING_WRITE_TARGET, missing, "succeeds", "refused");
    json_auto_t *again = hpt_admin_add_write_target(target, self->other, self->index),
                *record = hpt_survey_record(self, self->other);
    size_t count = json_array_size(hpt_json_at(record, "/aliases/doc_writes/targets"));
    hpt_settle_by_status(self, HPT_DUPLICATE_WRITE_TARGET, json_incref(again),
                         count <= 2 ? "ignored" : NULL, "refused");
}

hpt_experiment *const hpt_record_experiments[] = {
    time_records,  store_config,   repeat_set_up, update_settings,     list_configs, update_config,
    repeat_config, delete_profile, import,        repeat_write_target, NULL};
