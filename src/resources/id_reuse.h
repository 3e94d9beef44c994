/*
 * Whether a server gives a deleted instance's id out again. Until it is shown not to, nothing is
 * written to such an id, and a delete takes no part in a race.
 */
#ifndef HPT_RESOURCES_ID_REUSE_H
#define HPT_RESOURCES_ID_REUSE_H

#include "resources/create.h"

/*
 * After a create has made this holding: unless the answer is known or of no use, makes and deletes
 * a few more such instances, and notes in the resource's habits what their ids show.
 */
void hpt_try_id_reuse(hpt_target *target, const hpt_creation *creation, const hpt_holding *made);

#endif
