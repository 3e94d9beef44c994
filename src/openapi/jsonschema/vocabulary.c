#include "openapi/jsonschema/vocabulary.h"

#include "openapi/jsonschema/format.h"
#include "openapi/jsonschema/sources.h"

#define A_SCHEMA (HPT_TYPE_OBJECT | HPT_TYPE_BOOLEAN)

/* Keywords that we read or that assert nothing, by the types that their values may have. */
static const struct {
    const char *names; /* each between spaces */
    unsigned types;
    bool constrains;
} keywords[] = {
    {" type $ref $dynamicRef $recursiveRef ", HPT_TYPE_ANY},
    {" title description default example examples deprecated externalDocs xml discriminator "
     "nullable readOnly writeOnly contentEncoding contentMediaType $schema $id id $anchor $comment "
     "$defs definitions $dynamicAnchor $recursiveAnchor $vocabulary collectionFormat ",
     HPT_TYPE_ANY},
    {" format ", HPT_TYPE_STRING},
    {" allOf anyOf ", HPT_TYPE_ARRAY},
    {" minimum maximum multipleOf minLength maxLength minItems maxItems minProperties "
     "maxProperties minContains maxContains ",
     HPT_TYPE_NUMBER, true},
    {" exclusiveMinimum exclusiveMaximum ", HPT_TYPE_NUMBER | HPT_TYPE_BOOLEAN, true},
    {" properties patternProperties dependentSchemas dependentRequired dependencies ",
     HPT_TYPE_OBJECT, true},
    {" enum required oneOf prefixItems ", HPT_TYPE_ARRAY, true},
    {" not if then else contains additionalItems unevaluatedItems additionalProperties "
     "unevaluatedProperties propertyNames ",
     A_SCHEMA, true},
    {" items ", A_SCHEMA | HPT_TYPE_ARRAY, true},
    {" pattern ", HPT_TYPE_STRING, true},
    {" uniqueItems ", HPT_TYPE_BOOLEAN, true},
    {" const ", HPT_TYPE_ANY, true},
};

/* Swagger writes a schema's keywords among those of its parameter. */
static const char parameter_fields[] = " name in required allowEmptyValue ";

static bool among(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *at = names; length && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void check_keyword(hpt_schema *schema, const char *name, const json_t *value)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(keywords) && !among(name, keywords[i].names))
        i++;
    if (i == G_N_ELEMENTS(keywords))
        hpt_sources_ignore(schema->sources, schema->place, "keywords that are not checked", name);
    else if (!(keywords[i].types & hpt_type_of(value)))
        hpt_sources_ignore(schema->sources, schema->place,
                           "keywords that are ignored for a value of the wrong type", name);
    else
        schema->constrains |= keywords[i].constrains;
}

void hpt_vocabulary_check(hpt_schema *schema)
{
    bool is_parameter = json_is_string(json_object_get(schema->raw, "in"));
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)schema->raw, name, value)
        if (!g_str_has_prefix(name, "x-") && !(is_parameter && among(name, parameter_fields)))
            check_keyword(schema, name, value);
    hpt_bound low, high;
    if (schema->format && *schema->format && !g_str_equal(schema->format, "binary") &&
        !hpt_format_find(schema->format) && !hpt_format_bounds(schema->format, &low, &high))
        hpt_sources_ignore(schema->sources, schema->place, "formats that are not checked",
                           schema->format);
}
