/* Finding what earlier runs left behind. Each leftover is a ledger entry. */
#ifndef HPT_RESOURCES_CLEANUP_SWEEP_H
#define HPT_RESOURCES_CLEANUP_SWEEP_H

#include "clients/http/client.h"

/* A list in which leftovers can be found by name, and how to delete one: see hpt_undo. */
typedef struct hpt_named_list {
    const char *list, *name_at, *created_at;
    const char *operation, *id_param, *id_at;
    const char *within;                   /* the preset that it lies under, or NULL */
    bool (*is_going)(const json_t *item); /* its delete is under way; may be NULL */
} hpt_named_list;

typedef struct hpt_sweep {
    hpt_client *client;
    const char *ledger_folder;
    double older_than_hours;
    bool dry_run;

    /* Told "deleted", "gone", "kept" or, in a dry run, "found". Leaks go to the results. */
    void (*tell)(void *data, const char *status, const char *what);
    void *data;
    const hpt_named_list *lists; /* NULL, or ends with a NULL list */
    const hpt_client *other;     /* a deployment that gets a sweep of its own; or NULL */
} hpt_sweep;

/*
 * Deletes what the ledgers of ended processes hold; then, in the lists, what has a name
 * of ours and is old enough. It touches nothing that a running process's ledger holds.
 */
bool hpt_sweep_run(const hpt_sweep *sweep, GError **error);

#endif
