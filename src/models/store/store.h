/*
 * The model of any store of nested instances: what exists, and what each field should read as.
 * writes.h changes it, fields.h holds it against a read, and machines/laws passes the verdicts.
 *
 * The engine copies and compares models, so a model is a JSON value. Its members are reached only
 * through the keys below. Every pointer is borrowed, and may be NULL, unless a comment says more.
 */
#ifndef HPT_MODELS_STORE_STORE_H
#define HPT_MODELS_STORE_STORE_H

#include "util/behaviour.h"

#include <glib.h>

/* What is fixed about a field. */
typedef struct hpt_traits {
    const char *name;            /* NULL for a field that the document does not declare */
    const json_t *default_value; /* the declared one */
    json_t *coupled;             /* the names of the fields whose writing may change this one */
    bool ignored;                /* never checked */
    bool maybe_write_only;       /* not checked until a read has shown a value that we wrote */
    bool normalised;             /* whatever the first read after a write returns is right */
    bool server_kept;            /* named like a timestamp or a counter */
    bool may_hide;               /* a flag or a state, which may hide an instance or its children */
    bool countable;              /* a number, flag or enum, which writes to children may move */
    bool is_name, is_slug;       /* it names the instance; it is made from a name */
    bool is_float;               /* kept in 32 bits */
    bool is_wide, is_decimal, is_serialised; /* see hpt_comparison */
    bool not_in_create;
    bool resets;         /* a replace that leaves it out declares a default for it */
    unsigned behaviours; /* hpt_behaviour: those that it is known to have */
    unsigned settled;    /* those of them that raise no question */
} hpt_traits;

/* What is fixed about a resource. */
typedef struct hpt_kind {
    const char *name, *id_field;
    const struct hpt_resource *resource; /* for the laws; the model never looks into it */
    hpt_traits *fields;
    size_t field_count;
    json_t *overlaps;     /* by name, the singletons that show some of the same state */
    json_t *unchecked;    /* notes for the user on the fields that are not checked */
    bool singleton;       /* each parent has exactly one */
    bool nested;          /* its address starts with its parent's */
    bool named;           /* the client chooses the id */
    bool orphans;         /* its instances may outlive their parent */
    bool lags;            /* any read may return an earlier state */
    bool open;            /* it may have any field; otherwise only `fields` are checked */
    bool asks;            /* a sane change that is not among a field's behaviours is a question */
    bool asks_of_orphans; /* and so is an instance that outlives its parent */
    bool ignores_missing; /* an update of a deleted instance may be accepted, if it does nothing */
    const json_t *marked; /* see hpt_is_tombstone() */
} hpt_kind;

typedef struct hpt_store {
    json_t *model;
    const hpt_kind *kinds; /* an array */
} hpt_store;

typedef enum hpt_store_key {
    /* Of the model. Fields are known there as "kind.field". */
    HPT_KEY_INSTANCES, /* by label */
    HPT_KEY_HOLDERS,   /* by kind and address: the label of the latest instance there */
    HPT_KEY_DELETED,   /* a set of labels: the instances that were ever deleted */
    HPT_KEY_RECENT,    /* a set of labels: those that may have a newest field, or be cleared */
    HPT_KEY_SUSPECTS,  /* by law: the labels that the last write may have harmed, or true for all */
    HPT_KEY_INITIAL,   /* by field: what it has when nobody has set it */
    HPT_KEY_CHECKED,   /* by field: whether it is checked, where reads have settled that */
    HPT_KEY_QUESTIONS, /* by field: an hpt_store_question that the latest read has raised */
    HPT_KEY_NOTES,     /* by text: whether the user has been told */
    HPT_KEY_LAST_WRITE, /* the name of its operation */
    HPT_KEY_UNTRACKED,  /* it may have instances that we know nothing of; an instance, children */

    /* Of an instance. */
    HPT_KEY_LABEL,
    HPT_KEY_KIND,
    HPT_KEY_STATE,
    HPT_KEY_PARENT,     /* a label */
    HPT_KEY_ADDRESS,    /* the values of its path parameters */
    HPT_KEY_FIELDS,     /* by name */
    HPT_KEY_REFERS,     /* the labels of the instances whose ids it holds */
    HPT_KEY_DEPENDENTS, /* a set of labels: its children, and those that refer to it */
    HPT_KEY_CLEARED,    /* of HPT_KEY_SUSPECTS: it has been made or shown since that write */
    HPT_KEY_INVALID,    /* its create had an invalid field */
    HPT_KEY_SENT,       /* the fields of its create */
    HPT_KEY_FOLLOWS,    /* the ids of its kind that were deleted before it was made */
    HPT_KEY_UNLABELLED, /* by kind's name: children that it should have, though no step made them */
    HPT_KEY_REPLACED,   /* a newer instance has its address */
    HPT_KEY_USED,       /* its fields are no longer those of a new instance */
    HPT_KEY_HIDDEN,     /* an action, or a write to a flag or a state, may have hidden it */
    HPT_KEY_READ,       /* a read has shown it */
    HPT_KEY_LISTED,     /* a list has shown it */

    /* Of a field. */
    HPT_KEY_VALUE,       /* what a read must return, if that is known */
    HPT_KEY_OURS,        /* we wrote it; otherwise the server chose it */
    HPT_KEY_FRESH,       /* it has not been read since it got its value */
    HPT_KEY_NEWEST,      /* the last write of all wrote it */
    HPT_KEY_LOOSE,       /* it may have changed as a side effect */
    HPT_KEY_EXEMPT,      /* it is not checked until it is written again */
    HPT_KEY_INHERITED,   /* we wrote it to another instance, and have not read it here */
    HPT_KEY_IF_DEFAULT,  /* an inherited value may give way to the default, with this note */
    HPT_KEY_EARLIER,     /* the values that it had before */
    HPT_KEY_WAS_UNKNOWN, /* it had one that was never seen */
    HPT_KEY_OVERWROTE,   /* the value of ours that it took the place of */
    HPT_KEY_FORMER,      /* a value of ours that it must no longer show */
    HPT_KEY_ANSWERED,    /* what the response to its write showed, if it did */
    HPT_KEY_IGNORED_AS,  /* the behaviour that would let that write ignore it */
    HPT_KEY_LOST_BY,     /* why not: an hpt_loss */
} hpt_store_key;

typedef enum hpt_existence {
    HPT_NO_INSTANCE,
    HPT_LIVE,
    HPT_GONE,
    HPT_LIVE_OR_GONE,
    HPT_IMPLIED, /* deleted, and then a write beneath it was accepted */
} hpt_existence;

typedef enum hpt_loss {
    HPT_LOST_BY_REPLACE = 1,
    HPT_LOST_BY_RESET,
    HPT_LOST_BY_DELETE
} hpt_loss;

/* The members of a model, an instance or a field. hpt_put() takes its value; NULL removes one. */
json_t *hpt_get(const json_t *holder, hpt_store_key key);
void hpt_put(json_t *holder, hpt_store_key key, json_t *value);
bool hpt_flag(const json_t *holder, hpt_store_key key);
void hpt_set_flag(json_t *holder, hpt_store_key key, bool value);

#define HPT_EACH_INSTANCE(store, label, instance) \
    json_object_foreach (hpt_get((store).model, HPT_KEY_INSTANCES), label, instance)
/* The instances in a set of labels. A step that loops over all instances makes replay quadratic. */
#define HPT_EACH_AMONG(store, labels, label, instance) \
    json_object_foreach (labels, label, instance)      \
        if (((instance) = hpt_store_instance(store, label)))
#define HPT_EACH_DEPENDENT(store, of, label, instance) \
    HPT_EACH_AMONG (store, hpt_get(of, HPT_KEY_DEPENDENTS), label, instance)
#define HPT_EACH_FIELD(instance, name, field) \
    json_object_foreach (hpt_get(instance, HPT_KEY_FIELDS), name, field)

json_t *hpt_store_new(void);

/* A live instance (new) with no fields, which is not in the model. */
json_t *hpt_store_new_instance(hpt_store store, const hpt_kind *kind, const char *parent);

/* Puts such an instance (taken) into the model. */
void hpt_store_insert(hpt_store store, const char *label, json_t *instance);

/* Adds an instance's label to a set of the model or of another instance. */
void hpt_enrol(json_t *holder, hpt_store_key set, const json_t *instance);

/* Sets HPT_KEY_CLEARED, if there are suspects. */
void hpt_store_clear_of_suspicion(hpt_store store, json_t *instance);

/* A copy (new) of all that a read of one instance may change, or with NULL of any; and its use. */
json_t *hpt_store_save(hpt_store store, const char *label);
void hpt_store_restore(hpt_store store, const json_t *saved);

/* The label of the singleton of this kind under a parent. It is added if it is not there. */
const char *hpt_store_singleton(hpt_store store, const hpt_kind *kind, const char *parent);

/* That label (new), without a model. */
char *hpt_store_singleton_label(const hpt_kind *kind, const char *parent);

json_t *hpt_store_instance(hpt_store store, const char *label);
json_t *hpt_store_parent(hpt_store store, const json_t *instance);
const hpt_kind *hpt_store_kind(hpt_store store, const json_t *instance);
const json_t *hpt_store_id(const json_t *instance);
json_t *hpt_store_field(const json_t *instance, const char *name);
hpt_existence hpt_store_state(const json_t *instance);
void hpt_store_set_state(json_t *instance, hpt_existence state);

/* Never NULL. */
const hpt_traits *hpt_store_traits(hpt_store store, const json_t *instance, const char *field);

/* What we wrote to an instance, by field (new). */
json_t *hpt_store_values(const json_t *instance);

/* The label of the latest instance at an address. */
const char *hpt_store_holder(hpt_store store, const hpt_kind *kind, const json_t *address);

/* Whether two instances are of one kind and under parents with one address. */
bool hpt_store_are_siblings(hpt_store store, const json_t *a, const json_t *b);

/* Whether a write to an instance, or beneath it, cannot reach somebody else's with a reused id. */
bool hpt_store_is_ours(hpt_store store, const char *label);

/* Whether an instance, or one above it, has HPT_KEY_HIDDEN. */
bool hpt_store_may_be_hidden(hpt_store store, const json_t *instance);

/* Leaves a note for the user, once a run. */
void hpt_store_note(hpt_store store, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Notes that a field, or a parent by its name, has shown a behaviour that nobody has settled. */
void hpt_store_ask(hpt_store store, const json_t *instance, const char *field,
                   hpt_behaviour behaviour, const json_t *written, const json_t *read);

typedef struct hpt_store_question {
    const hpt_kind *kind;
    const char *field;
    hpt_behaviour behaviour;
    const json_t *written, *read;
} hpt_store_question;

/* One of the values in HPT_KEY_QUESTIONS. */
hpt_store_question hpt_store_question_of(hpt_store store, const json_t *asked);

/* A note that has not been told yet, or NULL. */
const char *hpt_store_news(hpt_store store);

#endif
