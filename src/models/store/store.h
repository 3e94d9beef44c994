/*
 * The model of any store of nested things: the laws of docs/inference.md. It is told what each
 * step sent and saw, and keeps for each thing what a read must now return.
 *
 * What is fixed about the resources comes in `kinds`, by name:
 *
 *     id          the field that shows a thing's id
 *     singleton   each parent has exactly one
 *     nested      its address starts with its parent's
 *     named       the client chooses the id
 *     orphans     its things may outlive their parent
 *     lags        any read may return an earlier state
 *     open        it may have any field; otherwise only `fields` are checked
 *     overlaps    the singletons that show some of the same state
 *     not_copied  the fields and child kinds that a copy need not have
 *     unchecked   what to say of the fields that are not among `fields`
 *     fields      by name, their traits:
 *         default      the declared one
 *         ignored      never checked
 *         normalised   whatever the first read after a write returns is right
 *         kept         named like a timestamp or a counter that the server keeps
 *         switch       a flag or a state, which may hide a thing or its children
 *         countable    a number, flag or enum, which writes to children may move
 *         name, slug   it names the thing; it is made from a name
 *         single       a 32-bit float
 *         late         a create cannot set it
 *         coupled      the other fields whose writing may change it
 */
#ifndef HPT_MODELS_STORE_STORE_H
#define HPT_MODELS_STORE_STORE_H

#include <hippothesis/json.h>
#include <hippothesis/verdict.h>

typedef struct hpt_crud {
    json_t *model;
    const json_t *kinds;
} hpt_crud;

json_t *hpt_crud_new(void);

/* The label of the singleton of this kind under a parent (may be NULL). The model owns it. */
const char *hpt_crud_singleton(hpt_crud crud, const char *kind, const char *parent);

/* Comes before each write, accepted or not. */
void hpt_crud_begin_write(hpt_crud crud);

/* A write that the server accepted. Everything is borrowed. */
typedef struct hpt_write {
    const json_t *fields;  /* what was sent; NULL if it is not known how it will read */
    const json_t *unknown; /* an array of the names that were sent, but not as values to be read */
    const json_t *refers;  /* an array of the labels of things whose ids were sent */
    bool replaces;         /* it stands for the whole thing, and may create or overwrite it */
    bool merges;           /* nested objects keep the members that it does not name */
    bool deferred;         /* it was only taken on, and may yet come to nothing */
    bool claims_new;       /* the answer says that the thing did not exist before */
} hpt_write;

/* A new thing. The verdict is a refusal if a live thing has that address, so that none was made. */
hpt_verdict hpt_crud_create(hpt_crud crud, const char *kind, const char *label, const char *parent,
                            const json_t *address, const hpt_write *write);

/* The same for a copy of `source`. With no `parent` it lies beside its source. */
hpt_verdict hpt_crud_copy(hpt_crud crud, const char *source, const char *label, const char *parent,
                          const json_t *address, const hpt_write *write);

/* A create that was refused; `as_duplicate` if the answer says that such a thing exists. */
hpt_verdict hpt_crud_create_refused(hpt_crud crud, const char *kind, const char *parent,
                                    const json_t *fields, bool as_duplicate);

/* A create or a copy that may have made something at an address that is not known. */
void hpt_crud_create_lost(hpt_crud crud, const char *kind);

hpt_verdict hpt_crud_update(hpt_crud crud, const char *label, const hpt_write *write);

/* Deletes a thing, or resets a singleton. */
void hpt_crud_delete(hpt_crud crud, const char *label);

/* A write whose effect is not understood. */
void hpt_crud_act(hpt_crud crud, const char *label);

/* A write that was sent through another parent than the thing's own, and accepted. */
void hpt_crud_stray(hpt_crud crud, const char *label);

/* A read. `item` is NULL for "not found". `again` is NULL, or a second read straight after it. */
hpt_verdict hpt_crud_read(hpt_crud crud, const char *label, const json_t *item,
                          const json_t *again);

/* What a read through another parent returned. */
hpt_verdict hpt_crud_read_stray(hpt_crud crud, const char *label, const json_t *item);

/* A list's items, which are all of them if `whole`. */
hpt_verdict hpt_crud_list(hpt_crud crud, const char *kind, const char *parent, const json_t *items,
                          bool whole);

/* Whether a thing is deleted; whether its parent is. */
bool hpt_crud_is_deleted(hpt_crud crud, const char *label);
bool hpt_crud_is_orphan(hpt_crud crud, const char *label);

/* False once another thing has taken this one's address. */
bool hpt_crud_is_addressable(hpt_crud crud, const char *label);

/* Whether a write to a thing, or beneath it, cannot reach somebody else's thing with a reused id.
 */
bool hpt_crud_is_ours(hpt_crud crud, const char *label);

/* Whether `parent` is surely a wrong way to the thing. */
bool hpt_crud_is_stray(hpt_crud crud, const char *label, const char *parent);

/* Of each thing of this kind: its `id`, what was `sent` to create it, and its `values`. New. */
json_t *hpt_crud_precedents(hpt_crud crud, const char *kind);

/* Something that the model has learnt and not yet told (borrowed), or NULL. */
const char *hpt_crud_news(hpt_crud crud);

#endif
