/* What the catalog's writes name, and how each is undone. */
#ifndef HPT_MACHINES_MARQO_STATELESS_WRITES_H
#define HPT_MACHINES_MARQO_STATELESS_WRITES_H

#include "clients/http/client.h"
#include "machines/marqo/stateless/places.h"

/* How to delete what an operation creates: see hpt_undo. With no `param`, by a list of ids. */
typedef struct hpt_recipe_undo {
    const char *operation, *param, *id_at, *list, *name_at;
} hpt_recipe_undo;

typedef struct hpt_catalog_write {
    const char *id;
    const char *names; /* the place of what it creates or deletes, to start with the namespace */
    const hpt_recipe_undo *undo;
} hpt_catalog_write;

/* All NULL for an operation that names nothing. */
hpt_catalog_write hpt_catalog_write_of(const char *id);

/* Sends a catalog operation, with what it creates in the ledger and the budget first. */
json_t *hpt_recipe_send(hpt_target *target, hpt_call call);

#endif
