/* A session's results as report.json, from which every other view of them is made. */
#ifndef HPT_REPORT_REPORT_H
#define HPT_REPORT_REPORT_H

#include "engine/run/session.h"

#define HPT_REPORT_FORMAT 1

/* The reason for a skip that has no other. */
#define HPT_NEVER_RAN "it never ran"
#define HPT_NOTHING_TO_USE "it never ran, since nothing that it acts on was created"

/* The whole report (new), once the workers are done. docs/reports.md lists its fields. */
json_t *hpt_report_new(hpt_session *session);

/* One entry of its `findings` (new). */
json_t *hpt_report_finding(hpt_session *session, const hpt_finding *finding);

#endif
