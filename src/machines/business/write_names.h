/* How the settings name a write to an instance, or beneath one. */
#ifndef HPT_MACHINES_BUSINESS_WRITE_NAMES_H
#define HPT_MACHINES_BUSINESS_WRITE_NAMES_H

#include "resources/description/description.h"

/*
 * Finds one by its id, as METHOD /path, by the last segment of its path, or by its role. It fails
 * if the document has none or several. A role that the resource lacks gives NULL, since the
 * operation may only have been left out of this run.
 */
bool hpt_write_named(const hpt_resources *resources, const hpt_resource *resource, const char *name,
                     const hpt_operation **operation, GError **error);

/* The shortest name (new) that leads to such a write. */
char *hpt_name_of_write(const hpt_resources *resources, const hpt_resource *resource,
                        const hpt_operation *operation);

#endif
