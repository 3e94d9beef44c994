#include "models/marqo/assumptions.h"

#include "util/json_edit.h"

#define UNSEEN "No public page says."
#define DOUBT "in_doubt"

const hpt_assumption hpt_assumptions[HPT_ASSUMPTIONS] = {
    [HPT_SETTINGS_RECORD] = {"settings-record", "every-index stores",
                             "which indexes have a settings record in admin_lambda, and so hold "
                             "query configs, profiles and aliases",
                             "The pages suggest that only indexes which are set up have one."},
    [HPT_STORE_SIZE] = {"store-size", NULL,
                        "the cloud fields of an index that search_proxy creates",
                        "They are the account's default, which no public page gives. The smallest "
                        "size is assumed."},
    [HPT_FIRST_SETTINGS] = {"first-settings", NULL,
                            "the settings record of an index that the controller creates",
                            "Empty config blocks and no flags are assumed."},
    [HPT_STORE_SETTINGS] = {"store-settings", NULL,
                            "the settings record of an index that search_proxy creates",
                            "That of a new index after set-up is assumed."},
    [HPT_SET_UP_CHANGES] = {"set-up-changes", NULL, "what set-up changes in the settings record",
                            "It is assumed to turn on qcfg_overrides and agentic_search."},
    [HPT_REPEATED_SET_UP] = {"repeated-set-up", "succeeds refused",
                             "setting up an index that is set up", UNSEEN},
    [HPT_SETTINGS_UPDATE] = {"settings-update", "replaces merges",
                             "what an update does to a config block that it names", UNSEEN},
    [HPT_DUPLICATE_CONFIG] = {"duplicate-config", "refused replaces",
                              "creating a query config for a query that has one",
                              "The pages leave open whether it is rejected or overwrites."},
    [HPT_CONFIG_UPDATE] = {"config-update", "replaces merges",
                           "what an update of a query config does to the fields that it leaves out",
                           UNSEEN},
    [HPT_CONFIG_ORDER] = {"config-order", "oldest-first any",
                          "the order in which query configs are listed", UNSEEN},
    [HPT_DEFAULT_QUOTE_MODE] =
        {"default-quote-mode", "none no_quotes phrase token tokens_except_first tokens_except_last",
         "the quote mode of a query config that was given none",
         "The pages list the modes, and not the default."},
    [HPT_LAST_PAGE] = {"last-page", "full may-be-empty",
                       "whether a full last page of query configs has a cursor", UNSEEN},
    [HPT_DELETE_MISSING_CONFIG] = {"delete-missing-config", "refused succeeds",
                                   "deleting a query config that is not there", UNSEEN},
    [HPT_DELETE_MISSING_PROFILE] = {"delete-missing-profile", "refused succeeds",
                                    "deleting a profile that is not there", UNSEEN},
    [HPT_DELETE_MISSING_VIEW] = {"delete-missing-view", "refused succeeds",
                                 "deleting a view that is not there", UNSEEN},
    [HPT_DELETE_MISSING_KEY] = {"delete-missing-key", "refused succeeds",
                                "deleting an API key that is not there", UNSEEN},
    [HPT_DELETE_MISSING_WRITE_TARGET] = {"delete-missing-write-target", "refused succeeds",
                                         "removing a write target that is not listed", UNSEEN},
    [HPT_DELETE_MISSING_INDEX] = {"delete-missing-index", "refused succeeds",
                                  "deleting an index that is deleted",
                                  "Marqo's client expects a 404."},
    [HPT_DUPLICATE_KEY_NAME] = {"duplicate-key-name", "refused allowed",
                                "creating an API key with the name of another", UNSEEN},
    [HPT_DUPLICATE_WRITE_TARGET] = {"duplicate-write-target", "ignored refused",
                                    "adding a write target that is listed", UNSEEN},
    [HPT_DELETED_ALIAS_TARGET] = {"deleted-alias-target", "struck kept",
                                  "what becomes of a deleted index in other indexes' aliases",
                                  UNSEEN},
    [HPT_FORK_COPIES_SIZE] =
        {"fork-copies-size", "yes no",
         "whether a fork has its source's cloud fields, or those of a new store index",
         "A runbook reads them before a fork, which does not prove that they are copied."},
    [HPT_FORK_COPIES_SETTINGS] = {"fork-copies-settings", "yes no",
                                  "whether a fork gets the config blocks and flags",
                                  "They are in the set that an import applies."},
    [HPT_FORK_COPIES_PROFILES] = {"fork-copies-profiles", "yes no",
                                  "whether a fork gets the profiles", UNSEEN},
    [HPT_FORK_COPIES_CONFIGS] =
        {"fork-copies-configs", "yes no", "whether a fork gets the query configs",
         "A runbook reads them before a fork, which does not prove that they are copied."},
    [HPT_FORK_COPIES_DOCUMENTS] = {"fork-copies-documents", "yes no",
                                   "whether a fork gets the documents",
                                   "The pages describe a back-fill."},
    [HPT_FORK_COPIES_MERCHANDISING] =
        {"fork-copies-merchandising", "no yes", "whether a fork gets the views and synonyms",
         "A runbook reads them before a fork, which does not prove that they are copied."},
    [HPT_FORK_ALIASES] =
        {"fork-aliases", "hidden listed", "whether a fork shows in its source's aliases",
         "A runbook says that it adds a write alias, and cuts over by a read alias."},
    [HPT_REPEATED_MOVE] = {"repeated-move", "refused succeeds",
                           "moving a fork to the status that it has", UNSEEN},
    [HPT_ABORT_AFTER_CUTOVER] = {"abort-after-cutover", "refused accepted",
                                 "aborting a fork that is cut over", "No page names an abort."},
    [HPT_DELETED_SOURCE] = {"deleted-source", "ends-cutover keeps-serving",
                            "reads by the name of a source that was cut over and then deleted",
                            "A runbook says that clients go on using the source's name."},
    [HPT_FORKS_OF_DELETED] = {"forks-of-deleted", "erased kept",
                              "whether a fork is still shown once one of its ends is deleted",
                              UNSEEN},
    [HPT_IMPORT_CONFIGS] = {"import-configs", "replaced added ignored",
                            "what an import does with the query configs",
                            "The table that would say is cut off."},
    [HPT_IMPORT_FLAGS] = {"import-flags", "set ignored",
                          "what an import does with the feature flags",
                          "The table that would say is cut off."},
    [HPT_PATCH_OF_MISSING] = {"patch-of-missing", "fails creates ignored",
                              "patching a document that is not there", UNSEEN},
    [HPT_FILTER_CASE] = {"filter-case", "ignored exact", "whether a filter tells `red` from `Red`",
                         "Marqo's engine filters through Vespa, which ignores case by default."},
    [HPT_TRIGGER_SPELLING] = {"trigger-spelling", "normalised exact",
                              "whether a view is found by any case and accents of its trigger",
                              "The pages say so of query configs only."},
    [HPT_CLASHING_PINS] = {"clashing-pins", "refused accepted",
                           "saving a view whose pins share a document or a position", UNSEEN},
    [HPT_CONFIG_DEFAULTS] = {"config-defaults", NULL,
                             "what is filled into the search_config of a query config",
                             "Nothing is assumed to be."},
    [HPT_PROFILE_DEFAULTS] = {"profile-defaults", NULL,
                              "what is filled into the search_config of a profile",
                              "Nothing is assumed to be."},
    [HPT_QUERY_EDGES] = {"query-edges", "kept trimmed",
                         "white space around the query of a query config", UNSEEN},
    [HPT_TRIGGER_EDGES] = {"trigger-edges", "kept trimmed",
                           "white space around a trigger or a synonym", UNSEEN},
    [HPT_RECORD_LAG] =
        {"record-lag-seconds", NULL,
         "how long the controller and admin_lambda may take to show their own writes",
         "They are assumed to show them at once."},
    [HPT_CACHE_SECONDS] =
        {"cache-seconds", NULL, "how long search_proxy repeats its answer to the same read",
         "The pages say that writes do not clear the cache, and give no default. None is assumed."},
};

static bool is_a_time(hpt_assumed which)
{
    return g_str_has_suffix(hpt_assumptions[which].name, "-seconds");
}

static bool fits(hpt_assumed which, const json_t *value)
{
    const char *alternatives = hpt_assumptions[which].alternatives;
    g_auto(GStrv) words = g_strsplit(alternatives ? alternatives : HPT_AS_CATALOG, " ", -1);
    if (json_is_string(value))
        return g_str_equal(json_string_value(value), HPT_UNKNOWN) ||
               g_strv_contains((const char *const *)words, json_string_value(value));
    return !alternatives &&
           (is_a_time(which) ? json_is_number(value) && json_number_value(value) >= 0
                             : json_is_object(value));
}

bool hpt_assumptions_check(const json_t *settled, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)settled, name, value) {
        hpt_assumed which = 0;
        while (which < HPT_ASSUMPTIONS && !g_str_equal(hpt_assumptions[which].name, name))
            which++;
        if (which == HPT_ASSUMPTIONS)
            return hpt_refuse(
                error, "assumptions: there is no \"%s\"; see `hippothesis list assumptions`", name);
        const char *alternatives = hpt_assumptions[which].alternatives;
        g_auto(GStrv) words = g_strsplit(alternatives ? alternatives : "", " ", -1);
        g_autofree char *choices = g_strjoinv(", ", words);
        if (!fits(which, value))
            return hpt_refuse(error, "assumptions: %s must be %s or " HPT_UNKNOWN, name,
                              alternatives       ? choices
                              : is_a_time(which) ? "a number of seconds"
                                                 : "an object, " HPT_AS_CATALOG);
    }
    return true;
}

static bool is_first(hpt_assumed which, const char *alternative)
{
    const char *all = hpt_assumptions[which].alternatives;
    return all && g_str_has_prefix(all, alternative) && all[strlen(alternative)] == ' ';
}

bool hpt_is_as_catalog(hpt_assumed which, const json_t *value)
{
    return !value || (json_is_number(value) && hpt_is_empty(value)) ||
           hpt_text_is(value, "", HPT_AS_CATALOG) || is_first(which, hpt_json_text(value, ""));
}

json_t *hpt_departures(const json_t *settled)
{
    json_t *departures = json_object();
    for (hpt_assumed which = 0; which < HPT_ASSUMPTIONS; which++) {
        const json_t *value = json_object_get(settled, hpt_assumptions[which].name);
        if (!hpt_is_as_catalog(which, value))
            json_object_set_new(departures, hpt_assumptions[which].name, json_deep_copy(value));
    }
    return departures;
}

json_t *hpt_model_assumed(const json_t *model, hpt_assumed which)
{
    json_t *value =
        json_object_get(json_object_get(model, "assumptions"), hpt_assumptions[which].name);
    return hpt_is_as_catalog(which, value) ? NULL : value;
}

bool hpt_model_knows(const json_t *model, hpt_assumed which, const char *alternative)
{
    const json_t *settled = hpt_model_assumed(model, which);
    return settled ? hpt_text_is(settled, "", alternative) : is_first(which, alternative);
}

bool hpt_model_assumes(const json_t *model, hpt_assumed which, const char *alternative)
{
    if (hpt_model_knows(model, which, HPT_UNKNOWN))
        hpt_model_cannot_say(model);
    return hpt_model_knows(model, which, alternative);
}

/* Even a read may leave this mark, which is no part of the account's state. */
void hpt_model_cannot_say(const json_t *model)
{
    json_object_set_new((json_t *)model, DOUBT, json_true());
}

bool hpt_model_take_doubt(json_t *model)
{
    return json_object_del(model, DOUBT) == 0;
}

int hpt_model_delete_missing(const json_t *model, hpt_assumed which)
{
    return hpt_model_assumes(model, which, "succeeds") ? 204 : 404;
}

void hpt_model_mind_edges(const json_t *model, hpt_assumed which, const char *text)
{
    if (*text && (g_ascii_isspace(*text) || g_ascii_isspace(text[strlen(text) - 1])) &&
        !hpt_model_knows(model, which, "kept"))
        hpt_model_cannot_say(model);
}

json_t *hpt_model_with_defaults(const json_t *model, hpt_assumed which, const json_t *config)
{
    const json_t *defaults = hpt_model_assumed(model, which);
    json_t *stored = json_deep_copy(config);
    if (json_is_string(defaults))
        hpt_model_cannot_say(model);
    json_object_update_missing_new(stored, json_deep_copy(defaults));
    return stored;
}
