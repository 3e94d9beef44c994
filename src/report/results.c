#include "report/cases.h"
#include "report/csv.h"
#include "report/views.h"

static const char *const columns[] = {
    "kind",      "service", "family",     "operation",  "machine", "rule",
    "trace",     "status",  "reason",     "requests",   "runs",    "ran",
    "succeeded", "mean_ms", "slowest_ms", "signatures", "fix",     NULL,
};

char *hpt_results_csv(const json_t *report)
{
    json_auto_t *cases = hpt_report_cases(report);
    json_t *row, *finding;
    size_t i, j;
    json_array_foreach (cases, i, row) {
        g_autoptr(GString) list = g_string_new(NULL);
        json_array_foreach (json_object_get(row, "findings"), j, finding)
            g_string_append_printf(list, "%s%s", j ? "; " : "",
                                   hpt_json_text(finding, "/signature"));
        if (list->len)
            json_object_set_new(row, "signatures", json_string(list->str));
    }
    return hpt_csv_text(columns, cases);
}
