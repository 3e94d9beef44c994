/* Where two values differ, as rows to set side by side. */
#ifndef HPT_REPORT_DIFF_H
#define HPT_REPORT_DIFF_H

#include "util/json.h"

#define HPT_DIFF_MOST_ROWS 300

/*
 * A new array of {"kind", "depth", "expected", "observed"}. The last two are text, and each is
 * missing where its side has nothing. `kind` is "same", "changed", or "elided" for a row that
 * stands for many. Objects are matched by key. Arrays are aligned on the elements that they share,
 * so that one missing element is one row. Either value may be NULL.
 */
json_t *hpt_diff(const json_t *expected, const json_t *observed);

#endif
