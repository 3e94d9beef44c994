/*
 * A fresh look at the run's instances, for business rules to be held against. A step's call takes
 * it, and it is that step's observation. Its check then leaves out what the model knows to be gone.
 */
#ifndef HPT_MACHINES_BUSINESS_SNAPSHOT_H
#define HPT_MACHINES_BUSINESS_SNAPSHOT_H

#include "machines/business/business.h"
#include "models/store/store.h"

/* Reads one instance (new). It is null if there is none, and NULL if the service would not say. */
json_t *hpt_read_at(hpt_target *target, const hpt_business *business, const hpt_resource *resource,
                    const json_t *address);

/*
 * The observation (new) of a list under the address `home`. `inputs` (may be NULL) are query
 * parameters, or fields of its body. `size` is as for hpt_instance_list().
 */
json_t *hpt_list_at(hpt_target *target, const hpt_business *business, const hpt_resource *resource,
                    const json_t *home, const json_t *inputs, json_int_t size);

/* The operation that shows a resource's instances, or NULL. */
const hpt_operation *hpt_shown_by(const hpt_resource *resource);

/* Reads (new) each of the run's instances of a resource, and all else that is mentioned. */
json_t *hpt_snapshot_take(hpt_target *target, const hpt_business *business,
                          const hpt_resource *resource, const hpt_mentions *mentions);

/* One instance in a snapshot. All is borrowed. */
typedef struct hpt_sighting {
    const json_t *address, *home;
    const json_t *item;
    const json_t *children; /* by resource: an array, or null if they could not all be read */
    const char *label;      /* or else the name of its resource */
} hpt_sighting;

/* The one at an address. Its item is NULL if there is none. It has no label. */
hpt_sighting hpt_snapshot_at(const json_t *snapshot, const hpt_resource *resource,
                             const json_t *address);

/* A snapshot beside the model. Pure. */
typedef struct hpt_scene {
    const hpt_business *business;
    hpt_store store;
    const json_t *snapshot;
} hpt_scene;

/* A new array of an hpt_sighting for each live instance of a resource that was seen. */
GArray *hpt_scene_live(const hpt_scene *scene, const hpt_resource *resource);
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `each` */
#define HPT_EACH_SIGHTING(sightings, each)                                                        \
    for (const hpt_sighting *each = (const void *)(sightings)->data;                              \
         each && each < (const hpt_sighting *)(const void *)(sightings)->data + (sightings)->len; \
         each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * A rule's `self`, `children` and `all` for an instance (new). NULL if some that it mentions may be
 * missing from them: after a lost create, a list with no end, or a read that failed.
 */
json_t *hpt_scene_variables(const hpt_scene *scene, const hpt_business_rule *rule,
                            const hpt_sighting *sighting);

/* The label of the model's instance at an address, or else the name of its resource. */
const char *hpt_label_at(const hpt_business *business, hpt_store store,
                         const hpt_resource *resource, const json_t *address);

#endif
