/* Comparing JSON values and looking into them. */
#include "util/json.h"

#include "util/macros.h"
#include "util/text.h"

#include <stdlib.h>

/* Integers and reals share a rank, so that they compare by value. */
static int rank(const json_t *value)
{
    if (!value)
        return -1;
    return json_is_real(value) ? JSON_INTEGER : (int)json_typeof(value);
}

static int compare_strings(const json_t *a, const json_t *b)
{
    size_t a_length = json_string_length(a), b_length = json_string_length(b);
    int order = memcmp(json_string_value(a), json_string_value(b), MIN(a_length, b_length));
    return order ? order : HPT_COMPARE(a_length, b_length);
}

static int compare_arrays(const json_t *a, const json_t *b)
{
    int order = 0;
    for (size_t i = 0; !order && i < MAX(json_array_size(a), json_array_size(b)); i++)
        order = hpt_json_compare(json_array_get(a, i), json_array_get(b, i));
    return order;
}

/* The alphabetically first key at which two objects differ decides. */
static int compare_objects(const json_t *a, const json_t *b)
{
    const json_t *both[] = {a, b};
    const char *first = NULL, *key;
    json_t *member;
    int order = 0;
    for (int side = 0; side < 2; side++) {
        json_object_foreach ((json_t *)both[side], key, member) {
            if ((first && strcmp(key, first) >= 0) || (side && json_object_get(a, key)))
                continue;
            int here = hpt_json_compare(json_object_get(a, key), json_object_get(b, key));
            if (here) {
                first = key;
                order = here;
            }
        }
    }
    return order;
}

int hpt_json_compare(const json_t *a, const json_t *b)
{
    if (a == b || rank(a) != rank(b))
        return HPT_COMPARE(rank(a), rank(b));
    switch (rank(a)) {
    case JSON_INTEGER:
        return hpt_number_compare(a, b);
    case JSON_STRING:
        return compare_strings(a, b);
    case JSON_ARRAY:
        return compare_arrays(a, b);
    case JSON_OBJECT:
        return compare_objects(a, b);
    default:
        return 0;
    }
}

bool hpt_json_equal(const json_t *a, const json_t *b)
{
    return json_object_size(a) == json_object_size(b) && json_array_size(a) == json_array_size(b) &&
           hpt_json_compare(a, b) == 0;
}

static json_t *child(const json_t *value, const char *token, size_t length)
{
    if (json_is_object(value) && !memchr(token, '~', length))
        return json_object_getn(value, token, length);
    g_autoptr(GString) key = g_string_new_len(token, (gssize)length);
    g_string_replace(key, "~1", "/", 0);
    g_string_replace(key, "~0", "~", 0);
    guint64 index;
    if (json_is_array(value) && g_ascii_string_to_unsigned(key->str, 10, 0, G_MAXINT, &index, NULL))
        return json_array_get(value, index);
    return json_object_get(value, key->str);
}

json_t *hpt_json_at(const json_t *value, const char *pointer)
{
    while (value && *pointer == '/') {
        size_t length = strcspn(++pointer, "/");
        value = child(value, pointer, length);
        pointer += length;
    }
    return *pointer ? NULL : (json_t *)value;
}

const char *hpt_json_text(const json_t *value, const char *pointer)
{
    const char *text = json_string_value(hpt_json_at(value, pointer));
    return text ? text : "";
}

json_int_t hpt_json_int(const json_t *value, const char *pointer)
{
    return json_integer_value(hpt_json_at(value, pointer));
}

static json_t *under(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

json_t *hpt_array_under(json_t *object, const char *key)
{
    return under(object, key, json_array);
}

json_t *hpt_object_under(json_t *object, const char *key)
{
    return under(object, key, json_object);
}

void hpt_json_pointer_append(GString *pointer, const char *key)
{
    g_string_append_c(pointer, '/');
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            g_string_append(pointer, *key == '~' ? "~0" : "~1");
        else
            g_string_append_c(pointer, *key);
    }
}

bool hpt_json_contains(const json_t *array, const json_t *element)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (hpt_json_equal(json_array_get(array, i), element))
            return true;
    return false;
}

static int compare_slots(const void *a, const void *b)
{
    return hpt_json_compare(*(json_t *const *)a, *(json_t *const *)b);
}

json_t *hpt_json_sorted(const json_t *container)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    const char *key;
    size_t i;
    json_t *element;
    json_array_foreach (container, i, element)
        g_ptr_array_add(elements, element);
    json_object_foreach ((json_t *)container, key, element)
        g_ptr_array_add(elements, element);
    g_ptr_array_sort(elements, compare_slots);
    json_t *sorted = json_array();
    for (i = 0; i < elements->len; i++)
        json_array_append(sorted, elements->pdata[i]);
    return sorted;
}

json_t *hpt_json_pluck(const json_t *array, const char *pointer)
{
    json_t *plucked = json_array();
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *found = hpt_json_at(json_array_get(array, i), pointer);
        json_array_append(plucked, found ? found : json_null());
    }
    return plucked;
}

json_t *hpt_json_ref(const json_t *value)
{
    return json_incref((json_t *)value);
}

json_t *hpt_json_deep_copy(const json_t *value)
{
    if (!json_is_array(value) && !json_is_object(value))
        return hpt_number_digits(value) ? hpt_json_ref(value) : json_copy((json_t *)value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, hpt_json_deep_copy(member));
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new_nocheck(copy, key, hpt_json_deep_copy(member));
    return copy;
}

bool hpt_json_is_id(const json_t *value)
{
    return json_string_length(value) || hpt_json_is_integer(value);
}

void hpt_json_free(void *value)
{
    json_decref(value);
}

bool hpt_json_pointer_within(const char *pointer, const char *above)
{
    return g_str_has_prefix(pointer, above) && strchr("/", pointer[strlen(above)]);
}

const char *hpt_json_kind(const json_t *value)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "an integer", [JSON_REAL] = "a number",  [JSON_TRUE] = "a boolean",
        [JSON_FALSE] = "a boolean",    [JSON_NULL] = "null",
    };
    if (json_is_real(value) && hpt_json_is_integer(value))
        return "an integer beyond 64 bits";
    return value ? kinds[json_typeof(value)] : "nothing";
}

bool hpt_json_is_a(const json_t *value, const char *kind)
{
    return g_str_has_suffix(kind, "number") ? json_is_number(value)
                                            : g_str_has_suffix(hpt_json_kind(value), kind);
}

bool hpt_json_fits(const json_t *value, int levels, size_t *allowance)
{
    bool fits = levels >= 0 && (!allowance || *allowance > 0);
    if (fits && allowance)
        --*allowance;
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        fits = fits && hpt_json_fits(member, levels - 1, allowance);
    json_object_foreach ((json_t *)value, key, member)
        fits = fits && hpt_json_fits(member, levels - 1, allowance);
    return fits;
}

static bool mentions(const json_t *value, const char *part)
{
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        if (mentions(member, part))
            return true;
    json_object_foreach ((json_t *)value, key, member)
        if (strstr(key, part) || mentions(member, part))
            return true;
    return json_is_string(value) && strstr(json_string_value(value), part);
}

json_t *hpt_json_replace(const json_t *value, const char *from, const char *to)
{
    if (!mentions(value, from))
        return hpt_json_ref(value);
    if (json_is_string(value)) {
        g_autoptr(GString) text =
            hpt_text_replace(json_string_value(value), json_string_length(value), from, to);
        return json_stringn(text->str, text->len);
    }
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, hpt_json_replace(member, from, to));
    json_object_foreach ((json_t *)value, key, member) {
        g_autoptr(GString) new_key = hpt_text_replace(key, strlen(key), from, to);
        json_object_set_new(copy, new_key->str, hpt_json_replace(member, from, to));
    }
    return copy;
}

json_t *hpt_json_replace_all(const json_t *value, const json_t *replacements)
{
    json_t *result = hpt_json_ref(value), *to;
    const char *from;
    json_object_foreach ((json_t *)replacements, from, to) {
        json_auto_t *before = result;
        result = hpt_json_replace(before, from, json_string_value(to));
    }
    return result;
}
