/* Resources in their YAML form: for a trace to carry, and for a person to edit. */
#ifndef HPT_RESOURCES_DESCRIPTION_EXPORT_H
#define HPT_RESOURCES_DESCRIPTION_EXPORT_H

#include "resources/description/description.h"

/* {"openapi": ..., "resources": ..., "requests": ...} (new): these operations and what they need.
 */
json_t *hpt_resources_export(const hpt_resources *resources, const hpt_operation *const *operations,
                             size_t count);

/* The `resources` section of a settings file (new). Keys that were not inferred say so. */
char *hpt_resources_print(const hpt_resources *resources);

#endif
