/*
 * The model of any store of nested instances: the laws of docs/inference.md. It is told what each
 * step sent and saw, and keeps for each instance what a read must now return.
 *
 * What is fixed about the resources comes in `kinds`, by name:
 *
 *     id          the field that shows an instance's id
 *     singleton   each parent has exactly one
 *     nested      its address starts with its parent's
 *     named       the client chooses the id
 *     orphans     its instances may outlive their parent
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
 *         switch       a flag or a state, which may hide an instance or its children
 *         countable    a number, flag or enum, which writes to children may move
 *         name, slug   it names the instance; it is made from a name
 *         single       a 32-bit float
 *         late         a create cannot set it
 *         coupled      the other fields whose writing may change it
 */
#ifndef HPT_MODELS_STORE_STORE_H
#define HPT_MODELS_STORE_STORE_H

#include <hippothesis/json.h>
#include <hippothesis/verdict.h>

typedef struct hpt_store {
    json_t *model;
    const json_t *kinds;
} hpt_store;

json_t *hpt_store_new(void);

/* The label of the singleton of this kind under a parent (may be NULL). The model owns it. */
const char *hpt_store_singleton(hpt_store store, const char *kind, const char *parent);

/* Comes before each write, accepted or not. */
void hpt_store_begin_write(hpt_store store);

/* A write that the server accepted. Everything is borrowed. */
typedef struct hpt_write {
    const json_t *fields;  /* what was sent; NULL if it is not known how it will read */
    const json_t *unknown; /* an array of the names that were sent, but not as values to be read */
    const json_t *refers;  /* an array of the labels of instances whose ids were sent */
    bool replaces;         /* it stands for the whole instance, and may create or overwrite it */
    bool merges;           /* nested objects keep the members that it does not name */
    bool deferred;         /* it was only taken on, and may yet come to nothing */
    bool claims_new;       /* the response says that the instance did not exist before */
} hpt_write;

/* A new instance. The verdict is a refusal if a live instance has that address, so that none was
 * made. */
hpt_verdict hpt_store_create(hpt_store store, const char *kind, const char *label,
                             const char *parent, const json_t *address, const hpt_write *write);

/* The same for a copy of `source`. With no `parent` it lies beside its source. */
hpt_verdict hpt_store_copy(hpt_store store, const char *source, const char *label,
                           const char *parent, const json_t *address, const hpt_write *write);

/* A create that was refused; `as_duplicate` if the response says that such an instance exists. */
hpt_verdict hpt_store_create_refused(hpt_store store, const char *kind, const char *parent,
                                     const json_t *fields, bool as_duplicate);

/* A create or a copy that may have made something at an address that is not known. */
void hpt_store_create_lost(hpt_store store, const char *kind);

hpt_verdict hpt_store_update(hpt_store store, const char *label, const hpt_write *write);

/* Deletes an instance, or resets a singleton. */
void hpt_store_delete(hpt_store store, const char *label);

/* A write whose effect is not understood. */
void hpt_store_act(hpt_store store, const char *label);

/* A write that was sent through another parent than the instance's own, and accepted. */
void hpt_store_stray(hpt_store store, const char *label);

/* A read. `item` is NULL for "not found". `again` is NULL, or a second read straight after it. */
hpt_verdict hpt_store_read(hpt_store store, const char *label, const json_t *item,
                           const json_t *again);

/* What a read through another parent returned. */
hpt_verdict hpt_store_read_stray(hpt_store store, const char *label, const json_t *item);

/* A list's items, which are all of them if `whole`. */
hpt_verdict hpt_store_list(hpt_store store, const char *kind, const char *parent,
                           const json_t *items, bool whole);

/* Whether an instance is deleted; whether its parent is. */
bool hpt_store_is_deleted(hpt_store store, const char *label);
bool hpt_store_is_orphan(hpt_store store, const char *label);

/* False once another instance has taken this one's address. */
bool hpt_store_is_addressable(hpt_store store, const char *label);

/* Whether a write to an instance, or beneath it, cannot reach somebody else's instance with a
 * reused id.
 */
bool hpt_store_is_ours(hpt_store store, const char *label);

/* Whether `parent` is surely a wrong way to the instance. */
bool hpt_store_is_stray(hpt_store store, const char *label, const char *parent);

/* Of each instance of this kind: its `id`, what was `sent` to create it, and its `values`. New. */
json_t *hpt_store_precedents(hpt_store store, const char *kind);

/* Something that the model has learnt and not yet told (borrowed), or NULL. */
const char *hpt_store_news(hpt_store store);

#endif
