/* The parts of report.html. The page is whole without its script, which only adds the buttons. */
#ifndef HPT_REPORT_HTML_PARTS_H
#define HPT_REPORT_HTML_PARTS_H

#include "report/cases.h"
#include "report/template.h"

/* report.css and report.js, compiled in. */
extern const unsigned char hpt_html_css[], hpt_html_js[];

void hpt_html_findings(GString *out, const json_t *report);
void hpt_html_questions(GString *out, const json_t *report);
void hpt_html_business_rules(GString *out, const json_t *report);
void hpt_html_lifecycles(GString *out, const json_t *report);

/* `kinds` holds the report's cases, grouped by kind. */
void hpt_html_coverage(GString *out, const json_t *kinds);
void hpt_html_latency(GString *out, const json_t *kinds);

/* Appends a step's exchanges. The looks aside from it show only in the step that `opens_last`. */
void hpt_html_exchanges(GString *out, const json_t *step, bool opens_last);

/* Appends text with its line breaks, cut to `most` characters unless that is 0. */
void hpt_html_lines(GString *out, const char *text, size_t most);

#endif
