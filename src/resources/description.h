/*
 * The resources of an API: what its document suggests, corrected by the settings' `resources`.
 * docs/inference.md describes both. Everything is borrowed from the hpt_resources and never
 * changes, so threads may share it.
 *
 * An instance's address is the values of its path parameters, in order. An operation whose path
 * starts with a resource's path takes its first path parameters from such an address, whatever it
 * calls them.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_H
#define HPT_RESOURCES_DESCRIPTION_H

#include "openapi/document/document.h"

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

/* Their keys in a description. From HPT_ROLE_COPY on, a key holds a list of operations. */
extern const char *const hpt_role_names[HPT_ROLE_NONE];

typedef struct hpt_resource hpt_resource;
struct hpt_resource {
    const char *name;
    const char *path; /* of one instance */
    const hpt_resource *parent;
    bool singleton;                                 /* it comes and goes with its parent */
    const hpt_operation *operations[HPT_ROLE_COPY]; /* by role; each may be NULL */
    const hpt_operation *task;                      /* tells how a 202 turned out; or NULL */
    const json_t *description;                      /* as `list resources` prints it */
};

typedef struct hpt_resources {
    const hpt_document *document;
    size_t count;
    hpt_resource *at; /* each after its parent */
    json_t *descriptions;
    hpt_document *own_document;
} hpt_resources;

/*
 * Infers the resources of a document (borrowed). `operations` holds the hpt_operation that may be
 * used, or is NULL for all. `overrides` may be NULL; an error names the resource and the key.
 */
hpt_resources *hpt_resources_new(const hpt_document *document, const GPtrArray *operations,
                                 const json_t *overrides, GError **error);
void hpt_resources_free(hpt_resources *resources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_resources, hpt_resources_free)

/*
 * For a trace: {"openapi": ..., "resources": ...} (new) with these operations and the resources
 * that they need. hpt_resources_import() reads it, and infers nothing.
 */
json_t *hpt_resources_export(const hpt_resources *resources, const hpt_operation *const *operations,
                             size_t count);
hpt_resources *hpt_resources_import(const json_t *definition, GError **error);

/* The `resources` section of a settings file (new). */
char *hpt_resources_print(const hpt_resources *resources);

const hpt_resource *hpt_resources_find(const hpt_resources *resources, const char *name);

/* Whether an operation is the read of a task. */
bool hpt_resources_poll(const hpt_resources *resources, const hpt_operation *operation);

/* What an operation is to the resources. */
typedef struct hpt_part {
    const hpt_operation *operation;
    hpt_role role;
    const hpt_resource *resource; /* that it has this role for; NULL with HPT_ROLE_NONE */
    const hpt_resource *owner;    /* whose address its path starts with; or NULL */
} hpt_part;
hpt_part hpt_resources_part(const hpt_resources *resources, const hpt_operation *operation);

/* Whether it makes an instance of its resource: a create or a copy. */
bool hpt_part_makes(const hpt_part *part);

/* The JSON pointer to the instance in the request's body, and the instance's schema or NULL. */
const char *hpt_part_envelope(const hpt_part *part);
const hpt_schema *hpt_part_sent(const hpt_part *part);

/* The fields of its body that must hold another instance's id, as {field: resource name} (new). */
json_t *hpt_part_references(const hpt_part *part);

/* The schema of an instance as it is read, or else listed, without its envelope; or NULL. */
const hpt_schema *hpt_resource_shown(const hpt_resource *resource);

/* A string of the description, or "". */
const char *hpt_resource_text(const hpt_resource *resource, const char *pointer);

#endif
