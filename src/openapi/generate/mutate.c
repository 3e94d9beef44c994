#include "openapi/generate/mutate.h"

#include "openapi/generate/draw_pattern.h"

#include <math.h>

/* A value past a larger bound would be refused for its size, and prove nothing. */
#define LONGEST_TEXT 2000
#define LONGEST_STRING 100000
#define LONGEST_ARRAY 1000
/* Past this, a neighbour of a bound is no different number to a server that reads doubles. */
#define LARGEST_EXACT 0x1p53L

static bool is(const hpt_shape *shape, unsigned types)
{
    return shape->likely != HPT_TYPE_ANY && shape->likely & types && !shape->choices;
}

/* No framework makes one of these into another type. */
static json_t *foreign_values(const hpt_mutation *self)
{
    if (self->shape->types & (HPT_TYPE_STRING | HPT_TYPE_ARRAY))
        return json_pack("[{s:s}, [[]]]", "a", "a");
    return json_pack("[s, s]", "x", "1x");
}

/* `sign` is 1 for a maximum. */
static json_t *just_past(const hpt_shape *shape, hpt_bound bound, int sign)
{
    long double step = shape->multiple_of ? shape->multiple_of : 1;
    long double steps = floorl(sign * bound.value / step);
    json_t *values = json_array();
    if (bound.exclusive)
        json_array_append_new(values, hpt_number_new(bound.value));
    else if (shape->likely & HPT_TYPE_FRACTION && !shape->multiple_of)
        json_array_append_new(values, hpt_number_new(bound.value + sign * 0.125L));
    if (fabsl((steps + 1) * step) < LARGEST_EXACT)
        json_array_append_new(values, hpt_number_new(sign * (steps + 1) * step));
    return values;
}

static json_t *below_minimum(const hpt_mutation *self)
{
    return just_past(self->shape, self->shape->minimum, -1);
}

static json_t *above_maximum(const hpt_mutation *self)
{
    return just_past(self->shape, self->shape->maximum, 1);
}

static json_t *negative_numbers(const hpt_mutation *self)
{
    return just_past(self->shape, (hpt_bound){0}, -1);
}

static json_t *between_multiples(const hpt_mutation *self)
{
    double step = self->shape->multiple_of > 1 ? 1 : self->shape->multiple_of / 2;
    long double valid = CLAMP(hpt_number_value(self->valid), -LARGEST_EXACT, LARGEST_EXACT);
    return json_pack("[o, o]", hpt_number_new(valid + step), hpt_number_new(valid - step));
}

/* The valid string cut or padded to a length. Spaces would be trimmed, so none is at an end. */
static json_t *of_length(const hpt_mutation *self, size_t length)
{
    const char *valid = hpt_json_text(self->valid, "");
    g_autofree char *stem =
        g_strstrip(g_utf8_substring(valid, 0, MIN((glong)length, g_utf8_strlen(valid, -1))));
    json_t *values = json_array();
    for (const char *letter = "a0A"; *letter; letter++) {
        g_autofree char *padding = g_strnfill(length - (size_t)g_utf8_strlen(stem, -1), *letter);
        json_array_append_new(values, json_pack("s+", stem, padding));
    }
    return values;
}

static json_t *short_strings(const hpt_mutation *self)
{
    return of_length(self, MIN(self->shape->length.min - 1, LONGEST_STRING));
}

static json_t *long_strings(const hpt_mutation *self)
{
    return of_length(self, self->shape->length.max + 1);
}

/* These keep the start of the string where they can, since a run's prefix is there. */
static json_t *near_strings(const hpt_mutation *self)
{
    const char *valid = hpt_json_text(self->valid, "");
    g_autofree char *stem = g_utf8_substring(valid, 0, MAX(g_utf8_strlen(valid, -1) - 1, 0));
    json_t *values = json_array();
    for (const char *odd = "!Az0"; *odd; odd++)
        json_array_append_new(values, json_pack("s+#", stem, odd, 1));
    json_array_append_new(values, json_pack("s+", valid, "!"));
    json_array_append_new(values, json_string("!"));
    json_array_append_new(values, json_string("x"));
    return values;
}

static const hpt_format *format_of(const hpt_violation *violation, const hpt_shape *shape)
{
    bool encoded = violation->schema &&
                   g_str_equal(hpt_json_text(violation->schema->raw, "/contentEncoding"), "base64");
    return hpt_format_find(encoded ? "byte" : shape->format);
}

static json_t *malformed_strings(const hpt_mutation *self)
{
    return json_pack("[o]",
                     hpt_format_break(self->choices, format_of(self->violation, self->shape)));
}

/* Of the same type, and nothing like a choice: servers may ignore letter case. */
static json_t *other_choices(const hpt_mutation *self)
{
    long double largest = 0;
    for (size_t i = 0; i < json_array_size(self->shape->choices); i++)
        largest = fmaxl(largest, hpt_number_value(json_array_get(self->shape->choices, i)));
    return json_pack("[s, s, o, b, b]", "hpt-other", "q",
                     hpt_number_new(fminl(largest, LARGEST_EXACT) + 1), false, true);
}

/* The valid array cut, or lengthened by its first element. */
static json_t *of_size(const hpt_mutation *self, size_t size, bool distinct)
{
    json_t *array = json_array(), *first = json_array_get(self->valid, 0);
    for (size_t i = 0; i < size; i++) {
        json_t *element = json_array_get(self->valid, i);
        if (element || !distinct)
            json_array_append(array, element ? element : first);
        else if (json_is_string(first))
            json_array_append_new(array, json_sprintf("%s%zu", json_string_value(first), i));
        else
            json_array_append_new(array, json_integer((json_int_t)i));
    }
    return json_pack("[o]", array);
}

static json_t *short_arrays(const hpt_mutation *self)
{
    return of_size(self, MIN(self->shape->item_count.min - 1, LONGEST_ARRAY), false);
}

static json_t *long_arrays(const hpt_mutation *self)
{
    return of_size(self, self->shape->item_count.max + 1, self->shape->unique_items);
}

static json_t *repetitive_arrays(const hpt_mutation *self)
{
    return of_size(self, json_array_size(self->valid) + 1, false);
}

static json_t *wider_objects(const hpt_mutation *self)
{
    json_t *object = json_deep_copy(self->valid);
    json_object_set_new(object, "hpt_unknown", json_string("a"));
    return json_pack("[o]", object);
}

static json_t *coercible_values(const hpt_mutation *self)
{
    g_autofree char *text = hpt_json_dump(self->valid);
    return json_is_string(self->valid) ? json_pack("[i]", 1) : json_pack("[s]", text);
}

static json_t *nulls(G_GNUC_UNUSED const hpt_mutation *self)
{
    return json_pack("[n]");
}

GArray *hpt_mutators_for(const hpt_violation *place, const hpt_shape *shape)
{
    bool text = place->as_text, typed = shape->types != HPT_TYPE_ANY;
    bool number = is(shape, HPT_TYPE_NUMBER), string = is(shape, HPT_TYPE_STRING);
    bool array = is(shape, HPT_TYPE_ARRAY), object = is(shape, HPT_TYPE_OBJECT);
    bool takes_any_text = shape->types & (HPT_TYPE_STRING | HPT_TYPE_ARRAY | HPT_TYPE_OBJECT);
    bool takes_null = shape->nullable || shape->types & HPT_TYPE_NULL;
    hpt_bound minimum = shape->minimum, least = {-1}, greatest;
    hpt_format_bounds(shape->format, &least, &greatest);
    bool has_minimum = number && fabsl(minimum.value) < LARGEST_EXACT;
    const hpt_format *format = format_of(place, shape);
    double step = shape->multiple_of;
    const struct {
        bool applies;
        hpt_mutator mutator;
    } all[] = {
        {typed && !(text && takes_any_text), {"wrong-type", foreign_values, "type"}},
        {place->required, {"missing"}},
        /* With a minimum of 0, the value just past it is the negative one. */
        {has_minimum && (minimum.value != 0 || minimum.exclusive),
         {"below-minimum", below_minimum, "inimum"}},
        {number && fabsl(shape->maximum.value) < LARGEST_EXACT,
         {"above-maximum", above_maximum, "aximum"}},
        {(has_minimum && minimum.value >= 0) || (number && least.value == 0),
         {"negative", negative_numbers, ""}},
        {number && step && (step > 1 || shape->likely & HPT_TYPE_FRACTION),
         {"not-a-multiple", between_multiples, "multipleOf"}},
        {string && shape->length.min > 0, {"too-short", short_strings, "minLength"}},
        {string && shape->length.max < (text ? LONGEST_TEXT : LONGEST_STRING),
         {"too-long", long_strings, "maxLength"}},
        {json_array_size(shape->choices) > 0, {"outside-enum", other_choices, ""}},
        {string && shape->pattern, {"outside-pattern", near_strings, "pattern"}},
        {string && format && format->breaker, {"bad-format", malformed_strings, "format"}},
        /* An empty array is not sent at all in a query. */
        {array && shape->item_count.min > (size_t)text,
         {"too-few-items", short_arrays, "minItems"}},
        {array && shape->item_count.max <= (text ? LONGEST_ARRAY / 10 : LONGEST_ARRAY),
         {"too-many-items", long_arrays, "maxItems"}},
        {object && !text && shape->additional && json_is_false(shape->additional->raw),
         {"unknown-field", wider_objects, "additionalProperties"}},
        /* A list that is read into a set loses its repeats without complaint. */
        {array && shape->unique_items,
         {"repeated-item", repetitive_arrays, "uniqueItems", .lenient = true}},
        {typed && !text && (number || string || is(shape, HPT_TYPE_BOOLEAN)),
         {"coerced", coercible_values, "type", .lenient = true}},
        {!text && place->required && place->depth > 0 && !takes_null,
         {"null", nulls, "", .lenient = true}},
    };
    GArray *mutators = g_array_new(FALSE, FALSE, sizeof(hpt_mutator));
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].applies)
            g_array_append_val(mutators, all[i].mutator);
    return mutators;
}
