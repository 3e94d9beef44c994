/* A request as a shell line that sends it again, with variables in place of secrets. */
#ifndef HPT_CLIENTS_HTTP_REPRODUCER_H
#define HPT_CLIENTS_HTTP_REPRODUCER_H

#include "clients/http/client.h"
#include "openapi/document/wire.h"

/* What a reproducer is later made from (new). It is cheap, since few are ever needed. */
json_t *hpt_reproducer_request(const hpt_call *call, const hpt_wire *wire, json_t *parts);

/* The line, as a new JSON string. `client` is an hpt_client. */
json_t *hpt_reproducer(void *client, const json_t *request);

/* The lines (new) for the requests of one step. Each finds the ids that the ones before it made. */
json_t *hpt_reproducers(void *client, const json_t *requests);

#endif
