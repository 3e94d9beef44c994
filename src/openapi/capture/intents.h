/* Which fields a page meant to set. One that it read and only sent back may be the server's own. */
#ifndef HPT_OPENAPI_CAPTURE_INTENTS_H
#define HPT_OPENAPI_CAPTURE_INTENTS_H

#include "openapi/capture/calls.h"

/* Gives each call that has a template its `sets`: an object with those fields' names as its keys.
 */
void hpt_intents_assign(const GPtrArray *calls, const json_t *path_ids);

#endif
