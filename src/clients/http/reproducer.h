/* A request as a shell line that sends it again, with variables in place of secrets. */
#ifndef HPT_CLIENTS_HTTP_REPRODUCER_H
#define HPT_CLIENTS_HTTP_REPRODUCER_H

#include "clients/http/route.h"

/* What a reproducer is later made from (new). The engine keeps it, and does not look inside. */
json_t *hpt_reproducer_request(const hpt_call *call, const hpt_wire *wire, const GPtrArray *parts);

/* Adds the body of its response to the target's latest request. */
void hpt_reproducer_note_response(hpt_target *target, json_t *body);

/* The line, as a new JSON string. `client` is an hpt_client. */
json_t *hpt_reproducer(void *client, const json_t *request);

/* The lines (new) for the requests of one step. Each finds the ids that the ones before it made. */
json_t *hpt_reproducers(void *client, const json_t *requests);

#endif
