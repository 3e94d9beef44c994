/* openapi/generate/sample.c, as learning uses it. */
#include "openapi/generate/sample.h"
#include "machines/learn/schemas.h"
#include "util/json_edit.h"

static json_t *sample_of(const char *schema, unsigned n)
{
    g_autoptr(hpt_document) document = test_field("a", schema);
    return hpt_sample(test_input(document, "/body/a").schema, "a", n);
}

TEST_EACH(a_sample_fits_its_schema_and_depends_on_its_number_alone, G_N_ELEMENTS(field_schemas))
{
    static const char *const names[] = {"a", "email", "url", "title"};
    g_autoptr(hpt_document) document = test_field("a", field_schemas[_i]);
    const hpt_schema *schema = test_input(document, "/body/a").schema;
    for (unsigned n = 0; n < 32; n++) {
        const char *name = names[n % G_N_ELEMENTS(names)];
        json_auto_t *sample = hpt_sample(schema, name, n), *again = hpt_sample(schema, name, n);
        assert_fits(schema, sample, field_schemas[_i]);
        ck_assert(hpt_json_equal(sample, again));
    }
}

static const char *const roomy[] = {
    "{'type': 'string'}",
    "{'type': 'integer'}",
    "{'type': 'integer', 'minimum': 10, 'maximum': 12}",
    "{'type': 'string', 'format': 'date-time'}",
    "{'enum': ['a', 'b']}",
    "{'type': 'array', 'items': {'type': 'string'}}",
    "{'type': 'object', 'properties': {'b': {'type': 'integer'}}}",
};

TEST_EACH(neighbouring_samples_differ_and_are_not_empty, G_N_ELEMENTS(roomy))
{
    for (unsigned n = 0; n < 12; n += 2) {
        json_auto_t *one = sample_of(roomy[_i], n), *next = sample_of(roomy[_i], n + 1);
        ck_assert(!hpt_is_empty(one) && !hpt_is_empty(next) && !hpt_json_equal(one, next));
    }
}

TEST(a_schema_that_takes_nothing_has_no_sample)
{
    ck_assert_ptr_null(sample_of("false", 0));
    ck_assert_ptr_null(sample_of("{'type': 'integer', 'minimum': 2, 'maximum': 1}", 0));
}

static const struct {
    const char *schema, *named;
} namings[] = {
    {"{'type': 'string'}", "'hpt-xxxxxxx-ab'"},
    {"{'type': 'string', 'maxLength': 13}", "'hpt-xxxxxxx-a'"},
    {"{'type': 'string', 'pattern': '^[a-z_]+$'}", "'hpt_xxxxxxx_ab'"},
    {"{'type': 'string', 'pattern': '^[a-z]+$'}", "'hptxxxxxxxab'"},
    {"{'type': 'string', 'maxLength': 5}", "'ab'"},
};

TEST_EACH(a_text_gets_the_spelling_of_the_namespace_that_its_schema_takes, G_N_ELEMENTS(namings))
{
    g_autoptr(hpt_document) document = test_field("a", namings[_i].schema);
    const hpt_schema *schema = test_input(document, "/body/a").schema;
    json_auto_t *text = json_string("ab"), *named = hpt_with_namespace(schema, text),
                *twice = hpt_with_namespace(schema, named);
    assert_json(named, namings[_i].named);
    assert_json(twice, namings[_i].named);
}

TEST(filling_replaces_what_is_empty_and_keeps_the_rest)
{
    g_autoptr(hpt_document) document = test_field(
        "a", "{'properties': {'n': {'type': 'integer'}, 'list': {'items': {'enum': ['x']}}}}");
    json_auto_t *value = test_json("{'n': 0, 'list': [], 'flag': false, 'text': 'kept'}"),
                *filled = hpt_filled(test_input(document, "/body/a").schema, "a", value, 0);
    assert_json(filled, "{'n': 1, 'list': ['x'], 'flag': false, 'text': 'kept'}");
}
