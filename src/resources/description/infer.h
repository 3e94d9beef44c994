/* From paths and methods to resources: which operations belong together, and under what. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_H
#define HPT_RESOURCES_DESCRIPTION_INFER_H

#include "resources/description/description.h"

/* Descriptions in their YAML form, by name (new), from these operations of the document. */
json_t *hpt_infer_resources(const hpt_document *document, const GPtrArray *operations);

#endif
