/*
 * Sending a request with the ledger kept up to date: what it may create is written down first, and
 * what it deletes is struck out. hpt_send() is this for a machine's own requests.
 */
#ifndef HPT_RESOURCES_SEND_H
#define HPT_RESOURCES_SEND_H

#include "resources/ownership/holdings.h"
#include "resources/requests/polling.h"

/* As hpt_client_call(). `entry` is from hpt_entry_for_undo(); NULL if the call creates nothing. */
json_t *hpt_send_call(hpt_target *target, const hpt_call *call, const json_t *entry);

/*
 * The call for a request, whose values it takes. Release its `arguments`. The target gives up if
 * there is no such operation.
 */
hpt_call hpt_call_of(hpt_target *target, hpt_request request);

/* hpt_await() for a machine's own request, which creates nothing. */
json_t *hpt_await_request(hpt_target *target, const char *view, hpt_request request,
                          hpt_has_ended *ended, void *data);

/* After the response to a create: gives the entry its id, or closes it if nothing was made. */
void hpt_after_create_response(hpt_target *target, const json_t *entry, const json_t *response,
                               bool certain);

#endif
