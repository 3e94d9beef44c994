#include "util/json_edit.h"

#include <glib.h>

void hpt_copy_fields(json_t *object, const json_t *from, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name; name++) {
        const json_t *value = json_object_get(from, *name);
        if (value && !json_is_null(value))
            json_object_set_new(object, *name, json_deep_copy(value));
    }
}

json_t *hpt_fields(const json_t *object, const char *names)
{
    json_t *fields = json_object();
    hpt_copy_fields(fields, object, names);
    return fields;
}

json_t *hpt_fields_of_each(const json_t *array, const char *names)
{
    json_t *each = json_array();
    for (size_t i = 0; i < json_array_size(array); i++)
        json_array_append_new(each, hpt_fields(json_array_get(array, i), names));
    return each;
}

void hpt_add_once(json_t *array, json_t *value)
{
    if (!hpt_json_contains(array, value))
        json_array_append(array, value);
    json_decref(value);
}

void hpt_json_merge(json_t *into, const json_t *from)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (from, i, member)
        hpt_add_once(into, json_deep_copy(member));
    json_object_foreach ((json_t *)from, key, member) {
        json_t *old = json_object_get(into, key);
        if ((json_is_object(old) && json_is_object(member)) ||
            (json_is_array(old) && json_is_array(member)))
            hpt_json_merge(old, member);
        else
            json_object_set_new(into, key, json_deep_copy(member));
    }
}

bool hpt_remove_text(json_t *array, const char *text)
{
    size_t before = json_array_size(array);
    for (size_t i = before; i-- > 0;)
        if (hpt_text_is(json_array_get(array, i), "", text))
            json_array_remove(array, i);
    return json_array_size(array) < before;
}

void hpt_set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_object_set_new(object, key, json_string(valid));
}

bool hpt_text_is(const json_t *value, const char *pointer, const char *text)
{
    return g_strcmp0(json_string_value(hpt_json_at(value, pointer)), text) == 0;
}

bool hpt_is_empty(const json_t *value)
{
    return !json_is_true(value) && json_number_value(value) == 0 && !json_string_length(value) &&
           !json_array_size(value) && !json_object_size(value);
}

bool hpt_json_has_part(const json_t *whole, const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (whole, i, member)
        if (hpt_json_has_part(member, value))
            return true;
    json_object_foreach ((json_t *)whole, key, member)
        if (hpt_json_has_part(member, value))
            return true;
    return hpt_json_equal(whole, value);
}
