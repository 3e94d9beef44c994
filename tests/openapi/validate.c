#include "openapi/jsonschema/validate.h"

#include "openapi/document/wire.h"
#include "openapi/support.h"

#define PET                                                                            \
    "{'oneOf': [{'properties': {'kind': {'const': 'cat'}, 'lives': {'maximum': 9}}}, " \
    "{'properties': {'kind': {'const': 'dog'}}}]}"
#define ACCOUNT                                                                           \
    "{'allOf': [{'properties': {'id': {'readOnly': true}, 'pin': {'writeOnly': true}}}, " \
    "{'required': ['id', 'pin']}]}"

static const struct {
    const char *schema, *value, *keyword, *message;
    unsigned flags;
} cases[] = {
    {"{'items': {'properties': {'a/b': {'type': 'number'}}}}", "[{}, {'a/b': 'x'}]", "type",
     "/1/a~1b: must be number, not a string"},
    {"{'required': ['q']}", "{}", "required", "/q: is required"},
    {"{'additionalProperties': false}", "{'x': 1}", "additionalProperties",
     "/x: is not a known property"},
    {"{'allOf': [{'properties': {'a': {}}}], 'unevaluatedProperties': false}", "{'a': 1, 'b': 2}",
     "unevaluatedProperties", "/b: is not a known property"},
    {"{'minimum': 1, 'exclusiveMinimum': true}", "1", "exclusiveMinimum",
     "the value: must be more than 1"},
    {"{'exclusiveMaximum': 1}", "1", "exclusiveMaximum", "the value: must be less than 1"},
    {"{'maximum': 9007199254740992}", "9007199254740993", "maximum", NULL},
    {"{'maximum': 18446744073709551615, 'type': 'integer'}", "1.0"},
    {"{'maximum': 18446744073709551615, 'type': 'integer'}", "18446744073709551615"},
    {"{'maximum': 18446744073709551615}", "18446744073709551616", "maximum",
     "the value: must be at most 18446744073709551615"},
    {"{'minimum': 100000000000000000000000000002}", "100000000000000000000000000001", "minimum"},
    {"{'format': 'uint64'}", "18446744073709551615", .flags = HPT_ASSERT_FORMATS},
    {"{'format': 'uint64'}", "18446744073709551616", "format", .flags = HPT_ASSERT_FORMATS},
    {"{'multipleOf': 3}", "100000000000000000000000000002"},
    {"{'multipleOf': 3}", "100000000000000000000000000001", "multipleOf"},
    {"{'enum': [18446744073709551615]}", "18446744073709551614", "enum"},
    {"{'multipleOf': 0.01}", "19.99"},
    {"{'multipleOf': 0.01}", "19.995", "multipleOf"},
    {"{'maxLength': 2}", "'😀é'"},
    {"{'maxLength': 2}", "'a\\u0000b'", "maxLength"},
    {"{'pattern': '^a$'}", "'a\\n'", "pattern"},
    {"{'uniqueItems': true}", "[1, 2, 1.0]", "uniqueItems"},
    {"{'enum': ['a', 'b']}", "'c'", "enum", "the value: must be one of [\"a\", \"b\"]"},
    {"{'type': 'string', 'nullable': true}", "null"},
    {"{'type': 'string', 'x-nullable': true}", "null"},
    {"{'type': ['null', 'string']}", "null"},
    {"{'type': 'string'}", "null", "type"},
    {PET, "{'kind': 'cat', 'lives': 10}", "maximum", "/lives: must be at most 9"},
    {PET, "{}", "oneOf"},
    {"{'oneOf': [{'allOf': [{'$ref': '#/S'}], 'type': 'object'}]}", "{}"},
    {ACCOUNT, "{'pin': 1}", .flags = HPT_AS_REQUEST},
    {ACCOUNT, "{'pin': 1, 'id': 1}", "readOnly", .flags = HPT_AS_REQUEST},
    {ACCOUNT, "{'id': 1}", .flags = HPT_AS_RESPONSE},
    {ACCOUNT, "{'pin': 1, 'id': 1}", "writeOnly", .flags = HPT_AS_RESPONSE},
    {ACCOUNT, "{'id': 1}", "required"},
    {"{'format': 'date'}", "'2023-02-29'"},
    {"{'format': 'date'}", "'2023-02-29'", "format", .flags = HPT_ASSERT_FORMATS},
    {"{'format': 'int32'}", "2147483648", "format", .flags = HPT_ASSERT_FORMATS},
    {"{'pattern': '^(a+)+$'}", "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'", "limit"},
};

TEST_EACH(a_violation_has_its_pointer_and_keyword, G_N_ELEMENTS(cases))
{
    g_autoptr(hpt_document) document = test_body(cases[_i].schema);
    const hpt_schema *schema = document->operations->body->schema;
    json_auto_t *value = test_json(cases[_i].value);
    json_auto_t *violations = hpt_schema_violations(schema, value, cases[_i].flags);
    ck_assert_str_eq(hpt_json_text(violations, "/0/keyword"),
                     cases[_i].keyword ? cases[_i].keyword : "");
    ck_assert(hpt_schema_accepts(schema, value, cases[_i].flags) == !cases[_i].keyword);
    if (cases[_i].message)
        ck_assert_str_eq(hpt_json_text(violations, "/0/message"), cases[_i].message);
}

TEST(the_pattern_limit_covers_all_starting_points_together)
{
    g_autoptr(hpt_document) document = test_body("{'pattern': '(a|b)*[cd]'}");
    g_autofree char *text = g_strnfill(20000, 'a');
    json_auto_t *value = json_string(text);
    json_auto_t *violations = hpt_schema_violations(document->operations->body->schema, value, 0);
    ck_assert_str_eq(hpt_json_text(violations, "/0/keyword"), "limit");
}

TEST(nesting_past_the_limit_is_left_undecided)
{
    g_autoptr(hpt_document) document = test_body("{'items': {'$ref': '#/S'}}");
    json_auto_t *value = json_array();
    for (int i = 0; i < 1000; i++)
        value = json_pack("[o]", value);
    json_auto_t *violations = hpt_schema_violations(document->operations->body->schema, value, 0);
    ck_assert_str_eq(hpt_json_text(violations, "/0/keyword"), "limit");
}

TEST(what_stands_beside_a_reference_counts_only_in_3_1)
{
    for (int minor = 0; minor < 2; minor++) {
        g_autofree char *text = g_strdup_printf("openapi: 3.%d.0\nN: {type: integer}\npaths: {/a: "
                                                "{get: {parameters: [{name: n, in: query,"
                                                " schema: {$ref: '#/N', maximum: 1}}]}}}",
                                                minor);
        g_autoptr(hpt_document) document = test_document(text);
        json_auto_t *arguments = test_json("{'query': {'n': 2}}");
        json_auto_t *violations = hpt_arguments_violations(document->operations, arguments, 0);
        ck_assert_str_eq(hpt_json_text(violations, "/0/pointer"), minor ? "/query/n" : "");
    }
}
