/*
 * A law is one promise that a store makes, with the steps and draws that put it to the test and the
 * checks that judge it. Each has a file, and a row in table.c. Checks, draws and preconditions are
 * pure. Pointers are borrowed.
 */
#ifndef HPT_MACHINES_LAWS_LAW_H
#define HPT_MACHINES_LAWS_LAW_H

#include "machines/laws/draws.h"
#include "models/store/fields.h"
#include "models/store/writes.h"
#include "resources/views.h"

#include <hippothesis/machine.h>

/* A key of an observation. Such a response may show what another step has written since. */
#define HPT_RACED "raced"

/* A write, before the model has taken it in. */
typedef struct hpt_write_seen {
    hpt_store store;
    const hpt_kind *kind;
    const hpt_part *part;
    const char *label;      /* that it went to; of a create or a copy, that it would make */
    const char *parent;     /* of a create or a copy: the parent that it names, or NULL */
    const char *source;     /* of a copy */
    const char *sibling;    /* of a step that uses one */
    const char *holder;     /* of an accepted create or copy: the live instance at its address */
    const json_t *response; /* NULL if the outcome is not known */
    bool refused;
    hpt_write write;
    const json_t *body; /* as it was drawn */
} hpt_write_seen;

/* What a read or a list shows of an instance, before its fields are looked at. */
typedef struct hpt_instance_seen {
    hpt_store store;
    const char *label;
    json_t *instance;
    const json_t *item;  /* NULL if it is absent, though the model has it live or implied */
    const json_t *items; /* in a list, each item that has its id; NULL in a read */
} hpt_instance_seen;

/* A list, after the instances that belong in it have been looked at. */
typedef struct hpt_list_seen {
    hpt_store store;
    const hpt_kind *kind;
    const char *parent;
    hpt_result result;
    json_t *rest; /* the items that are none of those; a law takes out what it accounts for */
} hpt_list_seen;

/* An ordinary read outside a race, after the model has agreed with it. */
typedef struct hpt_read_seen {
    hpt_store store;
    const hpt_kind *kind;
    const char *label;
    const json_t *response, *item;
    const json_t *again; /* the item of a second read straight after it, or NULL */
} hpt_read_seen;

/* A rule for each resource. Only `role` and `weight` are required. */
typedef struct hpt_law_step {
    const char *verb; /* it is named VERB_RESOURCE, then `suffix`; without one, for its path */
    hpt_role role;
    unsigned weight;
    const char *suffix;

    /* It aims at one state or at a refusal: it never races or reads back, and a refusal passes. */
    bool aimed;
    bool uses_other_parent; /* it needs one more instance of the resource's parent */
    bool uses_sibling;      /* or of the resource itself */
    bool only_in_focus;     /* only the resource's own machine has it */
    bool with_references;   /* rarer rules like it each send one optional reference */
    bool ends_run;          /* it also ends each run, when there is most to read */
    bool surveys;           /* it reads other instances too, so it never races and has their lag */
    bool races;             /* an action that may race */
    bool unclaimed;       /* its operations are the selected ones that have no role in a resource */
    bool alone;           /* it is never in a race, although it is not aimed */
    bool concurrent;      /* its call is a race in itself, so `--races 0` leaves it out */
    bool only_to_compare; /* nothing but a reference can judge it */
    /* A write that should have no effect. It makes and deletes nothing, and `check` judges it. */
    bool in_vain;
    /* Its call sends the drawn write once and returns the response, so business rules judge it. */
    bool sends_once;

    /* What it sends, or NULL for no step. The default is each operation of the role. */
    const hpt_operation *(*operation)(const hpt_resource *resource);

    /* What its call sends in place of that, or NULL for no step. Such a step never races. */
    const hpt_operation *(*sends_instead)(const hpt_resource *resource, hpt_role role);

    bool (*when)(hpt_store store, const hpt_step *step);
    bool (*suits)(hpt_store store, const hpt_step *step); /* a hint, as in hpt_rule */

    /* In place of the laws' draws. */
    void (*draw)(hpt_draft *draft);
    const void *data; /* the law's own; a draft has it too */

    /* In place of the role's own call, its change to the model, and its check of a read. */
    json_t *(*call)(hpt_target *target, const hpt_step *step, const hpt_resource_request *request,
                    json_t *arguments);
    void (*apply)(const hpt_write_seen *seen);
    hpt_verdict (*check)(hpt_store store, const hpt_step *step, const json_t *seen);

    /* Whether an operation gets the step. The default is that each does. */
    bool (*sends)(const hpt_resource *resource, const hpt_operation *operation);

    /* As `sends`, for each rule: its part says which optional reference it has. */
    bool (*fits)(const hpt_part *part);
} hpt_law_step;

/* Only `id`, `statement` and `applies` are required. */
typedef struct hpt_law {
    const char *id, *statement;

    /* Whether a resource gets the steps and the draws. The checks see every resource. */
    bool (*applies)(const hpt_resource *resource);

    const hpt_law_step *steps; /* ends with a weight of 0 */
    void (*draw)(hpt_draft *draft);

    /* Each passes on what is not this law's business. */
    hpt_verdict (*check_write)(const hpt_write_seen *seen);
    hpt_verdict (*check_instance)(const hpt_instance_seen *seen);
    hpt_verdict (*check_field)(const hpt_field_seen *seen);
    hpt_verdict (*check_list)(const hpt_list_seen *seen);
    hpt_verdict (*check_read)(const hpt_read_seen *seen);

    /* Pure. For a body that is no set of fields: those that it comes to (new), or NULL. */
    json_t *(*interpret)(const hpt_write_seen *seen);

    /* In the call of an ordinary read, for what the law's own calls must remember. */
    void (*after_read)(hpt_target *target, const hpt_step *step, const json_t *response);

    bool needs_other_user;
} hpt_law;

/* The `data` of a rule. */
typedef struct hpt_rule_data {
    hpt_service *service;
    const json_t *values; /* for hpt_draw_options */
    const hpt_kind *kinds, *kind;
    const hpt_law *law; /* NULL for a step that all laws share */
    const hpt_law_step *plan;
    hpt_part part;
    json_t *references; /* hpt_part_references(); their instances follow the owner in `uses` */
    const hpt_resources *resources;
    const hpt_operation *instead; /* see hpt_law_step */
    bool in_focus;                /* its resource is the one that its machine is named for */
} hpt_rule_data;

/* Whether a resource has an operation of a role from `first` to `last`. */
bool hpt_resource_has(const hpt_resource *resource, hpt_role first, hpt_role last);

/* A precondition: the step's instance is deleted. */
bool hpt_aims_at_deleted(hpt_store store, const hpt_step *step);

/* A precondition: it is not known to be. */
bool hpt_aims_at_living(hpt_store store, const hpt_step *step);

/* The instance in a read's response, as the model has its fields (new); or NULL. */
json_t *hpt_item_in(const hpt_resource *resource, const json_t *response);

/*
 * A law marks an instance that a write may have harmed. If that instance then changes or goes
 * missing, it is the marking law's finding, unless the law has a check of its own for that.
 */
typedef enum hpt_mark {
    HPT_UNMARKED,
    HPT_UNTIL_READ_OR_LISTED,
    HPT_UNTIL_READ
} hpt_mark;
void hpt_law_mark(const hpt_law *law, json_t *instance, hpt_mark mark);
hpt_mark hpt_law_marked(const hpt_law *law, const json_t *instance);

/*
 * What the law of this id keeps of an instance in the model: an object that the first adds if it is
 * not there, and for which the second gives NULL.
 */
json_t *hpt_law_memory(const char *law, hpt_store store, const char *label);
json_t *hpt_law_recall(const char *law, hpt_store store, const char *label);

/* The label (new) of the instance that a step is for, also if that is a singleton. */
char *hpt_step_label(const hpt_step *step);

/* That instance, for a call. */
hpt_instance hpt_step_instance(const hpt_step *step);

/* Leaves a step out of its run, and says why in case it never succeeds. Returns NULL. */
json_t *hpt_leave_out(hpt_target *target, const char *reason);

/* An observation (new, or NULL for none) with a law's notes (taken); and those notes, or NULL. */
json_t *hpt_with_notes(const json_t *observation, const char *law, json_t *notes);
json_t *hpt_notes_in(const json_t *observation, const char *law);

/* Marks only until the next write, read or list: one instance, or all that there are. */
void hpt_law_suspect(const hpt_law *law, hpt_store store, const char *label);
void hpt_law_suspect_all(const hpt_law *law, hpt_store store);

/* Whether an instance has a mark of either sort. */
bool hpt_law_takes_blame(const hpt_law *law, hpt_store store, const json_t *instance);

/* Whether an item of a list's `rest` can only be another user's, or a fault. */
bool hpt_list_is_tracked(const hpt_list_seen *seen);

/*
 * Several faults can show at one path, so the signature gets a variant: the law, and the parts
 * asked for. Ask only for what one fault keeps the same, or that fault becomes many findings.
 */
enum {
    HPT_BY_LAW = 0,
    HPT_BY_FIELD = 1,
    HPT_BY_WRITE = 2, /* the operation of the last one */
};
hpt_verdict hpt_with_variant(hpt_store store, const char *field, unsigned parts,
                             hpt_verdict verdict);

/* Has a failure (taken) reported only if its run then fails alike each time that it is repeated. */
hpt_verdict hpt_only_if_steady(hpt_verdict verdict);

/* A field's name for a signature: those that a document does not declare have drawn names. */
const char *hpt_field_name(const hpt_field_seen *seen);

/* Failures. An item of NULL is shown as "not found". */
hpt_verdict hpt_wrong_item(const char *path, const char *expected, const json_t *item,
                           const char *label, const char *complaint);
hpt_verdict hpt_wrong_field(const hpt_field_seen *seen, unsigned parts, const char *path,
                            const char *complaint);
hpt_verdict hpt_changed_field(const hpt_field_seen *seen, unsigned parts);

/* With no complaint, the usual one. */
hpt_verdict hpt_missing_instance(const hpt_instance_seen *seen, const char *complaint);

#endif
