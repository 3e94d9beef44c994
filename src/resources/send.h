/*
 * Sending a request with the ledger kept up to date: what it may create is written down first, and
 * what it deletes is struck out. hpt_send() is this for a machine's own requests.
 */
#ifndef HPT_RESOURCES_SEND_H
#define HPT_RESOURCES_SEND_H

#include "clients/http/client.h"

/* As hpt_client_call(). `undo` is as ledger.h has it, or NULL if the call creates nothing. */
json_t *hpt_send_call(hpt_target *target, const hpt_call *call, const json_t *undo);

/* An undo as ledger.h has it (new), taking its values; NULL if it has no operation. */
json_t *hpt_undo_json(hpt_undo undo);

/*
 * The call for a request, whose values it takes. Release its `arguments`. The target gives up if
 * there is no such operation.
 */
hpt_call hpt_call_of(hpt_target *target, hpt_request request);

/* The ledger entry (new) for the undo of a request on this route; NULL for NULL. */
json_t *hpt_entry_for_undo(hpt_target *target, const hpt_route *route, const json_t *undo);

/* The same entry (new), now that the id is known. */
json_t *hpt_entry_with_id(const json_t *entry, json_t *id);

/* An entry in words (new). */
char *hpt_entry_describe(const json_t *entry);

/* Before a create. Nothing is made that could not be written down first: the target gives up. */
bool hpt_before_create(hpt_target *target, const json_t *entry);

/* After the response to a create: gives the entry its id, or closes it if nothing was made. */
void hpt_after_create_response(hpt_target *target, const json_t *entry, const json_t *response,
                               bool certain);

#endif
