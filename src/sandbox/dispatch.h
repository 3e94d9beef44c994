/* From an operation to its handler. */
#ifndef HPT_SANDBOX_DISPATCH_H
#define HPT_SANDBOX_DISPATCH_H

#include "sandbox/call.h"

/* The handler of a catalog operation, or NULL. */
const hpt_sb_handler *hpt_sb_handler_of(const char *id);

/* Finds the index that the handler needs, or answers 404; then runs the handler. */
bool hpt_sb_handle(hpt_sb_call *call, const hpt_sb_handler *handler);

#endif
