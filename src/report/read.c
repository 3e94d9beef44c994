#include "report/read.h"

#include "report/report.h"
#include "report/story.h"
#include "util/file.h"

#define LARGEST_REPORT ((size_t)64 << 20)
/* Sums of counts this large cannot overflow. */
#define LARGEST_COUNT 1e15

typedef enum field_kind {
    TEXT,
    COUNT,
    AMOUNT,
    LIST,
    MAP,
    FLAG,
    SETTINGS,
} field_kind;

static const char *const kind_names[] = {"a string",
                                         "a whole number, not negative",
                                         "a number, not negative",
                                         "an array",
                                         "an object",
                                         "true or false",
                                         "the YAML text of a mapping"};

/* In a path, * is each member. Fields that are not listed may be anything. */
static const struct field {
    const char *path;
    field_kind kind;
    bool required;
} fields[] = {
    {"requests", COUNT, true},
    {"seconds", AMOUNT, true},
    {"creations", COUNT},
    {"shrink_creations", COUNT},
    {"command", TEXT},
    {"shard", LIST},
    {"shard/*", COUNT},
    {"merged", LIST},
    {"merged/*", MAP},
    {"operations", LIST, true},
    {"operations/*/operation", TEXT, true},
    {"operations/*/status", TEXT, true},
    {"operations/*/requests", COUNT, true},
    {"operations/*/succeeded", COUNT, true},
    {"operations/*/examples", COUNT},
    {"operations/*/reached", COUNT},
    {"operations/*/mean_ms", AMOUNT},
    {"operations/*/slowest_ms", AMOUNT},
    {"machines", LIST},
    {"machines/*/machine", TEXT, true},
    {"machines/*/runs", COUNT, true},
    {"machines/*/steps", COUNT, true},
    {"machines/*/races", COUNT},
    {"machines/*/inconclusive", COUNT},
    {"machines/*/discarded", COUNT},
    {"machines/*/writes", COUNT},
    {"machines/*/creates", COUNT},
    {"machines/*/states", MAP},
    {"machines/*/states/*", COUNT},
    {"machines/*/rules", LIST, true},
    {"machines/*/rules/*/rule", TEXT, true},
    {"machines/*/rules/*/status", TEXT, true},
    {"machines/*/rules/*/ran", COUNT, true},
    {"machines/*/rules/*/succeeded", COUNT, true},
    {"findings", LIST, true},
    {"findings/*/signature", TEXT, true},
    {"findings/*/steps", COUNT, true},
    {"findings/*/count", COUNT},
    {"findings/*/trace", TEXT},
    {"findings/*/requests", LIST},
    {"findings/*/requests/*", TEXT, true},
    {"questions", LIST},
    {"questions/*/signature", TEXT, true},
    {"questions/*/steps", COUNT},
    {"questions/*/count", COUNT},
    {"questions/*/trace", TEXT},
    {"questions/*/question", TEXT},
    {"questions/*/cases", LIST},
    {"questions/*/cases/*", TEXT, true},
    {"questions/*/accept", SETTINGS},
    {"questions/*/reject", SETTINGS},
    {"questions/*/requests", LIST},
    {"questions/*/requests/*", TEXT, true},
    {"learning", MAP},
    {"learning/requests", COUNT},
    {"learning/accepted", COUNT},
    {"learning/seconds", AMOUNT},
    {"learning/file", TEXT},
    {"learning/complete", FLAG},
    {"laws", MAP},
    {"laws/*", MAP, true},
    {"laws/*/resources", LIST},
    {"laws/*/checks", COUNT},
    {"business_rules", LIST},
    {"business_rules/*/resource", TEXT, true},
    {"business_rules/*/path", TEXT, true},
    {"business_rules/*/status", TEXT, true},
    {"business_rules/*/checks", COUNT},
    {"lifecycles", LIST},
    {"error_shapes", LIST},
    {"error_shapes/*/signature", TEXT, true},
    {"error_shapes/*/shape", TEXT, true},
    {"fail_on", LIST},
    {"fail_on/*", TEXT, true},
    {"traces", LIST},
    {"traces/*/trace", TEXT, true},
    {"traces/*/status", TEXT, true},
    {"traces/*/runs", COUNT},
    {"declarations", LIST},
    {"declarations/*/service", TEXT, true},
    {"declarations/*/handlers/*", COUNT},
    {"declarations/*/names/*", COUNT},
    {"declarations/*/locations/*", COUNT},
    {"declarations/*/constraints/*", COUNT},
    {"baseline", MAP},
    {"baseline/muted", LIST},
    {"baseline/muted/*/signature", TEXT, true},
    {"baseline/muted/*/count", COUNT},
    {"baseline/mutes", LIST},
    {"baseline/mutes/*/signature", TEXT, true},
    {"baseline/mutes/*/count", COUNT},
    {"baseline/gone", LIST},
    {"baseline/gone/*", TEXT, true},
    {"warnings", LIST},
    {"warnings/*/message", TEXT, true},
    {"warnings/*/count", COUNT},
    {"leaks", LIST},
    {"leaks/*", TEXT, true},
    {"errors", LIST},
    {"errors/*", TEXT, true},
};

static bool is_of_kind(const json_t *value, field_kind wanted)
{
    double number = json_number_value(value);
    bool amount = json_is_number(value) && number >= 0 && number <= LARGEST_COUNT;
    json_auto_t *settings = wanted == SETTINGS && json_is_string(value)
                                ? hpt_question_settings(json_string_value(value))
                                : NULL;
    const bool fits[] = {[TEXT] = json_is_string(value),
                         [COUNT] = amount && json_is_integer(value),
                         [AMOUNT] = amount,
                         [LIST] = json_is_array(value),
                         [MAP] = json_is_object(value),
                         [FLAG] = json_is_boolean(value),
                         [SETTINGS] = settings != NULL};
    return fits[wanted];
}

static bool check(json_t *value, char **path, const struct field *field, const char *place,
                  GError **error);

static bool check_member(json_t *member, const char *name, char **path, const struct field *field,
                         const char *place, GError **error)
{
    g_autofree char *below = g_strconcat(place, "/", name, NULL);
    return check(member, path + 1, field, below, error);
}

static bool check(json_t *value, char **path, const struct field *field, const char *place,
                  GError **error)
{
    if (!*path)
        return is_of_kind(value, field->kind) ||
               (!field->required && (!value || json_is_null(value))) ||
               hpt_refuse(error, "%s must be %s, and is %s", place, kind_names[field->kind],
                          value ? hpt_json_kind(value) : "missing");
    if (!g_str_equal(*path, "*"))
        return check_member(json_object_get(value, *path), *path, path, field, place, error);
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach (value, key, member)
        if (!check_member(member, key, path, field, place, error))
            return false;
    json_array_foreach (value, i, member) {
        g_autofree char *index = g_strdup_printf("%zu", i);
        if (!check_member(member, index, path, field, place, error))
            return false;
    }
    return true;
}

static bool check_report(json_t *report, GError **error)
{
    json_int_t format = hpt_json_int(report, "/format");
    if (format > HPT_REPORT_FORMAT)
        return hpt_refuse(error, "its format is newer than %d; use a newer hippothesis",
                          HPT_REPORT_FORMAT);
    if (format != HPT_REPORT_FORMAT)
        return hpt_refuse(error, "it is not a report: its \"format\" is not the integer %d",
                          HPT_REPORT_FORMAT);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_auto(GStrv) path = g_strsplit(fields[i].path, "/", 0);
        if (!check(report, path, &fields[i], "", error))
            return false;
    }
    return true;
}

json_t *hpt_report_read(const char *path, GError **error)
{
    g_autofree char *text = hpt_file_read(path, LARGEST_REPORT, error);
    if (!text)
        return NULL;
    json_auto_t *report = hpt_json_parse(text, strlen(text), error);
    if (report && check_report(report, error))
        return json_incref(report);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
