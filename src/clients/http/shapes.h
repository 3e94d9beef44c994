/* What has been found out about how the catalog's services spell their routes and messages. */
#ifndef HPT_CLIENTS_HTTP_SHAPES_H
#define HPT_CLIENTS_HTTP_SHAPES_H

#include "clients/http/service.h"

/*
 * Settings (new) that state what has been found so far and was not given: `services` and
 * `operations`, each only if it has something. An operation's entry is whole, with what the
 * settings gave for it.
 */
json_t *hpt_shapes_learned(hpt_client *client);

/* Says the same as warnings, one for each service and kind of difference. Call it at the end. */
void hpt_shapes_tell(hpt_client *client);

#endif
