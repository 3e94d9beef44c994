/* The entity tags that a run has seen, for the three laws of conditional requests. */
#ifndef HPT_MACHINES_LAWS_TAGS_H
#define HPT_MACHINES_LAWS_TAGS_H

#include "machines/laws/law.h"

/* That law keeps each instance's latest tag in the model, and whether it has had another. */
#define HPT_ETAG_LAW "etag-follows-representation"
#define HPT_TAG "tag"
#define HPT_HAD_OTHER_TAG "had another"

/* Whether a resource's reads are known to give tags. */
bool hpt_has_tags(const hpt_resource *resource);

/* The tag (new) in a successful response, as a text; or NULL. */
json_t *hpt_tag_in(const hpt_resource *resource, const json_t *response);

/* By weak comparison. False if either is NULL. */
bool hpt_same_tag(const json_t *a, const json_t *b);

/* Preconditions: a read has shown a tag of the step's instance; it is live, and has had two. */
bool hpt_knows_tag(hpt_store store, const hpt_step *step);
bool hpt_knows_stale_tag(hpt_store store, const hpt_step *step);

/* For calls, which do not see the model: keeps the tag of an ordinary read. */
void hpt_tags_note(hpt_target *target, const hpt_step *step, const json_t *response);

/* The tag (borrowed) that the latest such read of the step's instance had, or NULL. */
const json_t *hpt_latest_tag(hpt_target *target, const hpt_step *step);

/* One (borrowed) that the instance had before it first had `current`, or NULL. */
const json_t *hpt_tag_before(hpt_target *target, const hpt_step *step, const json_t *current);

#endif
