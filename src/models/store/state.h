/*
 * The state behind crud.h. A model has `things` by label, `refused` creates, the `initial` value
 * and what is `learnt` of each "kind.field", and `notes` for the user. A thing has:
 *
 *     kind, parent, address, refers, sent
 *     state      live; gone; maybe (either); or implied (gone, and then written beneath)
 *     follows    the ids of its kind that were deleted before it was made
 *     replaced   a newer thing has its address
 *     wild       it may have children that the model knows nothing of
 *     inherited  of a copy: by kind, its source's children as they were
 *     used       its fields are no longer those of a new thing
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

#define HPT_EACH_THING(crud, label, thing) \
    json_object_foreach (json_object_get((crud).model, "things"), label, thing)

/* All are borrowed, and NULL for NULL. */
json_t *hpt_crud_thing(hpt_crud crud, const char *label);
json_t *hpt_crud_parent(hpt_crud crud, const json_t *thing);
json_t *hpt_crud_fields(const json_t *thing);
const json_t *hpt_crud_kind(hpt_crud crud, const json_t *thing);
const json_t *hpt_crud_traits(hpt_crud crud, const json_t *thing, const char *field);
const json_t *hpt_crud_id(const json_t *thing);

/* What we wrote to a thing, by field (new). */
json_t *hpt_crud_values(const json_t *thing);

bool hpt_flag(const json_t *object, const char *key);
void hpt_set_flag(json_t *object, const char *key, bool value);
bool hpt_crud_is(const json_t *thing, const char *state);
bool hpt_crud_is_singleton(hpt_crud crud, const json_t *thing);
void hpt_crud_set_state(json_t *thing, const char *state);

/* Whether two things are of one kind and under parents with one address. */
bool hpt_crud_are_siblings(hpt_crud crud, const json_t *a, const json_t *b);

/* Marks a thing as gone, with what it owned. */
void hpt_crud_bury(hpt_crud crud, const char *label);

/* Leaves a note for the user, once a run. */
void hpt_crud_note(hpt_crud crud, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Judges what a read, or a list if `listed`, shows of a thing's fields, and learns from it. */
hpt_verdict hpt_crud_judge(hpt_crud crud, json_t *thing, const json_t *item, bool listed);

/* Stops checking the fields that differ between two reads with no write between them. */
void hpt_crud_learn_volatile(hpt_crud crud, json_t *thing, const json_t *first,
                             const json_t *second);

/* How many telling values that we wrote to a thing an item has; -1 if it has another for one. */
int hpt_crud_resemblance(hpt_crud crud, const json_t *thing, const json_t *item);

/* Whether a thing, or one above it, was `switched`. */
bool hpt_crud_may_be_hidden(hpt_crud crud, const json_t *thing);

#endif
