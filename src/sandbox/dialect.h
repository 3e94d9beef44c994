/* A dialect is the sane ways in which a stack differs from the catalog: one switch for each. */
#ifndef HPT_SANDBOX_DIALECT_H
#define HPT_SANDBOX_DIALECT_H

#include <glib.h>
#include <stdbool.h>

/* The switches that have three alternatives. */
enum {
    HPT_SB_TWO_FLAGS,
    HPT_SB_NO_FLAGS,
    HPT_SB_ALL_FLAGS
};
enum {
    HPT_SB_OLDEST_FIRST,
    HPT_SB_NEWEST_FIRST,
    HPT_SB_BY_QUERY
};
enum {
    HPT_SB_CONFIGS_REPLACED,
    HPT_SB_CONFIGS_ADDED,
    HPT_SB_CONFIGS_IGNORED
};
enum {
    HPT_SB_PATCH_FAILS,
    HPT_SB_PATCH_CREATES,
    HPT_SB_PATCH_IGNORED
};
enum {
    HPT_SB_WRAPPED_LISTS,
    HPT_SB_BARE_LISTS,
    HPT_SB_RENAMED_LISTS
};

/*
 * A field is the number of its switch's alternative, and 0 is the catalog's. A switch that has only
 * one other is named for that one. The table in dialect.c says what each does.
 */
typedef struct hpt_sb_dialect {
    /* Indexes and their settings. */
    unsigned larger_default_size, modify_needs_all_fields, busy_delete_gets_400;
    unsigned only_stores_have_records, first_settings_have_defaults, set_up_flags;
    unsigned repeated_set_up_refused, settings_update_merges;
    unsigned duplicate_key_name_allowed, duplicate_write_target_refused, deleted_alias_target_kept;
    unsigned import_configs, import_ignores_flags;
    struct {
        unsigned config, profile, view, key, write_target, index;
    } missing_delete_succeeds;

    /* Query configs. */
    unsigned duplicate_config_replaces, config_update_merges, config_order;
    unsigned quote_mode_has_default, last_page_may_be_empty;

    /* Forks. */
    struct {
        unsigned settings, profiles, configs, documents;
    } fork_omits;
    unsigned fork_copies_merchandising, fork_aliases_listed, repeated_move_succeeds;
    unsigned abort_after_cutover, deleted_source_keeps_serving, forks_of_deleted_kept;

    /* Documents and search. */
    unsigned patch_of_missing, repeated_patch_in_order, stores_collapse, images_fetched;
    unsigned exact_filter_case, exact_triggers, clashing_pins_accepted;
    double cache_seconds;

    /* Shapes and words. */
    unsigned second; /* the second dialect's own fields, statuses and search_proxy routes */
    unsigned lists, envelope, flipped_spelling, moved_routes, plain_statuses, other_fork_words;

    /* Timing. */
    unsigned fork_phases, index_phases, missing_at_first, stale_at_first;
    double creation_seconds;
} hpt_sb_dialect;

/* Reads the value of --dialect, which may be NULL. A plain "random" is drawn from `seed`. */
bool hpt_sb_dialect_parse(hpt_sb_dialect *dialect, const char *text, guint32 seed, GError **error);

/* Text (new) that parses to the same dialect with any seed. */
char *hpt_sb_dialect_text(const hpt_sb_dialect *dialect);

/* Whether it is the catalog's, however slow. */
bool hpt_sb_dialect_is_plain(const hpt_sb_dialect *dialect);

#endif
