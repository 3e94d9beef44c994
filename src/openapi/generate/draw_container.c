#include "openapi/generate/draw.h"

#include "openapi/generate/draw_pattern.h"
#include "openapi/jsonschema/validate.h"

double hpt_optional_chance(size_t optional)
{
    return MIN(0.5, 3.0 / (double)(optional + 1));
}

hpt_slot hpt_slot_inside(hpt_slot slot, const char *name)
{
    return (hpt_slot){name, slot.carrier, slot.depth + 1, slot.nudge};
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
    hpt_slot slot = hpt_slot_inside(object, field->name);
    if (must_be_named(drawer, field->name, object))
        slot.carrier = MAX(slot.carrier, HPT_CARRIED_AS_TEXT);
    return hpt_draw_in(drawer, field->schema, slot);
}

bool hpt_draw_required(hpt_drawer *drawer, const hpt_shape *shape, json_t *object, hpt_slot slot)
{
    for (size_t i = 0; i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        const json_t *fixed = hpt_fixed_value(drawer, slot.depth ? NULL : "body", field->name);
        bool wanted = field->required || field->tag || must_be_named(drawer, field->name, slot);
        if (fixed || (must_be_named(drawer, field->name, slot) &&
                      json_is_null(json_object_get(object, field->name))))
            json_object_del(object, field->name);
        if (fixed) {
            json_object_set_new(object, field->name, hpt_fixed_copy(fixed));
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
    double chance = hpt_optional_chance(shape->field_count - json_object_size(object));
    for (size_t i = 0;
         i < shape->field_count && json_object_size(object) < shape->property_count.max; i++) {
        const hpt_field *field = &shape->fields[i];
        if (json_object_get(object, field->name) || hpt_shape_of(field->schema)->read_only ||
            hpt_fixed_value(drawer, slot.depth ? NULL : "body", field->name))
            continue;
        hpt_span_begin(drawer->choices, "optional");
        bool short_of = min > json_object_size(object) + (shape->field_count - i - 1) ||
                        (min > json_object_size(object) && slot.nudge % shape->field_count <= i);
        if (hpt_draw_bool(drawer->choices, hpt_draw_has_room(drawer, slot) ? chance : 0) ||
            short_of)
            json_object_set_new(object, field->name, draw_field(drawer, field, slot));
        hpt_span_end(drawer->choices);
    }
}

static json_t *draw_key(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    const hpt_members *patterns = &shape->pattern_properties;
    const hpt_pattern *pattern =
        patterns->count ? patterns->at[hpt_draw_pick(drawer, patterns->count, slot)].pattern : NULL;
    slot.carrier = MAX(slot.carrier, HPT_CARRIED_AS_TEXT);
    if (pattern)
        return hpt_pattern_draw(drawer->choices, pattern, (hpt_range){1 + slot.nudge, SIZE_MAX},
                                true);
    if (hpt_shape_of(shape->property_names)->choices)
        return hpt_draw_in(drawer, shape->property_names, slot);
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
    if (closed || (!map && !owed) || size >= shape->property_count.max ||
        owed > HPT_DRAW_MAX_VALUES)
        return;
    size_t most =
        hpt_draw_has_room(drawer, slot) ? MIN(shape->property_count.max - size, owed + 4) : owed;
    for (hpt_list list = {owed, most, (double)owed + 1}; hpt_draw_more(drawer->choices, &list);) {
        bool added = false;
        for (hpt_slot entry = hpt_slot_inside(slot, "");
             !added && entry.nudge < slot.nudge + HPT_DRAW_TRIES + owed; entry.nudge++) {
            json_auto_t *key = draw_key(drawer, shape, entry);
            const char *name = json_string_value(key);
            added = name && !json_object_get(object, name) && !hpt_shape_field(shape, name);
            if (added)
                json_object_set_new(object, name,
                                    hpt_draw_in(drawer, hpt_shape_member(shape, name),
                                                hpt_slot_inside(slot, slot.name)));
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
                json_object_set_new(object, name,
                                    hpt_draw_in(drawer, hpt_shape_member(shape, name),
                                                hpt_slot_inside(slot, name)));
        }
    }
}

json_t *hpt_draw_object(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    json_auto_t *object = json_object();
    if (!hpt_draw_required(drawer, shape, object, slot))
        return NULL;
    /* An empty object leaves no mark in a query. A retry adds a field, to tell ways apart. */
    size_t min = MAX(shape->property_count.min, slot.carrier != HPT_CARRIED_AS_JSON);
    add_optional(drawer, shape, object, slot,
                 MAX(min, slot.nudge % 2 && hpt_draw_has_room(drawer, slot)
                              ? json_object_size(object) + 1
                              : 0));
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
    for (unsigned last = slot.nudge + HPT_DRAW_TRIES + (unsigned)index; slot.nudge < last;
         slot.nudge++) {
        json_auto_t *element = hpt_draw_in(
            drawer, contained && (!own || slot.nudge % 2 == 0) ? shape->contains : own, slot);
        if (!element)
            return NULL;
        bool repeated = shape->unique_items && hpt_json_contains(array, element);
        if (!repeated && (!contained || (hpt_schema_accepts(own, element, 0) &&
                                         hpt_schema_accepts(shape->contains, element, 0))))
            return json_incref(element);
    }
    return NULL;
}

json_t *hpt_draw_array(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot)
{
    hpt_range count = shape->item_count;
    size_t least = shape->contains_min ? shape->prefix_items.count + shape->contains_min : 0;
    count.min = MAX(MAX(count.min, least), slot.carrier != HPT_CARRIED_AS_JSON);
    if (count.min > count.max || count.min > HPT_DRAW_MAX_VALUES)
        return NULL;
    size_t needed = count.min;
    if (!hpt_draw_has_room(drawer, slot))
        count.max = count.min;
    else if (count.max <= HPT_DRAW_EASY_VALUES && hpt_draw_bool(drawer->choices, 0.05))
        count.min = count.max;
    else if (slot.nudge && !count.min)
        count.min = MIN(1, count.max);
    json_auto_t *array = json_array();
    hpt_list list = {count.min, MIN(count.max, count.min + 8),
                     (double)count.min + (slot.depth < 2 ? 2 : 1)};
    for (bool stuck = false; hpt_draw_more(drawer->choices, &list);)
        stuck = stuck ||
                json_array_append_new(array, draw_element(drawer, shape, array,
                                                          hpt_slot_inside(slot, slot.name))) != 0;
    return json_array_size(array) >= needed ? json_incref(array) : NULL;
}
