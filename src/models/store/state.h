/*
 * The state behind store.h. A model has `things` by label, `refused` creates, the `initial` value
 * and what is `learnt` of each "kind.field", and `notes` for the user. An instance has:
 *
 *     kind, parent, address, refers, sent
 *     state      live; gone; maybe (either); or implied (gone, and then written beneath)
 *     follows    the ids of its kind that were deleted before it was made
 *     replaced   a newer instance has its address
 *     wild       it may have children that the model knows nothing of
 *     inherited  of a copy: by kind, its source's children as they were
 *     used       its fields are no longer those of a new instance
 *     switched   an action, or a write to a flag or a state, may have hidden it
 *     read, listed, strayed   what has happened to it
 *     fields     by name:
 *         value    what a read must return, if that is known
 *         ours     we wrote it; otherwise the server chose it
 *         fresh    it has not been read since it was written, or `copied`
 *         newest   the last write of all wrote it
 *         loose    it may have changed as a side effect
 *         was      earlier values; `was_unknown` if one was never seen
 *         overwrote  the value of ours that it took the place of
 *         shun     a value that it has lost, and `why`
 */
#ifndef HPT_MODELS_STORE_STATE_H
#define HPT_MODELS_STORE_STATE_H

#include "models/store/store.h"

#include <glib.h>

#define HPT_EACH_INSTANCE(store, label, instance) \
    json_object_foreach (json_object_get((store).model, "things"), label, instance)

/* All are borrowed, and NULL for NULL. */
json_t *hpt_store_instance(hpt_store store, const char *label);
json_t *hpt_store_parent(hpt_store store, const json_t *instance);
json_t *hpt_store_fields(const json_t *instance);
const json_t *hpt_store_kind(hpt_store store, const json_t *instance);
const json_t *hpt_store_traits(hpt_store store, const json_t *instance, const char *field);
const json_t *hpt_store_id(const json_t *instance);

/* What we wrote to an instance, by field (new). */
json_t *hpt_store_values(const json_t *instance);

bool hpt_flag(const json_t *object, const char *key);
void hpt_set_flag(json_t *object, const char *key, bool value);
bool hpt_store_is(const json_t *instance, const char *state);
bool hpt_store_is_singleton(hpt_store store, const json_t *instance);
void hpt_store_set_state(json_t *instance, const char *state);

/* Whether two instances are of one kind and under parents with one address. */
bool hpt_store_are_siblings(hpt_store store, const json_t *a, const json_t *b);

/* Marks an instance as gone, with what it owned. */
void hpt_store_bury(hpt_store store, const char *label);

/* Leaves a note for the user, once a run. */
void hpt_store_note(hpt_store store, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Judges what a read, or a list if `listed`, shows of an instance's fields, and learns from it. */
hpt_verdict hpt_store_judge(hpt_store store, json_t *instance, const json_t *item, bool listed);

/* Stops checking the fields that differ between two reads with no write between them. */
void hpt_store_learn_volatile(hpt_store store, json_t *instance, const json_t *first,
                              const json_t *second);

/* How many telling values that we wrote to an instance an item has; -1 if it has another for one.
 */
int hpt_store_resemblance(hpt_store store, const json_t *instance, const json_t *item);

/* Whether an instance, or one above it, was `switched`. */
bool hpt_store_may_be_hidden(hpt_store store, const json_t *instance);

#endif
