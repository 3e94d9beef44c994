/* Adding one report's counts and lists to another's. */
#ifndef HPT_REPORT_JOIN_H
#define HPT_REPORT_JOIN_H

#include "util/json.h"

/*
 * Adds `part`, which hpt_report_read() gave, to `whole`, which starts as an empty object. Of two
 * findings with one signature, the one with fewer `steps` stays, or else with fewer `trace_bytes`.
 * `whole` shares values with `part` and goes on to change them.
 */
void hpt_report_join(json_t *whole, json_t *part);

#endif
