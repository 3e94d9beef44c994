/* Items that stay in sight after their delete. */
#ifndef HPT_UTIL_TOMBSTONE_H
#define HPT_UTIL_TOMBSTONE_H

#include <hippothesis/json.h>

/* Whether an item says of itself that it is deleted, or on its way there. */
bool hpt_is_tombstone(const json_t *item);

#endif
