/*
 * Values are built from shapes. What a shape cannot express (`not`, the "only" of oneOf) is
 * checked afterwards, and the value drawn again with a nudge.
 */
#include "schema/generate.h"

#include "schema/draw.h"
#include "schema/pattern.h"
#include "schema/validate.h"
#include "schema/wire.h"

#define TRIES 12
/* Past either of these, only what is required is drawn. */
#define EASY_DEPTH 5
#define EASY_VALUES 150
/* Past either of these the draw gives up: the schema may have no finite value. */
#define MAX_DEPTH 48
#define MAX_VALUES 4000

static json_t *draw(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot);

static bool has_room(const hpt_drawer *drawer, hpt_slot slot)
{
    return slot.depth < EASY_DEPTH && drawer->values < EASY_VALUES;
}

static size_t pick(hpt_drawer *drawer, size_t count, hpt_slot slot)
{
    return count > 1 ? (hpt_draw_index(drawer->choices, count) + slot.nudge) % count : 0;
}

/* A request with every optional part is rarely accepted, so a few are sent at a time. */
static double optional_chance(size_t optional)
{
    return MIN(0.5, 3.0 / (double)(optional + 1));
}

static hpt_slot inside(hpt_slot slot, const char *name)
{
    return (hpt_slot){name, slot.carrier, slot.depth + 1, slot.nudge};
}

/* `group` is a location or "body" for a value that stands directly in one, else NULL. */
static const json_t *fixed_value(const hpt_drawer *drawer, const char *group, const char *name)
{
    const json_t *fixed = drawer->options.fixed;
    if (!fixed || !group)
        return json_object_get(fixed, name);
    g_autofree char *place = g_strconcat("/", group, "/", name, NULL);
    const json_t *placed = json_object_get(fixed, place);
    return placed ? placed : json_object_get(fixed, name);
}

static json_t *copy_fixed(const json_t *fixed)
{
    return json_is_null(fixed) ? NULL : json_deep_copy(fixed);
}

static bool must_be_named(const hpt_drawer *drawer, const char *name, hpt_slot object)
{
    return drawer->options.prefix && object.depth == 0 &&
           (g_str_equal(name, "name") || g_str_equal(name, "title"));
}

static json_t *draw_field(hpt_drawer *drawer, const hpt_field *field, hpt_slot object)
{
    if (field->tag && hpt_schema_accepts(field->schema, field->tag, 0))
        return json_deep_copy(field->tag);
    hpt_slot slot = inside(object, field->name);
    if (must_be_named(drawer, field->name, object))
        slot.carrier = MAX(slot.carrier, HPT_CARRIED_AS_TEXT);
    return draw(drawer, field->schema, slot);
}

/* Sets the fields that are fixed, and draws those that must be there and are not. */
static bool complete(hpt_drawer *drawer, const hpt_shape *shape, json_t *object, hpt_slot slot)
{
    for (size_t i = 0; i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        const json_t *fixed = fixed_value(drawer, slot.depth ? NULL : "body", field->name);
        bool wanted = field->required || field->tag || must_be_named(drawer, field->name, slot);
        if (fixed) {
            json_object_del(object, field->name);
            json_object_set_new(object, field->name, copy_fixed(fixed));
        } else if (wanted && !json_object_get(object, field->name) &&
                   !hpt_shape_of(field->schema)->read_only &&
                   json_object_set_new(object, field->name, draw_field(drawer, field, slot)) != 0 &&
                   field->required) {
            return false;
        }
    }
    return true;
}

static void add_optional(hpt_drawer *drawer, const hpt_shape *shape, json_t *object, hpt_slot slot,
                         size_t min)
{
    double chance = optional_chance(shape->field_count - json_object_size(object));
    for (size_t i = 0;
         i < shape->field_count && json_object_size(object) < shape->property_count.max; i++) {
        const hpt_field *field = &shape->fields[i];
        if (json_object_get(object, field->name) || hpt_shape_of(field->schema)->read_only ||
            fixed_value(drawer, slot.depth ? NULL : "body", field->name))
            continue;
        hpt_span_begin(drawer->choices, "optional");
        bool short_of = min > json_object_size(object) + (shape->field_count - i - 1) ||
                        (min > json_object_size(object) && slot.nudge % shape->field_count <= i);
        if (hpt_draw_bool(drawer->choices, has_room(drawer, slot) ? chance : 0) || short_of)
            json_object_set_new(object, field->name, draw_field(drawer, field, slot));
        hpt_span_end(drawer->choices);
    }
}

static json_t *draw_key(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    const hpt_members *patterns = &shape->pattern_properties;
    const hpt_pattern *pattern =
        patterns->count ? patterns->at[pick(drawer, patterns->count, slot)].pattern : NULL;
    slot.carrier = MAX(slot.carrier, HPT_CARRIED_AS_TEXT);
    if (pattern)
        return hpt_pattern_draw(drawer->choices, pattern, (hpt_range){1 + slot.nudge, SIZE_MAX},
                                true);
    if (hpt_shape_of(shape->property_names)->choices)
        return draw(drawer, shape->property_names, slot);
    if (shape->property_names)
        return hpt_draw_string(drawer, shape->property_names, slot);
    return hpt_draw_text(drawer->choices, HPT_LOWER, 1 + slot.nudge, 8 + slot.nudge);
}

/* Undeclared keys go only to an object that is a map, or that is still too small. */
static void add_undeclared(hpt_drawer *drawer, const hpt_shape *shape, json_t *object,
                           hpt_slot slot, size_t min)
{
    size_t size = json_object_size(object), owed = min - MIN(min, size);
    bool closed = !hpt_shape_of(shape->additional)->types && !shape->pattern_properties.count;
    bool map = !shape->field_count || shape->pattern_properties.count ||
               (shape->additional && json_object_size(shape->additional->raw));
    if (closed || (!map && !owed) || size >= shape->property_count.max || owed > MAX_VALUES)
        return;
    size_t most = has_room(drawer, slot) ? MIN(shape->property_count.max - size, owed + 4) : owed;
    for (hpt_list list = {owed, most, (double)owed + 1}; hpt_draw_more(drawer->choices, &list);) {
        bool added = false;
        for (hpt_slot entry = inside(slot, ""); !added && entry.nudge < slot.nudge + TRIES + owed;
             entry.nudge++) {
            json_auto_t *key = draw_key(drawer, shape, entry);
            const char *name = json_string_value(key);
            added = name && !json_object_get(object, name) && !hpt_shape_field(shape, name);
            if (added)
                json_object_set_new(
                    object, name,
                    draw(drawer, hpt_shape_member(shape, name), inside(slot, slot.name)));
        }
    }
}

static void add_dependencies(hpt_drawer *drawer, const hpt_shape *shape, json_t *object,
                             hpt_slot slot)
{
    const char *key;
    json_t *names;
    json_object_foreach ((json_t *)shape->dependencies, key, names) {
        for (size_t i = 0; json_object_get(object, key) && i < json_array_size(names); i++) {
            const char *name = hpt_json_text(json_array_get(names, i), "");
            if (!json_object_get(object, name))
                json_object_set_new(
                    object, name, draw(drawer, hpt_shape_member(shape, name), inside(slot, name)));
        }
    }
}

static json_t *draw_object(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    json_auto_t *object = json_object();
    if (!complete(drawer, shape, object, slot))
        return NULL;
    /* An empty object leaves no mark in a query. A retry adds a field, to tell alternatives apart.
     */
    size_t min = MAX(shape->property_count.min, slot.carrier != HPT_CARRIED_AS_JSON);
    add_optional(
        drawer, shape, object, slot,
        MAX(min, slot.nudge % 2 && has_room(drawer, slot) ? json_object_size(object) + 1 : 0));
    add_undeclared(drawer, shape, object, slot, MAX(min, !shape->field_count && slot.nudge));
    add_dependencies(drawer, shape, object, slot);
    size_t size = json_object_size(object);
    return size >= shape->property_count.min && size <= shape->property_count.max
               ? json_incref(object)
               : NULL;
}

static json_t *draw_element(hpt_drawer *drawer, const hpt_shape *shape, const json_t *array,
                            hpt_slot slot)
{
    size_t index = json_array_size(array);
    const hpt_schema *own = hpt_shape_element(shape, index);
    bool contained = index >= shape->prefix_items.count &&
                     index < shape->prefix_items.count + shape->contains_min;
    for (unsigned last = slot.nudge + TRIES + (unsigned)index; slot.nudge < last; slot.nudge++) {
        json_auto_t *element =
            draw(drawer, contained && (!own || slot.nudge % 2) ? shape->contains : own, slot);
        if (!element)
            return NULL;
        bool repeated = shape->unique_items && hpt_json_contains(array, element);
        if (!repeated && (!contained || (hpt_schema_accepts(own, element, 0) &&
                                         hpt_schema_accepts(shape->contains, element, 0))))
            return json_incref(element);
    }
    return NULL;
}

static json_t *draw_array(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    hpt_range count = shape->item_count;
    size_t least = shape->contains_min ? shape->prefix_items.count + shape->contains_min : 0;
    count.min = MAX(MAX(count.min, least), slot.carrier != HPT_CARRIED_AS_JSON);
    if (count.min > count.max || count.min > MAX_VALUES)
        return NULL;
    size_t needed = count.min;
    if (!has_room(drawer, slot))
        count.max = count.min;
    else if (count.max <= EASY_VALUES && hpt_draw_bool(drawer->choices, 0.05))
        count.min = count.max;
    else if (slot.nudge && !count.min)
        count.min = MIN(1, count.max);
    json_auto_t *array = json_array();
    hpt_list list = {count.min, MIN(count.max, count.min + 8),
                     (double)count.min + (slot.depth < 2 ? 2 : 1)};
    for (bool stuck = false; hpt_draw_more(drawer->choices, &list);)
        stuck = stuck || json_array_append_new(array, draw_element(drawer, shape, array,
                                                                   inside(slot, slot.name))) != 0;
    return json_array_size(array) >= needed ? json_incref(array) : NULL;
}

/* An example, with what it must not carry drawn afresh or taken out. */
static json_t *adapt(hpt_drawer *drawer, const hpt_schema *schema, const json_t *example,
                     hpt_slot slot)
{
    const hpt_shape *shape = hpt_shape_as(schema, hpt_type_of(example));
    if (json_is_string(example) && hpt_slot_is_guarded(drawer, schema, slot))
        return draw(drawer, schema, slot);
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
        json_array_append_new(
            copy, adapt(drawer, hpt_shape_element(shape, i), member, inside(slot, slot.name)));
    json_object_foreach ((json_t *)example, key, member)
        if (!hpt_shape_of(hpt_shape_member(shape, key))->read_only)
            json_object_set_new(
                copy, key, adapt(drawer, hpt_shape_member(shape, key), member, inside(slot, key)));
    if (shape && json_is_object(copy) && !complete(drawer, shape, copy, slot))
        return NULL;
    bool empty = !json_array_size(copy) && !json_object_size(copy);
    return empty && slot.carrier != HPT_CARRIED_AS_JSON ? NULL : json_incref(copy);
}

static json_t *draw_example(hpt_drawer *drawer, const hpt_schema *schema, const json_t *examples,
                            hpt_slot slot)
{
    if (!json_array_size(examples) || !hpt_draw_bool(drawer->choices, 0.25))
        return NULL;
    json_auto_t *value =
        adapt(drawer, schema,
              json_array_get(examples, pick(drawer, json_array_size(examples), slot)), slot);
    return value && hpt_schema_accepts(schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS)
               ? json_incref(value)
               : NULL;
}

static json_t *draw_choice(hpt_drawer *drawer, const json_t *choices, hpt_slot slot)
{
    size_t count = json_array_size(choices), first = pick(drawer, count, slot);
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
    else if (!has_room(drawer, slot) && allowed & HPT_TYPE_NULL)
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
    bool scalar =
        !(shape->likely & (HPT_TYPE_ARRAY | HPT_TYPE_OBJECT)) || shape->likely == HPT_TYPE_ANY;
    json_t *value = !guarded && scalar ? hpt_draw_from_values(drawer, schema, slot) : NULL;
    if (value || (!guarded && (value = draw_example(drawer, schema, shape->examples, slot))))
        return value;
    switch (draw_type(drawer, shape, slot)) {
    case HPT_TYPE_STRING:
        return hpt_draw_string(drawer, schema, slot);
    case HPT_TYPE_NUMBER:
        return hpt_draw_number(drawer, shape, slot);
    case HPT_TYPE_BOOLEAN:
        return json_boolean(hpt_draw_bool(drawer->choices, 0.5) != slot.nudge % 2);
    case HPT_TYPE_ARRAY:
        return draw_array(drawer, shape, slot);
    case HPT_TYPE_OBJECT:
        return draw_object(drawer, shape, slot);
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
        size_t way =
            has_room(drawer, slot) ? pick(drawer, ways->count, slot) : slot.nudge % ways->count;
        /* "Or null" is how 3.1 spells nullable, and should be as rare. */
        if (way && hpt_shape_of(ways->at[way].schema)->likely == HPT_TYPE_NULL && !slot.nudge &&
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
    return last && fixed_value(drawer, "body", last + 1);
}

static json_t *draw_with_retries(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    for (unsigned last = slot.nudge + TRIES; slot.nudge < last && ++drawer->values < MAX_VALUES;
         slot.nudge++) {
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

static json_t *draw(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    if (slot.depth > MAX_DEPTH)
        return NULL;
    /* Every reference to a schema has its label, so a tree can shrink to one of its branches. */
    hpt_span_begin(drawer->choices, !schema       ? "any"
                                    : schema->ref ? schema->ref->place
                                                  : schema->place);
    /* Whether `nullable` adds null to an enum that lacks it is disputed. */
    bool nullable =
        shape->nullable && !shape->choices && slot.carrier == HPT_CARRIED_AS_JSON && slot.depth > 0;
    bool null = nullable && (!has_room(drawer, slot) || hpt_draw_bool(drawer->choices, 0.08));
    json_t *value = null ? NULL : draw_with_retries(drawer, schema, slot);
    hpt_span_end(drawer->choices);
    return value || !nullable ? value : json_null();
}

json_t *hpt_draw_value(hpt_choices *choices, const hpt_schema *schema, const char *name,
                       const hpt_draw_options *options)
{
    hpt_drawer drawer = {choices, options ? *options : (hpt_draw_options){0}};
    json_t *value = draw(&drawer, schema, (hpt_slot){name ? name : ""});
    return hpt_assume(choices, value) ? value : json_null();
}

static hpt_carrier carrier_of(const hpt_parameter *parameter)
{
    const hpt_shape *shape = hpt_shape_as(parameter->schema, HPT_TYPE_ARRAY | HPT_TYPE_OBJECT);
    bool paired = parameter->in == HPT_IN_QUERY &&
                  (parameter->explode || parameter->style >= HPT_STYLE_DEEP_OBJECT);
    if (shape && shape->likely != HPT_TYPE_ANY && !paired)
        return HPT_CARRIED_IN_LIST;
    if (parameter->in == HPT_IN_QUERY)
        return HPT_CARRIED_AS_TEXT;
    return parameter->in == HPT_IN_PATH ? HPT_CARRIED_IN_PATH : HPT_CARRIED_IN_HEADER;
}

static json_t *draw_parameter(hpt_drawer *drawer, const hpt_parameter *parameter, double chance)
{
    const json_t *fixed = fixed_value(drawer, hpt_location_names[parameter->in], parameter->name);
    if (fixed)
        return copy_fixed(fixed);
    hpt_slot slot = {parameter->name, carrier_of(parameter), 1};
    json_t *value = NULL;
    hpt_span_begin(drawer->choices, "optional");
    if (parameter->required || hpt_draw_bool(drawer->choices, chance)) {
        value = draw_example(drawer, parameter->schema, parameter->examples, slot);
        value = value ? value : draw(drawer, parameter->schema, slot);
    }
    hpt_span_end(drawer->choices);
    hpt_assume(drawer->choices, value || !parameter->required);
    return value;
}

static json_t *draw_body(hpt_drawer *drawer, const hpt_operation *operation)
{
    const json_t *fixed = json_object_get(drawer->options.fixed, "/body");
    if (fixed)
        return copy_fixed(fixed);
    const hpt_content *content = operation->body;
    const hpt_shape *object = hpt_shape_as(content->schema, HPT_TYPE_OBJECT);
    /* Documents often forget to say that a body with required fields is itself required. */
    bool needed = operation->body_required || drawer->options.prefix;
    for (size_t i = 0; object && i < object->field_count; i++)
        needed |= object->fields[i].required || fixed_value(drawer, "body", object->fields[i].name);
    if (!needed && !hpt_draw_bool(drawer->choices, 0.9))
        return NULL;
    hpt_media media = hpt_media_of(content->media_type);
    bool json = media == HPT_MEDIA_JSON ||
                (media == HPT_MEDIA_OTHER && object && object->likely == HPT_TYPE_OBJECT);
    hpt_slot slot = {"", json ? HPT_CARRIED_AS_JSON : HPT_CARRIED_AS_TEXT};
    json_t *body = draw_example(drawer, content->schema, content->examples, slot);
    if (!body && media <= HPT_MEDIA_MULTIPART && object && object->likely == HPT_TYPE_ANY &&
        !object->loose)
        body = draw_object(drawer, object, slot);
    body = body ? body : draw(drawer, content->schema, slot);
    hpt_assume(drawer->choices, body || !operation->body_required);
    return body;
}

json_t *hpt_draw_arguments(hpt_choices *choices, const hpt_operation *operation,
                           const hpt_draw_options *options)
{
    hpt_drawer drawer = {choices, options ? *options : (hpt_draw_options){0}};
    json_t *arguments = json_object();
    double chance = optional_chance(operation->parameters.count);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        hpt_arguments_put(arguments, parameter, draw_parameter(&drawer, parameter, chance));
    }
    if (operation->body)
        json_object_set_new(arguments, "body", draw_body(&drawer, operation));
    return arguments;
}
