/* For the law `isolation`: whether it may be meant that the other user gets at an instance. */
#ifndef HPT_MACHINES_LAWS_SHARING_H
#define HPT_MACHINES_LAWS_SHARING_H

#include "engine/run/session.h"
#include "machines/laws/law.h"

#define HPT_ISOLATION "isolation"

/* Keeps account of the writes that may have opened an instance to others. */
void hpt_sharing_follow(const hpt_write_seen *seen);

/* Whether an instance is live, and no write has said that it is for others too. */
bool hpt_is_kept_private(hpt_store store, const char *label);

/*
 * Whether that may be so although no write said it. `is_open` says that every route which shows
 * the instance to the first user shows it to the other.
 */
bool hpt_may_be_shared(hpt_store store, const char *label, bool is_open);

/* A failure of the law. `remedy` is the `shared` of `resource` that would allow what was seen. */
hpt_verdict hpt_breach(const hpt_resource *resource, hpt_sharing remedy, const char *path,
                       const json_t *observed, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Asks whether a resource is meant to be shared so: of the session, or if that is NULL in a pass.
 */
hpt_verdict hpt_ask_if_shared(hpt_session *session, const hpt_resource *resource,
                              hpt_sharing sharing);

#endif
