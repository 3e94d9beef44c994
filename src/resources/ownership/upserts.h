/* Creates that would meet an existing instance with the same key. */
#ifndef HPT_RESOURCES_OWNERSHIP_UPSERTS_H
#define HPT_RESOURCES_OWNERSHIP_UPSERTS_H

#include "resources/description/description.h"

/*
 * A field (borrowed) that a create sends, that may be a key, and whose value one of the `foreign`
 * items has; or NULL. `foreign` is NULL if they are not known.
 */
const char *hpt_shared_key(const hpt_part *part, const json_t *sent, const json_t *foreign,
                           const char *run);

/* Whether one of the keys is this one in another case, or with other spaces around it. */
bool hpt_has_respelling(const json_t *keys, const json_t *key);

#endif
