#include "resources/follow_recipe.h"

#include "openapi/generate/draw_pattern.h"
#include "openapi/generate/generate.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/pattern.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

/* How often an input goes against its recipe. */
#define FREE_CHANCE 0.06
#define SELDOM_CHANCE 0.15
#define MOST_LETTERS 4

json_t *hpt_draw_by_pattern(hpt_choices *choices, const char *pattern)
{
    g_autoptr(hpt_pattern) compiled = hpt_pattern_new(pattern, NULL);
    return compiled ? hpt_pattern_draw(choices, compiled, (hpt_range){1, SIZE_MAX}, true) : NULL;
}

/* A name that worked once would be taken the next time, so it gets more letters. */
static json_t *draw_pinned(hpt_choices *choices, const json_t *recipe, const hpt_input *input)
{
    const json_t *values = hpt_recipe_at(recipe, HPT_RECIPE_VALUES, input->place);
    if (!values)
        return hpt_draw_by_pattern(
            choices, json_string_value(hpt_recipe_at(recipe, HPT_RECIPE_PATTERNS, input->place)));
    const json_t *value = json_array_get(values, hpt_draw_index(choices, json_array_size(values)));
    if (!hpt_namespace_within(value, HPT_NAMESPACE))
        return json_deep_copy(value);
    json_auto_t *letters = hpt_draw_text(choices, HPT_LOWER, 0, MOST_LETTERS),
                *longer = hpt_namespace_extend(value, json_string_value(letters));
    return json_deep_copy(hpt_schema_accepts(input->schema, longer, 0) ? longer : value);
}

static bool holds_reference(const json_t *references, const hpt_input *input)
{
    const char *place;
    json_t *referent;
    json_object_foreach ((json_t *)references, place, referent)
        if (hpt_json_pointer_within(place, input->place))
            return true;
    return false;
}

static json_t *value_for(hpt_choices *choices, const hpt_part *part, const hpt_input *input,
                         const json_t *drawn, bool strictly)
{
    const json_t *recipe = part->recipe;
    if (drawn && !input->required && hpt_recipe_at(recipe, HPT_RECIPE_SELDOM, input->place))
        return !strictly && hpt_draw_bool(choices, SELDOM_CHANCE) ? hpt_json_ref(drawn) : NULL;
    strictly |= hpt_recipe_at(recipe, HPT_RECIPE_ONLY, input->place) != NULL;
    bool is_pinned = hpt_recipe_pins(recipe, input->place),
         is_filled = hpt_recipe_at(recipe, HPT_RECIPE_NOT_EMPTY, input->place);
    if (drawn && (!(is_pinned || is_filled) || (!strictly && hpt_draw_bool(choices, FREE_CHANCE))))
        return hpt_json_ref(drawn);
    if (is_pinned)
        return draw_pinned(choices, recipe, input);
    json_auto_t *value = drawn ? hpt_json_ref(drawn)
                               : hpt_draw_value(choices, input->schema, input->name,
                                                &(hpt_draw_options){.prefix = HPT_NAMESPACE});
    return is_filled || json_is_null(value) ? hpt_filled(input->schema, input->name, value, 0)
                                            : json_incref(value);
}

json_t *hpt_recipe_value(hpt_choices *choices, const hpt_part *part, const hpt_input *input,
                         const json_t *drawn, bool strictly)
{
    json_auto_t *value = value_for(choices, part, input, drawn, strictly);
    return hpt_recipe_at(part->recipe, HPT_RECIPE_UNIQUE, input->place) &&
                   !hpt_recipe_pins(part->recipe, input->place)
               ? hpt_with_namespace(input->schema, value)
               : json_incref(value);
}

bool hpt_recipe_is_choosy(const hpt_part *part, const char *field)
{
    const char *place = json_object_size(part->recipe) ? hpt_part_place(part, field) : NULL;
    return place && (hpt_recipe_pins(part->recipe, place) ||
                     hpt_recipe_at(part->recipe, HPT_RECIPE_SELDOM, place) ||
                     hpt_recipe_at(part->recipe, HPT_RECIPE_NEVER, place));
}

void hpt_follow_recipe(hpt_choices *choices, const hpt_part *part, json_t *arguments, bool strictly)
{
    if (!json_object_size(part->recipe))
        return;
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    json_auto_t *references = hpt_part_references(part);
    /* A drawn value may be shared with the document or another draw. */
    json_object_update_new(arguments, json_deep_copy(arguments));
    HPT_EACH_INPUT (inputs, input) {
        const json_t *drawn = hpt_json_at(arguments, input->place);
        hpt_input now = *input;
        now.required |= holds_reference(references, input);
        bool is_asked_for = hpt_recipe_at(part->recipe, HPT_RECIPE_REQUIRED, input->place) ||
                            holds_reference(references, input);
        if (input->is_field && part->resource && part->role != HPT_ROLE_ACTION &&
            json_object_get(part->resource->fixed, input->name))
            continue;
        hpt_span_begin(choices, "optional");
        if (hpt_input_is_reserved(part, input))
            hpt_json_put(arguments, input->place, NULL);
        else if (drawn || is_asked_for)
            hpt_json_put(arguments, input->place,
                         hpt_recipe_value(choices, part, &now, drawn, strictly));
        hpt_span_end(choices);
    }
}
