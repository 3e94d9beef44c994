/* Valid requests to the instances of a resource. */
#ifndef HPT_RESOURCES_DRAW_H
#define HPT_RESOURCES_DRAW_H

#include "resources/description/description.h"

#include <hippothesis/choices.h>

/*
 * Valid arguments (new) for an operation, without what hpt_instance_arguments() fills in. Names
 * start with HPT_NAMESPACE, and no field that would move the instance is drawn. `values` may be
 * NULL. `plain` arguments have no optional parameter, and seldom an optional field, so few servers
 * refuse them.
 */
json_t *hpt_part_draw(hpt_choices *choices, const hpt_part *part, const json_t *values, bool plain);

/*
 * Pure. Fits drawn arguments for a target that others use: no id in them names an instance, and
 * what they create carries HPT_NAMESPACE if any field can.
 */
void hpt_part_make_safe(const hpt_part *part, json_t *arguments);

/* The second half of that, for any create. */
void hpt_part_mark(const hpt_part *part, json_t *arguments);

#endif
