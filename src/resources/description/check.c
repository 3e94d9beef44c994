#include "resources/description/check.h"

#include "openapi/document/path.h"
#include "resources/description/batches.h"
#include "resources/description/derived.h"
#include "resources/description/list_parameters.h"
#include "util/behaviour.h"
#include "util/json_edit.h"
#include "util/keys.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/choices.h>

static const hpt_key resource_keys[] = {
    {"parent", JSON_STRING},
    {"path", JSON_STRING, true},
    {"singleton", JSON_TRUE},
    {"create", JSON_STRING},
    {"read", JSON_STRING},
    {"list", JSON_STRING},
    {"search", JSON_STRING},
    {"patch", JSON_STRING},
    {"replace", JSON_STRING},
    {"delete", JSON_STRING},
    {"copies", JSON_ARRAY},
    {"actions", JSON_ARRAY},
    {"id", JSON_OBJECT},
    {"sent_at", JSON_STRING},
    {"item_at", JSON_STRING},
    {"items_at", JSON_STRING},
    {"pages", JSON_OBJECT},
    {"query", JSON_OBJECT},
    {"list_parameters", JSON_OBJECT},
    {"counts", JSON_OBJECT},
    {"batches", JSON_OBJECT},
    {"task", JSON_OBJECT},
    {"references", JSON_OBJECT},
    {"given", JSON_OBJECT},
    {"fixed", JSON_OBJECT},
    {"ignore", JSON_ARRAY},
    {"normalised", JSON_ARRAY},
    {"not_copied", JSON_ARRAY},
    {"lag", JSON_REAL},
    {"cascade", JSON_TRUE},
    {"laws", JSON_OBJECT},
    {"shared", JSON_STRING},
    {"conditional", JSON_OBJECT},
    {"idempotency", JSON_OBJECT},
    {"upsert", JSON_TRUE},
    {"replace_resets", JSON_TRUE},
    {"absent", JSON_NULL},
    {"marked", JSON_OBJECT},
    {"ignores_missing", JSON_TRUE},
    {"fields", JSON_OBJECT},
    {"asked", JSON_OBJECT},
    {"learned", JSON_TRUE},
    {"embeds", JSON_OBJECT},
    {"totals", JSON_OBJECT},
    {"integrity", JSON_OBJECT},
    {"adjusts", JSON_OBJECT},
    {"once", JSON_ARRAY},
    {"unique", JSON_ARRAY},
    {"lifecycle", JSON_OBJECT},
    {"filters", JSON_OBJECT},
    {"always", JSON_OBJECT},
    {"after", JSON_OBJECT},
    {NULL},
};

static const struct {
    const char *key;
    hpt_key keys[7];
    const char *choices; /* for the first of them */
} sections[] = {
    {"id",
     {{"chosen_by", JSON_STRING, true},
      {"sent_as", JSON_STRING},
      {"shown_as", JSON_STRING},
      {"returned_at", JSON_STRING},
      {"listed", JSON_TRUE}},
     "client server"},
    {"pages",
     {{"by", JSON_STRING, true},
      {"param", JSON_STRING},
      {"size", JSON_STRING},
      {"next", JSON_STRING},
      {"total", JSON_STRING},
      {"first", JSON_INTEGER}},
     "cursor offset page link"},
    {"task",
     {{"read", JSON_STRING, true},
      {"id_at", JSON_STRING, true},
      {"state_at", JSON_STRING, true},
      {"succeeded", JSON_ARRAY, true},
      {"failed", JSON_ARRAY}}},
    {"conditional",
     {{"tag_at", JSON_STRING, true}, {"if_none_match", JSON_TRUE}, {"if_match", JSON_TRUE}}},
    {"idempotency", {{"header", JSON_STRING}, {"input", JSON_STRING}, {"checks_body", JSON_TRUE}}},
};

static bool check_keys(const json_t *description, GError **error)
{
    static const char *const pointers[] = {
        "/sent_at",    "/item_at",       "/items_at",       "/pages/next",        "/pages/total",
        "/task/id_at", "/task/state_at", "/id/returned_at", "/conditional/tag_at"};
    if (!hpt_json_check_keys(description, resource_keys, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const json_t *section = json_object_get(description, sections[i].key);
        const char *first = sections[i].keys[0].name;
        if (section && !hpt_json_check_keys(section, sections[i].keys, error)) {
            g_prefix_error(error, "%s: ", sections[i].key);
            return false;
        }
        g_auto(GStrv) choices = g_strsplit(sections[i].choices ? sections[i].choices : "", " ", -1);
        if (section && *choices &&
            !g_strv_contains((const char *const *)choices,
                             json_string_value(json_object_get(section, first))))
            return hpt_refuse(error, "%s: %s must be one of: %s", sections[i].key, first,
                              sections[i].choices);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++)
        if (!strchr("/", *hpt_json_text(description, pointers[i])))
            return hpt_refuse(error, "%s must be a JSON pointer, such as /data", pointers[i] + 1);
    const json_t *shared = json_object_get(description, "shared");
    if (shared && !hpt_sharing_of(shared))
        return hpt_refuse(error, "shared must be one of: none reference read write");
    const char *header = hpt_json_text(description, "/idempotency/header");
    if (header[strspn(header, HPT_HEADER_NAME_CHARACTERS)])
        return hpt_refuse(error, "idempotency: header must be the name of a header");
    return json_number_value(json_object_get(description, "lag")) >= 0 ||
           hpt_refuse(error, "lag must be a number of seconds");
}

static bool check_behaviours(const json_t *description, const char *key, GError **error)
{
    const char *field;
    json_t *names;
    json_object_foreach (json_object_get(description, key), field, names) {
        if (hpt_behaviours_of(names) & HPT_UNKNOWN_BEHAVIOUR) {
            g_autofree char *choices = hpt_behaviour_choices();
            return hpt_refuse(error, "%s: %s must be one or a list of: %s", key, field, choices);
        }
    }
    return true;
}

static bool check_absence(const json_t *description, GError **error)
{
    const json_t *absent = json_object_get(description, "absent");
    const char *pointer;
    json_t *value;
    json_object_foreach (json_object_get(description, "marked"), pointer, value)
        if (*pointer != '/')
            return hpt_refuse(error, "marked: %s must be a JSON pointer, such as /state", pointer);
    return !absent || hpt_text_is(absent, "", "empty") || json_integer_value(absent) / 100 == 4 ||
           hpt_refuse(error, "absent must be a status from 400 to 499, or empty");
}

static bool check_unique(const json_t *description, GError **error)
{
    json_t *key;
    size_t i;
    json_array_foreach (json_object_get(description, "unique"), i, key) {
        bool is_sound = json_string_length(key) || json_array_size(key);
        for (size_t at = 0; at < json_array_size(key); at++)
            is_sound &= json_string_length(json_array_get(key, at)) > 0;
        if (!is_sound)
            return hpt_refuse(error, "unique: item %zu must be a field, or a list of fields",
                              i + 1);
    }
    return true;
}

static bool check_name(const char *name, GError **error)
{
    return (g_ascii_isalpha(*name) && !name[strspn(name, HPT_ALPHANUMERIC "_")]) ||
           hpt_refuse(error, "a name has only letters, digits and _, and starts with a letter");
}

bool hpt_description_check(const char *name, const json_t *description, GError **error)
{
    return check_name(name, error) && check_keys(description, error) &&
           check_behaviours(description, "fields", error) &&
           check_behaviours(description, "asked", error) && check_absence(description, error) &&
           hpt_derived_check_form(description, error) && check_unique(description, error);
}

static bool check_path_parameters(const hpt_resource *resource, GError **error)
{
    const hpt_operation *create = resource->operations[HPT_ROLE_CREATE];
    size_t own = hpt_path_parameter_count(resource->path);
    size_t above = resource->parent ? hpt_path_parameter_count(resource->parent->path)
                                    : json_object_size(resource->given);
    if (resource->singleton ? own != above : !own || own > above + 1)
        return hpt_refuse(error,
                          "path: its parent or `given` fills %zu path parameters, and %s has %zu",
                          above, resource->path, own);
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++) {
        const hpt_operation *operation = resource->operations[role];
        bool beside = role == HPT_ROLE_LIST ||
                      (role == HPT_ROLE_CREATE &&
                       !(create && hpt_path_same_shape(create->path, resource->path)));
        if (operation && hpt_path_parameter_count(operation->path) != (beside ? above : own))
            return hpt_refuse(error, "%s: %s must have %zu path parameters", hpt_role_names[role],
                              operation->label, beside ? above : own);
    }
    return true;
}

static bool check_roles(const hpt_resource *resource, GError **error)
{
    const hpt_operation *task = resource->task.read;
    if (task && (!g_str_equal(task->method, "GET") || !hpt_path_parameter_count(task->path)))
        return hpt_refuse(error,
                          "task: read: %s must be a GET with a path parameter for the task's id",
                          task->label);
    const hpt_operation *search = resource->search;
    g_autofree char *verb = search ? g_path_get_basename(search->path) : NULL;
    /* A trace may come from anybody, and this is sent where no other write may be. */
    if (search && !(g_str_equal(search->method, "POST") && hpt_name_among(verb, HPT_WORDS_LISTING)))
        return hpt_refuse(error, "search: %s must be a POST whose path ends in one of: %s",
                          search->label, HPT_WORDS_LISTING);
    bool makes = resource->operations[HPT_ROLE_CREATE] || resource->copies->len;
    return !(resource->singleton && makes) ||
           hpt_refuse(error, "a singleton has no create and no copies");
}

bool hpt_resource_check(const hpt_resource *resource, GError **error)
{
    if (!resource->singleton && !json_object_get(resource->description, "id"))
        return hpt_refuse(error, "it needs an id, or `singleton: true`");
    return check_path_parameters(resource, error) && hpt_list_parameters_check(resource, error) &&
           hpt_batches_check(resource, error) && check_roles(resource, error);
}
