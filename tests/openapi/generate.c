#include "openapi/generate/generate.h"

#include "engine/choices/choices.h"
#include "openapi/document/catalog.h"
#include "openapi/document/wire.h"
#include "openapi/generate/draw_pattern.h"
#include "openapi/generate/values.h"
#include "openapi/jsonschema/validate.h"
#include "openapi/support.h"

/* New arguments, checked as a server would receive them. A NULL `random` gives the simplest. */
static json_t *draw_valid(const hpt_operation *operation, hpt_random *random,
                          const hpt_draw_options *options)
{
    g_autoptr(hpt_choices) choices =
        random ? hpt_choices_random(random) : hpt_choices_scripted(NULL);
    json_t *arguments = hpt_draw_arguments(choices, operation, options);
    g_autofree char *text = hpt_json_dump(arguments);
    ck_assert_msg(hpt_choices_made(choices), "%s was discarded", operation->label);
    g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, NULL);
    ck_assert_msg(wire, "%.500s cannot be sent", text);
    json_auto_t *received = hpt_wire_read(operation, wire, NULL);
    json_auto_t *violations = hpt_arguments_violations(operation, received, HPT_ASSERT_FORMATS);
    ck_assert_msg(!json_array_size(violations), "%s in %.500s",
                  hpt_json_text(violations, "/0/message"), text);
    return arguments;
}

/* A new array of valid bodies. */
static json_t *draw_bodies(const char *schema, const hpt_draw_options *options, int count)
{
    g_autoptr(hpt_document) document = test_body(schema);
    json_auto_t *drawn = json_array();
    for (int i = 0; i < count; i++) {
        g_autoptr(hpt_random) random = hpt_random_new(1, (uint64_t)i);
        json_array_append_new(drawn, draw_valid(document->operations, random, options));
    }
    return hpt_json_pluck(drawn, "/body");
}

static void assert_all_match(const json_t *bodies, const char *pointer, const char *pattern)
{
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        const char *text = hpt_json_text(json_array_get(bodies, i), pointer);
        ck_assert_msg(g_regex_match_simple(pattern, text, 0, 0), "%s is \"%s\"", pointer, text);
    }
}

static void assert_has(const json_t *values, const char *expected)
{
    json_auto_t *value = test_json(expected);
    ck_assert_msg(hpt_json_contains(values, value), "%s was never drawn", expected);
}

/* A schema, and its simplest value. */
static const char *const simplest[][2] = {
    {"{'type': 'integer', 'minimum': 3, 'exclusiveMinimum': true, 'multipleOf': 3}", "6"},
    {"{'type': 'integer', 'maximum': -5, 'multipleOf': 1.5}", "-6"},
    {"{'type': 'integer', 'minimum': 0, 'maximum': 18446744073709551615}", "0"},
    {"{'type': 'integer', 'format': 'uint8', 'minimum': 250}", "250"},
    {"{'type': 'number', 'exclusiveMinimum': 0, 'exclusiveMaximum': 1}", "0.01"},
    {"{'type': 'number', 'minimum': 0.25, 'multipleOf': 0.1}", "0.3"},
    {"{'type': 'string', 'minLength': 2, 'maxLength': 3}", "'aa'"},
    {"{'pattern': '^\\\\p{L}+$'}", "'a'"},
    {"{'pattern': '^(?i)a$'}", "'a'"},
    {"{'pattern': '^[A-F0-9]{12}$', 'minLength': 12, 'maxLength': 12}", "'000000000000'"},
    {"{'pattern': '^(ab|c)+-\\\\d*$', 'minLength': 5, 'maxLength': 6}", "'ab-00'"},
    {"{'pattern': '^(?<x>[a-c]{2})\\\\.\\\\1[\\\\u0391-\\\\u0394]$'}", "'aa.aaΑ'"},
    {"{'pattern': '^sk-', 'minLength': 5}", "'sk-aa'"},
    {"{'pattern': '^(?!hpt)[\\\\w-.]+$'}", "'a'"},
    {"{'format': 'uri'}", "'http://a.invalid'"},
    {"{'enum': [1, 'x', 'y'], 'type': 'string'}", "'x'"},
    {"{'items': {'type': 'boolean'}, 'minItems': 2, 'uniqueItems': true}", "[false, true]"},
    {"{'prefixItems': [{'const': 1}], 'items': {'type': 'integer'}, 'contains': {'minimum': 5}}",
     "[1, 5]"},
    {"{'properties': {'id': {'readOnly': true}, 'a': {'type': 'integer'}, 'b': {}}, 'required': "
     "['id', 'a']}",
     "{'a': 0}"},
    {"{'properties': {'children': {'items': {'$ref': '#/S'}}}}", "{}"},
    {"{'oneOf': [{'properties': {'not': {'$ref': '#/S'}}, 'required': ['not'], 'type': 'object'}, "
     "{'type': 'boolean'}]}",
     "false"},
    {"{'allOf': [{'properties': {'n': {'minimum': 2}}}, {'properties': {'n': {'type': 'integer'}}, "
     "'required': ['n']}]}",
     "{'n': 2}"},
    {"{'properties': {'a': {'const': 1}, 'b': {'const': 2}}, 'oneOf': [{'required': ['a']}, "
     "{'required': ['b']}]}",
     "{'a': 1}"},
    {"{'type': 'integer', 'not': {'const': 0}}", "1"},
    {"{'type': 'integer', 'if': {'maximum': 5}, 'then': {'const': 3}, 'else': {'minimum': 9}}",
     "9"},
    {"{'patternProperties': {'^x-[a-z]+$': {'const': 1}}, 'additionalProperties': false, "
     "'minProperties': 1}",
     "{'x-a': 1}"},
    {"{'properties': {'a': {'const': 1}, 'b': {'const': 2}}, 'required': ['a'], "
     "'dependentRequired': {'a': ['b']}}",
     "{'a': 1, 'b': 2}"},
    {"{'oneOf': [{'$ref': '#/S/$defs/Cat'}], 'discriminator': {'propertyName': 'kind'}, '$defs': "
     "{'Cat': {'type': 'object'}}}",
     "{'kind': 'Cat'}"},
    {"{'oneOf': [{'$ref': '#/S/$defs/Cat'}], 'discriminator': {'propertyName': 'kind', 'mapping': "
     "{'c': '#/S/$defs/Cat'}}, '$defs': {'Cat': {'type': 'object'}}}",
     "{'kind': 'c'}"},
};

TEST_EACH(values_are_valid_and_the_simplest_is_minimal, G_N_ELEMENTS(simplest))
{
    g_autoptr(hpt_document) document = test_body(simplest[_i][0]);
    json_auto_t *arguments = draw_valid(document->operations, NULL, NULL);
    assert_json(json_object_get(arguments, "body"), simplest[_i][1]);
    json_decref(draw_bodies(simplest[_i][0], NULL, 60));
}

TEST(a_schema_with_no_value_discards_the_draw)
{
    static const char *const schemas[] = {
        "{'type': 'integer', 'minimum': 2, 'maximum': 1}", "{'type': 'string', 'minLength': 1e12}",
        "{'properties': {'a': {'$ref': '#/S'}}, 'required': ['a'], 'type': 'object'}",
        "{'type': 'array', 'minItems': 1e9}", "{'pattern': '^(a{9999}){9}$', 'maxLength': 1}"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemas); i++) {
        g_autoptr(hpt_document) document = test_body(schemas[i]);
        g_autoptr(hpt_choices) choices = hpt_choices_scripted(NULL);
        json_decref(hpt_draw_arguments(choices, document->operations, NULL));
        ck_assert_msg(!hpt_choices_made(choices), "%s", schemas[i]);
    }
}

TEST(boundaries_examples_defaults_and_null_are_all_drawn)
{
    json_auto_t *bodies = draw_bodies(
        "{'required': ['n', 's'], 'properties': {'n': {'type': 'integer', 'minimum': -700, "
        "'maximum': 9000, 'default': 4321},"
        " 's': {'type': 'string', 'maxLength': 300, 'nullable': true, 'example': 'mine'}}}",
        NULL, 400);
    json_auto_t *numbers = hpt_json_pluck(bodies, "/n");
    json_auto_t *strings = hpt_json_pluck(bodies, "/s");
    assert_has(numbers, "-700");
    assert_has(numbers, "9000");
    assert_has(numbers, "4321");
    assert_has(strings, "''");
    assert_has(strings, "'mine'");
    assert_has(strings, "null");
    glong longest = 0;
    for (size_t i = 0; i < json_array_size(bodies); i++)
        longest = MAX(longest, g_utf8_strlen(hpt_json_text(json_array_get(bodies, i), "/s"), -1));
    ck_assert_int_eq(longest, 300);
}

TEST(no_real_host_is_named_whatever_the_document_says)
{
    json_auto_t *bodies = draw_bodies(
        "{'required': ['a', 'imageURL', 'db_host', 'contact_email', 'b', 'c'], 'properties': {"
        "'a': {'format': 'uri', 'default': 'https://user@example.com:8080/x'}, 'imageURL': "
        "{'type': 'string'},"
        "'db_host': {'type': 'string', 'example': 'example.com'}, 'contact_email': {'type': "
        "'string'},"
        "'b': {'pattern': '^https://[a-z]{3}\\\\.[a-z.]{3,30}$'}, 'c': {'type': 'string'}},"
        "'example': {'a': 'http://[2001:db8::1]/', 'imageURL': 'example.com/a', 'db_host': "
        "'example.com',"
        " 'contact_email': 'a@example.com', 'b': 'https://www.example.com', 'c': 'ask "
        "b@example.com'}}",
        NULL, 100);
    static const char *const urls[] = {"/a", "/imageURL", "/b"};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++)
        assert_all_match(bodies, urls[i], "^https?://[^/]*\\.invalid\\.*([:/?]|$)");
    assert_all_match(bodies, "/db_host", "\\.invalid$");
    assert_all_match(bodies, "/contact_email", "@.*\\.invalid$");
    json_auto_t *texts = hpt_json_pluck(bodies, "/c");
    assert_has(texts, "'ask b@example.com.invalid'");
}

TEST(names_take_the_prefix_where_the_schema_allows)
{
    json_auto_t *bodies =
        draw_bodies("{'required': ['userId', 'key', 'grid'], 'example': {'name': 'prod', 'userId': "
                    "'u', 'key': 'A', 'grid': 'g'},"
                    "'properties': {'name': {'type': 'string', 'nullable': true, 'default': "
                    "'prod'}, 'userId': {'pattern': '^[a-z-]+$', 'maxLength': 13},"
                    "'key': {'pattern': '^[A-Z]+$'}, 'grid': {'type': 'string'}}}",
                    &(hpt_draw_options){.prefix = "hpt-abcdef-"}, 100);
    assert_all_match(bodies, "/name", "^hpt-abcdef-.{1,21}$");
    assert_all_match(bodies, "/userId", "^hpt-abcdef-");
    assert_all_match(bodies, "/key", "^[A-Z]");
    assert_all_match(bodies, "/grid", "^(?!hpt-)");
}

TEST(fixed_values_are_always_sent)
{
    g_autoptr(hpt_document) document =
        test_document("openapi: 3.0.0\npaths: {'/a/{id}': {put: {parameters: [{name: q, in: "
                      "query}, {name: x, in: query}],"
                      " requestBody: {content: {application/json: {schema: {properties: {id: {}}}, "
                      "example: {id: 0}}}}}}}");
    json_auto_t *fixed = test_json("{'id': 'mine', '/body/id': 7, 'q': 'b', 'x': null}");
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    for (int i = 0; i < 20; i++) {
        json_auto_t *arguments =
            draw_valid(document->operations, random, &(hpt_draw_options){.fixed = fixed});
        assert_json(arguments, "{'path': {'id': 'mine'}, 'query': {'q': 'b'}, 'body': {'id': 7}}");
    }
}

TEST(a_teams_values_are_mixed_in_by_column_name)
{
    json_auto_t *values =
        hpt_values_read(test_file("v.csv", "Search Text;Price\nblue kettle;9,99\n;-1\n"), NULL);
    json_auto_t *bodies =
        draw_bodies("{'properties': {'searchText': {'type': 'string'}, 'price': {'minimum': 0}}}",
                    &(hpt_draw_options){.values = values}, 100);
    assert_has(bodies, "{'searchText': 'blue kettle', 'price': 9.99}");
}

TEST(parameters_survive_the_wire)
{
    g_autoptr(hpt_document) document = test_document(
        "openapi: 3.1.0\nS: &s {type: string, examples: ['', '..', 'a/b', \"a\\nb\", 'a,b']}\n"
        "L: &l {type: array, items: *s}\nO: &o {properties: {a: *s, n: {type: integer}}}\n"
        "paths: {'/a/{p}/{m}/{x}.{y}': {get: {parameters: [{name: p, in: path, schema: *s},"
        " {name: m, in: path, style: matrix, schema: *l}, {name: H, in: header, required: true, "
        "schema: *s},"
        " {name: c, in: cookie, schema: *s}, {name: l, in: query, required: true, schema: *l},"
        " {name: j, in: query, explode: false, schema: *l}, {name: o, in: query, schema: *o},"
        " {name: d, in: query, style: deepObject, schema: *o}]}}}");
    for (int seed = 0; seed < 200; seed++) {
        g_autoptr(hpt_random) random = hpt_random_new(1, (uint64_t)seed);
        json_auto_t *arguments = draw_valid(document->operations, random, NULL);
        g_autoptr(hpt_wire) wire = hpt_wire_new(document->operations, arguments, NULL);
        json_auto_t *received = hpt_wire_read(document->operations, wire, NULL);
        ck_assert_msg(hpt_json_equal(arguments, received), "%s", wire->target);
    }
}

static void *draw_catalog(void *data)
{
    const hpt_document *document = data;
    json_t *drawn = json_array();
    g_autoptr(hpt_random) random = hpt_random_new(7, 0);
    for (size_t i = 0; i < 5 * document->operation_count; i++)
        json_array_append_new(drawn, draw_valid(&document->operations[i / 5], random, NULL));
    return drawn;
}

TEST(threads_that_share_a_document_draw_the_same_valid_requests)
{
    for (const hpt_catalog_file *file = hpt_catalog_files; file->service; file++) {
        g_autoptr(hpt_document) document = hpt_catalog_load(file->service);
        GThread *other = g_thread_new(NULL, draw_catalog, document);
        json_auto_t *mine = draw_catalog(document);
        json_auto_t *theirs = g_thread_join(other);
        ck_assert(hpt_json_equal(mine, theirs));
    }
}

TEST(each_format_accepts_what_it_generates_and_refuses_what_it_breaks)
{
    static const hpt_format sku = {"sku", "SKU-[0-9]{4}", "SKU-x", "^SKU-[0-9]+$"};
    ck_assert_ptr_null(hpt_format_register(&sku));
    g_autofree char *problem = hpt_format_register(&(hpt_format){"bad", "a", "(", "a"});
    assert_contains(problem, "format bad: ");
    ck_assert_ptr_nonnull(hpt_format_find("sku"));
    const hpt_format *format;
    for (size_t i = 0; (format = hpt_format_at(i / 40)); i++) {
        g_autoptr(hpt_random) random = hpt_random_new(1, i);
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        json_auto_t *good = hpt_format_draw(choices, format, (hpt_range){0, SIZE_MAX});
        json_auto_t *bad = hpt_format_break(choices, format);
        ck_assert_msg(hpt_format_accepts(format, good), "%s: %s", format->name,
                      json_string_value(good));
        ck_assert_msg(!bad || !hpt_format_accepts(format, bad), "%s: %s", format->name,
                      json_string_value(bad));
    }
}

TEST(an_integer_in_a_string_is_its_digits)
{
    json_auto_t *bodies =
        draw_bodies("{'required': ['id', 'n'], 'properties': {'id': {'type': 'string', 'format': "
                    "'int64'}, 'n': {'type': 'string', 'format': 'fixed32'}}}",
                    &(hpt_draw_options){.prefix = "hpt-"}, 200);
    assert_all_match(bodies, "/id", "^-?[0-9]{1,19}$");
    assert_all_match(bodies, "/n", "^[0-9]{1,10}$");
}

static const char *const floats[] = {"", ", 'minimum': 0, 'maximum': 1e30",
                                     ", 'exclusiveMinimum': 0, 'maximum': 0.1",
                                     ", 'multipleOf': 0.01", ", 'minimum': 1e20"};

TEST_EACH(a_float_survives_being_kept_in_32_bits, G_N_ELEMENTS(floats))
{
    g_autofree char *schema =
        g_strdup_printf("{'type': 'number', 'format': 'float'%s}", floats[_i]);
    json_auto_t *bodies = draw_bodies(schema, NULL, 200);
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        double number = json_number_value(json_array_get(bodies, i));
        ck_assert_msg((double)(float)number == number, "%.17g", number);
    }
}

/* The schema of a path parameter, and what its targets are like. */
static const char *const slashed[][2] = {
    {"{pattern: '^shelves/[a-z.]{1,2}$'}", "^/x/shelves%2F(?!\\.\\.?$)[a-z.]+$"},
    {"{enum: [image/png]}", "^/x/image%2Fpng$"},
    {"{enum: [a/b, c]}", "^/x/c$"},
};

TEST_EACH(a_path_value_has_a_slash_only_if_it_must_and_then_escaped, G_N_ELEMENTS(slashed))
{
    g_autofree char *text = g_strdup_printf(
        "openapi: 3.1.0\npaths: {'/x/{p}': {get: {parameters: [{name: p, in: path, schema: %s}]}}}",
        slashed[_i][0]);
    g_autoptr(hpt_document) document = test_document(text);
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    for (int i = 0; i < 200; i++) {
        json_auto_t *arguments = draw_valid(document->operations, i ? random : NULL, NULL);
        g_autoptr(hpt_wire) wire = hpt_wire_new(document->operations, arguments, NULL);
        ck_assert_msg(g_regex_match_simple(slashed[_i][1], wire->target, 0, 0), "%s", wire->target);
    }
}
