/* The files that are made from report.json. Each function gives new text. See docs/reports.md. */
#ifndef HPT_REPORT_VIEWS_H
#define HPT_REPORT_VIEWS_H

#include "util/json.h"

char *hpt_junit_xml(const json_t *report);
char *hpt_results_csv(const json_t *report);
char *hpt_report_html(const json_t *report);

/* Markdown for a GitHub job's page, always well under the 1 MiB that a step may write. */
char *hpt_summary_md(const json_t *report);

/* Prometheus' text format. */
char *hpt_metrics(const json_t *report);

/* The value that all those metrics have for the label "target" or "command". */
char *hpt_metrics_label(const json_t *report, const char *name);

#endif
