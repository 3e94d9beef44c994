/* Keeping the ledger as requests are sent, and deleting what it holds. */
#ifndef HPT_RESOURCES_CLEANUP_H
#define HPT_RESOURCES_CLEANUP_H

#include "clients/http/client.h"

/* The ledger entry (new) for a call's undo. */
json_t *hpt_cleanup_entry(hpt_target *target, const hpt_call *call);

/* Before a create. Nothing is made that could not be written down first: the target gives up. */
bool hpt_cleanup_open(hpt_target *target, const json_t *entry);

/* After the response to a create: gives the entry its id, or closes it if nothing was made. */
void hpt_cleanup_created(hpt_target *target, const json_t *entry, const json_t *response,
                         bool certain);

/* After the response to any write: closes the entry that it has just carried out, if there is one.
 */
void hpt_cleanup_deleted(hpt_target *target, const hpt_call *call, const json_t *response);

/* Deletes an entry's instance. If it cannot, reports a leak and returns false. */
bool hpt_cleanup_delete(hpt_scope *scope, const json_t *entry);

/* Deletes all that a run created: the session's backend, whose data is the client. */
void hpt_cleanup_run(void *client, hpt_target *target);

/* An entry in words (new). */
char *hpt_cleanup_describe(const json_t *entry);

#endif
