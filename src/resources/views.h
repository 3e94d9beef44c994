/* What each of the two users sees of an instance that the first has made. */
#ifndef HPT_RESOURCES_VIEWS_H
#define HPT_RESOURCES_VIEWS_H

#include "resources/client.h"

/* An instance of a run. Everything is borrowed. */
typedef struct hpt_instance {
    hpt_service *service;
    const hpt_resource *resource;
    const char *label; /* of a singleton: its parent's, or NULL */
} hpt_instance;

/* The response (new) to its read, with these further headers (may be NULL); or NULL. */
json_t *hpt_instance_read(hpt_target *target, hpt_instance which, const json_t *headers);

/* The instance (borrowed) in such a response, or NULL. */
json_t *hpt_item_read(const hpt_resource *resource, const json_t *response);

/*
 * The instance (new) as its read shows it, or with no read its list; NULL if it is not shown. Like
 * those below, these requests are no part of a divergence.
 */
json_t *hpt_instance_now(hpt_target *target, hpt_instance which);

typedef enum hpt_view {
    HPT_VIEW_UNKNOWN,
    HPT_VIEW_HIDDEN,
    HPT_VIEW_SHOWN,
    HPT_VIEW_THEIRS, /* ids count for each user, and the other has an instance with this one */
} hpt_view;

/* Whether an item that the other user was shown is `ours`, and not one with the same id. */
bool hpt_is_same_instance(const hpt_target *target, const json_t *ours, const json_t *theirs);

/* What the other user's response to a read shows, where the first user's showed `ours`. */
hpt_view hpt_view_in(hpt_target *target, hpt_instance which, const json_t *ours,
                     const json_t *response);

/* What the other user finds at its address: by a read, or with none in its list. */
hpt_view hpt_other_users_view(hpt_target *target, hpt_instance which, const json_t *ours);

/* Whether its list shows it to the first user and not to the other. */
bool hpt_list_hides(hpt_target *target, hpt_instance which);

#endif
