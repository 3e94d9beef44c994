/*
 * Ledger entries: how to delete an instance, and how to tell that it is still the one that a run
 * made. docs/safety.md has their keys. Entries are never edited, since the ledger knows them by
 * value.
 */
#ifndef HPT_RESOURCES_OWNERSHIP_ENTRY_H
#define HPT_RESOURCES_OWNERSHIP_ENTRY_H

#include "clients/http/client.h"
#include "resources/description/description.h"

/* The entry (new) for an undo of a request on this route, taking its values; NULL for no undo. */
json_t *hpt_entry_for_undo(hpt_target *target, const hpt_route *route, hpt_undo undo);

/*
 * The entry (new) for an instance whose id is not known yet. `home` is its parent's address, and
 * `name` (may be NULL) what to call it in a report.
 */
json_t *hpt_entry_for_resource(hpt_target *target, hpt_service *service,
                               const hpt_resource *resource, const json_t *home,
                               const json_t *name);

/* The same entry (new), now that the id is known; or with one key set, or removed by NULL. */
json_t *hpt_entry_with_id(const json_t *entry, json_t *id);
json_t *hpt_entry_with(const json_t *entry, const char *key, json_t *taken);

/* Whether its id is still to be found; whether it is of a described resource, and no undo. */
bool hpt_entry_is_search(const json_t *entry);
bool hpt_entry_is_described(const json_t *entry);

/* Whether the other user made it, and is the one to look for it and to delete it. */
#define HPT_ENTRY_OTHER_USER "other_user"
bool hpt_entry_is_other_users(const json_t *entry);

/* Whether its address can be nobody else's, whatever has happened since it was made. */
bool hpt_entry_is_unique(const json_t *entry);

/* Whether an id is so long and so random that no server gives it out twice. Numbers never are. */
bool hpt_id_is_unique(const json_t *id);

/* Whether a member holds its object's own fields, as `attributes` does in JSON:API. */
bool hpt_is_wrapper(const char *key, const json_t *value);

/*
 * Whether a text, or a text field of an object or of its wrappers, carries a run's namespace, in
 * any letter case and with any punctuation.
 */
bool hpt_carries_namespace(const json_t *value, const char *run);

/* That text (borrowed), or NULL. */
json_t *hpt_marked_field(const json_t *value, const char *run);

/* The route that an entry names at a JSON pointer, or NULL. */
hpt_route *hpt_entry_route(hpt_client *client, const json_t *entry, const char *pointer);

/* An entry in words (new). */
char *hpt_entry_describe(const json_t *entry);

#endif
