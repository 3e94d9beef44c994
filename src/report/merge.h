/* Joining the reports of several shards or runs into one. */
#ifndef HPT_REPORT_MERGE_H
#define HPT_REPORT_MERGE_H

#include "util/json.h"

/*
 * Joins the reports in `folders`, a list that ends with NULL, and copies the shortest trace of each
 * signature into the folder `out`. Returns the new report. Input that is refused writes nothing.
 */
json_t *hpt_reports_merge(char *const *folders, const char *out, GError **error);

#endif
