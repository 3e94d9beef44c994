/* The one reader of the CSV files that users hand us. */
#ifndef HPT_UTIL_CSV_H
#define HPT_UTIL_CSV_H

#include "util/json.h"

#define HPT_CSV_MAX_SIZE ((size_t)32 << 20)

/*
 * Reads a table as a new array with an object for each row: column name -> string, without the
 * empty cells and with spaces trimmed. Column names are folded by hpt_name_fold(). The key
 * HPT_CSV_LINE holds the row's line number, for messages.
 *
 * Cells are separated by commas, semicolons or tabs. Empty rows and title rows are passed over.
 * The header is the first row that has all of `required` (folded names, ending with NULL). With
 * NULL for that, it is the first row with several cells, or the first row of a single column.
 * Where that row could as well be a title, the file is refused.
 */
json_t *hpt_csv_read(const char *path, const char *const *required, GError **error);
#define HPT_CSV_LINE "#line"

/* The same, for text that was already read from `source`. */
json_t *hpt_csv_parse(const char *text, const char *source, const char *const *required,
                      GError **error);

#endif
