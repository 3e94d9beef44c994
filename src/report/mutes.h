/* What a report says of the settings' mutes. */
#ifndef HPT_REPORT_MUTES_H
#define HPT_REPORT_MUTES_H

#include "util/json.h"

/* The mutes in force that matched something (new array), each with `ending`, its last day in words.
 */
json_t *hpt_report_mutes_used(const json_t *report);

/* Those that matched nothing (new array). A shard has none: what it does not meet, another may. */
json_t *hpt_report_mutes_unused(const json_t *report);

#endif
