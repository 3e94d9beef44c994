/* Bringing drawn arguments into line with their operation's recipe. Pure. */
#ifndef HPT_RESOURCES_FOLLOW_RECIPE_H
#define HPT_RESOURCES_FOLLOW_RECIPE_H

#include "resources/description/inputs.h"

#include <hippothesis/choices.h>

/*
 * Adds what the recipe requires, takes out what is seldom accepted, and puts in the values that are
 * known to work. Unless `strictly`, it sometimes leaves what was drawn, since a request that is
 * refused tests something too. The simplest choices follow the recipe.
 */
void hpt_follow_recipe(hpt_choices *choices, const hpt_part *part, json_t *arguments,
                       bool strictly);

/* The same for one input: the value (new) to send in place of `drawn` (may be NULL), or NULL. */
json_t *hpt_recipe_value(hpt_choices *choices, const hpt_part *part, const hpt_input *input,
                         const json_t *drawn, bool strictly);

/* Whether a field of the body is known to be refused with most values. */
bool hpt_recipe_is_choosy(const hpt_part *part, const char *field);

/* A text (new) that matches a regular expression, or NULL. */
json_t *hpt_draw_by_pattern(hpt_choices *choices, const char *pattern);

#endif
