/* From the values that a capture has in one place to a schema for that place. */
#ifndef HPT_OPENAPI_CAPTURE_SAMPLES_H
#define HPT_OPENAPI_CAPTURE_SAMPLES_H

#include "openapi/capture/tokens.h"

typedef enum hpt_sample_use {
    HPT_SAMPLES_SHOWN, /* in responses: their schema names fields and types, and has no values */
    HPT_SAMPLES_SENT,  /* in requests: it says what to send, so it keeps close to what worked */
} hpt_sample_use;

/* All of it is borrowed. */
typedef struct hpt_sampler {
    const hpt_tokens *tokens;
    const json_t *path_ids; /* from hpt_templates_assign() */
    const json_t *named;    /* the sightings of ids in responses */
    const json_t *nouns;    /* as keys: the segments of paths, in the singular */
    hpt_sample_use use;
    const json_t
        *shown;      /* an array of instances that tell the type of a field sent empty, or NULL */
    bool as_text;    /* the values are those of a query or a form */
    bool only_reads; /* the request may name what belongs to others */
    bool has_no_examples;
    bool creates;
} hpt_sampler;

/* A new schema for an array of values that stood under this name. */
json_t *hpt_schema_of_samples(const hpt_sampler *sampler, const char *name, const json_t *samples);

/* Whether a key is no map's. Those are data, and may be ids or secrets. */
bool hpt_is_field_name(const hpt_tokens *tokens, const char *key);

/* A value (new) made of the first example of each part of such a schema, or NULL if it has none. */
json_t *hpt_example_of_schema(const json_t *schema);

#endif
