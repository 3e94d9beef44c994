#include "openapi/generate/sample.h"

#include "engine/choices/choices.h"
#include "openapi/generate/draw.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_edit.h"
#include "util/namespace.h"

#include <hippothesis/target.h>

#define DEEPEST 4

static bool fits(const hpt_schema *schema, const json_t *value)
{
    return value && hpt_schema_accepts(schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS);
}

json_t *hpt_with_namespace(const hpt_schema *schema, const json_t *value)
{
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (!json_is_string(value) || !text || hpt_namespace_within(value, HPT_NAMESPACE))
        return hpt_json_ref(value);
    for (int spelling = 0; spelling < HPT_SPELLINGS; spelling++) {
        g_autofree char *start = hpt_spelled(HPT_NAMESPACE, spelling),
                        *whole = g_strconcat(start, json_string_value(value), NULL);
        g_autofree char *cut = g_utf8_substring(
            whole, 0, (glong)MIN((size_t)g_utf8_strlen(whole, -1), text->length.max));
        json_auto_t *named = json_string(cut);
        if (strlen(cut) >= strlen(start) + (spelling > 0) && fits(schema, named))
            return json_incref(named);
    }
    return hpt_json_ref(value);
}

/* With `n` of 0 the simplest value, and otherwise one that depends on it alone. */
static json_t *drawn(const hpt_schema *schema, const char *name, unsigned n)
{
    g_autoptr(hpt_random) random = n ? hpt_random_new(n, g_str_hash(name)) : NULL;
    g_autoptr(hpt_choices) choices = n ? hpt_choices_random(random) : hpt_choices_scripted(NULL);
    json_auto_t *value =
        hpt_draw_value(choices, schema, name, &(hpt_draw_options){.prefix = HPT_NAMESPACE});
    return hpt_choices_made(choices) ? json_incref(value) : NULL;
}

static json_t *sample_text(const hpt_schema *schema, const char *name, unsigned n)
{
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (shape->format && g_str_equal(shape->format, "date-time"))
        return json_sprintf("%u-01-15T12:00:00Z", 2060 + n % 30);
    if (shape->format && g_str_equal(shape->format, "date"))
        return json_sprintf("%u-01-15", 2060 + n % 30);
    const char *format = shape->format ? shape->format : hpt_meaning_of(name)->format;
    char letter = (char)('a' + n % 26);
    json_auto_t *address =
        !format                      ? NULL
        : strstr(format, "email")    ? json_sprintf(HPT_NAMESPACE "%c@a.invalid", letter)
        : strstr(format, "hostname") ? json_sprintf(HPT_NAMESPACE "%c.invalid", letter)
        : g_str_equal(format, "uri") || g_str_equal(format, "url")
            ? json_sprintf("https://" HPT_NAMESPACE "%c.invalid/", letter)
            : NULL;
    if (fits(schema, address))
        return json_incref(address);
    if (hpt_meaning_of(name)->format)
        return drawn(schema, name, n + 1);
    /* A refusal that quotes a value then shows which field it means. */
    json_auto_t *letters = json_sprintf("%c%c", 'a' + g_str_hash(name) % 26, 'a' + n % 26);
    json_auto_t *named = hpt_with_namespace(schema, letters);
    return fits(schema, named) ? json_incref(named) : drawn(schema, name, n + 1);
}

static json_t *sample_number(const hpt_schema *schema, unsigned n)
{
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_NUMBER);
    long double step = shape->multiple_of ? shape->multiple_of : 1,
                least = MAX(shape->minimum.value, 0);
    for (unsigned steps = n + 1; steps > 0; steps = steps > 2 ? 2 - n % 2 : steps - 1) {
        json_auto_t *number = hpt_number_new(least + steps * step);
        if (fits(schema, number))
            return json_incref(number);
    }
    return NULL;
}

static json_t *fill(const hpt_schema *schema, const char *name, const json_t *value, unsigned n,
                    int depth);

static json_t *sample(const hpt_schema *schema, const char *name, unsigned n, int depth)
{
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_ANY & ~HPT_TYPE_NULL);
    if (!shape || depth > DEEPEST)
        return NULL;
    for (size_t i = 0, count = json_array_size(shape->choices); i < count; i++) {
        const json_t *choice = json_array_get(shape->choices, (n + i) % count);
        if (i + 1 == count || !hpt_is_empty(choice))
            return json_deep_copy(choice);
    }
    json_auto_t *value = NULL, *simplest = NULL;
    if (shape->likely & HPT_TYPE_STRING)
        value = sample_text(schema, name, n);
    else if (shape->likely & HPT_TYPE_NUMBER)
        value = sample_number(schema, n);
    else if (shape->likely & HPT_TYPE_BOOLEAN)
        value = json_boolean(n % 2 == 0);
    else if (shape->likely & HPT_TYPE_ARRAY)
        value = json_pack("[o]", sample(hpt_shape_element(shape, 0), name, n, depth + 1));
    if (fits(schema, value))
        return json_incref(value);

    simplest = drawn(schema, name, 0);
    json_auto_t *filled = json_object_size(simplest) || json_array_size(simplest)
                              ? fill(schema, name, simplest, n, depth)
                              : NULL;
    if (json_is_object(simplest) && !filled) {
        const hpt_field *first = shape->fields;
        while (first && first < shape->fields + shape->field_count &&
               hpt_shape_of(first->schema)->read_only)
            first++;
        const char *key = first && first < shape->fields + shape->field_count ? first->name : "a";
        filled = json_pack("{s:o}", key, sample(hpt_shape_member(shape, key), key, n, depth + 1));
    }
    return json_incref(fits(schema, filled) ? filled : simplest);
}

static json_t *fill(const hpt_schema *schema, const char *name, const json_t *value, unsigned n,
                    int depth)
{
    if (hpt_is_empty(value) && !json_is_false(value) && !json_is_object(value)) {
        json_t *other = sample(schema, name, n, depth);
        return other ? other : json_deep_copy(value);
    }
    json_t *copy = json_deep_copy(value), *member;
    const char *key;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key,
                            fill(hpt_shape_member(hpt_shape_as(schema, HPT_TYPE_OBJECT), key), key,
                                 member, n++, depth + 1));
    json_array_foreach (value, i, member)
        json_array_set_new(copy, i,
                           fill(hpt_shape_element(hpt_shape_as(schema, HPT_TYPE_ARRAY), i), name,
                                member, n++, depth + 1));
    return copy;
}

json_t *hpt_sample(const hpt_schema *schema, const char *name, unsigned n)
{
    return sample(schema, name, n, 0);
}

json_t *hpt_filled(const hpt_schema *schema, const char *name, const json_t *value, unsigned n)
{
    return fill(schema, name, value, n, 0);
}
