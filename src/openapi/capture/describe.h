/* From calls with templates to OpenAPI's operation objects. */
#ifndef HPT_OPENAPI_CAPTURE_DESCRIBE_H
#define HPT_OPENAPI_CAPTURE_DESCRIBE_H

#include "openapi/capture/calls.h"
#include "openapi/capture/samples.h"

/* The `paths` (new) of an OpenAPI 3.1 document. Of the sampler, the first four members are used.
 */
json_t *hpt_describe_calls(const GPtrArray *calls, const hpt_sampler *sampler);

/* Whether a request's header, in lower case, is described, so that the user need not give it. */
bool hpt_header_is_described(const char *name);

#endif
