/* Writing a step's requests and responses into its journal. docs/export.md has the keys. */
#ifndef HPT_CLIENTS_HTTP_RECORD_H
#define HPT_CLIENTS_HTTP_RECORD_H

#include "clients/http/auth_part.h"
#include "clients/http/route.h"

/* The attempt at a call that counted. `response` is NULL if there was none. */
void hpt_record_exchange(hpt_target *target, const hpt_call *call, const hpt_wire *wire,
                         const GPtrArray *parts, const json_t *response);

/* A request (new) that is not sent now, with the keys of an exchange; NULL if it cannot be made. */
json_t *hpt_record_unsent(hpt_route *route, const json_t *arguments, bool as_other_user);

/* "$HIPPOTHESIS_..." (new): where an exported program reads a secret part from. */
char *hpt_record_variable(const hpt_auth_part *part, bool as_other_user);

#endif
