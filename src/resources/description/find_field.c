#include "resources/description/find_field.h"

#include "util/names.h"
#include "util/words.h"

json_t *hpt_key_pointer(const char *key, const json_t *rest)
{
    g_autoptr(GString) pointer = g_string_new(NULL);
    hpt_json_pointer_append(pointer, key);
    return json_sprintf("%s%s", pointer->str, hpt_json_text(rest, ""));
}

const hpt_field *hpt_field_among(const hpt_shape *shape, const char *words)
{
    g_auto(GStrv) all = g_strsplit(words, " ", -1);
    for (char **word = all; *word; word++)
        for (size_t i = 0; i < shape->field_count; i++)
            if (hpt_name_among(shape->fields[i].name, *word))
                return &shape->fields[i];
    return NULL;
}

json_t *hpt_items_pointer(const hpt_schema *schema, int depth)
{
    if (hpt_schema_means(schema, HPT_TYPE_ARRAY))
        return hpt_shape_as(hpt_schema_at(schema, "/0"), HPT_TYPE_OBJECT) ? json_string("") : NULL;
    const hpt_shape *shape = hpt_object_shape(schema);
    for (size_t i = 0; depth > 0 && i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        json_auto_t *rest = hpt_name_among(field->name, HPT_WORDS_BESIDE_ITEMS)
                                ? NULL
                                : hpt_items_pointer(field->schema, depth - 1);
        if (rest)
            return hpt_key_pointer(field->name, rest);
    }
    return NULL;
}

char *hpt_names_for_parameter(const char *path_parameter, const char *resource)
{
    g_autofree char *snake = hpt_name_snake(path_parameter), *whole = hpt_name_fold(path_parameter),
                    *noun = hpt_name_fold(resource);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    const char *first = parts[0] && parts[1] && g_str_equal(parts[1], "or") ? parts[0] : whole;
    const char *last = strrchr(snake, '_') ? strrchr(snake, '_') + 1 : snake;
    return g_strdup_printf("%s %s %s %s%s", whole, first, last, noun, last);
}

json_t *hpt_pointer_among(const hpt_schema *schema, const char *words)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    const hpt_field *field = hpt_field_among(shape, words);
    if (field && !hpt_schema_means(field->schema, HPT_TYPE_OBJECT))
        return hpt_key_pointer(field->name, NULL);
    for (size_t i = 0; i < shape->field_count; i++) {
        field = hpt_field_among(hpt_object_shape(shape->fields[i].schema), words);
        json_auto_t *rest = field ? hpt_key_pointer(field->name, NULL) : NULL;
        if (rest)
            return hpt_key_pointer(shape->fields[i].name, rest);
    }
    return NULL;
}
