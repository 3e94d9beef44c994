#include "openapi/generate/mutate.h"

#include "openapi/jsonschema/format.h"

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

static bool is_typed(const hpt_violation *violation, const hpt_shape *shape)
{
    return shape->types != HPT_TYPE_ANY &&
           !(violation->as_text &&
             shape->types & (HPT_TYPE_STRING | HPT_TYPE_ARRAY | HPT_TYPE_OBJECT));
}

/* No framework makes one of these into another type. */
static json_t *foreign_values(const hpt_mutation *self)
{
    if (self->shape->types & (HPT_TYPE_STRING | HPT_TYPE_ARRAY))
        return json_pack("[{s:s}, [[]]]", "a", "a");
    return json_pack("[s, s]", "x", "1x");
}

static bool is_required(const hpt_violation *violation, G_GNUC_UNUSED const hpt_shape *shape)
{
    return violation->required;
}

static bool has_minimum(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_NUMBER) && fabsl(shape->minimum.value) < LARGEST_EXACT;
}

static bool has_maximum(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_NUMBER) && fabsl(shape->maximum.value) < LARGEST_EXACT;
}

/* With a minimum of 0, the value just past it is the negative one. */
static bool has_other_minimum(const hpt_violation *violation, const hpt_shape *shape)
{
    return has_minimum(violation, shape) && (shape->minimum.value != 0 || shape->minimum.exclusive);
}

static bool is_unsigned(const hpt_violation *violation, const hpt_shape *shape)
{
    hpt_bound low = {-1}, high;
    hpt_format_bounds(shape->format, &low, &high);
    return (has_minimum(violation, shape) && shape->minimum.value >= 0) ||
           (is(shape, HPT_TYPE_NUMBER) && low.value == 0);
}

static json_t *number(long double value)
{
    return value == floorl(value) ? json_integer((json_int_t)value) : json_real((double)value);
}

/* `sign` is 1 for a maximum. */
static json_t *just_past(const hpt_shape *shape, hpt_bound bound, int sign)
{
    long double step = shape->multiple_of ? shape->multiple_of : 1;
    long double steps = floorl(sign * bound.value / step);
    json_t *values = json_array();
    if (bound.exclusive)
        json_array_append_new(values, number(bound.value));
    else if (shape->likely & HPT_TYPE_FRACTION && !shape->multiple_of)
        json_array_append_new(values, number(bound.value + sign * 0.125L));
    if (fabsl((steps + 1) * step) < LARGEST_EXACT)
        json_array_append_new(values, number(sign * (steps + 1) * step));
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

static bool has_multiple(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_NUMBER) && shape->multiple_of &&
           (shape->multiple_of > 1 || shape->likely & HPT_TYPE_FRACTION);
}

static json_t *between_multiples(const hpt_mutation *self)
{
    double step = self->shape->multiple_of > 1 ? 1 : self->shape->multiple_of / 2;
    long double valid = CLAMP(hpt_number_of(self->valid), -LARGEST_EXACT, LARGEST_EXACT);
    return json_pack("[o, o]", number(valid + step), number(valid - step));
}

static bool has_min_length(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_STRING) && shape->length.min > 0;
}

static bool has_max_length(const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_STRING) &&
           shape->length.max < (violation->as_text ? LONGEST_TEXT : LONGEST_STRING);
}

/* The valid string cut or padded to a length. Blanks would be trimmed, so none is left at an end.
 */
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

static bool has_pattern(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_STRING) && shape->pattern;
}

/* These keep the start of the string where they can, since that says whose an instance is. */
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

static bool has_format(const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_STRING) && format_of(violation, shape) &&
           format_of(violation, shape)->breaker;
}

static json_t *malformed_strings(const hpt_mutation *self)
{
    return json_pack("[o]",
                     hpt_format_break(self->choices, format_of(self->violation, self->shape)));
}

static bool has_choices(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return json_array_size(shape->choices) > 0;
}

/* Of the same type, and nothing like a choice: servers may ignore letter case. */
static json_t *other_choices(const hpt_mutation *self)
{
    json_auto_t *sorted = hpt_json_sorted(self->shape->choices);
    long double largest = 0;
    for (size_t i = 0; i < json_array_size(sorted); i++)
        largest = fmaxl(largest, hpt_number_of(json_array_get(sorted, i)));
    return json_pack("[s, s, o, b, b]", "hpt-other", "q", number(fminl(largest, LARGEST_EXACT) + 1),
                     false, true);
}

static bool has_min_items(const hpt_violation *violation, const hpt_shape *shape)
{
    /* An empty array is not sent at all in a query. */
    return is(shape, HPT_TYPE_ARRAY) && shape->item_count.min > (size_t)violation->as_text;
}

static bool has_max_items(const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_ARRAY) &&
           shape->item_count.max <= (violation->as_text ? LONGEST_ARRAY / 10 : LONGEST_ARRAY);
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

static bool has_unique_items(G_GNUC_UNUSED const hpt_violation *violation, const hpt_shape *shape)
{
    return is(shape, HPT_TYPE_ARRAY) && shape->unique_items;
}

static json_t *repetitive_arrays(const hpt_mutation *self)
{
    return of_size(self, json_array_size(self->valid) + 1, false);
}

static bool is_closed(const hpt_violation *violation, const hpt_shape *shape)
{
    return !violation->as_text && is(shape, HPT_TYPE_OBJECT) && shape->additional &&
           json_is_false(shape->additional->raw);
}

static json_t *wider_objects(const hpt_mutation *self)
{
    json_t *object = json_deep_copy(self->valid);
    json_object_set_new(object, "hpt_unknown", json_string("a"));
    return json_pack("[o]", object);
}

static bool is_scalar(const hpt_violation *violation, const hpt_shape *shape)
{
    return !violation->as_text && shape->types != HPT_TYPE_ANY &&
           is(shape, HPT_TYPE_NUMBER | HPT_TYPE_BOOLEAN | HPT_TYPE_STRING);
}

static json_t *coercible_values(const hpt_mutation *self)
{
    g_autofree char *text = hpt_json_dump(self->valid);
    return json_is_string(self->valid) ? json_pack("[i]", 1) : json_pack("[s]", text);
}

static bool needs_value(const hpt_violation *violation, const hpt_shape *shape)
{
    return !violation->as_text && violation->required && violation->depth > 0 && !shape->nullable &&
           !(shape->types & HPT_TYPE_NULL);
}

static json_t *nulls(G_GNUC_UNUSED const hpt_mutation *self)
{
    return json_pack("[n]");
}

const hpt_mutator hpt_mutators[] = {
    {"wrong-type", is_typed, foreign_values, "type"},
    {"missing", is_required},
    {"below-minimum", has_other_minimum, below_minimum, "inimum"},
    {"above-maximum", has_maximum, above_maximum, "aximum"},
    {"negative", is_unsigned, negative_numbers, ""},
    {"not-a-multiple", has_multiple, between_multiples, "multipleOf"},
    {"too-short", has_min_length, short_strings, "minLength"},
    {"too-long", has_max_length, long_strings, "maxLength"},
    {"outside-enum", has_choices, other_choices, ""},
    {"outside-pattern", has_pattern, near_strings, "pattern"},
    {"bad-format", has_format, malformed_strings, "format"},
    {"too-few-items", has_min_items, short_arrays, "minItems"},
    {"too-many-items", has_max_items, long_arrays, "maxItems"},
    {"unknown-field", is_closed, wider_objects, "additionalProperties"},
    /* A list that is read into a set loses its repeats without complaint. */
    {"repeated-item", has_unique_items, repetitive_arrays, "uniqueItems", .lenient = true},
    {"coerced", is_scalar, coercible_values, "type", .lenient = true},
    {"null", needs_value, nulls, "", .lenient = true},
    {NULL},
};
