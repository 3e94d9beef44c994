/* Telling a step's journal what a write made, so that an exported program can delete it. */
#ifndef HPT_RESOURCES_OWNERSHIP_RECORD_MADE_H
#define HPT_RESOURCES_OWNERSHIP_RECORD_MADE_H

#include "resources/ownership/entry.h"

/*
 * Adds to the `makes` of an exchange (may be NULL) the instance of a ledger entry. `id` is NULL if
 * the server gave none, as when it refused. `id_at` (may be NULL) is where a response would have
 * it.
 */
void hpt_record_made(hpt_target *target, json_t *exchange, const json_t *entry, json_t *id,
                     const char *id_at);

#endif
