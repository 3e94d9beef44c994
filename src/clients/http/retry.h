/* Sending a request until it has a response that counts: retries, pauses and logging in again. */
#ifndef HPT_CLIENTS_HTTP_RETRY_H
#define HPT_CLIENTS_HTTP_RETRY_H

#include "clients/http/route.h"

/* The response (new) as the service spells it, or NULL once the target has given up. */
json_t *hpt_send_until_it_counts(hpt_target *target, const hpt_call *call, const hpt_wire *wire);

#endif
