/*
 * An API's document: Swagger 2.0, OpenAPI 3.0 or 3.1, as operations of one shape whatever the
 * version. Everything that a document hands out is borrowed from it and never changes, so threads
 * may share it. Strings are never NULL unless a comment says so.
 */
#ifndef HPT_OPENAPI_DOCUMENT_DOCUMENT_H
#define HPT_OPENAPI_DOCUMENT_DOCUMENT_H

#include "openapi/jsonschema/schema.h"

#define HPT_DOCUMENT_MAX_SIZE ((size_t)32 << 20) /* bytes in one file */
#define HPT_DOCUMENT_MAX_FILES 2000
#define HPT_DOCUMENT_MAX_HOPS 64 /* references that lead straight to another */
#define HPT_DOCUMENT_MAX_WARNINGS 1000

#define HPT_HEADER_NAME_CHARACTERS \
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"

typedef struct hpt_document hpt_document;

/* In lower case, ending with NULL. */
extern const char *const hpt_method_names[];

/* Whether a method, in capitals, only reads. */
bool hpt_method_is_safe(const char *method);

typedef enum hpt_location {
    HPT_IN_PATH,
    HPT_IN_QUERY,
    HPT_IN_HEADER,
    HPT_IN_COOKIE,
    HPT_LOCATIONS, /* how many there are */
} hpt_location;

/* "path", "query", "header", "cookie": also the keys of an operation's arguments. */
extern const char *const hpt_location_names[HPT_LOCATIONS];

typedef enum hpt_style {
    HPT_STYLE_SIMPLE,
    HPT_STYLE_FORM,
    HPT_STYLE_LABEL,
    HPT_STYLE_MATRIX,
    HPT_STYLE_SPACES,
    HPT_STYLE_PIPES,
    HPT_STYLE_TABS,
    HPT_STYLE_DEEP_OBJECT,
    HPT_STYLE_JSON, /* declared with `content`: the value is sent as JSON text */
    HPT_STYLES,     /* how many there are */
} hpt_style;

/* As OpenAPI 3 spells them. */
extern const char *const hpt_style_names[HPT_STYLES];

typedef struct hpt_parameter {
    const char *name;
    hpt_location in;
    bool required;
    const hpt_schema *schema;
    hpt_style style;
    bool explode;
    const json_t *examples; /* an array of the values given beside the schema, or NULL */
    const json_t *raw;      /* NULL for a path parameter of the path that nothing declares */
} hpt_parameter;

typedef struct hpt_parameters {
    size_t count;
    const hpt_parameter *at;
} hpt_parameters;

/* A body in one media type. */
typedef struct hpt_content {
    const char *media_type;   /* as declared; it may hold a wildcard */
    const hpt_schema *schema; /* or NULL */
    const json_t *examples;   /* an array of the values given beside the schema, or NULL */
    hpt_parameters encoding;  /* the fields of a form that have a style of their own */
} hpt_content;

typedef struct hpt_contents {
    size_t count;
    const hpt_content *at;
} hpt_contents;

typedef struct hpt_response {
    const char *status; /* "200", "4XX" or "default" */
    hpt_contents contents;
    hpt_parameters headers;
    const json_t *links; /* name -> OpenAPI link object, with references followed */
    const json_t *raw;
} hpt_response;

typedef struct hpt_operation {
    const hpt_document *document;
    const char *id;     /* operationId, or "" */
    const char *method; /* in capitals */
    const char *path;   /* "/things/{id}", however the document spells its path parameters */
    const char *label;  /* "GET /things/{id}" */
    const char *family; /* the first tag, or "" */
    const char *place;  /* "#/paths/~1things/get" */
    const char *skip;   /* why the operation cannot be used, with the place; else NULL */

    hpt_parameters parameters; /* the path parameters come first, in order */
    hpt_contents bodies;
    const hpt_content *body; /* the one to send: JSON if offered, then a form; or NULL */
    bool body_required;
    size_t response_count;
    const hpt_response *responses;

    /* Alternatives, each {scheme name: [scopes]}. Empty, or holding {}, when none is needed. */
    const json_t *security;
    const json_t *raw;      /* the operation object as written, for extensions */
    const json_t *declared; /* the parameter objects as written, the path item's and bad ones too */
} hpt_operation;

struct hpt_document {
    const char *source; /* the path, URL or name that it was loaded under */
    size_t operation_count;
    const hpt_operation *operations; /* in the document's order, skipped ones too */
    const json_t *security_schemes;  /* name -> scheme object, in OpenAPI 3's form */
    const GPtrArray *warnings;       /* strings, each starting with its place */
    const json_t *raw;
    struct hpt_sources *sources; /* for src/schema alone */
};

/* GETs a URL. Returns the body as a new NUL-terminated string, or NULL with an error. */
typedef char *(*hpt_fetch)(const char *url, void *data, GError **error);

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

void hpt_document_free(hpt_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_document, hpt_document_free)

/* The operation with this id or label, or NULL. */
const hpt_operation *hpt_document_find(const hpt_document *document, const char *name);

/* The operation with this method and a path of the same shape (see path.h), or NULL. */
const hpt_operation *hpt_document_find_shape(const hpt_document *document, const char *method,
                                             const char *path);

/*
 * The operation that serves a request, or NULL. `target` is as sent: escaped, with or without a
 * query. A NULL method matches any. Literal pieces beat path parameters, from the left. If `path
 * parameters` is not NULL, a match sets it to a new object of the path's parameters, as unescaped
 * strings.
 */
const hpt_operation *hpt_document_match(const hpt_document *document, const char *method,
                                        const char *target, json_t **path_parameters);

/* The parameter with this location and name, or NULL. A header's letter case does not matter. */
const hpt_parameter *hpt_parameters_find(const hpt_parameters *parameters, hpt_location in,
                                         const char *name);

/* The response declared for a status: the exact one, else its class, else the default; or NULL. */
const hpt_response *hpt_operation_response(const hpt_operation *operation, int status);

/* The most specific content that covers a Content-Type header's value, or NULL. */
const hpt_content *hpt_contents_find(const hpt_contents *contents, const char *content_type);

/* What a media type or a Content-Type header holds, best for a request first. */
typedef enum hpt_media {
    HPT_MEDIA_JSON,
    HPT_MEDIA_FORM,
    HPT_MEDIA_MULTIPART,
    HPT_MEDIA_JSON_LINES,
    HPT_MEDIA_EVENTS,
    HPT_MEDIA_OTHER,
} hpt_media;
hpt_media hpt_media_of(const char *content_type);

#endif
