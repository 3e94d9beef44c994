/* Schemas that refer twice to the next. Path by path, each would pass the limit on steps. */
#include "engine/choices/choices.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"
#include "openapi/jsonschema/validate.h"
#include "openapi/lint/lint.h"
#include "openapi/support.h"

/* A body of `levels` schemas like `level`, where N stands for a reference to the next. */
static hpt_document *chain(const char *top, const char *level, int levels, const char *last)
{
    g_autoptr(GString) schema = g_string_new(NULL);
    g_string_printf(schema, "{%s'$ref': '#/S/$defs/0', '$defs': {'%d': %s", top, levels, last);
    for (int i = 0; i < levels; i++) {
        g_autoptr(GString) one = g_string_new(level);
        g_autofree char *next = g_strdup_printf("{'$ref': '#/S/$defs/%d'}", i + 1);
        g_string_replace(one, "N", next, 0);
        g_string_append_printf(schema, ", '%d': %s", i, one->str);
    }
    return test_body(g_string_append(schema, "}}")->str);
}

static const struct {
    const char *top, *level, *last, *valid, *invalid, *keyword;
} diamonds[] = {
    {"", "{'allOf': [N, N]}", "{'type': 'string', 'example': 'a'}", "'a'", "1", "type"},
    {"", "{'anyOf': [N, N]}", "{'type': 'string'}", "'a'", "1", "anyOf"},
    {"'unevaluatedProperties': false, ", "{'allOf': [N, N]}", "{'properties': {'a': {}}}",
     "{'a': 1}", "{'b': 1}", "unevaluatedProperties"},
    {"'properties': {'id': {'readOnly': true}}, ", "{'allOf': [N, N]}", "{'required': ['id', 'a']}",
     "{'a': 1}", "{}", "required"},
};

TEST_EACH(a_doubled_schema_is_applied_once, G_N_ELEMENTS(diamonds))
{
    g_autoptr(hpt_document) document =
        chain(diamonds[_i].top, diamonds[_i].level, 60, diamonds[_i].last);
    g_autoptr(hpt_document) traced = test_exported(document->operations);
    const hpt_schema *schema = traced->operations->body->schema;
    json_auto_t *valid = test_json(diamonds[_i].valid), *invalid = test_json(diamonds[_i].invalid);
    ck_assert(hpt_schema_accepts(schema, valid, HPT_AS_REQUEST));
    json_auto_t *violations = hpt_schema_violations(schema, invalid, HPT_AS_REQUEST);
    ck_assert_str_eq(hpt_json_text(violations, "/0/keyword"), diamonds[_i].keyword);
    g_autoptr(hpt_choices) choices = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_draw_value(choices, schema, NULL, NULL);
    ck_assert(hpt_schema_accepts(schema, drawn, HPT_AS_REQUEST));
    json_auto_t *result = hpt_lint(&(hpt_lint_subject){document});
    assert_json(json_object_get(result, "diagnostics"), "[]");
}

TEST(three_hundred_doubled_schemas_are_within_the_limit_on_depth)
{
    g_autoptr(hpt_document) document = chain("", "{'allOf': [N, N]}", 300, "{'type': 'string'}");
    json_auto_t *value = json_string("a");
    ck_assert(hpt_schema_accepts(document->operations->body->schema, value, 0));
}

/* The chain requires an id. Only the second alternative makes it read-only, and so excuses it. */
TEST(a_verdict_that_depends_on_its_surroundings_is_not_reused_in_others)
{
    g_autoptr(hpt_document) document =
        chain("'properties': {'v': {'oneOf': [{'$ref': '#/S/$defs/1'}, {'$ref': '#/S/$defs/1', "
              "'properties': {'id': {'readOnly': true}}}, {'$ref': '#/S/$defs/1'}]}}, ",
              "{'allOf': [N, N]}", 60, "{'required': ['id']}");
    const hpt_schema *schema =
        hpt_shape_member(hpt_shape_of(document->operations->body->schema), "v");
    json_auto_t *empty = json_object();
    ck_assert(hpt_schema_accepts(schema, empty, HPT_AS_REQUEST));
}

TEST(references_to_an_enum_share_its_values_unless_they_narrow_them)
{
    g_autoptr(hpt_document) document =
        test_body("{'properties': {'e': {'enum': ['bb', 1.0, 'a', [2]]}, 'same': {'$ref': "
                  "'#/S/properties/e', 'title': 't'},"
                  " 'short': {'$ref': '#/S/properties/e', 'maxLength': 1}, 'text': {'allOf': "
                  "[{'$ref': '#/S/properties/e'}, {'type': 'string'}]}}}");
    const hpt_shape *body = hpt_shape_of(document->operations->body->schema);
    ck_assert_ptr_eq(hpt_shape_of(body->fields[1].schema)->choices,
                     hpt_shape_of(body->fields[0].schema)->choices);
    assert_json(hpt_shape_of(body->fields[2].schema)->choices, "[1, 'a', [2]]");
    assert_json(hpt_shape_of(body->fields[3].schema)->choices, "['bb', 'a']");
    json_auto_t *listed = test_json("{'e': 1, 'same': [2.0]}"), *other = test_json("{'e': 'b'}");
    ck_assert(hpt_schema_accepts(document->operations->body->schema, listed, 0));
    ck_assert(!hpt_schema_accepts(document->operations->body->schema, other, 0));
}
