/*
 * What any response owes to its operation's declaration, whatever was asked. To one that was
 * only observed, it owes a body that its content type can be read from, and no more.
 */
#ifndef HPT_MACHINES_CHECK_RESPONSE_H
#define HPT_MACHINES_CHECK_RESPONSE_H

#include "openapi/document/document.h"

#include <hippothesis/verdict.h>

/*
 * Pure. Fails (check `schema`) on a body that is not what its content type says, or that breaks the
 * schema declared for its status. A value in the wrong format is a warning, and so is what our own
 * limits leave open. NULL passes.
 */
hpt_verdict hpt_check_body(const hpt_operation *operation, const json_t *response);

/*
 * The same, and the headers. One that is required and missing, or that breaks its schema, fails; in
 * a 4xx or 5xx it is a warning. Further faults are "beside" the first.
 */
hpt_verdict hpt_check_content(const hpt_operation *operation, const json_t *response);

/*
 * The same, and then the status: a success that is not declared fails (check `declaration`), and a
 * refusal that is not declared, other than 400 and 422, is a warning. An operation that declares no
 * response allows any.
 */
hpt_verdict hpt_check_response(const hpt_operation *operation, const json_t *response);

/* The events (new) of a response that passed the above, as event_stream.h has them; or NULL. */
json_t *hpt_response_events(const json_t *response);

#endif
