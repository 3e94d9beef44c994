/* The switches that change the shape of requests and answers: lists, envelope, spelling, statuses.
 */
#ifndef HPT_SANDBOX_RESHAPE_H
#define HPT_SANDBOX_RESHAPE_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

/* Makes an operation object of the document `root` declare what the two below take and give. */
void hpt_sb_reshape_operation(const hpt_sb_dialect *dialect, const json_t *root, json_t *operation);

/* Puts a call's body into the catalog's shape, and its reply into the dialect's. */
void hpt_sb_reshape_request(hpt_sb_call *call, const hpt_operation *operation);
void hpt_sb_reshape_reply(hpt_sb_call *call, const hpt_operation *operation);

#endif
