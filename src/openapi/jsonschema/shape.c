#include "openapi/jsonschema/shape.h"

#include "openapi/jsonschema/compile.h"
#include "openapi/jsonschema/pattern.h"
#include "openapi/jsonschema/validate.h"

#include <math.h>

/* How many shapes hpt_shape_as() looks at: alternatives multiply. */
#define SEARCH_LIMIT 200

static const hpt_shape anything = {
    .types = HPT_TYPE_ANY,
    .likely = HPT_TYPE_ANY,
    .minimum = {-INFINITY},
    .maximum = {INFINITY},
    .length = {0, SIZE_MAX},
    .item_count = {0, SIZE_MAX},
    .property_count = {0, SIZE_MAX},
};

static hpt_schema *new_all_of(const hpt_schema *a, const hpt_schema *b)
{
    hpt_schema *both = hpt_schema_new(a->sources, a->place);
    both->all_of = (hpt_members){2, HPT_SOURCES_NEW(a->sources, hpt_member, 2)};
    both->all_of.at[0].schema = a;
    both->all_of.at[1].schema = b;
    both->height = MAX(a->height, b->height);
    return both;
}

static const hpt_schema *both(const hpt_schema *a, const hpt_schema *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return new_all_of(a, b);
}

static void narrow_range(hpt_range *range, hpt_range other)
{
    *range = (hpt_range){MAX(range->min, other.min), MIN(range->max, other.max)};
}

static void narrow_bound(hpt_bound *bound, hpt_bound other, int sign)
{
    if (sign * other.value > sign * bound->value ||
        (other.value == bound->value && other.exclusive))
        *bound = other;
}

static unsigned implied_types(const hpt_schema *part)
{
    if (part->properties.count || part->required || part->additional_properties ||
        part->pattern_properties.count)
        return HPT_TYPE_OBJECT;
    if (part->items || part->prefix_items.count || part->contains || part->item_count.min)
        return HPT_TYPE_ARRAY;
    if (isfinite(part->minimum.value) || isfinite(part->maximum.value) || part->multiple_of)
        return HPT_TYPE_NUMBER;
    bool text = part->pattern || part->format || part->length.min || part->length.max != SIZE_MAX;
    return text ? HPT_TYPE_STRING : 0;
}

static void merge_scalars(hpt_shape *shape, const hpt_schema *part)
{
    shape->types &= part->types;
    shape->nullable |= part->nullable;
    shape->read_only |= part->read_only;
    shape->write_only |= part->write_only;
    narrow_bound(&shape->minimum, part->minimum, 1);
    narrow_bound(&shape->maximum, part->maximum, -1);
    narrow_range(&shape->length, part->length);
    shape->loose |= part->one_of.count || part->negated || part->condition ||
                    (shape->pattern && part->pattern) || (shape->format && part->format) ||
                    (shape->multiple_of && part->multiple_of);
    shape->pattern = shape->pattern ? shape->pattern : part->pattern;
    shape->format = shape->format ? shape->format : part->format;
    if (!shape->multiple_of)
        shape->multiple_of = part->multiple_of;
    else if (part->multiple_of && fmod(shape->multiple_of, part->multiple_of) != 0)
        shape->multiple_of *= part->multiple_of;
    if (!shape->default_value)
        shape->default_value = json_object_get(part->raw, "default");
}

static void merge_containers(hpt_shape *shape, const hpt_schema *part)
{
    narrow_range(&shape->item_count, part->item_count);
    narrow_range(&shape->property_count, part->property_count);
    shape->unique_items |= part->unique_items;
    shape->items = both(shape->items, part->items ? part->items : part->unevaluated_items);
    if (part->prefix_items.count > shape->prefix_items.count)
        shape->prefix_items = part->prefix_items;
    if (part->contains) {
        shape->contains = part->contains;
        shape->contains_min = part->contains_count.min;
    }
    shape->additional = both(shape->additional, part->additional_properties);
    shape->additional = both(shape->additional, part->unevaluated_properties);
    shape->property_names = both(shape->property_names, part->property_names);
    if (part->pattern_properties.count)
        shape->pattern_properties = part->pattern_properties;
    if (part->dependent_required)
        shape->dependencies = part->dependent_required;
    shape->loose |= part->prefix_items.count || part->contains || part->unevaluated_items ||
                    part->unevaluated_properties || part->property_names ||
                    part->pattern_properties.count || part->dependent_required ||
                    part->dependent_schemas.count;
}

static bool name_matches(const hpt_member *member, const char *name)
{
    return member->pattern &&
           hpt_pattern_match(member->pattern, name, strlen(name)) == HPT_PATTERN_MATCHES;
}

static const hpt_schema *said_of(const hpt_schema *part, const char *name)
{
    const hpt_schema *schema = hpt_members_get(&part->properties, name);
    for (size_t i = 0; i < part->pattern_properties.count; i++)
        if (name_matches(&part->pattern_properties.at[i], name))
            schema = both(schema, part->pattern_properties.at[i].schema);
    return schema ? schema : part->additional_properties;
}

static hpt_field *field_named(GArray *fields, GHashTable *positions, GPtrArray *parts,
                              const char *name)
{
    if (!g_hash_table_contains(positions, name)) {
        hpt_field field = {name};
        for (size_t i = 0; i < parts->len; i++)
            field.schema = both(field.schema, said_of(HPT_PART(parts, i), name));
        g_array_append_val(fields, field);
        g_hash_table_insert(positions, (void *)name, GUINT_TO_POINTER(fields->len));
    }
    return &g_array_index(fields, hpt_field,
                          GPOINTER_TO_UINT(g_hash_table_lookup(positions, name)) - 1);
}

/* The discriminator's value: a key of the mapping, or else the name of the outermost schema. */
static const char *tag_for(GPtrArray *parts, const hpt_schema *owner)
{
    for (size_t i = 0; i < parts->len; i++)
        for (size_t m = 0; m < owner->mapping.count; m++)
            if (owner->mapping.at[m].schema == HPT_PART(parts, i))
                return owner->mapping.at[m].name;
    for (size_t i = 0; i < parts->len; i++) {
        const char *slash =
            HPT_PART(parts, i)->ref ? strrchr(HPT_PART(parts, i)->ref->place, '/') : NULL;
        if (slash)
            return slash + 1;
    }
    return NULL;
}

static void merge_fields(hpt_sources *sources, hpt_shape *shape, GPtrArray *parts)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(hpt_field));
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < parts->len; i++)
        for (size_t p = 0; p < HPT_PART(parts, i)->properties.count; p++)
            field_named(fields, positions, parts, HPT_PART(parts, i)->properties.at[p].name);
    for (size_t i = 0; i < parts->len; i++) {
        const hpt_schema *part = HPT_PART(parts, i);
        size_t r;
        json_t *name;
        json_array_foreach (part->required, r, name)
            if (json_is_string(name))
                field_named(fields, positions, parts, json_string_value(name))->required = true;
        const char *tag = part->discriminator ? tag_for(parts, part) : NULL;
        if (tag)
            field_named(fields, positions, parts, part->discriminator)->tag =
                hpt_sources_json(sources, json_string(tag));
    }
    shape->field_count = fields->len;
    if (fields->len >= HPT_WORTH_AN_INDEX)
        shape->positions = hpt_sources_keep(sources, g_steal_pointer(&positions),
                                            (GDestroyNotify)g_hash_table_unref);
    shape->fields = hpt_sources_keep(sources, g_array_steal(fields, NULL), g_free);
}

static const json_t *valid_among(const hpt_schema *schema, const json_t *values, unsigned flags)
{
    json_t *valid = hpt_sources_json(schema->sources, json_array()), *value;
    size_t i;
    json_array_foreach (values, i, value)
        if (hpt_schema_accepts(schema, value, flags))
            json_array_append(valid, value);
    return valid;
}

static bool decided(GPtrArray *parts, const void *choice)
{
    for (size_t i = 0; i < parts->len; i++)
        if (HPT_PART(parts, i)->decides == choice)
            return true;
    return false;
}

/* A Cat that is allOf Pet has already decided Pet's oneOf of Cat and Dog. */
static bool is_open(GPtrArray *parts, const hpt_members *ways)
{
    for (size_t i = 0; i < ways->count; i++)
        if (g_ptr_array_find(parts, ways->at[i].schema->ref, NULL))
            return false;
    return ways->count && !decided(parts, ways);
}

/* Whether the other parts take every valid value of this one, as a plain reference to it does. */
static bool alone_decides(GPtrArray *parts, const hpt_schema *owner)
{
    if (owner->ref || owner->all_of.count || owner->any_of.count)
        return false;
    for (size_t i = 0; i < parts->len; i++) {
        const hpt_schema *part = HPT_PART(parts, i);
        if (part != owner &&
            (part->constrains || part->negated || hpt_shape_of(owner)->likely & ~part->types ||
             (part->any_of.count && !decided(parts, &part->any_of))))
            return false;
    }
    return true;
}

/* Returns the types of the choices. A long enum that many places refer to is sifted once. */
static unsigned merge_choices(hpt_shape *shape, const hpt_schema *schema, GPtrArray *parts)
{
    const hpt_schema *owner = NULL;
    for (size_t i = 0; !owner && i < parts->len; i++)
        if (HPT_PART(parts, i)->constant || HPT_PART(parts, i)->choices)
            owner = HPT_PART(parts, i);
    if (!owner)
        return 0;
    if (owner != schema && alone_decides(parts, owner)) {
        shape->choices = hpt_shape_of(owner)->choices;
        return hpt_shape_of(owner)->likely;
    }
    json_auto_t *listed =
        owner->constant ? json_pack("[O]", owner->constant) : hpt_json_ref(owner->choices);
    shape->choices = valid_among(schema, listed, 0);
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(shape->choices); i++)
        types |= hpt_type_of(json_array_get(shape->choices, i));
    return types;
}

static void merge_examples(hpt_shape *shape, const hpt_schema *schema, GPtrArray *parts)
{
    json_auto_t *examples = json_array();
    json_array_append(examples, (json_t *)shape->default_value);
    for (size_t i = 0; i < parts->len; i++) {
        json_array_append(examples, json_object_get(HPT_PART(parts, i)->raw, "example"));
        json_array_extend(examples, json_object_get(HPT_PART(parts, i)->raw, "examples"));
    }
    if (json_array_size(examples))
        shape->examples = valid_among(schema, examples, HPT_ASSERT_FORMATS);
}

static int compare_heights(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return (int)((const hpt_member *)a)->schema->height -
           (int)((const hpt_member *)b)->schema->height;
}

static hpt_members decide(const hpt_schema *schema, const hpt_members *ways, const void *choice)
{
    hpt_members alternatives = {ways->count,
                                HPT_SOURCES_NEW(schema->sources, hpt_member, ways->count)};
    memcpy(alternatives.at, ways->at, ways->count * sizeof *ways->at);
    g_qsort_with_data(alternatives.at, (int)ways->count, sizeof *ways->at, compare_heights, NULL);
    for (size_t i = 0; i < ways->count; i++) {
        hpt_schema *whole = new_all_of(alternatives.at[i].schema, schema);
        whole->decides = choice;
        alternatives.at[i].schema = whole;
    }
    return alternatives;
}

static hpt_members find_alternatives(const hpt_schema *schema, GPtrArray *parts)
{
    for (size_t i = 0; i < parts->len; i++) {
        const hpt_schema *part = HPT_PART(parts, i);
        if (is_open(parts, &part->one_of))
            return decide(schema, &part->one_of, &part->one_of);
        if (is_open(parts, &part->any_of))
            return decide(schema, &part->any_of, &part->any_of);
        if (part->condition && !decided(parts, &part->condition)) {
            hpt_schema *unmet = hpt_schema_new(schema->sources, part->place);
            unmet->negated = part->condition;
            hpt_member ways[] = {{.schema = both(unmet, part->otherwise)},
                                 {.schema = both(part->condition, part->then)}};
            return decide(schema, &(hpt_members){2, ways}, &part->condition);
        }
    }
    return (hpt_members){0};
}

static hpt_shape *make_shape(const hpt_schema *schema)
{
    g_autoptr(GPtrArray) parts = hpt_schema_parts(schema);
    hpt_shape *shape = HPT_SOURCES_NEW(schema->sources, hpt_shape, 1);
    *shape = anything;
    unsigned implied = 0;
    for (size_t i = 0; i < parts->len; i++) {
        merge_scalars(shape, HPT_PART(parts, i));
        merge_containers(shape, HPT_PART(parts, i));
        implied |= implied_types(HPT_PART(parts, i));
    }
    merge_fields(schema->sources, shape, parts);
    unsigned choice_types = merge_choices(shape, schema, parts);
    merge_examples(shape, schema, parts);
    shape->alternatives = find_alternatives(schema, parts);

    shape->likely = shape->types == HPT_TYPE_ANY && implied ? implied : shape->types;
    if (shape->choices)
        shape->likely = choice_types;
    shape->nullable = shape->nullable && hpt_schema_accepts(schema, json_null(), 0);
    shape->types |= shape->nullable ? HPT_TYPE_NULL : 0;
    return shape;
}

const hpt_shape *hpt_shape_of(const hpt_schema *schema)
{
    if (!schema)
        return &anything;
    hpt_shape **slot = &((hpt_schema *)schema)->shape, *shape = g_atomic_pointer_get(slot);
    if (shape)
        return shape;
    g_rec_mutex_lock(&schema->sources->lock);
    if (!(shape = g_atomic_pointer_get(slot))) {
        shape = make_shape(schema);
        g_atomic_pointer_set(slot, shape);
    }
    g_rec_mutex_unlock(&schema->sources->lock);
    return shape;
}

static const hpt_shape *search(const hpt_schema *schema, unsigned types, int *allowance)
{
    const hpt_shape *shape = hpt_shape_of(schema), *found = NULL;
    if (!shape->alternatives.count)
        return shape->likely & types ? shape : NULL;
    for (size_t i = 0; !found && shape->types & types && i < shape->alternatives.count; i++)
        if (--*allowance > 0)
            found = search(shape->alternatives.at[i].schema, types, allowance);
    return found;
}

const hpt_shape *hpt_shape_as(const hpt_schema *schema, unsigned types)
{
    int allowance = SEARCH_LIMIT;
    return search(schema, types, &allowance);
}

const hpt_field *hpt_shape_field(const hpt_shape *shape, const char *name)
{
    if (shape && shape->positions) {
        size_t position = GPOINTER_TO_UINT(g_hash_table_lookup(shape->positions, name));
        return position ? &shape->fields[position - 1] : NULL;
    }
    for (size_t i = 0; shape && i < shape->field_count; i++)
        if (strcmp(shape->fields[i].name, name) == 0)
            return &shape->fields[i];
    return NULL;
}

const hpt_schema *hpt_shape_member(const hpt_shape *shape, const char *name)
{
    const hpt_field *field = hpt_shape_field(shape, name);
    if (field || !shape)
        return field ? field->schema : NULL;
    for (size_t i = 0; i < shape->pattern_properties.count; i++)
        if (name_matches(&shape->pattern_properties.at[i], name))
            return shape->pattern_properties.at[i].schema;
    return shape->additional;
}

const hpt_schema *hpt_shape_element(const hpt_shape *shape, size_t index)
{
    if (!shape)
        return NULL;
    return index < shape->prefix_items.count ? shape->prefix_items.at[index].schema : shape->items;
}
