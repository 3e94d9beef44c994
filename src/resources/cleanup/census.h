/*
 * What a server makes by itself in response to our writes. The top-level lists are read before the
 * first create and after the last cleanup, and what is new and belonged to no run is reported.
 */
#ifndef HPT_RESOURCES_CLEANUP_CENSUS_H
#define HPT_RESOURCES_CLEANUP_CENSUS_H

#include "resources/description/selection.h"

typedef struct hpt_census hpt_census;

/* Gives the client a census of the selected lists. Without one, the calls below do nothing. */
hpt_census *hpt_census_new(hpt_client *client, const hpt_selection *selection);
void hpt_census_free(hpt_census *census);

/* Reads the lists, the first time that it is called. */
void hpt_census_begin(hpt_target *target);

/* Notes a ledger entry that cleanup has dealt with, whether or not its instance has gone. */
void hpt_census_account_for(hpt_client *client, const json_t *entry);

/*
 * Reads the lists again. Returns an entry (new) for each new item that carries a run's namespace.
 * One that holds the id of an instance of ours is reported as a leak, and any other in a warning.
 */
json_t *hpt_census_end(hpt_scope *scope, hpt_client *client);

/*
 * Afterwards: whether a create of an entry's resource cannot have made anything. Each call that
 * returns false uses up one of the items that its list has gained without explanation.
 */
bool hpt_census_rules_out(hpt_client *client, const json_t *entry);

#endif
