/* Schemas of fields, each of which has valid values that are not empty. */
#ifndef HPT_TESTS_MACHINES_LEARN_SCHEMAS_H
#define HPT_TESTS_MACHINES_LEARN_SCHEMAS_H

#include "openapi/jsonschema/validate.h"
#include "openapi/support.h"
#include "resources/description/inputs.h"

static const char *const field_schemas[] = {
    "{}",
    "{'type': 'string'}",
    "{'type': 'string', 'maxLength': 3}",
    "{'type': 'string', 'minLength': 40}",
    "{'type': 'string', 'pattern': '^[A-Z_]+$'}",
    "{'type': 'string', 'pattern': '^[0-9]{4}$'}",
    "{'type': 'string', 'format': 'date'}",
    "{'type': 'string', 'format': 'date-time'}",
    "{'type': 'string', 'format': 'email'}",
    "{'type': 'string', 'format': 'uuid'}",
    "{'type': ['string', 'null']}",
    "{'enum': ['', 'a', 'b']}",
    "{'type': 'string', 'enum': [1, 'a', 'bc'], 'maxLength': 1}",
    "{'type': 'boolean'}",
    "{'type': 'integer'}",
    "{'type': 'integer', 'minimum': 10, 'maximum': 12}",
    "{'type': 'integer', 'maximum': -5}",
    "{'type': 'integer', 'minimum': 3, 'multipleOf': 7}",
    "{'type': 'number', 'exclusiveMinimum': 0, 'exclusiveMaximum': 1}",
    "{'type': 'array', 'items': {'type': 'string'}}",
    "{'type': 'array', 'items': {'type': 'integer'}, 'minItems': 3, 'uniqueItems': true}",
    "{'type': 'object', 'properties': {'id': {'readOnly': true}, 'b': {'type': 'integer'}}}",
    "{'type': 'object', 'required': ['b'], 'properties': {'b': {'type': 'array'}}}",
    "{'type': 'object', 'additionalProperties': {'type': 'boolean'}}",
    "{'type': 'object', 'properties': {'b': {'$ref': '#/S'}}}",
    "{'oneOf': [{'type': 'integer', 'minimum': 5}, {'type': 'string', 'maxLength': 2}]}",
};

/* A document (new) whose one operation has a body with one field. */
static inline hpt_document *test_field(const char *name, const char *schema)
{
    g_autofree char *body = g_strdup_printf("{'properties': {'%s': %s}}", name, schema);
    return test_body(body);
}

static inline hpt_input test_input(const hpt_document *document, const char *place)
{
    return hpt_part_at(&(hpt_part){document->operations, HPT_ROLE_NONE}, place);
}

static inline void assert_fits(const hpt_schema *schema, const json_t *value, const char *source)
{
    g_autofree char *shown = hpt_json_dump(value);
    ck_assert_msg(value && hpt_schema_accepts(schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS),
                  "%s does not fit %s", shown, source);
}

#endif
