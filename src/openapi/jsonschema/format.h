/* Semantic formats: for each, how to make a value, how to mutate one, and how to tell them apart.
 */
#ifndef HPT_OPENAPI_JSONSCHEMA_FORMAT_H
#define HPT_OPENAPI_JSONSCHEMA_FORMAT_H

#include "openapi/jsonschema/schema.h"

#include <hippothesis/choices.h>
#include <hippothesis/format.h>

/* The format with this name or a usual synonym of it, or NULL. `name` may be NULL. */
const hpt_format *hpt_format_find(const char *name);

/* The formats in turn; NULL past the last. */
const hpt_format *hpt_format_at(size_t index);

/* Whether a string has the format. Every string has the NULL format. */
bool hpt_format_accepts(const hpt_format *format, const json_t *string);

/* A new valid string, of a length in the range if the format has any. It names no real host. */
json_t *hpt_format_draw(hpt_choices *choices, const hpt_format *format, hpt_range length);

/* A new invalid string, or NULL if there is none. */
json_t *hpt_format_break(hpt_choices *choices, const hpt_format *format);

/* Sets the bounds of an integer format, such as int32 or uint8, if `name` is one. */
bool hpt_format_bounds(const char *name, hpt_bound *minimum, hpt_bound *maximum);

#endif
