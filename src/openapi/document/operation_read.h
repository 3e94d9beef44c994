/* Reading one operation of any version into the form of operation.h. */
#ifndef HPT_OPENAPI_DOCUMENT_OPERATION_READ_H
#define HPT_OPENAPI_DOCUMENT_OPERATION_READ_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/sources.h"

/*
 * Fills in the parameters, bodies and responses of an operation whose path is set, or its reason
 * to be skipped. `item` is the path item, and `place` the operation object.
 */
void hpt_operation_read(hpt_sources *sources, hpt_operation *operation, hpt_place item,
                        hpt_place place);

#endif
