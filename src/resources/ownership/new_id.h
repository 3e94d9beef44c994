/* The id of a new instance: in the request that makes it, or in what came back. */
#ifndef HPT_RESOURCES_OWNERSHIP_NEW_ID_H
#define HPT_RESOURCES_OWNERSHIP_NEW_ID_H

#include "resources/description/description.h"

#include <hippothesis/target.h>

/* The id (borrowed) that a request itself gives to what it makes, or NULL. */
json_t *hpt_id_sent(const hpt_part *part, const json_t *arguments);

/* The id (new) in the observation of a create: in its task, its body or its Location. Or NULL. */
json_t *hpt_id_returned(const hpt_part *part, const json_t *observation);

/* The id (new) of the one item in an entry's list that has this name (may be NULL); or NULL. */
json_t *hpt_id_listed(hpt_target *target, const json_t *entry, const json_t *name);

/* The instance (borrowed) in a create's response, whichever envelope it is in; or NULL. */
json_t *hpt_item_returned(const hpt_resource *resource, const json_t *response);

#endif
