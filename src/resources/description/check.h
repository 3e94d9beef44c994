/* Refusing a description that a person has mistyped, or that does not hold together. */
#ifndef HPT_RESOURCES_DESCRIPTION_CHECK_H
#define HPT_RESOURCES_DESCRIPTION_CHECK_H

#include "resources/description/description.h"

/* Its name, and the keys of its YAML form. */
bool hpt_description_check(const char *name, const json_t *description, GError **error);

/* Whether its paths and operations fit each other. */
bool hpt_resource_check(const hpt_resource *resource, GError **error);

#endif
