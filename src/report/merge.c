#include "report/merge.h"

#include "engine/findings/trace.h"
#include "report/cases.h"
#include "report/error_shapes.h"
#include "report/join.h"
#include "report/read.h"
#include "report/report.h"
#include "report/verdict.h"
#include "util/file.h"
#include "util/json_edit.h"

#include <sys/stat.h>

#define LARGEST_LEARNED ((size_t)16 << 20)

static bool is_same_folder(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

/* A report may come from anywhere, and its paths decide what is read and written. */
static bool stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    return g_strv_length(parts) == 2 && *parts[0] && *parts[0] != '.' && *parts[1] != '.';
}

/* A new array of the entries that may have a trace. */
static json_t *traced(const json_t *report)
{
    json_t *entries = json_array();
    json_array_extend(entries, json_object_get(report, "findings"));
    json_array_extend(entries, json_object_get(report, "questions"));
    return entries;
}

/* Puts each finding's trace beside it, as `trace_json` and `trace_bytes`. */
static bool load_traces(json_t *report, const char *folder, GError **error)
{
    json_auto_t *entries = traced(report);
    json_t *finding;
    size_t i;
    json_array_foreach (entries, i, finding) {
        const char *name = hpt_json_text(finding, "/trace");
        json_object_del(finding, "trace_json");
        if (!*name)
            continue;
        if (!stays_inside(name))
            return hpt_refuse(error, "%s: the trace \"%s\" is not in a folder beside its report",
                              folder, name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        json_t *trace = hpt_trace_read(path, error);
        if (!trace)
            return false;
        g_autofree char *steps = hpt_json_dump(json_object_get(trace, "steps"));
        json_object_update_new(finding, json_pack("{s:o, s:I}", "trace_json", trace, "trace_bytes",
                                                  (json_int_t)strlen(steps)));
    }
    return true;
}

static bool save_traces(json_t *report, const char *out, GError **error)
{
    json_auto_t *taken = json_object();
    json_auto_t *entries = traced(report);
    json_t *finding;
    size_t i;
    json_array_foreach (entries, i, finding) {
        json_auto_t *trace = json_incref(json_object_get(finding, "trace_json"));
        json_object_del(finding, "trace_json");
        json_object_del(finding, "trace_bytes");
        if (!trace)
            continue;
        g_autofree char *base = g_path_get_basename(hpt_json_text(finding, "/trace"));
        json_t *name = json_object_get(taken, base) ? json_sprintf("traces/%zu-%s", i, base)
                                                    : json_sprintf("traces/%s", base);
        json_object_set_new(taken, base, json_true());
        json_object_set_new(finding, "trace", name);
        g_autofree char *path = g_build_filename(out, json_string_value(name), NULL);
        if (!hpt_trace_write(trace, path, error))
            return false;
    }
    return true;
}

/* Puts the file that was learned beside its name, as `text`. The name goes if there is no file. */
static void load_learned(json_t *report, const char *folder)
{
    json_t *learning = json_object_get(report, "learning");
    const char *name = hpt_json_text(learning, "/file");
    bool is_beside = g_str_has_suffix(name, ".yaml") && !strchr(name, '/') && *name != '.';
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = is_beside ? hpt_file_read(path, LARGEST_LEARNED, NULL) : NULL;
    json_object_del(learning, "text");
    hpt_set_text(learning, "text", text);
    if (!text)
        json_object_del(learning, "file");
}

static bool save_learned(json_t *report, const char *out, GError **error)
{
    json_t *learning = json_object_get(report, "learning");
    json_auto_t *text = json_incref(json_object_get(learning, "text"));
    json_object_del(learning, "text");
    g_autofree char *path = g_build_filename(out, hpt_json_text(learning, "/file"), NULL);
    return !text || hpt_file_write(path, json_string_value(text), error);
}

/* The runs that a report stands for (new): itself, or those that it was merged from. */
static json_t *sources_of(json_t *report, const char *folder)
{
    static const char *const kept[] = {"command", "target",   "seed",    "shard",
                                       "seconds", "requests", "finished"};
    if (hpt_json_at(report, "/merged/0"))
        return json_incref(json_object_get(report, "merged"));
    g_autofree char *name = g_utf8_make_valid(folder, -1);
    json_t *source = json_pack("{s:s}", "folder", name);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        json_object_set(source, kept[i], json_object_get(report, kept[i]));
    return json_pack("[o]", source);
}

static bool agree(const json_t *a, const json_t *b, const char *pointer)
{
    return hpt_json_equal(hpt_json_at(a, pointer), hpt_json_at(b, pointer));
}

static bool check_overlap(const json_t *a, const json_t *b, GError **error)
{
    const char *first = hpt_json_text(a, "/folder"), *second = hpt_json_text(b, "/folder");
    if (!agree(a, b, "/command") || !agree(a, b, "/target"))
        return true;
    if (!json_object_get(a, "shard") || !json_object_get(b, "shard"))
        return !is_same_folder(first, second) ||
               hpt_refuse(error, "%s and %s are the same folder; give it once", first, second);
    if (!agree(a, b, "/shard/1"))
        return hpt_refuse(error,
                          "%s is one of %lld shards and %s one of %lld, so their work overlaps",
                          first, hpt_json_int(a, "/shard/1"), second, hpt_json_int(b, "/shard/1"));
    return !agree(a, b, "/shard/0") || !agree(a, b, "/seed") ||
           hpt_refuse(error, "%s and %s are both shard %lld/%lld; give each shard once", first,
                      second, hpt_json_int(a, "/shard/0"), hpt_json_int(a, "/shard/1"));
}

static bool add_sources(json_t *sources, json_t *report, const char *folder, GError **error)
{
    json_auto_t *added = sources_of(report, folder);
    for (size_t i = 0; i < json_array_size(sources); i++)
        for (size_t j = 0; j < json_array_size(added); j++)
            if (!check_overlap(json_array_get(sources, i), json_array_get(added, j), error))
                return false;
    return json_array_extend(sources, added) == 0;
}

/* Why the sources are not the whole of the work (a new string), or NULL. */
static json_t *missing_shard(const json_t *sources)
{
    json_auto_t *commands = hpt_group_by(sources, "/command");
    const char *command;
    json_t *members, *member;
    json_object_foreach (commands, command, members) {
        json_auto_t *given = hpt_json_pluck(members, "/shard/0");
        json_int_t count = 0;
        size_t i;
        json_array_foreach (members, i, member)
            count = MAX(count, hpt_json_int(member, "/shard/1"));
        for (json_int_t shard = 1; shard <= count; shard++) {
            json_auto_t *wanted = json_integer(shard);
            if (!hpt_json_contains(given, wanted))
                return json_sprintf("the report of shard %lld/%lld is missing", shard, count);
        }
    }
    return NULL;
}

/* What holds of the whole only if it holds of every part, or as soon as it holds of one. */
static void join_outcome(json_t *whole, json_t *part, const char *folder)
{
    if (!json_is_true(json_object_get(part, "warn_only")))
        json_object_set_new(whole, "warn_only", json_false());
    if (!agree(whole, part, "/command"))
        json_object_set_new(whole, "command", json_string("merge"));
    if (json_is_true(json_object_get(part, "interrupted")))
        json_object_update_new(whole, json_pack("{s:b, s:o*}", "interrupted", true, "untested",
                                                json_sprintf("%s was interrupted", folder)));
}

static bool add_folder(json_t *whole, json_t *sources, const char *given, const char *out,
                       GError **error)
{
    bool is_file = g_file_test(given, G_FILE_TEST_IS_REGULAR);
    g_autofree char *folder = is_file ? g_path_get_dirname(given) : g_strdup(given);
    g_autofree char *path = g_build_filename(given, is_file ? NULL : "report.json", NULL);
    if (is_same_folder(folder, out))
        return hpt_refuse(error, "%s would be overwritten; give --out another folder", path);
    json_auto_t *part = hpt_report_read(path, error);
    if (!part || !load_traces(part, folder, error) || !add_sources(sources, part, folder, error))
        return false;
    load_learned(part, folder);
    hpt_report_unjudge(part);
    hpt_report_join(whole, part);
    join_outcome(whole, part, folder);
    return true;
}

/* Adds the warnings that no shard could give alone, unless the baseline mutes them. */
static void compare_errors(json_t *whole)
{
    json_auto_t *unusual = hpt_unusual_errors(json_object_get(whole, "error_shapes")),
                *by_signature = hpt_group_by(unusual, "/signature"),
                *known = hpt_group_by(json_object_get(whole, "warnings"), "/signature");
    json_t *baseline = json_object_get(whole, "baseline"), *alike;
    const char *signature;
    json_object_foreach (by_signature, signature, alike) {
        if (json_object_get(known, signature))
            continue;
        json_t *warning = json_array_get(alike, 0);
        json_object_set_new(warning, "count", json_integer((json_int_t)json_array_size(alike)));
        bool muted = hpt_remove_text(json_object_get(baseline, "gone"), signature);
        json_array_append(muted ? json_object_get(baseline, "muted")
                                : json_object_get(whole, "warnings"),
                          warning);
    }
}

json_t *hpt_reports_merge(char *const *folders, const char *out, GError **error)
{
    json_auto_t *whole = json_pack("{s:i}", "format", HPT_REPORT_FORMAT), *sources = json_array();
    for (char *const *folder = folders; *folder; folder++)
        if (!add_folder(whole, sources, *folder, out, error))
            return NULL;
    json_object_del(whole, "shard");
    json_object_set(whole, "merged", sources);
    json_auto_t *missing = missing_shard(sources);
    if (missing) {
        json_object_update_missing_new(whole, json_pack("{s:O}", "untested", missing));
    } else {
        compare_errors(whole);
        json_object_del(whole, "error_shapes");
    }
    hpt_report_judge(whole);
    return save_traces(whole, out, error) && save_learned(whole, out, error) ? json_incref(whole)
                                                                             : NULL;
}
