/*
 * The ledger: what has been created and not yet deleted. Each create is in a file before it is
 * sent, so that `sweep` can finish after a kill. docs/safety.md describes the format.
 *
 * An entry is an object of service, url, run (its namespace), operation, params and body: the
 * request that deletes the instance. While the server's id is unknown it also has "find", with the
 * id_param, id_at, list, name_at and name of hpt_undo. There, "list_params" are the list's
 * parameters if they differ. resources/ownership/entry.h makes entries, and reads their further
 * keys.
 */
#ifndef HPT_CLIENTS_HTTP_LEDGER_H
#define HPT_CLIENTS_HTTP_LEDGER_H

#include "util/json.h"

typedef struct hpt_ledger hpt_ledger;

/* Its file is made in `folder` with the first entry, and stays locked. NULL keeps no file. */
hpt_ledger *hpt_ledger_new(const char *folder);

/*
 * Takes over the file of a process that has ended. Returns NULL with no error if that process is
 * still running; `in_use` then gets its open entries.
 */
hpt_ledger *hpt_ledger_adopt(const char *path, json_t *in_use, GError **error);

/* Removes the file if no entry is open. */
void hpt_ledger_free(hpt_ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_ledger, hpt_ledger_free)

bool hpt_ledger_has(hpt_ledger *ledger, const json_t *entry);

/* Opens an entry (borrowed), unless an equal one is open. */
bool hpt_ledger_open(hpt_ledger *ledger, const json_t *entry, GError **error);
void hpt_ledger_close(hpt_ledger *ledger, const json_t *entry);

/* The open entries of one run, or with NULL of all, as a new array: newest, so children, first. */
json_t *hpt_ledger_entries(hpt_ledger *ledger, const char *run);

/* Those of a run that have `value` among their params, in no order. Do not change an entry. */
json_t *hpt_ledger_entries_with(hpt_ledger *ledger, const char *run, const json_t *value);

#endif
