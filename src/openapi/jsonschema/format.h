/* Semantic formats: which strings have each, and which do not. */
#ifndef HPT_OPENAPI_JSONSCHEMA_FORMAT_H
#define HPT_OPENAPI_JSONSCHEMA_FORMAT_H

#include "openapi/jsonschema/schema.h"

#include <hippothesis/format.h>

/* The format with this name or a usual synonym of it, or NULL. `name` may be NULL. */
const hpt_format *hpt_format_find(const char *name);

/* The formats in turn; NULL past the last. */
const hpt_format *hpt_format_at(size_t index);

/* Whether a string has the format. Every string has the NULL format. */
bool hpt_format_accepts(const hpt_format *format, const json_t *string);

/* The pattern of a format's valid strings, or of its invalid ones, which may be NULL. */
const hpt_pattern *hpt_format_pattern(const hpt_format *format, bool valid);

/* Sets the bounds of an integer format, such as int32 or uint8, if `name` is one. */
bool hpt_format_bounds(const char *name, hpt_bound *minimum, hpt_bound *maximum);

#endif
