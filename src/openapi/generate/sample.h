/*
 * Ordinary valid values, which few servers refuse: nothing in them is empty, texts start with
 * HPT_NAMESPACE where they may, and times lie ahead. They take no choices.
 */
#ifndef HPT_OPENAPI_GENERATE_SAMPLE_H
#define HPT_OPENAPI_GENERATE_SAMPLE_H

#include "openapi/jsonschema/shape.h"

/*
 * Sample number `n` (new) for a field of this name, or NULL. Neighbouring samples differ where the
 * schema allows, and numbers and times rise with `n`.
 */
json_t *hpt_sample(const hpt_schema *schema, const char *name, unsigned n);

/* A value (new) with a sample in place of each null, zero, empty text and empty array in it. */
json_t *hpt_filled(const hpt_schema *schema, const char *name, const json_t *value, unsigned n);

/* A text (new) that starts with a spelling of HPT_NAMESPACE; as it is if the schema takes none. */
json_t *hpt_with_namespace(const hpt_schema *schema, const json_t *value);

#endif
