/*
 * What the catalog's writes name, and how each is undone. A *place* is a JSON pointer into the
 * arguments, in which * stands for every element of an array.
 */
#ifndef HPT_MACHINES_MARQO_STATELESS_WRITES_H
#define HPT_MACHINES_MARQO_STATELESS_WRITES_H

#include "clients/http/client.h"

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

/* A new array of the values themselves at a place, which may be NULL. So may `whole`. */
json_t *hpt_values_at(const json_t *arguments, const char *place, bool *whole);

/* Sends a catalog operation, with what it creates in the ledger first. */
json_t *hpt_recipe_send(hpt_target *target, hpt_call call);

#endif
