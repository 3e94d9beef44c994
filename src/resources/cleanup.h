/* Deleting what the ledger holds. */
#ifndef HPT_RESOURCES_CLEANUP_H
#define HPT_RESOURCES_CLEANUP_H

#include "clients/http/client.h"

/* Deletes an entry's instance. If it cannot, reports a leak and returns false. */
bool hpt_cleanup_delete(hpt_scope *scope, const json_t *entry);

/* Deletes all that a run created: the session's backend, whose data is the client. */
void hpt_cleanup_run(void *client, hpt_target *target);

#endif
