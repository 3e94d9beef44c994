/* Reading a report.json that may come from anywhere. */
#ifndef HPT_REPORT_READ_H
#define HPT_REPORT_READ_H

#include "util/json.h"

/* The report (new), once each field that merging or a view relies on has been checked. */
json_t *hpt_report_read(const char *path, GError **error);

#endif
