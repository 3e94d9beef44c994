/* What every view needs to know of a report: its cases. */
#ifndef HPT_REPORT_CASES_H
#define HPT_REPORT_CASES_H

#include "report/story.h"

#define HPT_STATUSES 4
extern const char *const hpt_statuses[HPT_STATUSES]; /* passed, failed, skipped, unreached */

/*
 * All that has a status, as one new array. A case is a copy of the report's entry, with a `kind`
 * (operation, machine, rule, trace, declarations or finding), a `group` and a `name`, and the
 * `findings` that concern it. A finding that concerns no case becomes one.
 */
json_t *hpt_report_cases(const json_t *report);

/* How many of `entries` have this status. */
json_int_t hpt_count_status(const json_t *entries, const char *status);

/* The number that an entry has under a key, or 0. */
double hpt_number(const json_t *entry, const char *key);

/* Whether two entries have the same string at `pointer`. None is the same as an empty one. */
bool hpt_same_text(const json_t *a, const json_t *b, const char *pointer);

/* A new object of arrays: `entries` by the string that each has at `pointer`. */
json_t *hpt_group_by(const json_t *entries, const char *pointer);

/* For stories without colour, which name the report's own replay command. Borrows from it. */
hpt_style_sheet hpt_report_style(const json_t *report);

/* One of a machine's main rules (borrowed) that had its chance and never succeeded; or NULL. */
const json_t *hpt_main_rule_lacking(const json_t *machine);

#endif
