#include "openapi/generate/violation.h"
#include "engine/choices/choices.h"
#include "openapi/document/catalog.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
#include "support.h"

#include <hippothesis/format.h>

/* {reason: the simplest broken value} for a body {"v": ...} of this schema. */
static json_t *broken_values(const char *schema)
{
    g_autofree char *body = g_strdup_printf("{'type': 'object', 'properties': {'v': %s}}", schema);
    g_autoptr(hpt_document) document = test_body(body);
    g_autoptr(GPtrArray) violations = hpt_violations_of(document->operations);
    json_auto_t *valid = test_json("{'body': {}}");
    json_t *values = json_object();
    for (guint i = 0; i < violations->len; i++) {
        const hpt_violation *violation = violations->pdata[i];
        g_autoptr(hpt_choices) choices = hpt_choices_scripted(NULL);
        json_auto_t *edit = hpt_violation_draw(choices, violation, valid);
        if (g_str_equal(violation->pointer, "/body/v") && !violation->lenient &&
            !g_str_equal(violation->reason, "wrong-type"))
            json_object_set(values, violation->reason, (json_t *)hpt_edit_value(edit));
    }
    return values;
}

static const char *const cases[][2] = {
    {"{'type': 'integer', 'minimum': 3, 'maximum': 9}",
     "{'below-minimum': 2, 'above-maximum': 10, 'negative': -1}"},
    {"{'type': 'integer', 'minimum': 0}", "{'negative': -1}"},
    {"{'type': 'integer', 'format': 'uint32'}", "{'negative': -1}"},
    {"{'type': 'number', 'exclusiveMaximum': 1.5}", "{'above-maximum': 1.5}"},
    {"{'type': 'number', 'maximum': 1}", "{'above-maximum': 1.125}"},
    {"{'type': 'integer', 'maximum': 12, 'multipleOf': 5}",
     "{'above-maximum': 15, 'not-a-multiple': 1}"},
    {"{'type': 'integer', 'maximum': 18446744073709551615}", "{}"},
    {"{'type': 'string', 'minLength': 2, 'maxLength': 3, 'pattern': '^[0-9]*$'}",
     "{'too-short': '0', 'too-long': '0000', 'outside-pattern': '0!'}"},
    {"{'type': 'string', 'enum': ['a', 'b']}", "{'outside-enum': 'hpt-other'}"},
    {"{'type': 'integer', 'enum': [1, 2]}", "{'outside-enum': 3}"},
    {"{'type': 'string', 'format': 'uuid'}", "{'bad-format': 'not-a-uuid'}"},
    {"{'type': 'string', 'contentEncoding': 'base64'}", "{'bad-format': 'aaaa!!!!'}"},
    {"{'type': 'array', 'items': {'type': 'boolean'}, 'minItems': 1, 'maxItems': 2}",
     "{'too-few-items': [], 'too-many-items': [false, false, false]}"},
    {"{'type': 'object', 'additionalProperties': false}",
     "{'unknown-field': {'hpt_unknown': 'a'}}"},
    {"{'anyOf': [{'type': 'null'}, {'type': 'integer', 'maximum': 5}]}", "{'above-maximum': 6}"},
    {"{'type': 'integer', 'maximum': 5, 'readOnly': true}", "{}"},
};

TEST_EACH(the_simplest_violation_is_just_past_its_constraint, G_N_ELEMENTS(cases))
{
    json_auto_t *values = broken_values(cases[_i][0]);
    assert_json(values, cases[_i][1]);
}

TEST(a_format_of_the_users_own_is_broken_too)
{
    ck_assert_ptr_null(
        hpt_format_register(&(hpt_format){"isbn", "978[0-9]{10}", "978[0-9]", "^[0-9]{13}$"}));
    json_auto_t *values = broken_values("{'type': 'string', 'format': 'isbn'}");
    assert_json(values, "{'bad-format': '9780'}");
}

TEST(validity_is_judged_from_the_bytes)
{
    g_autoptr(hpt_document) document =
        test_document("openapi: 3.1.0\npaths: {/a: {get: {parameters: [{name: n, in: query, "
                      "schema: {type: integer}},"
                      " {name: s, in: query, schema: {type: string}}]}}}");
    json_auto_t *same_bytes = test_json("{'query': {'n': '1', 's': 1}}"),
                *broken = test_json("{'query': {'n': 'x'}}");
    ck_assert(!hpt_wire_is_broken(document->operations, same_bytes, "/query"));
    ck_assert(hpt_wire_is_broken(document->operations, broken, "/query/n"));
    ck_assert(!hpt_wire_is_broken(document->operations, broken, "/query/s"));
}

TEST(a_schema_that_holds_itself_has_few_violations)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.1.0\ncomponents: {schemas: {T: {type: object, properties: "
        "{left: &t {$ref: '#/components/schemas/T'}, right: *t, n: {type: integer}}}}}\n"
        "paths: {/a: {post: {requestBody: {content: {application/json: {schema: *t}}}}}}");
    g_autoptr(GPtrArray) violations = hpt_violations_of(document->operations);
    ck_assert_uint_eq(violations->len, 5);
}

TEST_EACH(an_edit_breaks_one_place_of_any_valid_request, 6)
{
    g_autoptr(hpt_document) document = hpt_catalog_load(hpt_catalog_files[_i % 3].service);
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    json_auto_t *encoded = test_json("{'/query/body': 'e30=', '/query/payload': 'e30='}");
    size_t all = 0, drawn = 0;
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        g_autoptr(GPtrArray) violations = hpt_violations_of(operation);
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        json_auto_t *valid =
            hpt_draw_arguments(choices, operation, &(hpt_draw_options){.fixed = encoded});
        for (guint k = 0; k < violations->len; k++, all++) {
            const hpt_violation *violation = violations->pdata[k];
            json_auto_t *edit = hpt_violation_draw(choices, violation, valid),
                        *broken = hpt_edit_apply(valid, edit);
            json_auto_t *found = hpt_arguments_violations(
                operation, broken, HPT_AS_REQUEST | HPT_ASSERT_FORMATS | HPT_ASSERT_ENCODING);
            drawn += edit != NULL;
            ck_assert_msg(json_array_size(found) == (edit != NULL), "%s %s %s: %zu found",
                          operation->id, violation->pointer, violation->reason,
                          json_array_size(found));
        }
    }
    ck_assert_uint_ge(drawn * 100, all * 95);
}
