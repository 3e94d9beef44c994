/*
 * Values are built from shapes. What a shape cannot express (`not`, the "only" of oneOf) is
 * checked afterwards, and the value drawn again with a nudge.
 */
#include "openapi/generate/generate.h"

#include "openapi/generate/draw.h"
#include "openapi/jsonschema/validate.h"

bool hpt_draw_has_room(const hpt_drawer *drawer, hpt_slot slot)
{
    return slot.depth < HPT_DRAW_EASY_DEPTH && drawer->values < HPT_DRAW_EASY_VALUES;
}

size_t hpt_draw_pick(hpt_drawer *drawer, size_t count, hpt_slot slot)
{
    return count > 1 ? (hpt_draw_index(drawer->choices, count) + slot.nudge) % count : 0;
}

const json_t *hpt_fixed_value(const hpt_drawer *drawer, const char *group, const char *name)
{
    const json_t *fixed = drawer->options.fixed;
    if (!fixed || !group)
        return json_object_get(fixed, name);
    g_autofree char *place = g_strconcat("/", group, "/", name, NULL);
    const json_t *placed = json_object_get(fixed, place);
    return placed ? placed : json_object_get(fixed, name);
}

json_t *hpt_fixed_copy(const json_t *fixed)
{
    return json_is_null(fixed) ? NULL : json_deep_copy(fixed);
}

/* An example, with what it must not carry drawn afresh or taken out. */
static json_t *adapt(hpt_drawer *drawer, const hpt_schema *schema, const json_t *example,
                     hpt_slot slot)
{
    const hpt_shape *shape = hpt_shape_as(schema, hpt_type_of(example));
    if (json_is_string(example) && hpt_slot_is_guarded(drawer, schema, slot))
        return hpt_draw_in(drawer, schema, slot);
    if (!json_is_array(example) && !json_is_object(example)) {
        if (!hpt_carrier_takes(slot.carrier, example))
            return NULL;
        return json_is_string(example) ? hpt_string_disarm(example) : json_deep_copy(example);
    }
    json_auto_t *copy = json_is_array(example) ? json_array() : json_object();
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (example, i, member)
        json_array_append_new(copy, adapt(drawer, hpt_shape_element(shape, i), member,
                                          hpt_slot_inside(slot, slot.name)));
    json_object_foreach ((json_t *)example, key, member)
        if (!hpt_shape_of(hpt_shape_member(shape, key))->read_only)
            json_object_set_new(
                copy, key,
                adapt(drawer, hpt_shape_member(shape, key), member, hpt_slot_inside(slot, key)));
    if (shape && json_is_object(copy) && !hpt_draw_required(drawer, shape, copy, slot))
        return NULL;
    bool empty = !json_array_size(copy) && !json_object_size(copy);
    return empty && slot.carrier != HPT_CARRIED_AS_JSON ? NULL : json_incref(copy);
}

json_t *hpt_draw_example(hpt_drawer *drawer, const hpt_schema *schema, const json_t *examples,
                         hpt_slot slot)
{
    if (!json_array_size(examples) || !hpt_draw_bool(drawer->choices, 0.25))
        return NULL;
    json_auto_t *value = adapt(
        drawer, schema,
        json_array_get(examples, hpt_draw_pick(drawer, json_array_size(examples), slot)), slot);
    return value && hpt_schema_accepts(schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS)
               ? json_incref(value)
               : NULL;
}

static json_t *draw_choice(hpt_drawer *drawer, const json_t *choices, hpt_slot slot)
{
    size_t count = json_array_size(choices), first = hpt_draw_pick(drawer, count, slot);
    for (size_t i = 0; i < count; i++)
        if (hpt_carrier_takes(slot.carrier, json_array_get(choices, (first + i) % count)))
            return json_deep_copy(json_array_get(choices, (first + i) % count));
    return NULL;
}

static unsigned draw_type(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    static const unsigned types[] = {HPT_TYPE_STRING, HPT_TYPE_NUMBER, HPT_TYPE_BOOLEAN,
                                     HPT_TYPE_ARRAY,  HPT_TYPE_OBJECT, HPT_TYPE_NULL};
    static const unsigned usual[] = {8, 5, 3, 2, 2, 1};
    unsigned allowed = shape->likely, weights[G_N_ELEMENTS(types)], last = 0;
    if (slot.carrier != HPT_CARRIED_AS_JSON)
        allowed = allowed == HPT_TYPE_ANY ? HPT_TYPE_STRING : allowed & ~HPT_TYPE_NULL;
    else if (!hpt_draw_has_room(drawer, slot) && allowed & HPT_TYPE_NULL)
        return HPT_TYPE_NULL;
    size_t count = 0;
    unsigned offered[G_N_ELEMENTS(types)];
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (allowed & types[i]) {
            weights[count] = usual[i];
            last = offered[count++] = types[i];
        }
    }
    return count > 1
               ? offered[(hpt_draw_weighted(drawer->choices, weights, count) + slot.nudge) % count]
               : last;
}

static json_t *draw_decided(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    if (shape->choices)
        return draw_choice(drawer, shape->choices, slot);
    bool guarded = shape->likely & HPT_TYPE_STRING && (shape->examples || drawer->options.values) &&
                   hpt_slot_is_guarded(drawer, schema, slot);
    json_t *value = !guarded && hpt_shape_takes_cells(shape)
                        ? hpt_draw_from_values(drawer, schema, slot)
                        : NULL;
    if (value || (!guarded && (value = hpt_draw_example(drawer, schema, shape->examples, slot))))
        return value;
    switch (draw_type(drawer, shape, slot)) {
    case HPT_TYPE_STRING:
        return hpt_draw_string(drawer, schema, slot);
    case HPT_TYPE_NUMBER:
        return hpt_draw_number(drawer, shape, slot);
    case HPT_TYPE_BOOLEAN:
        return json_boolean(hpt_draw_bool(drawer->choices, 0.5) != slot.nudge % 2);
    case HPT_TYPE_ARRAY:
        return hpt_draw_array(drawer, shape, slot);
    case HPT_TYPE_OBJECT:
        return hpt_draw_object(drawer, shape, slot);
    case HPT_TYPE_NULL:
        return json_null();
    default:
        return NULL;
    }
}

/* Decides each anyOf, oneOf and if. Out of room it takes the shallowest way, so recursion ends. */
static const hpt_schema *decide(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    for (const hpt_members *ways;
         (ways = &hpt_shape_of(schema)->alternatives)->count && !hpt_shape_of(schema)->choices;) {
        /* Retries take the ways in turn: sometimes only one of them can be made valid. */
        bool at_will = hpt_draw_has_room(drawer, slot) && !slot.nudge;
        size_t way = at_will ? hpt_draw_pick(drawer, ways->count, slot) : slot.nudge % ways->count;
        /* "Or null" is how 3.1 spells nullable, and should be as rare. */
        if (at_will && way && hpt_shape_of(ways->at[way].schema)->likely == HPT_TYPE_NULL &&
            !hpt_draw_bool(drawer->choices, 0.2))
            way = 0;
        schema = ways->at[way].schema;
        slot.nudge /= 2;
    }
    return schema;
}

/* A fixed value is the caller's business, valid or not, so it fails no check here. */
static bool passes(const hpt_drawer *drawer, const hpt_schema *schema, const json_t *value)
{
    if (hpt_schema_accepts(schema, value, HPT_AS_REQUEST))
        return true;
    json_auto_t *violations =
        drawer->options.fixed ? hpt_schema_violations(schema, value, HPT_AS_REQUEST) : NULL;
    const char *last = strrchr(hpt_json_text(violations, "/0/pointer"), '/');
    return last && hpt_fixed_value(drawer, "body", last + 1);
}

static json_t *draw_with_retries(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    for (unsigned last = slot.nudge + HPT_DRAW_TRIES;
         slot.nudge < last && ++drawer->values < HPT_DRAW_MAX_VALUES; slot.nudge++) {
        const hpt_schema *decided = decide(drawer, schema, slot);
        bool loose = hpt_shape_of(decided)->loose;
        json_auto_t *value = draw_decided(drawer, decided, slot);
        if (value && (!loose || passes(drawer, schema, value)))
            return json_incref(value);
        if (!loose && decided == schema)
            break;
    }
    return NULL;
}

json_t *hpt_draw_in(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    if (slot.depth > HPT_DRAW_MAX_DEPTH)
        return NULL;
    /* Every reference to a schema has its label, so a tree can shrink to one of its branches. */
    hpt_span_begin(drawer->choices, !schema       ? "any"
                                    : schema->ref ? schema->ref->place
                                                  : schema->place);
    /* Whether `nullable` adds null to an enum that lacks it is disputed. */
    bool nullable =
        shape->nullable && !shape->choices && slot.carrier == HPT_CARRIED_AS_JSON && slot.depth > 0;
    bool null =
        nullable && (!hpt_draw_has_room(drawer, slot) || hpt_draw_bool(drawer->choices, 0.08));
    json_t *value = null ? NULL : draw_with_retries(drawer, schema, slot);
    hpt_span_end(drawer->choices);
    return value || !nullable ? value : json_null();
}

json_t *hpt_draw_value(hpt_choices *choices, const hpt_schema *schema, const char *name,
                       const hpt_draw_options *options)
{
    hpt_drawer drawer = {choices, options ? *options : (hpt_draw_options){0}};
    json_t *value = hpt_draw_in(&drawer, schema, (hpt_slot){name ? name : ""});
    return hpt_assume(choices, value) ? value : json_null();
}
