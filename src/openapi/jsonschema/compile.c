/* Nodes wait in a queue to be filled in, so a long chain of references needs no deep recursion. */
#include "openapi/jsonschema/compile.h"

#include "openapi/jsonschema/pattern.h"
#include "openapi/jsonschema/vocabulary.h"

#include <math.h>

#define FIELD(type, schema, keyword) ((type *)((char *)(schema) + (keyword)->offset))
#define KEYWORD(name, holds, field)                          \
    {                                                        \
        name, HPT_HOLDS_##holds, offsetof(hpt_schema, field) \
    }
const hpt_keyword hpt_keywords[] = {
    KEYWORD("allOf", LIST, all_of),
    KEYWORD("anyOf", LIST, any_of),
    KEYWORD("oneOf", LIST, one_of),
    KEYWORD("not", ONE, negated),
    KEYWORD("if", ONE, condition),
    KEYWORD("then", ONE, then),
    KEYWORD("else", ONE, otherwise),
    KEYWORD("prefixItems", LIST, prefix_items),
    KEYWORD("items", ONE, items),
    KEYWORD("contains", ONE, contains),
    KEYWORD("unevaluatedItems", ONE, unevaluated_items),
    KEYWORD("properties", MAP, properties),
    KEYWORD("patternProperties", MAP, pattern_properties),
    KEYWORD("dependentSchemas", MAP, dependent_schemas),
    KEYWORD("additionalProperties", ONE, additional_properties),
    KEYWORD("propertyNames", ONE, property_names),
    KEYWORD("unevaluatedProperties", ONE, unevaluated_properties),
    KEYWORD("contentSchema", ONE, content),
    {NULL},
};

hpt_member hpt_subschema(const hpt_schema *schema, const hpt_keyword *keyword, size_t index)
{
    if (keyword->holds == HPT_HOLDS_ONE)
        return (hpt_member){.schema = index ? NULL : *FIELD(const hpt_schema *, schema, keyword)};
    const hpt_members *members = FIELD(hpt_members, schema, keyword);
    return index < members->count ? members->at[index] : (hpt_member){0};
}

typedef struct compiler {
    hpt_sources *sources;
    GArray *queue; /* of hpt_place */
} compiler;

hpt_schema *hpt_schema_new(hpt_sources *sources, const char *place)
{
    hpt_schema *schema = g_new(hpt_schema, 1);
    *schema = (hpt_schema){
        .raw = json_true(),
        .place = place,
        .types = HPT_TYPE_ANY,
        .minimum = {-INFINITY},
        .maximum = {INFINITY},
        .length = {0, SIZE_MAX},
        .item_count = {0, SIZE_MAX},
        .property_count = {0, SIZE_MAX},
        .contains_count = {1, SIZE_MAX},
        .sources = sources,
    };
    g_ptr_array_add(sources->schemas, schema);
    return schema;
}

static const hpt_schema *node_at(compiler *c, hpt_place place)
{
    if (!place.value)
        return NULL;
    if (!json_is_object(place.value) && !json_is_boolean(place.value)) {
        hpt_sources_warn(c->sources, place.name, "%s is not a schema; any value is allowed here",
                         hpt_json_kind(place.value));
        place.value = json_true();
    }
    hpt_schema *schema = g_hash_table_lookup(c->sources->nodes, place.value);
    if (!schema) {
        schema = hpt_schema_new(c->sources, place.name);
        schema->raw = place.value;
        g_hash_table_insert(c->sources->nodes, (void *)place.value, schema);
        g_array_append_val(c->queue, place);
    }
    return schema;
}

static hpt_members read_members(compiler *c, hpt_place place)
{
    size_t room = json_array_size(place.value) + json_object_size(place.value), i;
    hpt_members members = {0, HPT_SOURCES_NEW(c->sources, hpt_member, room)};
    const char *key;
    json_t *value;
    json_array_foreach (place.value, i, value)
        members.at[members.count++].schema = node_at(c, hpt_place_element(c->sources, place, i));
    /* The arrays among draft 4's `dependencies` are lists of names. */
    json_object_foreach ((json_t *)place.value, key, value)
        if (json_is_string(value) && g_str_equal(key, "$ref"))
            hpt_sources_warn(c->sources, place.name,
                             "a $ref stands where property names are expected, and is ignored");
        else if (!json_is_array(value))
            members.at[members.count++] =
                (hpt_member){key, NULL, node_at(c, hpt_place_member(c->sources, place, key))};
    if (json_object_size(place.value) >= HPT_WORTH_AN_INDEX)
        members.index = hpt_sources_keep(c->sources, g_hash_table_new(g_str_hash, g_str_equal),
                                         (GDestroyNotify)g_hash_table_unref);
    for (i = 0; members.index && i < members.count; i++)
        g_hash_table_insert(members.index, (void *)members.at[i].name,
                            (void *)members.at[i].schema);
    return members;
}

/* Draft 4 has other names for three keywords. */
static const char *spelling(const json_t *raw, const char *keyword)
{
    bool tuple = json_is_array(json_object_get(raw, "items"));
    if (tuple && g_str_equal(keyword, "prefixItems"))
        return "items";
    if (tuple && g_str_equal(keyword, "items"))
        return "additionalItems";
    if (g_str_has_prefix(keyword, "dependent") && !json_object_get(raw, keyword))
        return "dependencies";
    return keyword;
}

static void read_subschemas(compiler *c, hpt_schema *schema, hpt_place place)
{
    for (const hpt_keyword *keyword = hpt_keywords; keyword->name; keyword++) {
        const char *name = spelling(schema->raw, keyword->name);
        if (!json_object_get(schema->raw, name))
            continue;
        hpt_place inner = hpt_place_member(c->sources, place, name);
        if (keyword->holds == HPT_HOLDS_ONE)
            *FIELD(const hpt_schema *, schema, keyword) = node_at(c, inner);
        else if (json_typeof(inner.value) ==
                 (keyword->holds == HPT_HOLDS_LIST ? JSON_ARRAY : JSON_OBJECT))
            *FIELD(hpt_members, schema, keyword) = read_members(c, inner);
        else
            hpt_sources_warn(c->sources, inner.name, "cannot be %s; ignored",
                             hpt_json_kind(inner.value));
    }
}

static const hpt_pattern *read_pattern(hpt_schema *schema, const char *source, bool *bad)
{
    g_autoptr(GError) error = NULL;
    hpt_pattern *pattern = hpt_pattern_new(source, &error);
    if (pattern)
        return hpt_sources_keep(schema->sources, pattern, (GDestroyNotify)hpt_pattern_free);
    if (bad && error->code != HPT_ERROR_UNREPRESENTABLE) {
        *bad = true;
        hpt_sources_warn(schema->sources, schema->place, "the pattern is ignored: %s",
                         error->message);
    } else {
        hpt_sources_ignore(schema->sources, schema->place, "patterns that are not checked",
                           error->message);
    }
    return NULL;
}

static unsigned read_types(hpt_sources *sources, const char *place, const json_t *type)
{
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(type); i++)
        types |= read_types(sources, place, json_array_get(type, i));
    /* In YAML, a bare `null` in a list of types is not a string. */
    types |= json_is_null(type) ? HPT_TYPE_NULL : hpt_type_named(json_string_value(type));
    if (type && !types) {
        g_autofree char *text = hpt_json_dump(type);
        hpt_sources_warn(sources, place, "unknown type %s; any type is allowed here", text);
    }
    return types ? types : HPT_TYPE_ANY;
}

static void read_count(const json_t *raw, const char *keyword, size_t *count)
{
    const json_t *value = json_object_get(raw, keyword);
    if (json_is_number(value) && json_number_value(value) >= 0)
        *count = json_number_value(value) < 0x1p62 ? (size_t)json_number_value(value) : SIZE_MAX;
}

/* `sign` is 1 for a lower bound. The exclusive keyword is a flag in draft 4, and a number later. */
static void read_bound(const json_t *inclusive, const json_t *exclusive, int sign, hpt_bound *bound)
{
    if (json_is_number(inclusive))
        *bound = (hpt_bound){hpt_number_value(inclusive), json_is_true(exclusive), inclusive};
    if (json_is_number(exclusive) &&
        (!json_is_number(inclusive) || sign * hpt_json_compare(exclusive, inclusive) >= 0))
        *bound = (hpt_bound){hpt_number_value(exclusive), true, exclusive};
}

static const json_t *get_typed(const json_t *raw, const char *keyword, json_type type)
{
    const json_t *value = json_object_get(raw, keyword);
    return value && json_typeof(value) == type ? value : NULL;
}

static void read_assertions(hpt_sources *sources, hpt_schema *schema)
{
    const json_t *raw = schema->raw, *type = json_object_get(raw, "type");
    schema->types = json_is_false(raw) ? 0 : read_types(sources, schema->place, type);
    schema->choices = get_typed(raw, "enum", JSON_ARRAY);
    if (schema->choices)
        schema->sorted_choices = hpt_sources_json(sources, hpt_json_sorted(schema->choices));
    schema->constant = json_object_get(raw, "const");
    read_bound(json_object_get(raw, "minimum"), json_object_get(raw, "exclusiveMinimum"), 1,
               &schema->minimum);
    read_bound(json_object_get(raw, "maximum"), json_object_get(raw, "exclusiveMaximum"), -1,
               &schema->maximum);
    schema->multiple_of = fabs(json_number_value(json_object_get(raw, "multipleOf")));
    read_count(raw, "minLength", &schema->length.min);
    read_count(raw, "maxLength", &schema->length.max);
    read_count(raw, "minItems", &schema->item_count.min);
    read_count(raw, "maxItems", &schema->item_count.max);
    read_count(raw, "minProperties", &schema->property_count.min);
    read_count(raw, "maxProperties", &schema->property_count.max);
    read_count(raw, "minContains", &schema->contains_count.min);
    read_count(raw, "maxContains", &schema->contains_count.max);
    schema->unique_items = get_typed(raw, "uniqueItems", JSON_TRUE);
    schema->required = get_typed(raw, "required", JSON_ARRAY);
    schema->dependent_required = get_typed(raw, spelling(raw, "dependentRequired"), JSON_OBJECT);
    bool file = g_strcmp0(json_string_value(type), "file") == 0;
    schema->format = file ? "binary" : json_string_value(json_object_get(raw, "format"));
    const char *pattern = json_string_value(json_object_get(raw, "pattern"));
    schema->pattern = pattern ? read_pattern(schema, pattern, &schema->bad_pattern) : NULL;
}

static void read_discriminator(compiler *c, hpt_schema *schema, hpt_place place)
{
    const json_t *raw = json_object_get(schema->raw, "discriminator");
    schema->discriminator =
        json_string_value(json_is_object(raw) ? json_object_get(raw, "propertyName") : raw);
    json_t *mapping = json_object_get(raw, "mapping"), *value;
    const char *key;
    if (json_object_size(mapping))
        schema->mapping.at = HPT_SOURCES_NEW(c->sources, hpt_member, json_object_size(mapping));
    json_object_foreach (mapping, key, value) {
        const char *name = hpt_json_text(value, "");
        g_autofree char *reference =
            g_strconcat(strpbrk(name, "#/") ? "" : "#/components/schemas/", name, NULL);
        g_autoptr(GError) error = NULL;
        hpt_place target;
        if (hpt_sources_resolve(c->sources, place, reference, &target, &error))
            schema->mapping.at[schema->mapping.count++] =
                (hpt_member){key, NULL, node_at(c, target)};
        else
            hpt_sources_warn(c->sources, "discriminator", "%s", error->message);
    }
}

static void read_reference(compiler *c, hpt_schema *schema, hpt_place place)
{
    const char *reference = json_string_value(json_object_get(schema->raw, "$ref"));
    if (!reference)
        reference = json_string_value(json_object_get(schema->raw, "$dynamicRef"));
    g_autoptr(GError) error = NULL;
    hpt_place target = place, end = place;
    if (!reference) {
        target.value = json_object_get(schema->raw, "$recursiveRef") ? place.anchor : NULL;
    } else if (!hpt_sources_follow(c->sources, &end, &error) ||
               !hpt_sources_resolve(c->sources, place, reference, &target, &error)) {
        schema->fault = hpt_sources_printf(c->sources, "%s", error->message);
        c->sources->faulty = true;
        return;
    }
    schema->ref = node_at(c, target);
}

static void fill(compiler *c, hpt_place place)
{
    hpt_schema *schema = g_hash_table_lookup(c->sources->nodes, place.value);
    const json_t *raw = schema->raw;
    schema->nullable =
        get_typed(raw, "nullable", JSON_TRUE) || get_typed(raw, "x-nullable", JSON_TRUE);
    schema->read_only = get_typed(raw, "readOnly", JSON_TRUE);
    schema->write_only = get_typed(raw, "writeOnly", JSON_TRUE);
    read_reference(c, schema, place);
    /* Draft 4 ignores what stands beside a reference. Authors mean the three flags above anyway. */
    if (schema->ref && c->sources->dialect != HPT_DIALECT_2020)
        return;
    read_assertions(c->sources, schema);
    hpt_vocabulary_check(schema);
    read_subschemas(c, schema, place);
    read_discriminator(c, schema, place);
    for (size_t i = 0; i < schema->pattern_properties.count; i++) {
        hpt_member *member = &schema->pattern_properties.at[i];
        member->pattern = read_pattern(schema, member->name, NULL);
    }
}

const hpt_schema *hpt_schema_compile(hpt_sources *sources, hpt_place place)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(hpt_place));
    compiler c = {sources, queue};
    const hpt_schema *schema = node_at(&c, place);
    for (size_t i = 0; i < queue->len; i++)
        fill(&c, g_array_index(queue, hpt_place, i));
    return schema;
}

static unsigned lowest(const hpt_members *alternatives)
{
    unsigned height = alternatives->count ? HPT_ENDLESS : 0;
    for (size_t i = 0; i < alternatives->count; i++)
        height = MIN(height, alternatives->at[i].schema->height);
    return height;
}

static unsigned height_from_parts(const hpt_schema *schema)
{
    unsigned height = MAX(lowest(&schema->any_of), lowest(&schema->one_of));
    if (schema->ref)
        height = MAX(height, schema->ref->height);
    for (size_t i = 0; i < schema->all_of.count; i++)
        height = MAX(height, schema->all_of.at[i].schema->height);
    if (schema->nullable || (schema->types != HPT_TYPE_ANY && schema->types & HPT_TYPE_NULL))
        return schema->nullable ? 0 : height;
    if (schema->items && schema->item_count.min > 0)
        height = MAX(height, schema->items->height + 1);
    for (size_t i = 0; i < json_array_size(schema->required); i++) {
        const char *name = hpt_json_text(json_array_get(schema->required, i), "");
        const hpt_schema *property = hpt_members_get(&schema->properties, name);
        if (property && !property->read_only)
            height = MAX(height, property->height + 1);
    }
    return schema->types ? height : HPT_ENDLESS;
}

void hpt_schema_measure_heights(hpt_sources *sources)
{
    for (size_t i = 0; i < sources->schemas->len; i++)
        ((hpt_schema *)sources->schemas->pdata[i])->height = HPT_ENDLESS;
    /* Parts are mostly newer than their wholes, so going backwards settles in a few rounds. */
    bool changed = true;
    for (int round = 0; changed && round < HPT_DOCUMENT_MAX_HOPS; round++) {
        changed = false;
        for (size_t i = sources->schemas->len; i-- > 0;) {
            hpt_schema *schema = sources->schemas->pdata[i];
            unsigned height = height_from_parts(schema);
            changed |= height < schema->height;
            schema->height = MIN(height, schema->height);
        }
    }
}

static void visit(GPtrArray *queue, GHashTable *seen, const hpt_schema *schema)
{
    if (schema && g_hash_table_add(seen, (void *)schema))
        g_ptr_array_add(queue, (void *)schema);
}

const char *hpt_schema_find_fault(const hpt_schema *schema)
{
    if (!schema || !schema->sources->faulty)
        return NULL;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    visit(queue, seen, schema);
    for (size_t next = 0; next < queue->len; next++) {
        schema = queue->pdata[next];
        if (schema->fault)
            return schema->fault;
        visit(queue, seen, schema->ref);
        hpt_member member;
        for (const hpt_keyword *keyword = hpt_keywords; keyword->name; keyword++)
            for (size_t i = 0; (member = hpt_subschema(schema, keyword, i)).schema; i++)
                visit(queue, seen, member.schema);
    }
    return NULL;
}
