/* Deleting what a run made, seeing that it is gone, and reporting what is not. */
#ifndef HPT_RESOURCES_CLEANUP_CLEANUP_H
#define HPT_RESOURCES_CLEANUP_CLEANUP_H

#include "resources/ownership/holdings.h"

/* Deletes all that a run created: the session's backend, whose data is the client. */
void hpt_cleanup_run(void *client, hpt_target *target);

/* Deletes one of a run's holdings ahead of that. Returns whether it is gone. */
bool hpt_cleanup_one(hpt_scope *scope, hpt_holding *holding);

/*
 * The same for all that a run on one thread has gained since it had `kept` holdings. Returns how
 * many instances are left of those; the run's own cleanup reports them.
 */
guint hpt_cleanup_latest(hpt_scope *scope, guint kept);

/*
 * After the last run: ends the census, and deletes what that shows to be ours. It also tries the
 * leaks once more, and takes those that are gone by now out of the results.
 */
void hpt_cleanup_session(hpt_client *client);

/*
 * Deletes the instances of entries that an ended process left, newest first, and reports the leaks.
 * Returns a holding (new) for each entry, in order, and then one for each instance that was found.
 */
GPtrArray *hpt_cleanup_entries(hpt_scope *scope, const json_t *entries);

#endif
