/* The one writer of CSV files. */
#ifndef HPT_REPORT_CSV_H
#define HPT_REPORT_CSV_H

#include "util/json.h"

/*
 * A table (new): a header of `columns`, which ends with NULL, then a line for each object in `rows`
 * with its members of those names. A missing or null member is an empty cell, and any other value
 * but a string is written as JSON.
 *
 * It is safe to open in a spreadsheet: text beyond ASCII gets a byte-order mark, a string that
 * would be taken for a formula gets an apostrophe in front, and what cannot be printed is escaped.
 */
char *hpt_csv_text(const char *const *columns, const json_t *rows);

#endif
