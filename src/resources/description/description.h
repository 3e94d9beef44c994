/*
 * What is known of an API's resources. docs/resources.md gives the YAML form of each key.
 * Everything is borrowed from the hpt_resources, and changes only while it is being learned, so
 * threads may share it. A string that is not set is "", and a JSON value NULL.
 *
 * An instance's address is the values of its path parameters, in order. An operation whose path
 * starts with a resource's path takes its first values from such an address, whatever their names.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_DESCRIPTION_H
#define HPT_RESOURCES_DESCRIPTION_DESCRIPTION_H

#include "resources/description/schemas.h"
#include "util/behaviour.h"

typedef enum hpt_role {
    HPT_ROLE_CREATE,
    HPT_ROLE_READ,
    HPT_ROLE_LIST,
    HPT_ROLE_PATCH,
    HPT_ROLE_REPLACE,
    HPT_ROLE_DELETE, /* of a singleton: a reset */
    HPT_ROLE_COPY,
    HPT_ROLE_ACTION,
    HPT_ROLE_NONE,
} hpt_role;

/* Their keys in the YAML form. From HPT_ROLE_COPY on, a key holds a list of operations. */
extern const char *const hpt_role_names[HPT_ROLE_NONE];

/* Where a key comes from. A later layer wins. */
typedef enum hpt_layer {
    HPT_LAYER_INFERRED, /* from the document */
    HPT_LAYER_LEARNED,  /* from the service */
    HPT_LAYER_WRITTEN,  /* by the user */
    HPT_LAYERS,
} hpt_layer;

typedef enum hpt_page_style {
    HPT_PAGES_BY_LINK,
    HPT_PAGES_BY_CURSOR,
    HPT_PAGES_BY_OFFSET,
    HPT_PAGES_BY_NUMBER,
} hpt_page_style;

typedef struct hpt_paging {
    hpt_page_style by;
    const char *param, *size; /* the query parameters that choose a page and its size */
    const char *next, *total; /* JSON pointers into a page */
    const json_t *first;      /* the first page's number, or the first item's offset */
} hpt_paging;

/* The `pages` key (borrowed; may be NULL) as a structure. */
hpt_paging hpt_paging_of(const json_t *pages);

/* How a 202 turned out. */
typedef struct hpt_task {
    const hpt_operation *read; /* NULL if the resource has no tasks */
    const char *id_at, *state_at;
    const json_t *succeeded, *failed; /* arrays of states */
} hpt_task;

/* What the other user may do with the first one's instances. Each includes those before it. */
typedef enum hpt_sharing {
    HPT_SHARED_UNKNOWN,
    HPT_SHARED_NONE,
    HPT_SHARED_REFERENCE,
    HPT_SHARED_READ,
    HPT_SHARED_WRITE,
    HPT_SHARINGS,
} hpt_sharing;

/* Their words in the YAML form, and the one that a value (may be NULL) spells. */
extern const char *const hpt_sharing_names[HPT_SHARINGS];
hpt_sharing hpt_sharing_of(const json_t *word);

typedef struct hpt_resource hpt_resource;
struct hpt_resource {
    const char *name;
    const char *path; /* of one instance */
    const hpt_resource *parent;
    bool singleton;      /* it comes and goes with its parent */
    bool nested;         /* its path starts with its parent's */
    bool upserts;        /* its create overwrites an instance with the same key */
    bool orphans;        /* its instances outlive their parent */
    bool replace_resets; /* its replace resets all that it leaves out, with a default or without */

    const hpt_operation *operations[HPT_ROLE_COPY]; /* by role; each may be NULL */
    GPtrArray *copies, *actions;                    /* hpt_operation */
    const hpt_operation *search; /* a POST that lists, sent only to look for leftovers; or NULL */

    struct {
        bool by_client;
        const char *sent_as, *shown_as;
        const char *returned_at; /* a pointer into a create's response, if that has it elsewhere */
        bool listed;             /* only the list gives it */
    } id;
    const char *sent_at, *item_at, *items_at; /* JSON pointers into envelopes */
    const char *id_at;                        /* and to the id in an instance */
    hpt_paging pages;
    hpt_task task;
    double lag;
    hpt_sharing shared;
    struct {
        const char *tag_at; /* a JSON pointer into a read's response */
        bool if_none_match; /* a read answers it with 304 */
        bool if_match;      /* its updates and its delete heed it, declared or not */
    } conditional;
    const char *idempotency_header; /* that its creates and actions heed, declared or not */
    const char *idempotency_input;  /* a field or a query parameter that is such a key */
    const json_t *key_checks_body;  /* a boolean: a used key is refused with another body */

    json_t *query, *given, *fixed, *laws; /* objects */
    json_t *references;                   /* by field, with those in the recipes of its writes */
    json_t *ignore, *normalised, *not_copied; /* arrays of names */

    json_t *list_parameters, *counts; /* see list_parameters.h */

    const json_t *absent; /* what a read of a missing instance gets: a status, or "empty" */
    const json_t *marked; /* by pointer, the values that a delete leaves in place of removing */
    bool ignores_missing; /* an update of a missing instance is accepted, and does nothing */
    json_t *fields;       /* by field, the behaviours that are settled: see util/behaviour.h */
    json_t *asked;        /* those that this run has learned; NULL if it learned none of them */
    bool is_learned;      /* its settings come from an earlier run's learning */

    const json_t *unique; /* an array: each element is a field, or an array of fields */
    const json_t *lifecycle, *filters, *always, *after; /* objects: see machines/business/ */

    const json_t *embeds, *totals, *integrity, *adjusts; /* see derived.h */
    const json_t *once; /* an array of the labels of the actions whose repeat is refused */

    const json_t *nouns;    /* of its whole document: see hpt_nouns_of() */
    const json_t *requests; /* the recipes of its whole document, by operation */

    const json_t *description; /* the YAML form, to print and to save */
    json_t *layers;            /* see hpt_resource_layer() */
};

typedef struct hpt_resources {
    const hpt_document *document;
    size_t count;
    hpt_resource *at; /* each after its parent */
    json_t *descriptions, *nouns;
    json_t *requests; /* recipes by the label of their operation: see recipe.h */
    json_t *retired;  /* values that a revision has replaced, which may still be borrowed */
    GHashTable *by_name, *by_operation, *by_shape;
    hpt_document *own_document;
} hpt_resources;

void hpt_resources_free(hpt_resources *resources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_resources, hpt_resources_free)

const hpt_resource *hpt_resources_find(const hpt_resources *resources, const char *name);

/* Whether an operation is the read of a task. */
bool hpt_resources_poll(const hpt_resources *resources, const hpt_operation *operation);

/* The layer that set a key of the YAML form, or took it away. */
hpt_layer hpt_resource_layer(const hpt_resource *resource, const char *key);

/* The hpt_behaviour bits of a field: those that are settled, and those that this run learned. */
unsigned hpt_resource_behaviours(const hpt_resource *resource, const char *field);

/* The behaviour of a field that the writes of a role ignore, or 0. */
hpt_behaviour hpt_ignored_as(hpt_role role);

/* Whether its writes, or its parent's, may answer 202 with no task to poll. */
bool hpt_resource_defers(const hpt_resource *resource);

/* The schema of an instance as it is read, or else listed, without its envelope; or NULL. */
const hpt_schema *hpt_resource_shown(const hpt_resource *resource);

/* The operation that the YAML form names under a key, or NULL. */
const hpt_operation *hpt_described(const hpt_document *document, const json_t *description,
                                   const char *key);

/* What an operation is to the resources. */
typedef struct hpt_part {
    const hpt_operation *operation;
    hpt_role role;
    const hpt_resource *resource; /* that it has this role for; NULL with HPT_ROLE_NONE */
    const hpt_resource *owner;    /* whose address its path starts with; or NULL */
    const json_t *recipe;         /* or NULL */
    const json_t *with;           /* the places of the optional references to send; or NULL */
} hpt_part;

hpt_part hpt_resources_part(const hpt_resources *resources, const hpt_operation *operation);
hpt_part hpt_resource_part(const hpt_resource *resource, hpt_role role,
                           const hpt_operation *operation);

/* How many of its path parameters an owner's address, or the given values, fill. */
size_t hpt_part_filled_parameters(const hpt_part *part);

/* Whether it makes an instance of its resource: a create or a copy. */
bool hpt_part_makes(const hpt_part *part);

/* The JSON pointer to the instance in the request's body, and the instance's schema or NULL. */
const char *hpt_part_envelope(const hpt_part *part);
const hpt_schema *hpt_part_sent(const hpt_part *part);

/* The instance (borrowed) in a request's arguments, or NULL. */
json_t *hpt_part_body(const hpt_part *part, const json_t *arguments);

/* The field of its body that takes the instance's id, or "". */
const char *hpt_part_id_field(const hpt_part *part);

/* Whether it changes nothing: see hpt_operation_only_reads(). A role that writes overrules that. */
bool hpt_part_only_reads(const hpt_part *part);

#endif
