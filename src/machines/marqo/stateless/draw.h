/* Drawing the arguments of an operation of the catalog, as its recipe says. */
#ifndef HPT_MACHINES_MARQO_STATELESS_DRAW_H
#define HPT_MACHINES_MARQO_STATELESS_DRAW_H

#include "machines/marqo/stateless/recipe.h"

/* hpt_setup_draw(), for a setup whose plan is a recipe. */
json_t *hpt_recipe_draw(const hpt_setup *setup, hpt_choices *choices);

/* Its hpt_draw_options.fixed (new). */
json_t *hpt_recipe_fixed(const hpt_setup *setup);

/* The schema of the JSON that a parameter holds as base64, or NULL. */
const hpt_schema *hpt_encoded_schema(const hpt_parameter *parameter);

#endif
