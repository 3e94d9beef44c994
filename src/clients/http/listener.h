/* Whoever wants to know what the calls of one target are answered, as `compare` does. */
#ifndef HPT_CLIENTS_HTTP_LISTENER_H
#define HPT_CLIENTS_HTTP_LISTENER_H

#include "clients/http/route.h"

typedef struct hpt_listener hpt_listener;
struct hpt_listener {
    /* The response that counts, as the service spells it; NULL if the target has given up. */
    void (*answered)(hpt_listener *self, hpt_target *target, const hpt_call *call,
                     const json_t *response);
    /* The items of all pages, after the calls of a walk whose first page was a success. */
    void (*walked)(hpt_listener *self, const json_t *items, bool whole);
};

#endif
