/* From the paths of a capture's calls to path templates. */
#ifndef HPT_OPENAPI_CAPTURE_TEMPLATES_H
#define HPT_OPENAPI_CAPTURE_TEMPLATES_H

#include "openapi/capture/calls.h"
#include "openapi/capture/tokens.h"
#include "openapi/document/document.h"

/*
 * Sets the path and the parameters of each call, and returns a new object whose keys are the ids
 * that their paths have. Each parameter is an OpenAPI parameter object. Its schema has examples
 * only where no call makes what it names.
 *
 * `named` has the sightings of ids in every response. Where a path starts like one of the `guides`
 * (hpt_document), the template starts as that one does.
 */
json_t *hpt_templates_assign(const GPtrArray *calls, const char *base_url, const hpt_tokens *tokens,
                             const json_t *named, const GPtrArray *guides);

#endif
