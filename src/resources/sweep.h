/* Finding what earlier runs left behind. Each leftover is a ledger entry. */
#ifndef HPT_RESOURCES_SWEEP_H
#define HPT_RESOURCES_SWEEP_H

#include "clients/http/client.h"

typedef struct hpt_sweep {
    hpt_client *client;
    const char *ledger_folder;
    double older_than_hours;
    bool dry_run;

    /* Called for each leftover with "deleted", "found" (in a dry run) or "kept". Leaks go to the
     * results. */
    void (*tell)(void *data, const char *status, const char *what);
    void *data;
} hpt_sweep;

/*
 * Deletes what the ledgers of ended processes hold; then, on the Marqo services, what has a name
 * of ours and is old enough. It touches nothing that a running process's ledger holds.
 */
bool hpt_sweep_run(const hpt_sweep *sweep, GError **error);

#endif
