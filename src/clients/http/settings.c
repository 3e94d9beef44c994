#include "clients/http/settings.h"

#include "clients/http/login_keys.h"
#include "clients/http/mute_settings.h"
#include "clients/http/places.h"
#include "util/file.h"
#include "util/keys.h"
#include "util/yaml.h"

#define SETTINGS_FORMAT 1

/* One file may serve several programs, so each takes the keys that only the others read. */
static const hpt_key top_fields[] = {
    {"format", JSON_INTEGER},
    {"environment", JSON_STRING},
    {"account_id", JSON_STRING},
    {"index_name", JSON_STRING},
    {"status_url", JSON_STRING},
    {"services", JSON_OBJECT},
    {"operations", JSON_OBJECT},
    {"login", JSON_OBJECT},
    {"deadlines", JSON_OBJECT},
    {"url", JSON_STRING},
    {"spec", JSON_NULL},
    {"routes", JSON_STRING},
    {"values", JSON_STRING},
    {"headers", JSON_OBJECT},
    {"security", JSON_OBJECT},
    {"include", JSON_ARRAY},
    {"exclude", JSON_ARRAY},
    {"resources", JSON_OBJECT},
    {"requests", JSON_OBJECT},
    {"learn", JSON_TRUE},
    {"auth", JSON_OBJECT},
    {"other_user", JSON_OBJECT},
    {"creation_seconds", JSON_REAL},
    {"assumptions", JSON_OBJECT},
    {"image_url", JSON_STRING},
    {"mute", JSON_ARRAY},
    {NULL},
};

static const hpt_key service_fields[] = {
    {"url", JSON_STRING},       {"spec", JSON_NULL},     {"routes", JSON_STRING},
    {"headers", JSON_OBJECT},   {"fields", JSON_OBJECT}, {"states", JSON_OBJECT},
    {"resources", JSON_OBJECT}, {"words", JSON_OBJECT},  {NULL},
};

static const hpt_key operation_fields[] = {
    {"method", JSON_STRING},   {"path", JSON_STRING},
    {"fields", JSON_OBJECT},   {"states", JSON_OBJECT},
    {"statuses", JSON_OBJECT}, {"words", JSON_OBJECT},
    {"request", JSON_OBJECT},  {"request_words", JSON_OBJECT},
    {"response", JSON_OBJECT}, {NULL},
};

static bool is_text(G_GNUC_UNUSED const char *key, const json_t *value)
{
    return json_string_length(value) > 0;
}

static bool is_seconds(G_GNUC_UNUSED const char *key, const json_t *value)
{
    return json_number_value(value) > 0 && json_number_value(value) <= 24 * 60 * 60;
}

static bool is_status(const char *key, const json_t *value)
{
    return g_ascii_string_to_unsigned(key, 10, 100, 599, NULL, NULL) &&
           json_integer_value(value) >= 100 && json_integer_value(value) <= 599;
}

/* Whether a value is acceptable, or is a list of values that are. */
static bool is_one_or_more(const char *key, const json_t *value,
                           bool (*accepts)(const char *key, const json_t *value))
{
    json_auto_t *all = hpt_as_list(value);
    bool accepted = json_array_size(all);
    for (size_t i = 0; i < json_array_size(all); i++)
        accepted &= accepts(key, json_array_get(all, i));
    return accepted;
}

static bool is_texts(const char *key, const json_t *value)
{
    return is_one_or_more(key, value, is_text);
}

static bool is_statuses(const char *key, const json_t *value)
{
    return is_one_or_more(key, value, is_status);
}

static bool is_words(G_GNUC_UNUSED const char *key, const json_t *value)
{
    bool accepted = json_is_object(value);
    const char *ours;
    json_t *theirs;
    json_object_foreach ((json_t *)value, ours, theirs)
        accepted &= is_texts(ours, theirs);
    return accepted;
}

static bool is_place(const char *key, const json_t *value)
{
    return hpt_places_match(key, hpt_json_text(value, ""));
}

#define WORDS "a map from the catalog's words to the live ones, as in {read: READ}"
#define PLACE \
    "a pointer for a pointer, as in /body/items: /body/data, with * for each array's elements"

/* The keys whose value is a map or list of plain values, wherever they stand. */
static const struct {
    const char *key;
    bool (*accepts)(const char *key, const json_t *value);
    const char *wanted;
} collections[] = {
    {"headers", is_text, "text; put it in quotes"},
    {"security", is_text, "text; put it in quotes"},
    {"fields", is_text, "the live field's name"},
    {"states", is_texts, "the live state's name, or a list of them"},
    {"words", is_words, WORDS},
    {"request_words", is_words, WORDS},
    {"request", is_place, PLACE},
    {"response", is_place, PLACE},
    {"include", is_text, "a regular expression"},
    {"exclude", is_text, "a regular expression"},
    {"deadlines", is_seconds, "a number of seconds, above 0 and up to a day"},
    {"statuses", is_statuses, "a status for a status, as in 202: 201"},
};

static bool check_collections(const json_t *section, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(collections); i++) {
        json_t *collection = json_object_get(section, collections[i].key), *value;
        const char *key;
        size_t at;
        json_object_foreach (collection, key, value)
            if (!collections[i].accepts(key, value))
                return hpt_refuse(error, "%s: %s must be %s", collections[i].key, key,
                                  collections[i].wanted);
        json_array_foreach (collection, at, value)
            if (!collections[i].accepts("", value))
                return hpt_refuse(error, "%s: item %zu must be %s", collections[i].key, at + 1,
                                  collections[i].wanted);
    }
    return true;
}

/* The path (new) as the working folder sees it. */
static json_t *resolve_path(const json_t *given, const char *folder)
{
    const char *path = json_string_value(given);
    if (path && !g_path_is_absolute(path) && !strstr(path, "://") && !g_str_equal(folder, "."))
        return json_sprintf("%s/%s", folder, path);
    return hpt_json_ref(given);
}

static void resolve_paths(json_t *section, const char *folder)
{
    static const char *const keys[] = {"spec", "routes", "values"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *given = json_object_get(section, keys[i]);
        for (size_t at = 0; at < json_array_size(given); at++)
            json_array_set_new(given, at, resolve_path(json_array_get(given, at), folder));
        json_object_set_new(section, keys[i], resolve_path(given, folder));
    }
}

/* A key with nothing after it, as when all its lines are commented out, is as good as none. */
static void drop_nulls(json_t *section)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (section, next, key, value)
        if (json_is_null(value))
            json_object_del(section, key);
}

static bool check_section(json_t *section, const hpt_key *fields, const char *folder,
                          GError **error)
{
    drop_nulls(section);
    if (section &&
        !(hpt_json_check_keys(section, fields, error) && check_collections(section, error)))
        return false;
    const json_t *spec = json_object_get(section, "spec");
    if (spec && !is_texts("spec", spec))
        return hpt_refuse(error, "spec must be a file or a URL, or a list of them");
    resolve_paths(section, folder);
    return true;
}

static bool check_each(json_t *file, const char *key, const hpt_key *fields, const char *folder,
                       GError **error)
{
    json_t *sections = json_object_get(file, key), *section;
    const char *name;
    drop_nulls(sections);
    json_object_foreach (sections, name, section) {
        if (!check_section(section, fields, folder, error)) {
            g_prefix_error(error, "%s: %s: ", key, name);
            return false;
        }
    }
    return true;
}

static bool check_part(json_t *file, const char *key, const hpt_key *fields, GError **error)
{
    if (check_section(json_object_get(file, key), fields, ".", error))
        return true;
    g_prefix_error(error, "%s: ", key);
    return false;
}

static bool check_kinds(json_t *file, const hpt_service_kind *kinds, GError **error)
{
    g_autoptr(GArray) names = g_array_new(TRUE, FALSE, sizeof(hpt_key));
    for (const hpt_service_kind *kind = kinds; kind->name; kind++) {
        g_array_append_vals(names, &(hpt_key){kind->name, JSON_OBJECT}, 1);
        if (kind->login_keys && !check_part(file, "login", kind->login_keys, error))
            return false;
    }
    return check_part(file, "services", &g_array_index(names, hpt_key, 0), error);
}

static bool check_auth(json_t *auth, const char *folder, GError **error)
{
    drop_nulls(auth);
    if (!json_object_size(auth))
        return true;
    drop_nulls(json_object_get(auth, "oauth2"));
    drop_nulls(json_object_get(auth, "login"));
    if (!hpt_login_keys_check(auth, error)) {
        g_prefix_error(error, "auth: ");
        return false;
    }
    const char *given = hpt_json_text(auth, "/folder");
    g_autofree char *path = g_build_filename(folder, given, NULL);
    if (json_object_get(auth, "command") && !g_path_is_absolute(given))
        json_object_set_new(auth, "folder", json_string_nocheck(path));
    return true;
}

static bool check_other_user(json_t *other, const char *folder, GError **error)
{
    static const hpt_key fields[] = {{"headers", JSON_OBJECT}, {"auth", JSON_OBJECT}, {NULL}};
    if (check_section(other, fields, folder, error) &&
        check_auth(json_object_get(other, "auth"), folder, error))
        return true;
    g_prefix_error(error, "other_user: ");
    return false;
}

static bool check_file(json_t *file, const hpt_service_kind *kinds, const char *folder,
                       GError **error)
{
    if (hpt_json_int(file, "/format") > SETTINGS_FORMAT)
        return hpt_refuse(error, "its format is newer than %d; use a newer hippothesis",
                          SETTINGS_FORMAT);
    return check_section(file, top_fields, folder, error) &&
           check_auth(json_object_get(file, "auth"), folder, error) &&
           check_other_user(json_object_get(file, "other_user"), folder, error) &&
           (!kinds || check_kinds(file, kinds, error)) &&
           check_each(file, "services", service_fields, folder, error) &&
           check_each(file, "operations", operation_fields, folder, error);
}

json_t *hpt_settings_read(const char *path, const hpt_service_kind *kinds, GError **error)
{
    if (!path && !g_file_test(HPT_SETTINGS_FILE, G_FILE_TEST_EXISTS))
        return json_object();
    path = path ? path : HPT_SETTINGS_FILE;
    g_autofree char *text = hpt_file_read(path, HPT_MAX_SETTINGS_BYTES, error);
    if (!text)
        return NULL;
    json_auto_t *parsed = hpt_yaml_parse(text, strlen(text), NULL, error);
    /* A copy, because an alias shares its anchor's value and the checks edit it. */
    json_auto_t *file = json_is_null(parsed) ? json_object() : json_deep_copy(parsed);
    g_autofree char *folder = g_path_get_dirname(path);
    if (file && hpt_mute_settings_check(file, text, error) &&
        check_file(file, kinds, folder, error))
        return json_incref(file);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

const char *hpt_settings_variable(const hpt_settings *settings, const char *name)
{
    const char *value = name ? g_environ_getenv(settings->environment, name) : NULL;
    return value && *value ? value : NULL;
}

const char *hpt_settings_text(const hpt_settings *settings, const char *variable,
                              const char *pointer)
{
    const char *value = hpt_settings_variable(settings, variable);
    return value ? value : json_string_value(hpt_json_at(settings->file, pointer));
}

const char *hpt_settings_environment(const hpt_settings *settings, GError **error)
{
    static const char *const names[] = {"local", "dev", "staging"};
    const char *name = hpt_settings_text(settings, "HIPPOTHESIS_ENV", "/environment");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!name || g_ascii_strcasecmp(name, names[i]) == 0)
            return names[i];
    hpt_refuse(error,
               "the environment (HIPPOTHESIS_ENV) is \"%s\"; the choices are local, dev, staging",
               name);
    return NULL;
}

bool hpt_settings_fail_on_unreachable(const hpt_settings *settings)
{
    const char *value = hpt_settings_variable(settings, "HIPPOTHESIS_FAIL_ON_UNREACHABLE");
    return value && (g_ascii_strcasecmp(value, "true") == 0 || g_str_equal(value, "1"));
}
