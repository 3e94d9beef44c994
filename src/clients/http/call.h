/* From a call to a response. */
#ifndef HPT_CLIENTS_HTTP_CALL_H
#define HPT_CLIENTS_HTTP_CALL_H

#include "clients/http/route.h"

/* Whether the call can be sent. If not, the target has given up. */
bool hpt_client_ready(hpt_target *target, const hpt_call *call);

/* As hpt_send(), without the ledger: a write goes through resources/send.h. */
json_t *hpt_client_call(hpt_target *target, const hpt_call *call);

#endif
