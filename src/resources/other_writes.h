/* Writes that belong to no resource, which only a disposable target gets. */
#ifndef HPT_RESOURCES_OTHER_WRITES_H
#define HPT_RESOURCES_OTHER_WRITES_H

#include "clients/http/client.h"
#include "resources/description/description.h"

/*
 * As hpt_client_call(). Afterwards, cleanup searches the lists of the resources beside its path for
 * the run's namespace, and reports as a leak whatever else the response says that it made, or
 * a GET of its own path has gained.
 */
json_t *hpt_send_unplanned(hpt_target *target, const hpt_resources *resources,
                           const hpt_call *call);

#endif
