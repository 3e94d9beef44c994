/* Adding what a capture shows to a document. */
#ifndef HPT_OPENAPI_CAPTURE_BESIDE_H
#define HPT_OPENAPI_CAPTURE_BESIDE_H

#include "openapi/document/document.h"

/*
 * The document's root (new) with those operations of `paths` that it lacks, written for its
 * version. Those that it has stay as they are, but for the example of a body.
 */
json_t *hpt_add_beside(const hpt_document *document, const json_t *paths);

#endif
