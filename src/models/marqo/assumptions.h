/*
 * What the model assumes of the services, where no public page settles it. A model has the settled
 * ones under "assumptions", by name, as the settings do. Those that it lacks are as the catalog
 * says.
 */
#ifndef HPT_MODELS_MARQO_ASSUMPTIONS_H
#define HPT_MODELS_MARQO_ASSUMPTIONS_H

#include "util/json.h"

/* In place of an alternative: nothing that depends on it is checked. */
#define HPT_UNKNOWN "unknown"

/* In place of a value: it is what the catalog says. */
#define HPT_AS_CATALOG "catalog"

typedef enum hpt_assumed {
    HPT_SETTINGS_RECORD,
    HPT_STORE_SIZE,
    HPT_FIRST_SETTINGS,
    HPT_STORE_SETTINGS,
    HPT_SET_UP_CHANGES,
    HPT_REPEATED_SET_UP,
    HPT_SETTINGS_UPDATE,
    HPT_DUPLICATE_CONFIG,
    HPT_CONFIG_UPDATE,
    HPT_CONFIG_ORDER,
    HPT_DEFAULT_QUOTE_MODE,
    HPT_LAST_PAGE,
    HPT_DELETE_MISSING_CONFIG,
    HPT_DELETE_MISSING_PROFILE,
    HPT_DELETE_MISSING_VIEW,
    HPT_DELETE_MISSING_KEY,
    HPT_DELETE_MISSING_WRITE_TARGET,
    HPT_DELETE_MISSING_INDEX,
    HPT_DUPLICATE_KEY_NAME,
    HPT_DUPLICATE_WRITE_TARGET,
    HPT_DELETED_ALIAS_TARGET,
    HPT_FORK_COPIES_SIZE,
    HPT_FORK_COPIES_SETTINGS,
    HPT_FORK_COPIES_PROFILES,
    HPT_FORK_COPIES_CONFIGS,
    HPT_FORK_COPIES_DOCUMENTS,
    HPT_FORK_COPIES_MERCHANDISING,
    HPT_FORK_ALIASES,
    HPT_REPEATED_MOVE,
    HPT_ABORT_AFTER_CUTOVER,
    HPT_DELETED_SOURCE,
    HPT_FORKS_OF_DELETED,
    HPT_IMPORT_CONFIGS,
    HPT_IMPORT_FLAGS,
    HPT_PATCH_OF_MISSING,
    HPT_FILTER_CASE,
    HPT_TRIGGER_SPELLING,
    HPT_CLASHING_PINS,
    HPT_CONFIG_DEFAULTS,
    HPT_PROFILE_DEFAULTS,
    HPT_QUERY_EDGES,
    HPT_TRIGGER_EDGES,
    HPT_CACHE_SECONDS,
    HPT_RECORD_LAG,
    HPT_ASSUMPTIONS,
} hpt_assumed;

typedef struct hpt_assumption {
    const char *name;
    const char *alternatives; /* with spaces between, the catalog's first; NULL if it is a value */
    const char *about, *evidence;
} hpt_assumption;

extern const hpt_assumption hpt_assumptions[HPT_ASSUMPTIONS];

/* Refuses a name or an alternative that there is not. */
bool hpt_assumptions_check(const json_t *settled, GError **error);

/* Whether a value is what the catalog says. */
bool hpt_is_as_catalog(hpt_assumed which, const json_t *value);

/* Those (new) of the settled ones that are not. */
json_t *hpt_departures(const json_t *settled);

/* What a model has settled (borrowed); NULL if that is what the catalog says. */
json_t *hpt_model_assumed(const json_t *model, hpt_assumed which);

/* Whether the model surely takes this alternative. */
bool hpt_model_knows(const json_t *model, hpt_assumed which, const char *alternative);

/*
 * The same, for a step whose outcome depends on it, so ask only then. If it is unknown, the model
 * is marked as hpt_model_cannot_say() does.
 */
bool hpt_model_assumes(const json_t *model, hpt_assumed which, const char *alternative);

/* Marks the step that is being applied as one whose outcome the model does not know. */
void hpt_model_cannot_say(const json_t *model);

/* Whether that has been called since the last call of this. */
bool hpt_model_take_doubt(json_t *model);

/* 404, or 204 where deleting what is not there succeeds. */
int hpt_model_delete_missing(const json_t *model, hpt_assumed which);

/* For a text that is sent to be stored: puts the step in doubt if white space at its ends may be
 * lost. */
void hpt_model_mind_edges(const json_t *model, hpt_assumed which, const char *text);

/* A search_config (new) as it is stored, with the defaults that `which` has. */
json_t *hpt_model_with_defaults(const json_t *model, hpt_assumed which, const json_t *config);

#endif
