/* Telling others of a report: a GitHub job's page, a Pushgateway and Slack. See docs/ci.md. */
#ifndef HPT_CLI_MONITOR_H
#define HPT_CLI_MONITOR_H

#include "cli/flags.h"
#include "util/json.h"

/* Does what the flags and variables ask for. Returns a new array of warnings, with no URL in it. */
json_t *hpt_monitor(const hpt_flags *flags, const json_t *report);

/* Makes this process tell nobody from now on, whatever the variables were. */
void hpt_monitor_silence(void);

#endif
