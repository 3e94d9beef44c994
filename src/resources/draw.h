/* Valid requests to the instances of a resource. */
#ifndef HPT_RESOURCES_DRAW_H
#define HPT_RESOURCES_DRAW_H

#include "resources/description.h"

#include <hippothesis/choices.h>

/*
 * Valid arguments (new) for an operation, without what hpt_instance_arguments() fills in. Names
 * start with HPT_NAMESPACE, and no field that would move the instance is drawn. `values` may be
 * NULL. `plain` arguments have no optional parameter, and seldom an optional field, so few servers
 * refuse them.
 */
json_t *hpt_part_draw(hpt_choices *choices, const hpt_part *part, const json_t *values, bool plain);

/* A text (new) with HPT_NAMESPACE in front, within its length; as it is if the schema forbids that.
 */
json_t *hpt_with_namespace(const hpt_schema *schema, const json_t *value);

#endif
