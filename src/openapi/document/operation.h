/* One operation of a document, in the same form whatever the version. See document.h. */
#ifndef HPT_OPENAPI_DOCUMENT_OPERATION_H
#define HPT_OPENAPI_DOCUMENT_OPERATION_H

#include "openapi/document/media_type.h"
#include "openapi/jsonschema/schema.h"

#define HPT_HEADER_NAME_CHARACTERS \
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"

typedef struct hpt_document hpt_document;

/* Those that are keys of a path item, in lower case, ending with NULL. */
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
    HPT_STYLE_COOKIE, /* like form, with nothing escaped */
    HPT_STYLE_DEEP_OBJECT,
    HPT_STYLE_JSON, /* declared with `content`: the value is sent as JSON text */
    HPT_STYLES,     /* how many there are */
} hpt_style;

/* As OpenAPI 3 spells them. */
extern const char *const hpt_style_names[HPT_STYLES];

/* Whether `explode` is true where it is not given. */
bool hpt_style_explodes(hpt_style style);

typedef struct hpt_parameter {
    const char *name;
    hpt_location in;
    bool required;
    const hpt_schema *schema;
    hpt_style style;
    bool explode;
    const json_t *examples; /* an array of the values given beside the schema, or NULL */
    const json_t *raw;      /* NULL for a path parameter that nothing declares */

    /* If it is `in: querystring`: its value is the whole query, in this media type. Else NULL. */
    const struct hpt_content *whole_query;

    /* For a field of a form, as its encoding says. */
    bool styled;           /* the style is declared, and not just the default */
    const char *part_type; /* its contentType, or NULL */
} hpt_parameter;

typedef struct hpt_parameters {
    size_t count;
    const hpt_parameter *at;
} hpt_parameters;

/* A body in one media type. */
typedef struct hpt_content {
    const char *media_type;        /* as declared; it may hold a wildcard */
    const hpt_schema *schema;      /* or NULL */
    const json_t *examples;        /* an array of the values given beside the schema, or NULL */
    hpt_parameters encoding;       /* the fields of a form that have one */
    const hpt_schema *item_schema; /* of each line or event of a stream, or NULL */
    const char *xml_root;          /* the name of an XML body's outermost element, or NULL */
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
    const char *method; /* in capitals, unless additionalOperations has it otherwise */
    const char *path;   /* "/books/{id}", however the document spells its path parameters */
    const char *label;  /* "GET /books/{id}" */
    const char *family; /* the first tag, or "" */
    const char *place;  /* "#/paths/~1things/get" */
    const char *skip;   /* why the operation cannot be used, with the place; else NULL */
    bool broken;        /* that reason is a fault in the document's references or structure */

    hpt_parameters parameters; /* the path parameters come first, in order */
    hpt_contents bodies;
    const hpt_content *body; /* the one to send, with the Content-Type that it gets; or NULL */
    bool body_required;
    size_t response_count;
    const hpt_response *responses;

    /* Alternatives, each {scheme name: [scopes]}. Empty, or holding {}, when none is needed. */
    const json_t *security;
    const json_t *raw;      /* the operation object as written, for extensions */
    const json_t *declared; /* the parameter objects as written, the path item's and bad ones too */

    /* Copies of a PATCH with another of its bodies as the one to send, or NULL. */
    const struct hpt_operation *as_json_patch, *as_merge_patch;
    const struct hpt_operation *original; /* of such a copy; otherwise NULL */
} hpt_operation;

/* A parameter with its location's default style and no schema. */
hpt_parameter hpt_parameter_default(const char *name, hpt_location in);

/* The parameter with this location and name, or NULL. A header's letter case does not matter. */
const hpt_parameter *hpt_parameters_find(const hpt_parameters *parameters, hpt_location in,
                                         const char *name);

/* The response declared for a status: the exact one, else its class, else the default; or NULL. */
const hpt_response *hpt_operation_response(const hpt_operation *operation, int status);

/*
 * Whether the status is a 3xx that the operation is for. One that is not declared, or is declared
 * beside a 2xx, more likely leads to a login page than to a result.
 */
bool hpt_operation_aims_at_redirect(const hpt_operation *operation, int status);

/*
 * Whether it only reads: by its method, or as a POST whose path ends in a word for a query, such as
 * /books/filter, and that declares no status for having made or begun something.
 */
bool hpt_operation_only_reads(const hpt_operation *operation);

/*
 * An operation with this extension was inferred from a few samples. What it declares says what to
 * send and where to look, and the service is not held to it. At a document's root it says that the
 * service may have more operations.
 */
#define HPT_OBSERVED "x-hpt-observed"
/* Of such a write, the fields that it is known to be for. It may ignore the others. */
#define HPT_OBSERVED_SETS "x-hpt-sets"
/* Of any operation, a body that worked, less its ids and secrets. */
#define HPT_OBSERVED_BODY "x-hpt-example"
bool hpt_operation_is_observed(const hpt_operation *operation);

/* Whether an extension such as "x-hpt-expensive" is there, and neither false nor null. */
bool hpt_operation_is_marked(const hpt_operation *operation, const char *extension);

/* The most specific content that covers a Content-Type header's value, or NULL. */
const hpt_content *hpt_contents_find(const hpt_contents *contents, const char *content_type);

#endif
