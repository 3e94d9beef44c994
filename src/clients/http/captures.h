/* Ids that the server chose, as shell variables, so that a step's curl lines work a second time. */
#ifndef HPT_CLIENTS_HTTP_CAPTURES_H
#define HPT_CLIENTS_HTTP_CAPTURES_H

#include "util/json.h"

/* Marks the shell's own text inside a word. Neither character can be in a URL or a header. */
#define HPT_SHELL_OPEN "\x01"
#define HPT_SHELL_CLOSE "\x02"

/*
 * Copies (new) of the requests of reproducer.h, without repeats. Where one uses an id from the
 * "answer" of an earlier one, it has a marked variable in its "target" or "marked_body", and the
 * earlier one has "capture":
 * {"variable", "filter"}, with the jq filter that finds the id.
 */
json_t *hpt_with_captures(const json_t *requests);

#endif
