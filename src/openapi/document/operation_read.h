/* Reading one operation of any version into the form of operation.h. */
#ifndef HPT_OPENAPI_DOCUMENT_OPERATION_READ_H
#define HPT_OPENAPI_DOCUMENT_OPERATION_READ_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/sources.h"

/*
 * Fills in an operation whose method, path and label are set, all but the choice of its `body`.
 * `item` is the path item, and `place` the operation object or a reference to it.
 */
void hpt_operation_read(hpt_sources *sources, hpt_operation *operation, hpt_place item,
                        hpt_place place);

#endif
