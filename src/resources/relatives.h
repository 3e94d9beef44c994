/* The instances that a run has made, how they are related, and what the service shows of them. */
#ifndef HPT_RESOURCES_RELATIVES_H
#define HPT_RESOURCES_RELATIVES_H

#include "resources/client.h"

/* What a run knows of a label. It is all empty for one that is bound to no instance. */
typedef struct hpt_relative {
    const hpt_resource *resource;
    const json_t *id;
    const char *parent; /* a label, or NULL */
    bool was_deleted;   /* a delete of it was accepted */
    bool may_be_gone;   /* a delete was sent for it, or for something that it needs */
    bool is_gone;       /* a read or a list has said so */
} hpt_relative;

hpt_relative hpt_relative_of(hpt_target *target, const char *label);

/* A new array of a resource's labels, oldest first: at each address, only the latest. */
json_t *hpt_labels_of(hpt_target *target, const hpt_resource *resource);

/* The same of an instance's children and referrers, and of what it and its children refer to. */
json_t *hpt_labels_near(hpt_target *target, const char *label);

/*
 * Whether the run has made an instance that has no label, as it does beside a step in a batch, or
 * to see if ids repeat. With `living`, only one that it has not deleted counts.
 */
bool hpt_has_unlabelled(hpt_target *target, const hpt_resource *resource, bool living);

/* Whether two instances lie under different instances of one resource. Ids may repeat there. */
bool hpt_labels_lie_apart(hpt_target *target, const char *a, const char *b);

/* The label (interned) that an id means in the instance `from`, or NULL if none or several do. */
const char *hpt_label_with_id(hpt_target *target, const hpt_resource *resource, const json_t *id,
                              const char *from);

/*
 * An instance (new) as a read shows it now or, where there is no read, its list. JSON's null if it
 * is not there, and NULL if the service does not say.
 */
json_t *hpt_look_at(hpt_target *target, hpt_service *service, const char *label);

/* All the items (new) of a list, under the parent of this label if it needs one; or NULL. */
json_t *hpt_look_through(hpt_target *target, hpt_service *service, const hpt_resource *resource,
                         const char *parent);

#endif
