#include "sandbox/dialect.h"

#include "util/error.h"

#define MOST_SECONDS 3600

typedef struct toggle {
    const char *name;
    size_t offset;
    const char *alternatives[4]; /* none if the value is a number of seconds */
    double random_seconds;
    bool never_random;
} toggle;

#define FIELD(name) offsetof(hpt_sb_dialect, name)

/* The switches of --dialect NAME=VALUE. The first alternative of each is the default. */
static const toggle toggles[] = {
    /* stores: an index that is not set up has no settings record, and admin_lambda answers 404. */
    {"settings-record", FIELD(only_stores_have_records), {"every-index", "stores"}},
    /* larger: a create without a size gets marqo.CPU.large and marqo.balanced. */
    {"default-size", FIELD(larger_default_size), {"smallest", "larger"}},
    /* whole: a modify without all five cloud fields gets 400. */
    {"modify", FIELD(modify_needs_all_fields), {"partial", "whole"}},
    {"delete-while-busy", FIELD(busy_delete_gets_400), {"409", "400"}},
    /* defaults: a new record has keys in its blocks, agentic_chat on, and doc_writes off. */
    {"first-settings", FIELD(first_settings_have_defaults), {"empty", "defaults"}},
    /* How many feature flags set-up turns on. */
    {"set-up-flags", FIELD(set_up_flags), {"two", "none", "all"}},
    {"repeated-set-up", FIELD(repeated_set_up_refused), {"succeeds", "refused"}},
    /* merges: a block's top-level keys are laid over the stored ones. An import still replaces. */
    {"settings-update", FIELD(settings_update_merges), {"replaces", "merges"}},
    /* replaces: a create with a taken query overwrites that config, and gets 200. */
    {"duplicate-config", FIELD(duplicate_config_replaces), {"refused", "replaces"}},
    {"config-update", FIELD(config_update_merges), {"replaces", "merges"}},
    {"config-order", FIELD(config_order), {"oldest-first", "newest-first", "by-query"}},
    {"default-quote-mode", FIELD(quote_mode_has_default), {"none", "no_quotes"}},
    /* may-be-empty: each full page has a cursor. */
    {"last-page", FIELD(last_page_may_be_empty), {"full", "may-be-empty"}},
    {"delete-missing-config", FIELD(missing_delete_succeeds.config), {"refused", "succeeds"}},
    {"delete-missing-profile", FIELD(missing_delete_succeeds.profile), {"refused", "succeeds"}},
    {"delete-missing-view", FIELD(missing_delete_succeeds.view), {"refused", "succeeds"}},
    {"delete-missing-key", FIELD(missing_delete_succeeds.key), {"refused", "succeeds"}},
    {"delete-missing-write-target",
     FIELD(missing_delete_succeeds.write_target),
     {"refused", "succeeds"}},
    {"delete-missing-index", FIELD(missing_delete_succeeds.index), {"refused", "succeeds"}},
    {"duplicate-key-name", FIELD(duplicate_key_name_allowed), {"refused", "allowed"}},
    {"duplicate-write-target", FIELD(duplicate_write_target_refused), {"ignored", "refused"}},
    /* kept: a deleted index stays in other indexes' aliases, to no effect. */
    {"deleted-alias-target", FIELD(deleted_alias_target_kept), {"struck", "kept"}},
    /* Later writes are mirrored whatever a fork copies. */
    {"fork-copies-settings", FIELD(fork_omits.settings), {"yes", "no"}},
    {"fork-copies-profiles", FIELD(fork_omits.profiles), {"yes", "no"}},
    {"fork-copies-configs", FIELD(fork_omits.configs), {"yes", "no"}},
    {"fork-copies-documents", FIELD(fork_omits.documents), {"yes", "no"}},
    {"fork-copies-merchandising", FIELD(fork_copies_merchandising), {"no", "yes"}},
    /* listed: the source's record shows the fork's target among its aliases. */
    {"fork-aliases", FIELD(fork_aliases_listed), {"hidden", "listed"}},
    /* succeeds: a move to the status that the fork already has gets 200. */
    {"repeated-move", FIELD(repeated_move_succeeds), {"refused", "succeeds"}},
    {"abort-after-cutover", FIELD(abort_after_cutover), {"refused", "accepted"}},
    /* keeps-serving: after a cutover, the target serves reads by its deleted source's name. */
    {"deleted-source", FIELD(deleted_source_keeps_serving), {"ends-cutover", "keeps-serving"}},
    /* kept: a fork that has lost either end still shows, and its moves get 409. */
    {"forks-of-deleted", FIELD(forks_of_deleted_kept), {"erased", "kept"}},
    {"import-configs", FIELD(import_configs), {"replaced", "added", "ignored"}},
    {"import-flags", FIELD(import_ignores_flags), {"set", "ignored"}},
    {"patch-of-missing", FIELD(patch_of_missing), {"fails", "creates", "ignored"}},
    /* Whether only the last of a patch's items with one id is applied, or each in order. */
    {"repeated-patch-id", FIELD(repeated_patch_in_order), {"last", "in-order"}},
    /* yes: an index that is set up collapses on parentProductId, and its documents need one. */
    {"collapses", FIELD(stores_collapse), {"no", "yes"}},
    /* fetched: an item whose image is under .invalid fails. The sandbox contacts nobody. */
    {"images", FIELD(images_fetched), {"ignored", "fetched"}, .never_random = true},
    {"filter-case", FIELD(exact_filter_case), {"ignored", "exact"}},
    {"trigger-spelling", FIELD(exact_triggers), {"normalised", "exact"}},
    /* accepted: a document's first pin counts, and of two at one position the later is first. */
    {"clashing-pins", FIELD(clashing_pins_accepted), {"refused", "accepted"}},
    /* For so long, search, browse and get-documents repeat their answer to the same request. */
    {"cache-seconds", FIELD(cache_seconds), .random_seconds = 2},

    /* These four change only the routes that the catalog does not have as documented. */
    {"lists", FIELD(lists), {"wrapped", "bare", "renamed"}},
    {"envelope", FIELD(envelope), {"none", "data"}},
    {"spelling", FIELD(flipped_spelling), {"catalog", "flipped"}},
    {"routes", FIELD(moved_routes), {"catalog", "moved"}},
    /* plain: 201, 202 and 204 are 200, and 409 is 400. */
    {"statuses", FIELD(plain_statuses), {"catalog", "plain"}},
    /* several: the work passes through statuses that the catalog does not have. */
    {"fork-phases", FIELD(fork_phases), {"one", "several"}},
    {"fork-words", FIELD(other_fork_words), {"catalog", "other"}},
    {"index-phases", FIELD(index_phases), {"one", "several"}},
    /* missing-at-first: the status of a new index, fork or job gets 404 for half of its work. */
    {"after-create", FIELD(missing_at_first), {"shown", "missing-at-first"}},
    /* stale-at-first: the index stays READY at its old size for a while. */
    {"after-modify", FIELD(stale_at_first), {"shown", "stale-at-first"}},
    /* How long a creation or a fork takes, in place of --lag. */
    {"creation-seconds", FIELD(creation_seconds), .never_random = true},
};

static const toggle *const toggles_end = toggles + G_N_ELEMENTS(toggles);

static bool takes_seconds(const toggle *which)
{
    return !which->alternatives[0];
}

static double get(const hpt_sb_dialect *dialect, const toggle *which)
{
    return takes_seconds(which) ? G_STRUCT_MEMBER(double, dialect, which->offset)
                                : G_STRUCT_MEMBER(unsigned, dialect, which->offset);
}

static void set(hpt_sb_dialect *dialect, const toggle *which, double value)
{
    if (takes_seconds(which))
        G_STRUCT_MEMBER(double, dialect, which->offset) = value;
    else
        G_STRUCT_MEMBER(unsigned, dialect, which->offset) = (unsigned)value;
}

static void speak_second(hpt_sb_dialect *dialect)
{
    dialect->second = dialect->moved_routes = dialect->other_fork_words = 1;
}

/* Each switch has a generator of its own, so that a new switch leaves the others' draws alone. */
static void draw(hpt_sb_dialect *dialect, guint32 seed)
{
    dialect->second = 0;
    for (const toggle *each = toggles; each < toggles_end; each++) {
        if (each->never_random)
            continue;
        g_autoptr(GRand) random =
            g_rand_new_with_seed_array((const guint32[]){seed, g_str_hash(each->name)}, 2);
        int roll = g_rand_int_range(random, 0, 3);
        if (takes_seconds(each))
            set(dialect, each, roll == 1 ? each->random_seconds : 0);
        else
            set(dialect, each, each->alternatives[roll] ? roll : 0);
    }
}

static bool parse_random(hpt_sb_dialect *dialect, const char *text, guint32 seed, GError **error)
{
    guint64 number = seed;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &number, NULL))
        return hpt_refuse(error, "dialect random=%s: the value is a whole number, from 0 to %u",
                          text, G_MAXUINT32);
    draw(dialect, (guint32)number);
    return true;
}

static bool parse_seconds(hpt_sb_dialect *dialect, const toggle *which, const char *text,
                          GError **error)
{
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= MOST_SECONDS))
        return hpt_refuse(error, "dialect %s=%s: the value is seconds, from 0 to %d", which->name,
                          text, MOST_SECONDS);
    set(dialect, which, seconds);
    return true;
}

static bool parse_value(hpt_sb_dialect *dialect, const toggle *which, const char *text,
                        GError **error)
{
    if (takes_seconds(which))
        return parse_seconds(dialect, which, text, error);
    for (int i = 0; which->alternatives[i]; i++) {
        if (g_str_equal(which->alternatives[i], text)) {
            set(dialect, which, i);
            return true;
        }
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)which->alternatives);
    return hpt_refuse(error, "dialect %s=%s: the choices are %s", which->name, text, choices);
}

static bool parse_one(hpt_sb_dialect *dialect, const char *word, guint32 seed, GError **error)
{
    if (g_str_equal(word, "catalog")) {
        *dialect = (hpt_sb_dialect){0};
        return true;
    }
    if (g_str_equal(word, "second")) {
        speak_second(dialect);
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    if (g_strcmp0(parts[0], "random") == 0)
        return parse_random(dialect, parts[1], seed, error);
    g_autoptr(GString) names = g_string_new(NULL);
    for (const toggle *each = toggles; each < toggles_end; each++) {
        if (g_strcmp0(parts[0], each->name) == 0)
            return parse_value(dialect, each, parts[1] ? parts[1] : "", error);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", each->name);
    }
    return hpt_refuse(error,
                      "unknown dialect \"%s\"; the choices are catalog, second, random, random=N, "
                      "and NAME=VALUE for %s",
                      word, names->str);
}

bool hpt_sb_dialect_parse(hpt_sb_dialect *dialect, const char *text, guint32 seed, GError **error)
{
    *dialect = (hpt_sb_dialect){0};
    g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);
    for (char **word = words; *word; word++)
        if (!parse_one(dialect, g_strstrip(*word), seed, error))
            return false;
    return true;
}

char *hpt_sb_dialect_text(const hpt_sb_dialect *dialect)
{
    hpt_sb_dialect base = {0};
    if (dialect->second)
        speak_second(&base);
    GString *text = g_string_new(dialect->second ? "second" : NULL);
    for (const toggle *each = toggles; each < toggles_end; each++) {
        double value = get(dialect, each);
        if (value == get(&base, each))
            continue;
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%s%s=%s", text->len ? "," : "", each->name,
                               takes_seconds(each)
                                   ? g_ascii_formatd(number, sizeof number, "%.10g", value)
                                   : each->alternatives[(int)value]);
    }
    return g_string_free(text->len ? text : g_string_append(text, "catalog"), FALSE);
}

bool hpt_sb_dialect_is_plain(const hpt_sb_dialect *dialect)
{
    for (const toggle *each = toggles; each < toggles_end; each++)
        if (each->offset != FIELD(creation_seconds) && get(dialect, each) != 0)
            return false;
    return !dialect->second;
}
