/* Items that stay in sight after their delete. */
#ifndef HPT_UTIL_TOMBSTONE_H
#define HPT_UTIL_TOMBSTONE_H

#include <hippothesis/json.h>

/*
 * Whether an item says of itself that it is deleted, or on its way there: in the usual words, or by
 * the values in `marked` (may be NULL), where null stands for any value that is not empty.
 */
bool hpt_is_tombstone(const json_t *item, const json_t *marked);

#endif
