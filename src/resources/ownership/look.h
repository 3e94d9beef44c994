/*
 * Looking at what a ledger entry's address holds now. These requests are no part of the step that
 * they are made for: they give it no verdict, and do not count as its last.
 */
#ifndef HPT_RESOURCES_OWNERSHIP_LOOK_H
#define HPT_RESOURCES_OWNERSHIP_LOOK_H

#include "resources/ownership/entry.h"
#include "resources/requests/result.h"

typedef enum hpt_sight {
    HPT_SIGHT_NONE,    /* there is no way to look, or no usable response */
    HPT_SIGHT_ABSENT,  /* nothing */
    HPT_SIGHT_OTHER,   /* something with no sign of being ours */
    HPT_SIGHT_UNCLEAR, /* something made when ours was but changed, or with nothing to compare */
    HPT_SIGHT_ALIKE,   /* something with the values that ours was last seen to have */
    HPT_SIGHT_OURS,    /* something that carries the run's namespace, or has a unique address */
} hpt_sight;

/* Reads the instance, or else finds it in its list. `item` gets what was there (new), or NULL. */
hpt_sight hpt_look(hpt_target *target, const json_t *entry, json_t **item);

/* What an item at the entry's address is to it. */
hpt_sight hpt_sight_of(const json_t *entry, const json_t *found);

/* What the response to a read of the instance shows. `item` is as above. */
hpt_sight hpt_sight_in(const json_t *entry, const json_t *response, json_t **item);

typedef enum hpt_purpose {
    HPT_LOOK_FOR_PROOF,     /* of what exists, which a resource's `search` cannot give */
    HPT_LOOK_FOR_NEW,       /* items */
    HPT_LOOK_FOR_LEFTOVERS, /* which is worth more pages */
} hpt_purpose;

/* The observation (new) of the list that an entry's instance is in; NULL if there is none. */
json_t *hpt_look_at_list(hpt_target *target, const json_t *entry, hpt_purpose purpose);

/* Whether such a list is one page, of a round length or hinting at more, and was never longer. */
bool hpt_list_may_be_cut(hpt_target *target, const json_t *entry, const json_t *listed);

/* Whether, besides, it has stayed at that length after a create, and lacked what was made. */
bool hpt_list_is_cut(hpt_target *target, const json_t *entry, const json_t *listed);

/* A listed item's id (borrowed), and the item (borrowed) with an id. Each may be NULL. */
json_t *hpt_listed_id(const json_t *entry, const json_t *item);
json_t *hpt_listed_item(const json_t *entry, const json_t *items, const json_t *id);

/* Whether an id is a number below that of some item, as an old instance's would be. */
bool hpt_lists_higher_id(const json_t *entry, const json_t *items, const json_t *id);

/* Whether an item is marked as deleted. */
bool hpt_shows_mark(const json_t *entry, const json_t *item);

/* Whether what a look showed is no live instance of ours. */
bool hpt_shows_gone(const json_t *entry, hpt_sight sight, const json_t *item);

#endif
