#include "machines/learn/remedy.h"

#include "engine/choices/choices.h"
#include "openapi/generate/sample.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_pointer.h"

json_t *hpt_remedy_new(const char *place, hpt_recipe_key key, json_t *value, hpt_origin origin)
{
    return value ? json_pack("[s, i, o, i]", place, key, value, origin) : NULL;
}

const char *hpt_remedy_place(const json_t *remedy)
{
    return g_intern_string(hpt_json_text(remedy, "/0"));
}

/* What (new) a remedy puts into the arguments, or NULL. */
static json_t *value_of(hpt_learner *self, hpt_recipe_key key, const json_t *given)
{
    g_autoptr(hpt_choices) choices = hpt_choices_random(self->random);
    return key == HPT_RECIPE_PATTERNS ? hpt_draw_by_pattern(choices, json_string_value(given))
           : key == HPT_RECIPE_VALUES ? json_deep_copy(json_array_get(given, 0))
           : key <= HPT_RECIPE_UNIQUE ? json_deep_copy(given)
                                      : NULL;
}

/*
 * A recipe has values only for whole inputs, and vouches for all that is in them. So an id that was
 * made up on the way is replaced first. `vetted` (may be NULL) is a place that needs no such care.
 */
static void pin_whole(hpt_attempt *attempt, const char *whole, const char *vetted)
{
    const json_t *pinned = hpt_recipe_at(attempt->recipe, HPT_RECIPE_VALUES, whole);
    json_auto_t *safe = json_deep_copy(attempt->arguments),
                *kept = pinned ? hpt_json_leaves(json_array_get(pinned, 0), whole) : json_object();
    if (vetted)
        json_object_set(kept, vetted, hpt_json_at(attempt->arguments, vetted));
    hpt_recipe_set(attempt->recipe, HPT_RECIPE_VALUES, whole, NULL);
    hpt_disarm_ids(&attempt->part, safe);
    const char *place;
    json_t *value;
    json_object_foreach (kept, place, value)
        if (hpt_json_equal(hpt_json_at(attempt->arguments, place), value))
            hpt_json_put(safe, place, json_deep_copy(value));
    value = hpt_json_at(safe, whole);
    hpt_json_put(attempt->arguments, whole, json_deep_copy(value));
    hpt_recipe_set(attempt->recipe, HPT_RECIPE_VALUES, whole, json_pack("[O]", value));
}

void hpt_remedy_apply(hpt_learner *self, hpt_attempt *attempt, const json_t *remedy)
{
    const char *place = hpt_remedy_place(remedy);
    hpt_recipe_key key = (hpt_recipe_key)hpt_json_int(remedy, "/1");
    json_t *given = json_array_get(remedy, 2), *recipe = attempt->recipe;
    hpt_input input = hpt_part_input(&attempt->part, place);
    bool is_whole = input.place == place,
         drops = key == HPT_RECIPE_SELDOM || key == HPT_RECIPE_NEVER,
         is_filled_in = key == HPT_RECIPE_IDS || key == HPT_RECIPE_SAME;
    for (hpt_recipe_key each = HPT_RECIPE_SELDOM; each <= HPT_RECIPE_SAME; each++)
        hpt_recipe_set(recipe, each, place, NULL);
    const json_t *container = hpt_json_at(attempt->arguments, input.place);
    if (is_filled_in && json_is_array(container) && !json_array_size(container))
        hpt_json_put(attempt->arguments, input.place,
                     hpt_filled(input.schema, input.name, container, 0));
    hpt_json_put(attempt->arguments, place, value_of(self, key, given));
    if (is_whole || is_filled_in)
        hpt_recipe_set(recipe, key, place,
                       key < HPT_RECIPE_VALUES ? json_true() : json_incref(given));
    else
        pin_whole(attempt, input.place, key == HPT_RECIPE_VALUES ? place : NULL);
    if (is_filled_in && !hpt_is_whole_input(&attempt->part, place))
        hpt_recipe_set(recipe, HPT_RECIPE_NOT_EMPTY, input.place, json_true());
    if (drops && is_whole) {
        hpt_recipe_set(recipe, HPT_RECIPE_REQUIRED, place, NULL);
        hpt_recipe_set(recipe, HPT_RECIPE_NOT_EMPTY, place, NULL);
    } else if (!input.required) {
        hpt_recipe_set(recipe, HPT_RECIPE_REQUIRED, input.place, json_true());
    }
    if (hpt_json_int(remedy, "/3") == HPT_SOMEBODY_ELSES && !hpt_part_only_reads(&attempt->part))
        json_object_set_new(recipe, hpt_recipe_keys[HPT_RECIPE_DISPOSABLE], json_true());
}
