/*
 * What a schema's values look like, with its `$ref` and `allOf` merged. A shape is made on first
 * use, belongs to the schema's document, and may be asked for from any thread.
 */
#ifndef HPT_OPENAPI_JSONSCHEMA_SHAPE_H
#define HPT_OPENAPI_JSONSCHEMA_SHAPE_H

#include "openapi/jsonschema/schema.h"

typedef struct hpt_field {
    const char *name;
    const hpt_schema *schema; /* all that is said of it, or NULL */
    bool required;
    const json_t *tag; /* for a discriminator, the value that names this shape */
} hpt_field;

typedef struct hpt_shape {
    unsigned types;  /* those allowed */
    unsigned likely; /* those meant: {"properties": ...} allows a string and means an object */
    bool nullable, read_only, write_only, unique_items;
    const json_t *choices;       /* the valid values of enum or const, or NULL */
    const json_t *default_value; /* as written, valid or not; or NULL */
    const json_t *examples;      /* the valid examples and default, or NULL */
    hpt_bound minimum, maximum;
    double multiple_of;
    hpt_range length, item_count, property_count;
    const char *format;
    const hpt_pattern *pattern;

    hpt_members prefix_items;
    const hpt_schema *items, *contains;
    size_t contains_min;

    size_t field_count;
    const hpt_field *fields;
    GHashTable *positions; /* a field's name -> its index plus one, where there are many; or NULL */
    hpt_members pattern_properties;
    const hpt_schema *additional, *property_names;
    const json_t *dependencies; /* name -> the names that must come with it, or NULL */

    /*
     * With an open anyOf, oneOf or if: for each way to decide it, shallowest first, a schema of
     * the whole value. The fields above then hold only what all the ways share.
     */
    hpt_members alternatives;
    bool loose; /* a value may fit all of the above and still be invalid */
} hpt_shape;

/* Never NULL. */
const hpt_shape *hpt_shape_of(const hpt_schema *schema);

/* The first shape with no alternatives that is meant to be one of `types`, or NULL. */
const hpt_shape *hpt_shape_as(const hpt_schema *schema, unsigned types);

/* A declared or required field, or NULL. */
const hpt_field *hpt_shape_field(const hpt_shape *shape, const char *name);

/* The schema of a member, declared or not, or of an element. `shape` may be NULL. */
const hpt_schema *hpt_shape_member(const hpt_shape *shape, const char *name);
const hpt_schema *hpt_shape_element(const hpt_shape *shape, size_t index);

#endif
