#include "report/cases.h"
#include "report/template.h"
#include "report/verdict.h"
#include "report/views.h"

#include <math.h>

#define COUNTS "tests=\"{/tests}\" failures=\"{/failures}\" errors=\"{/errors}\""

static json_t *counts_of(const json_t *cases, const char *name, double seconds)
{
    json_int_t tests = (json_int_t)json_array_size(cases),
               failures = hpt_count_status(cases, "failed"),
               errors = hpt_count_status(cases, "error");
    return json_pack("{s:s, s:I, s:I, s:I, s:I, s:f}", "name", name, "tests", tests, "failures",
                     failures, "errors", errors, "skipped",
                     tests - failures - errors - hpt_count_status(cases, "passed"), "time",
                     round(seconds * 1000) / 1000);
}

static double seconds_of(const json_t *entry)
{
    return round((double)hpt_json_int(entry, "/requests") * hpt_number(entry, "mean_ms")) / 1000;
}

static void append_failure(GString *out, const json_t *entry, const hpt_style_sheet *style)
{
    const json_t *findings = json_object_get(entry, "findings");
    hpt_markup(out,
               json_array_size(findings)
                   ? "<failure type=\"{/findings/0/check}\" message=\"{/findings/0/message}\">"
               : json_object_get(entry, "reason") ? "<failure message=\"{/reason}\">"
                                                  : "<failure message=\"it diverges\">",
               entry);
    for (size_t i = 0; i < json_array_size(findings); i++)
        hpt_markup_lines(out, hpt_story(json_array_get(findings, i), style));
    g_string_append(out, "</failure>");
}

static void append_case(GString *out, const json_t *entry, const hpt_style_sheet *style)
{
    const char *status = hpt_json_text(entry, "/status");
    hpt_markup(out, "    <testcase classname=\"{/group}\" name=\"{/name}\"", entry);
    hpt_markup_new(out, " time=\"{}\">", json_real(seconds_of(entry)));
    if (g_str_equal(status, "failed"))
        append_failure(out, entry, style);
    else if (g_str_equal(status, "error"))
        hpt_markup(out, "<error message=\"{/reason}\"/>", entry);
    else if (g_str_equal(status, "unreached"))
        hpt_markup(
            out,
            "<skipped message=\"never reached: tried, and never succeeded\">{/reason}</skipped>",
            entry);
    else if (g_str_equal(status, "muted"))
        g_string_append(out, "<skipped message=\"muted by the baseline\"/>");
    else if (!g_str_equal(status, "passed"))
        hpt_markup(out, "<skipped message=\"{/reason}\"/>", entry);
    g_string_append(out, "</testcase>\n");
}

static void add_own(json_t *cases, const char *status, const char *name, const char *reason)
{
    if (*reason)
        json_array_append_new(cases, json_pack("{s:s, s:s, s:s, s:s}", "group", "hippothesis",
                                               "name", name, "status", status, "reason", reason));
}

/* A run that did not finish must not look green. A machine stands for its rules. */
static json_t *cases_of(const json_t *report)
{
    json_auto_t *all = hpt_report_cases(report);
    json_t *cases = json_array(), *entry;
    size_t i;
    json_array_foreach (all, i, entry)
        if (!g_str_equal(hpt_json_text(entry, "/kind"), "rule"))
            json_array_append(cases, entry);
    add_own(cases, "error", "the tester itself has no error", hpt_json_text(report, "/errors/0"));
    add_own(cases, "error", "the target can be tested", hpt_json_text(report, "/untested"));
    if (json_is_true(json_object_get(report, "interrupted")))
        add_own(cases, "error", "the run finishes", "it was interrupted");
    json_auto_t *objections = hpt_report_objections(report);
    const char *word;
    json_object_foreach (objections, word, entry)
        add_own(cases, "failed", word, json_string_value(entry));
    return cases;
}

char *hpt_junit_xml(const json_t *report)
{
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    hpt_style_sheet style = hpt_report_style(report);
    json_auto_t *cases = cases_of(report), *suites = hpt_group_by(cases, "/group");
    hpt_markup_new(out, "<testsuites name=\"{/name}\" " COUNTS " time=\"{/time}\">\n",
                   counts_of(cases, "hippothesis", hpt_number(report, "seconds")));
    const char *name;
    json_t *members, *entry;
    json_object_foreach (suites, name, members) {
        double seconds = 0;
        size_t i;
        json_array_foreach (members, i, entry)
            seconds += seconds_of(entry);
        hpt_markup_new(out,
                       "  <testsuite name=\"{/name}\" " COUNTS
                       " skipped=\"{/skipped}\" time=\"{/time}\">\n",
                       counts_of(members, name, seconds));
        json_array_foreach (members, i, entry)
            append_case(out, entry, &style);
        g_string_append(out, "  </testsuite>\n");
    }
    return g_string_free(g_string_append(out, "</testsuites>\n"), FALSE);
}
