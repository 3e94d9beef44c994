#include "report/history.h"

#include "engine/run/signature.h"
#include "report/cases.h"
#include "report/template.h"
#include "report/verdict.h"
#include "util/file.h"
#include "util/keys.h"
#include "util/text.h"

#define LONGEST_LINE 400
#define ROOM_FOR_ENDING 40

static const hpt_key history_fields[] = {
    {"format", JSON_INTEGER, true},
    {"signatures", JSON_ARRAY, true},
    {NULL},
};

/* `runs` has an x for each run with the signature and a dot for each without, oldest first. */
static const hpt_key record_fields[] = {
    {"signature", JSON_STRING, true}, {"command", JSON_STRING, true}, {"target", JSON_STRING, true},
    {"runs", JSON_STRING, true},      {"alerted", JSON_TRUE, true},   {"message", JSON_STRING},
    {"service", JSON_STRING},         {"operation", JSON_STRING},     {NULL},
};

static bool check_history(const json_t *history, GError **error)
{
    if (hpt_json_int(history, "/format") > HPT_HISTORY_FORMAT)
        return hpt_refuse(error, "its format is newer than %d; use a newer hippothesis",
                          HPT_HISTORY_FORMAT);
    if (!hpt_json_check_keys(history, history_fields, error))
        return false;
    const json_t *record;
    size_t i;
    json_array_foreach (json_object_get(history, "signatures"), i, record) {
        const char *runs = hpt_json_text(record, "/runs");
        if (hpt_json_check_keys(record, record_fields, error) &&
            (!runs[strspn(runs, "x.")] || hpt_refuse(error, "\"runs\" may hold only x and dots")))
            continue;
        g_prefix_error(error, "signature %zu: ", i + 1);
        return false;
    }
    return true;
}

json_t *hpt_history_read(const char *path, GError **error)
{
    g_autofree char *text = g_file_test(path, G_FILE_TEST_EXISTS)
                                ? hpt_file_read(path, HPT_MAX_HISTORY_BYTES, error)
                                : g_strdup("");
    if (!text)
        return NULL;
    if (!*g_strchomp(text))
        return json_pack("{s:i, s:[]}", "format", HPT_HISTORY_FORMAT, "signatures");
    json_auto_t *history = hpt_json_parse(text, strlen(text), error);
    if (history && check_history(history, error))
        return json_incref(history);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

/* One file may serve several commands and targets. */
static bool belongs_to(const json_t *record, const json_t *report)
{
    return hpt_same_text(record, report, "/command") && hpt_same_text(record, report, "/target");
}

static unsigned times_in_last(const json_t *record, size_t count)
{
    const char *runs = hpt_json_text(record, "/runs");
    unsigned times = 0;
    for (const char *run = runs + strlen(runs) - MIN(count, strlen(runs)); *run; run++)
        times += *run == 'x';
    return times;
}

static bool is_alerted(const json_t *record)
{
    return json_is_true(json_object_get(record, "alerted"));
}

static bool is_due(const json_t *record, const json_t *report, hpt_threshold threshold)
{
    bool recent = times_in_last(record, threshold.times);
    return belongs_to(record, report) &&
           (is_alerted(record)
                ? !recent
                : recent && times_in_last(record, threshold.runs) >= threshold.times);
}

static void add_run(json_t *record, const char *mark, hpt_threshold threshold)
{
    g_autofree char *runs = g_strconcat(hpt_json_text(record, "/runs"), mark, NULL);
    json_object_set_new(record, "runs",
                        json_string(runs + strlen(runs) - MIN(threshold.runs, strlen(runs))));
}

static bool has_symptom(const json_t *finding, const char *signature)
{
    const json_t *symptom;
    size_t i;
    json_array_foreach (json_object_get(finding, "symptoms"), i, symptom)
        if (hpt_signature_within(hpt_json_text(symptom, ""), signature))
            return true;
    return false;
}

static bool could_have_shown(const json_t *report, const json_t *record)
{
    if (json_is_true(json_object_get(report, "interrupted")) ||
        json_object_get(report, "untested") || hpt_report_shortfall(report))
        return false;
    const json_t *entry;
    size_t i;
    json_array_foreach (json_object_get(report, "findings"), i, entry)
        if (has_symptom(entry, hpt_json_text(record, "/signature")))
            return false;
    json_array_foreach (json_object_get(report, "operations"), i, entry)
        if (hpt_same_text(entry, record, "/operation") && hpt_same_text(entry, record, "/service"))
            return hpt_json_int(entry, "/succeeded") > 0;
    return !json_object_get(record, "operation");
}

/* A declaration or an in-process property needs no operation to be reached. */
static json_t *new_record(const json_t *report, const json_t *finding)
{
    bool sent = hpt_json_int(finding, "/steps") && *hpt_json_text(finding, "/service");
    g_autofree char *message = hpt_printable(hpt_json_text(finding, "/message"), LONGEST_LINE);
    return json_pack("{s:s, s:s, s:s, s:s, s:b, s:s, s:s*, s:s*}", "signature",
                     hpt_json_text(finding, "/signature"), "command",
                     hpt_json_text(report, "/command"), "target", hpt_json_text(report, "/target"),
                     "runs", "x", "alerted", false, "message", message, "service",
                     sent ? hpt_json_text(finding, "/service") : NULL, "operation",
                     sent ? hpt_json_text(finding, "/operation") : NULL);
}

/* A record without a variant becomes that of the first variant found, and keeps its past. */
static void narrow(json_t *record, const json_t *records, json_t *found)
{
    const char *signature;
    json_t *findings, *other;
    size_t i;
    if (json_object_get(found, hpt_json_text(record, "/signature")))
        return;
    json_object_foreach (found, signature, findings) {
        bool is_free = hpt_signature_within(signature, hpt_json_text(record, "/signature"));
        json_array_foreach (is_free ? records : NULL, i, other)
            is_free &= !belongs_to(other, record) ||
                       !g_str_equal(hpt_json_text(other, "/signature"), signature);
        if (is_free)
            json_object_set_new(record, "signature", json_string(signature));
    }
}

static bool is_muted(const char *signature, json_t *muted)
{
    const char *row;
    json_t *entries;
    json_object_foreach (muted, row, entries)
        if (hpt_signature_within(signature, row) || hpt_signature_within(row, signature))
            return true;
    return false;
}

void hpt_history_add(json_t *history, const json_t *report, hpt_threshold threshold)
{
    json_auto_t *found = hpt_group_by(json_object_get(report, "findings"), "/signature"),
                *muted = hpt_group_by(hpt_json_at(report, "/baseline/muted"), "/signature");
    json_t *records = json_object_get(history, "signatures"), *findings;
    const char *signature;
    for (size_t i = json_array_size(records); i-- > 0;) {
        json_t *record = json_array_get(records, i);
        if (!belongs_to(record, report))
            continue;
        narrow(record, records, found);
        signature = hpt_json_text(record, "/signature");
        if (json_object_del(found, signature) == 0)
            add_run(record, "x", threshold);
        else if (could_have_shown(report, record))
            add_run(record, ".", threshold);
        /* Muting is no recovery, and whoever muted it wants to hear no more. */
        if (is_muted(signature, muted) ||
            (!is_alerted(record) && !times_in_last(record, threshold.runs)))
            json_array_remove(records, i);
    }
    json_object_foreach (found, signature, findings)
        json_array_append_new(records, new_record(report, json_array_get(findings, 0)));
}

/* These three characters are all that Slack wants escaped. They would make links and mentions. */
static char *escape_for_slack(const char *text)
{
    g_autofree char *cut = hpt_printable(text, LONGEST_LINE / 2);
    GString *out = g_string_new(cut);
    g_string_replace(out, "&", "&amp;", 0);
    g_string_replace(out, "<", "&lt;", 0);
    g_string_replace(out, ">", "&gt;", 0);
    return g_string_free(out, FALSE);
}

static void append_news(GString *out, const json_t *record, hpt_threshold threshold)
{
    if (is_alerted(record))
        g_string_append_printf(out, "\nRecovered (not in the last %u run%s): ", threshold.times,
                               hpt_plural(threshold.times));
    else
        g_string_append_printf(out, "\nRecurring (in %u of the last %u run%s): ",
                               times_in_last(record, threshold.runs), threshold.runs,
                               hpt_plural(threshold.runs));
    hpt_fill(out, is_alerted(record) ? "{/signature}" : "{/signature}\n    {/message}", record,
             escape_for_slack);
}

char *hpt_history_alert(const json_t *history, const json_t *report, hpt_threshold threshold)
{
    g_autoptr(GString) out = g_string_new(NULL);
    hpt_fill(out, "Hippothesis {/command} on {/target}, seed {/seed}", report, escape_for_slack);
    size_t i, due = 0, left_out = 0;
    const json_t *record;
    json_array_foreach (json_object_get(history, "signatures"), i, record) {
        if (!is_due(record, report, threshold))
            continue;
        size_t before = out->len;
        due++;
        append_news(out, record, threshold);
        if (out->len > HPT_LONGEST_ALERT - ROOM_FOR_ENDING) {
            g_string_truncate(out, before);
            left_out++;
        }
    }
    if (left_out)
        g_string_append_printf(out, "\nand %zu more", left_out);
    return due ? g_strdup(out->str) : NULL;
}

void hpt_history_told(json_t *history, const json_t *report, hpt_threshold threshold)
{
    json_t *record;
    size_t i;
    json_array_foreach (json_object_get(history, "signatures"), i, record)
        if (is_due(record, report, threshold))
            json_object_set_new(record, "alerted", json_boolean(!is_alerted(record)));
}
