/* From schemas as written to the graph of schema.h. */
#ifndef HPT_OPENAPI_JSONSCHEMA_COMPILE_H
#define HPT_OPENAPI_JSONSCHEMA_COMPILE_H

#include "openapi/jsonschema/schema.h"
#include "openapi/jsonschema/sources.h"

/* The height of a schema that no finite value satisfies. */
#define HPT_ENDLESS 1000U
/* Fewer names are searched in turn. */
#define HPT_WORTH_AN_INDEX 32

/* The keywords that hold schemas, and the field of hpt_schema that each fills. */
typedef struct hpt_keyword {
    const char *name;
    enum {
        HPT_HOLDS_ONE,
        HPT_HOLDS_LIST,
        HPT_HOLDS_MAP
    } holds;
    size_t offset; /* of a schema pointer for HPT_HOLDS_ONE, else of an hpt_members */
} hpt_keyword;
extern const hpt_keyword hpt_keywords[]; /* ends with a NULL name */

/* One of the schemas under a keyword. Past the last, its `schema` is NULL. */
hpt_member hpt_subschema(const hpt_schema *schema, const hpt_keyword *keyword, size_t index);

/* The schema at a place with all that it refers to, or NULL if the place is empty. */
const hpt_schema *hpt_schema_compile(hpt_sources *sources, hpt_place place);

/* A node that allows every value, for the caller to fill in. */
hpt_schema *hpt_schema_new(hpt_sources *sources, const char *place);

/* Call once, after the last hpt_schema_compile(). */
void hpt_schema_measure_heights(hpt_sources *sources);

/* The first fault in a schema or in what it refers to, or NULL. */
const char *hpt_schema_find_fault(const hpt_schema *schema);

#endif
