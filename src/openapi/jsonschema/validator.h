/* The state of one validation, and the checks that apply no other schema. See validate.h. */
#ifndef HPT_OPENAPI_JSONSCHEMA_VALIDATOR_H
#define HPT_OPENAPI_JSONSCHEMA_VALIDATOR_H

#include "openapi/jsonschema/schema.h"

#define HPT_VALIDATE_MAX_DEPTH 1500     /* schemas being applied, one inside another */
#define HPT_VALIDATE_MAX_STEPS 20000000 /* schemas applied in all */
#define HPT_VALIDATE_MAX_VIOLATIONS 20

enum {
    HPT_AS_REQUEST = 1,     /* a readOnly property is not required, and must not be there */
    HPT_AS_RESPONSE = 2,    /* the same for writeOnly; a discriminator settles an ambiguous oneOf */
    HPT_ASSERT_FORMATS = 4, /* those of format.h, and the sizes of numbers */
    HPT_ASSERT_ENCODING = 8, /* `contentEncoding: base64`, in either alphabet */
};

typedef struct hpt_validator {
    unsigned flags;
    json_t *violations; /* NULL while only the verdict matters */
    size_t steps;
    int depth;
    const char *limit;    /* the one that was passed */
    GHashTable *memos;    /* a set of hpt_memo; NULL until one is made */
    size_t scope, scopes; /* what `$ref` and `allOf` join is one scope; and how many there were */
    size_t looks_outward; /* how often a verdict has depended on the schemas around it */
} hpt_validator;

/* A value, and the way to it. */
typedef struct hpt_spot {
    const json_t *value;
    const struct hpt_spot *parent;
    const char *key; /* NULL for an index; at the root, a pointer to start with or NULL */
    size_t index;
} hpt_spot;

/* Whether there is a list of violations, with room for another. */
bool hpt_collects(const hpt_validator *v);

/* Adds a violation if it collects them, and returns false. */
bool hpt_violate(hpt_validator *v, const hpt_spot *at, const char *keyword, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* These return whether the value passed. A count's `keyword` lacks its "min" or "max". */
bool hpt_check_count(hpt_validator *v, const hpt_spot *at, size_t count, hpt_range range,
                     const char *keyword, const char *unit);
bool hpt_check_number(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at);
bool hpt_check_string(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at);
bool hpt_check_match(hpt_validator *v, const hpt_pattern *pattern, const char *text, size_t length);

#endif
