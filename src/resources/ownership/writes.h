/* What a write to an instance of ours does to what is known of it. */
#ifndef HPT_RESOURCES_OWNERSHIP_WRITES_H
#define HPT_RESOURCES_OWNERSHIP_WRITES_H

#include "resources/ownership/holdings.h"

/* Call before and after a write whose path starts with a holding's address. */
void hpt_before_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                      const json_t *arguments);
void hpt_after_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                     const json_t *arguments, const json_t *response);

/* The part of that for an update, or for a create that may overwrite the holding's instance. */
void hpt_before_update(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                       const json_t *sent);

/* Whether it is ours and only its values say so. It then needs a look after each update. */
bool hpt_is_known_by_values(hpt_target *target, const hpt_holding *holding);

#endif
