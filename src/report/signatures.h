/* signatures.csv: a row for each signature that a session met. It can serve as a baseline. */
#ifndef HPT_REPORT_SIGNATURES_H
#define HPT_REPORT_SIGNATURES_H

#include "util/json.h"

/* The table (new) for a report: findings, then what was muted, then warnings. It has no values. */
char *hpt_signatures_csv(const json_t *report);

#endif
