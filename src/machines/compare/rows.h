/* Which element of one array is which of another, whatever their order. Pure. */
#ifndef HPT_MACHINES_COMPARE_ROWS_H
#define HPT_MACHINES_COMPARE_ROWS_H

#include "machines/compare/pairing.h"

/* The place in `observed` of each element of `expected`, or HPT_NONE. The array is new. */
int *hpt_match_rows(hpt_pairing *pairing, const char *key, const json_t *expected,
                    const json_t *observed);

/*
 * The names of a request's query parameters that choose a list's items, or else those that order
 * them with their values: sorted, with spaces between (new).
 */
char *hpt_query_words(const json_t *request, bool of_order);

#endif
