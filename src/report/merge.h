/* Joining the reports of several shards or runs into one. */
#ifndef HPT_REPORT_MERGE_H
#define HPT_REPORT_MERGE_H

#include "util/json.h"

#define HPT_MAX_REPORT_BYTES ((size_t)64 << 20)

/* Reads a report.json (new), and checks each field that merging or a view relies on. */
json_t *hpt_report_read(const char *path, GError **error);

/*
 * Joins the reports in `folders`, a list that ends with NULL, and copies the shortest trace of each
 * signature into the folder `out`. Returns the new report. Input that is refused writes nothing.
 */
json_t *hpt_reports_merge(char *const *folders, const char *out, GError **error);

#endif
