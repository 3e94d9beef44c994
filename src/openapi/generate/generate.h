/*
 * Valid values and requests, drawn through the engine's choices so that they shrink towards the
 * simplest: no optional parts, short strings, numbers near zero. Any thread may call these.
 *
 * URLs, hosts and e-mail addresses end in `.invalid`, whatever examples and defaults say.
 */
#ifndef HPT_OPENAPI_GENERATE_GENERATE_H
#define HPT_OPENAPI_GENERATE_GENERATE_H

#include "openapi/document/document.h"
#include "openapi/generate/options.h"

#include <hippothesis/choices.h>

/*
 * New arguments for an operation, in the form of wire.h, with empty groups left out. They can be
 * put on the wire. If no valid ones are found, the draw is discarded with hpt_assume().
 */
json_t *hpt_draw_arguments(hpt_choices *choices, const hpt_operation *operation,
                           const hpt_draw_options *options);

/*
 * A new value for a request's body, or a part of one. `name` (or NULL) says what is plausible.
 * If none is found, the draw is discarded and the value is null.
 */
json_t *hpt_draw_value(hpt_choices *choices, const hpt_schema *schema, const char *name,
                       const hpt_draw_options *options);

#endif
