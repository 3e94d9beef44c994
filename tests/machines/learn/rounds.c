#include "machines/learn/rounds.h"
#include "machines/learn/schemas.h"
#include "resources/description/load.h"

#define ROUNDS (HPT_ROUND_RANDOM + 1)

/* The values (new) of all rounds for a create's one field; null where a round has none. */
static json_t *rounds_of(const char *name, const char *schema, const char *recipe, int seed)
{
    g_autoptr(hpt_document) document = test_field(name, schema);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    g_autoptr(hpt_random) random = hpt_random_new(seed, 0);
    g_autofree char *place = g_strconcat("/body/", name, NULL);
    json_auto_t *given = test_json(recipe);
    hpt_part part = {document->operations, HPT_ROLE_NONE, .recipe = given};
    hpt_input input = hpt_part_at(&part, place);
    json_t *values = json_array();
    for (hpt_round round = 0; round < ROUNDS; round++) {
        json_t *value = hpt_round_value(round, resources, &part, &input, random);
        if (value)
            assert_fits(input.schema, value, schema);
        json_array_append_new(values, value ? value : json_null());
    }
    return values;
}

TEST_EACH(each_round_fits_the_schema_and_a_repeat_is_the_same, G_N_ELEMENTS(field_schemas))
{
    for (int seed = 0; seed < 5; seed++) {
        json_auto_t *values = rounds_of("a", field_schemas[_i], "{}", seed),
                    *again = rounds_of("a", field_schemas[_i], "{}", seed);
        const json_t *ordinary = json_array_get(values, HPT_ROUND_ORDINARY);
        ck_assert(!json_is_null(ordinary) && hpt_json_equal(values, again));
        ck_assert(hpt_json_equal(ordinary, json_array_get(values, HPT_ROUND_REPEAT)));
    }
}

TEST(a_flag_is_tried_both_ways)
{
    json_auto_t *values = rounds_of("a", "{'type': 'boolean'}", "{}", 1);
    assert_json(json_array_get(values, HPT_ROUND_ORDINARY), "true");
    assert_json(json_array_get(values, HPT_ROUND_OTHER), "false");
}

TEST(an_awkward_value_is_one_that_a_service_would_escape_or_round)
{
    json_auto_t *texts = rounds_of("a", "{'type': 'string'}", "{}", 1),
                *numbers = rounds_of("a", "{'type': 'number'}", "{}", 1);
    assert_contains(json_string_value(json_array_get(texts, HPT_ROUND_AWKWARD)), "<b>");
    double millionths = json_number_value(json_array_get(numbers, HPT_ROUND_AWKWARD)) * 1e6;
    ck_assert(millionths != (double)(json_int_t)millionths);
}

TEST(an_input_that_may_not_be_empty_has_no_empty_round)
{
    json_auto_t *plain = rounds_of("a", "{'type': 'string'}", "{}", 1),
                *full = rounds_of("a", "{'type': 'string'}", "{'not_empty': ['/body/a']}", 1);
    assert_json(json_array_get(plain, HPT_ROUND_EMPTY), "''");
    assert_json(json_array_get(full, HPT_ROUND_EMPTY), "null");
}

TEST(an_input_with_known_values_gets_no_others)
{
    json_auto_t *texts = rounds_of("a", "{'type': 'string'}", "{'values': {'/body/a': ['x']}}", 1);
    assert_json(texts, "['x', 'x', 'x', null, null, null, null]");
}

TEST(a_time_that_may_have_only_its_values_gets_no_past_one)
{
    json_auto_t *times =
        rounds_of("a", "{'type': 'string', 'format': 'date-time'}",
                  "{'values': {'/body/a': ['2060-01-01T00:00:00Z']}, 'only': ['/body/a']}", 1);
    assert_json(json_array_get(times, HPT_ROUND_EMPTY), "null");
}

TEST(an_ordinary_id_is_one_that_names_nothing)
{
    json_auto_t *values = rounds_of("owner_id", "{'type': 'integer'}", "{}", 1);
    for (hpt_round round = 0; round <= HPT_ROUND_OTHER; round++)
        ck_assert_int_gt(json_integer_value(json_array_get(values, round)), 1 << 30);
}
