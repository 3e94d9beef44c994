/* What the account holds before the first request, and how a test sees what has changed since. */
#ifndef HPT_SANDBOX_SEED_H
#define HPT_SANDBOX_SEED_H

#include "sandbox/stack.h"

/* Makes the API key, a searchable index, and the other tenant's instances if the weather has any.
 */
void hpt_sb_seed(hpt_sb_stack *stack);

/* The seeded rows as they are now, by table (new). It stays the same while nobody touches them. */
json_t *hpt_sb_seeded_rows(hpt_sb_stack *stack);

/* {"kind", "name"} (new array) for each instance made since, apart from the contents of new
 * indexes.
 */
json_t *hpt_sb_leftovers(hpt_sb_stack *stack);

#endif
