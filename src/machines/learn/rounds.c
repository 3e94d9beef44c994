#include "machines/learn/rounds.h"

#include "engine/choices/choices.h"
#include "openapi/generate/generate.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/target.h>

/* More than most limits that a designer sets, and less than any that a column does. */
#define LARGE 30000
/* The largest that every JSON parser keeps. */
#define HUGE_INTEGER (((json_int_t)1 << 53) - 1)

static json_t *first_fitting(const hpt_schema *schema, json_t *taken)
{
    json_auto_t *values = taken;
    for (size_t i = 0; i < json_array_size(values); i++)
        if (hpt_schema_accepts(schema, json_array_get(values, i),
                               HPT_AS_REQUEST | HPT_ASSERT_FORMATS))
            return json_incref(json_array_get(values, i));
    return NULL;
}

/* What a service is likeliest to round, escape or clamp. */
static json_t *awkward(const hpt_schema *schema)
{
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (hpt_shape_of(schema)->choices)
        return NULL;
    if (text && text->format)
        return first_fitting(schema, json_pack("[s*]", g_str_equal(text->format, "date-time")
                                                           ? "2061-03-04T05:06:07Z"
                                                           : NULL));
    return first_fitting(schema, text ? json_pack("[s]", HPT_NAMESPACE "<b>a&b</b>")
                                      : json_pack("[f, i]", 1.73456789, LARGE));
}

static json_t *ordinary(const hpt_resources *resources, const hpt_input *input, unsigned n)
{
    bool is_list = hpt_schema_means(input->schema, HPT_TYPE_ARRAY);
    const hpt_schema *one = is_list ? hpt_schema_at(input->schema, "/0") : input->schema;
    json_t *id = !hpt_name_among(input->name, HPT_WORDS_PAGE_SIZE " " HPT_WORDS_OFFSET
                                                                  " " HPT_WORDS_PAGE_NUMBER) &&
                         hpt_may_be_an_id(resources, input->name, one) &&
                         hpt_schema_means(one, HPT_TYPE_INTEGER) && !hpt_shape_of(one)->choices
                     ? hpt_unused_id(one)
                     : NULL;
    return !id ? hpt_sample(input->schema, input->name, n) : is_list ? json_pack("[o]", id) : id;
}

json_t *hpt_round_value(hpt_round round, const hpt_resources *resources, const hpt_part *part,
                        const hpt_input *input, hpt_random *random)
{
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    const hpt_shape *text = hpt_shape_as(input->schema, HPT_TYPE_STRING);
    if (round == HPT_ROUND_EMPTY && !hpt_recipe_at(part->recipe, HPT_RECIPE_ONLY, input->place) &&
        text && !g_strcmp0(text->format, "date-time"))
        return json_string("2001-01-15T12:00:00Z");
    if (hpt_recipe_pins(part->recipe, input->place))
        return round <= HPT_ROUND_OTHER ? hpt_recipe_value(choices, part, input, NULL, true) : NULL;
    if (round == HPT_ROUND_HUGE)
        return hpt_schema_means(input->schema, HPT_TYPE_INTEGER) && !text
                   ? first_fitting(input->schema, json_pack("[I]", HUGE_INTEGER))
                   : NULL;
    /* A field that takes anything has had a text by now. */
    if (round == HPT_ROUND_OTHER && text && hpt_shape_as(input->schema, HPT_TYPE_OBJECT) &&
        !hpt_shape_of(input->schema)->choices)
        return first_fitting(input->schema, json_pack("[{s:b}, s]", "a", true, HPT_NAMESPACE "b"));
    if (round == HPT_ROUND_AWKWARD)
        return awkward(input->schema);
    if (round == HPT_ROUND_EMPTY)
        return hpt_recipe_at(part->recipe, HPT_RECIPE_NOT_EMPTY, input->place)
                   ? NULL
                   : first_fitting(input->schema, json_pack("[s, i, b, [], {}]", "", 0, false));
    /* Each write has samples of its own, which a unique field of another instance does not hold. */
    if (round != HPT_ROUND_RANDOM)
        return ordinary(resources, input, 2 * part->role + (round == HPT_ROUND_OTHER));
    json_auto_t *drawn = hpt_draw_value(choices, input->schema, input->name,
                                        &(hpt_draw_options){.prefix = HPT_NAMESPACE});
    return hpt_choices_made(choices) && !json_is_null(drawn)
               ? hpt_recipe_value(choices, part, input, drawn, true)
               : NULL;
}
