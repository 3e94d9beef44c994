/* A dialect's own words for routes, fields and states. Handlers speak only the catalog's. */
#ifndef HPT_SANDBOX_VOCABULARY_H
#define HPT_SANDBOX_VOCABULARY_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

/* Changes the `path`, `method` and `responses` of an operation object. */
void hpt_sb_move_operation(const hpt_sb_dialect *dialect, const char *service, json_t *operation);

/* Rewords the fields and states in all or part of a service's document, in place. */
void hpt_sb_reword_document(const hpt_sb_dialect *dialect, const char *service, json_t *part);

/* Puts a call's query and body into the catalog's words, and its reply into the dialect's. */
void hpt_sb_reword_request(hpt_sb_call *call, const hpt_operation *operation);
void hpt_sb_reword_reply(hpt_sb_call *call, const hpt_operation *operation);

#endif
