/*
 * A JSON Schema, compiled: one node for each schema object, with references as pointers, so that
 * recursion is a cycle in the graph. Nodes belong to their document and never change, so threads
 * may share them. Wherever a schema is taken, NULL allows every value.
 *
 * A node holds only its own keywords. To ask what a value looks like once `$ref` and `allOf` are
 * taken into account, use shape.h.
 */
#ifndef HPT_OPENAPI_JSONSCHEMA_SCHEMA_H
#define HPT_OPENAPI_JSONSCHEMA_SCHEMA_H

#include "util/json.h"

#include <stdint.h>

typedef struct hpt_schema hpt_schema;
typedef struct hpt_pattern hpt_pattern;

/* Bits of a set of types. A schema's "number" is HPT_TYPE_NUMBER, which includes the integers. */
enum {
    HPT_TYPE_STRING = 1,
    HPT_TYPE_INTEGER = 2,
    HPT_TYPE_FRACTION = 4,
    HPT_TYPE_NUMBER = HPT_TYPE_INTEGER | HPT_TYPE_FRACTION,
    HPT_TYPE_BOOLEAN = 8,
    HPT_TYPE_OBJECT = 16,
    HPT_TYPE_ARRAY = 32,
    HPT_TYPE_NULL = 64,
    HPT_TYPE_ANY = 127,
};

/* A schema under a keyword that holds several. */
typedef struct hpt_member {
    const char *name;           /* NULL in a list */
    const hpt_pattern *pattern; /* the name compiled, in patternProperties */
    const hpt_schema *schema;
} hpt_member;

typedef struct hpt_members {
    size_t count;
    hpt_member *at;
    GHashTable *index; /* name -> schema, where there are many; else NULL */
} hpt_members;

/* Inclusive bounds on a length; max is SIZE_MAX when there is none. */
typedef struct hpt_range {
    size_t min, max;
} hpt_range;

/* A bound on a number; infinite when there is none. */
typedef struct hpt_bound {
    long double value;
    bool exclusive;
    const json_t *written; /* borrowed, or NULL: it has all the digits that `value` lacks */
} hpt_bound;

struct hpt_schema {
    const json_t *raw; /* as written: an object, true or false */
    const char *place; /* "#/components/schemas/Pet", after the file's name if it is a sibling */
    const char *fault; /* why the schema cannot be used, or NULL */

    unsigned types;
    bool nullable; /* null is valid whatever the other keywords say */
    bool read_only, write_only, unique_items;
    const json_t *choices;  /* enum */
    const json_t *constant; /* const */
    hpt_bound minimum, maximum;
    double multiple_of; /* or 0 */
    hpt_range length, item_count, property_count, contains_count;
    const char *format;
    const hpt_pattern *pattern;
    const json_t *required;           /* an array of names */
    const json_t *dependent_required; /* name -> an array of names; ignore other values */

    const hpt_schema *ref, *negated, *condition, *then, *otherwise;
    hpt_members all_of, any_of, one_of;
    hpt_members prefix_items;
    const hpt_schema *items, *contains, *unevaluated_items;
    hpt_members properties, pattern_properties, dependent_schemas;
    const hpt_schema *additional_properties, *property_names, *unevaluated_properties;
    const hpt_schema *content; /* of the JSON that a string holds; it asserts nothing */
    const char *discriminator; /* the property that names the alternative */
    hpt_members mapping;       /* its values, and the schema that each stands for */

    /* For src/openapi alone. */
    struct hpt_sources *sources;
    const json_t *sorted_choices;
    bool constrains;         /* it has an assertion besides `type`, `$ref`, `allOf` and `anyOf` */
    bool bad_pattern;        /* its pattern is no regular expression */
    unsigned height;         /* how deep the shallowest valid value nests */
    struct hpt_shape *shape; /* made on first use */
    const void *decides;     /* the anyOf, oneOf or if of which this node takes one alternative */
};

/* The one type bit of a value; 1.0 is an integer. */
unsigned hpt_type_of(const json_t *value);

/* A JSON number (new), as an integer if it is one that fits 64 bits. */
json_t *hpt_number_new(long double value);

/* The bits that a name such as "number" stands for, or 0. */
unsigned hpt_type_named(const char *name);

/* "string or null" (new). */
char *hpt_type_names(unsigned types);

/* Whether a value is in the enum of a schema that has one. */
bool hpt_schema_lists(const hpt_schema *schema, const json_t *value);

/* What the outermost of a schema's parts says under a keyword, as written; or NULL. */
const json_t *hpt_schema_keyword(const hpt_schema *schema, const char *keyword);

/* The schema with this name among members, or NULL. */
const hpt_schema *hpt_members_get(const hpt_members *members, const char *name);

/* A schema and all that it reaches by `$ref` and `allOf`, each once, outermost first (new). */
GPtrArray *hpt_schema_parts(const hpt_schema *schema);
#define HPT_PART(parts, i) ((const hpt_schema *)(parts)->pdata[i])

#endif
