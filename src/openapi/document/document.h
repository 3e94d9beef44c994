/*
 * An API's document: Swagger 2.0, OpenAPI 3.0 to 3.2, as operations of one shape whatever the
 * version. Everything that a document hands out is borrowed from it and never changes, so threads
 * may share it. Strings are never NULL unless a comment says so.
 */
#ifndef HPT_OPENAPI_DOCUMENT_DOCUMENT_H
#define HPT_OPENAPI_DOCUMENT_DOCUMENT_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/sources.h"

struct hpt_document {
    const char *source; /* the path, URL or name that it was loaded under */
    size_t operation_count;
    const hpt_operation *operations; /* in the document's order, skipped ones too */
    GHashTable *by_name, *by_shape;  /* see hpt_document_find() and its like */
    const json_t *security_schemes;  /* name -> scheme object, in OpenAPI 3's form */
    const GPtrArray *warnings;       /* strings, each starting with its place */
    const GPtrArray *ignored;        /* strings: each feature that is not sent or checked */
    const json_t *raw;
    hpt_sources *sources; /* for src/openapi alone */
};

/*
 * Loads a file, or an http(s) URL through `fetch` (which may be NULL). A file may refer to other
 * files, and a URL to others of the same scheme, host and port. Nothing else is read.
 */
hpt_document *hpt_document_load(const char *source, hpt_fetch fetch, void *data, GError **error);

/* The same, for text that was already read from `source`. */
hpt_document *hpt_document_parse(const char *text, const char *source, hpt_fetch fetch, void *data,
                                 GError **error);

/* A document from a value, of which it keeps a reference. It can refer to nothing outside. */
hpt_document *hpt_document_new(const json_t *root, const char *name, GError **error);

/* A document from an edited root, which refers to other files as `original` does. */
hpt_document *hpt_document_revise(const hpt_document *original, const json_t *root, GError **error);

/* Whether its root has HPT_OBSERVED. */
bool hpt_document_is_observed(const hpt_document *document);

void hpt_document_free(hpt_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_document, hpt_document_free)

/* The operation with this id or label, or NULL. */
const hpt_operation *hpt_document_find(const hpt_document *document, const char *name);

/* The operation with this method and a path of the same shape (see path.h), or NULL. */
const hpt_operation *hpt_document_find_shape(const hpt_document *document, const char *method,
                                             const char *path);

/*
 * The operation that serves a request, or NULL. `target` is as sent: escaped, with or without a
 * query. A NULL method matches any. Literal pieces beat path parameters, from the left. A match
 * sets `path_parameters`, unless it is NULL, to a new object of their values, as unescaped strings.
 */
const hpt_operation *hpt_document_match(const hpt_document *document, const char *method,
                                        const char *target, json_t **path_parameters);

#endif
