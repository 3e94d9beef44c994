/* All are gauges: each describes the last run of one command on one target. */
#include "report/cases.h"
#include "report/template.h"
#include "report/verdict.h"
#include "report/views.h"

#include <math.h>

#define OF_OPERATION ",service=\"{/service}\",operation=\"{/operation}\""
#define OF_MACHINE ",machine=\"{/machine}\""

static const struct metric {
    const char *name, *help;
    const char *rows; /* the member of tables_of() that has a row for each sample */
    const char *labels, *value;
} metrics[] = {
    {"verdict", "1 for the run's verdict, 0 for the others.", "verdicts", ",verdict=\"{/verdict}\"",
     "{/value}"},
    {"last_run_timestamp_seconds", "When the run ended.", "run", "", "{/finished}"},
    {"duration_seconds", "How long it took.", "run", "", "{/seconds}"},
    {"requests", "Requests sent.", "run", "", "{/requests}"},
    {"findings", "Signatures found, without the muted ones.", "run", "", "{/findings}"},
    {"muted_findings", "Signatures found that the baseline mutes.", "run", "", "{/muted}"},
    {"questions", "Causes of questions.", "run", "", "{/questions}"},
    {"warnings", "Different warnings.", "run", "", "{/warnings}"},
    {"leaks", "Instances that were created and could not be deleted.", "run", "", "{/leaks}"},
    {"finding_steps", "Steps in a finding's trace.", "findings",
     ",signature=\"{/signature}\",check=\"{/check}\"" OF_OPERATION, "{/steps}"},
    {"operations", "Operations by status.", "services", ",service=\"{/name}\",status=\"{/status}\"",
     "{/value}"},
    {"rules", "Rules by status.", "rules", ",machine=\"{/name}\",status=\"{/status}\"", "{/value}"},
    {"machine_runs", "Runs of a machine.", "machines", OF_MACHINE, "{/runs}"},
    {"machine_steps", "Steps in those runs.", "machines", OF_MACHINE, "{/steps}"},
    {"operation_requests", "Requests to an operation.", "operations", OF_OPERATION, "{/requests}"},
    {"operation_mean_seconds", "Their mean latency.", "operations", OF_OPERATION, "{/mean}"},
    {"operation_slowest_seconds", "Their greatest latency.", "operations", OF_OPERATION,
     "{/slowest}"},
};

static char *escape_label(const char *text)
{
    GString *out = g_string_new(text);
    g_string_replace(out, "\\", "\\\\", 0);
    g_string_replace(out, "\"", "\\\"", 0);
    return g_string_free(out, FALSE);
}

static json_t *verdict_rows(const json_t *report)
{
    static const char *const verdicts[] = {"passed", "failed", "untested", "interrupted", "error"};
    const char *verdict = hpt_report_verdict(report);
    json_t *rows = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
        json_array_append_new(rows, json_pack("{s:s, s:i}", "verdict", verdicts[i], "value",
                                              g_str_equal(verdicts[i], verdict)));
    return rows;
}

static int length_at(const json_t *report, const char *pointer)
{
    return (int)json_array_size(hpt_json_at(report, pointer));
}

static json_t *run_row(const json_t *report)
{
    g_autoptr(GDateTime) finished =
        g_date_time_new_from_iso8601(hpt_json_text(report, "/finished"), NULL);
    return json_pack("{s:I, s:f, s:I, s:i, s:i, s:i, s:i, s:i}", "finished",
                     (json_int_t)(finished ? g_date_time_to_unix(finished) : 0), "seconds",
                     hpt_number(report, "seconds"), "requests", hpt_json_int(report, "/requests"),
                     "findings", length_at(report, "/findings"), "muted",
                     length_at(report, "/baseline/muted"), "questions",
                     length_at(report, "/questions"), "warnings", length_at(report, "/warnings"),
                     "leaks", length_at(report, "/leaks"));
}

static json_t *status_rows(const json_t *cases, const char *by)
{
    json_auto_t *groups = hpt_group_by(cases, by);
    json_t *rows = json_array(), *members;
    const char *name;
    json_object_foreach (groups, name, members)
        for (size_t i = 0; i < HPT_STATUSES; i++)
            json_array_append_new(rows, json_pack("{s:s, s:s, s:I}", "name", name, "status",
                                                  hpt_statuses[i], "value",
                                                  hpt_count_status(members, hpt_statuses[i])));
    return rows;
}

static double seconds_at(const json_t *operation, const char *milliseconds)
{
    return round(hpt_number(operation, milliseconds) * 1e3) / 1e6;
}

static json_t *latency_rows(const json_t *operations)
{
    json_t *rows = json_array(), *operation;
    size_t i;
    json_array_foreach (operations, i, operation) {
        if (!hpt_json_int(operation, "/requests"))
            continue;
        json_t *row = json_pack("{s:f, s:f}", "mean", seconds_at(operation, "mean_ms"), "slowest",
                                seconds_at(operation, "slowest_ms"));
        json_object_update_missing(row, operation);
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *tables_of(const json_t *report)
{
    json_auto_t *cases = hpt_report_cases(report), *kinds = hpt_group_by(cases, "/kind");
    const json_t *operations = json_object_get(kinds, "operation");
    return json_pack("{s:o, s:[o], s:O*, s:O*, s:o, s:o, s:o}", "verdicts", verdict_rows(report),
                     "run", run_row(report), "findings", json_object_get(report, "findings"),
                     "machines", json_object_get(kinds, "machine"), "services",
                     status_rows(operations, "/service"), "rules",
                     status_rows(json_object_get(kinds, "rule"), "/machine"), "operations",
                     latency_rows(operations));
}

char *hpt_metrics_label(const json_t *report, const char *name)
{
    GString *out = g_string_new(NULL);
    hpt_fill(out, "{}", json_object_get(report, name), g_strdup);
    return g_string_free(out, FALSE);
}

char *hpt_metrics(const json_t *report)
{
    GString *out = g_string_new(NULL);
    json_auto_t *tables = tables_of(report);
    for (const struct metric *metric = metrics; metric < metrics + G_N_ELEMENTS(metrics);
         metric++) {
        json_t *row;
        size_t i;
        json_array_foreach (json_object_get(tables, metric->rows), i, row) {
            if (!i)
                g_string_append_printf(out,
                                       "# HELP hippothesis_%s %s\n# TYPE hippothesis_%s gauge\n",
                                       metric->name, metric->help, metric->name);
            g_string_append_printf(out, "hippothesis_%s{", metric->name);
            hpt_fill(out, "target=\"{/target}\",command=\"{/command}\"", report, escape_label);
            g_autofree char *sample = g_strconcat(metric->labels, "} ", metric->value, "\n", NULL);
            hpt_fill(out, sample, row, escape_label);
        }
    }
    return g_string_free(out, FALSE);
}
