/* Strings built from regular expressions. */
#ifndef HPT_OPENAPI_GENERATE_DRAW_PATTERN_H
#define HPT_OPENAPI_GENERATE_DRAW_PATTERN_H

#include "openapi/jsonschema/format.h"

#include <hippothesis/choices.h>

/*
 * A new string built from the pattern's pieces to have a length in the range, and of visible ASCII
 * where it can be if `plain` is set. Lookarounds and word boundaries are not built: match the
 * result if the pattern may have them. Simplest: short, and of each class's simplest character.
 */
json_t *hpt_pattern_draw(hpt_choices *choices, const hpt_pattern *pattern, hpt_range length,
                         bool plain);

/* A new valid string, of a length in the range if the format has any. It names no real host. */
json_t *hpt_format_draw(hpt_choices *choices, const hpt_format *format, hpt_range length);

/* A new invalid string, or NULL if there is none. */
json_t *hpt_format_break(hpt_choices *choices, const hpt_format *format);

#endif
