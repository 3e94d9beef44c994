/*
 * A dialect is the same services with other routes and spellings, as a real stack will have them.
 * Handlers speak only the catalog's. Wherever a dialect is taken, NULL is the catalog's.
 */
#ifndef HPT_SANDBOX_DIALECT_H
#define HPT_SANDBOX_DIALECT_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

typedef struct hpt_sb_dialect hpt_sb_dialect;

/* Sets `dialect` (borrowed) to the one with this name, which may be NULL. */
bool hpt_sb_dialect_find(const char *name, const hpt_sb_dialect **dialect, GError **error);

/* Changes the `path`, `method` and `responses` of an operation object. */
void hpt_sb_dialect_move(const hpt_sb_dialect *dialect, json_t *operation);

/* Respells the fields and states in all or part of a service's document, in place. */
void hpt_sb_dialect_respell(const hpt_sb_dialect *dialect, const char *service, json_t *part);

/* Puts a call's query and body into the catalog's words, and its reply into the dialect's. */
void hpt_sb_dialect_hear(const hpt_sb_dialect *dialect, const hpt_operation *operation,
                         hpt_sb_call *call);
void hpt_sb_dialect_say(const hpt_sb_dialect *dialect, const hpt_operation *operation,
                        hpt_sb_reply *reply);

#endif
