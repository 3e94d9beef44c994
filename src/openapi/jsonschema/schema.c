#include "openapi/jsonschema/schema.h"

#include <math.h>

static const struct {
    const char *name;
    unsigned bits;
} type_names[] = {
    {"string", HPT_TYPE_STRING},   {"number", HPT_TYPE_NUMBER}, {"integer", HPT_TYPE_INTEGER},
    {"boolean", HPT_TYPE_BOOLEAN}, {"object", HPT_TYPE_OBJECT}, {"array", HPT_TYPE_ARRAY},
    {"null", HPT_TYPE_NULL},       {"file", HPT_TYPE_STRING},
};

unsigned hpt_type_of(const json_t *value)
{
    static const unsigned bits[] = {
        [JSON_OBJECT] = HPT_TYPE_OBJECT, [JSON_ARRAY] = HPT_TYPE_ARRAY,
        [JSON_STRING] = HPT_TYPE_STRING, [JSON_INTEGER] = HPT_TYPE_INTEGER,
        [JSON_REAL] = HPT_TYPE_INTEGER,  [JSON_TRUE] = HPT_TYPE_BOOLEAN,
        [JSON_FALSE] = HPT_TYPE_BOOLEAN, [JSON_NULL] = HPT_TYPE_NULL,
    };
    if (json_is_real(value) && json_real_value(value) != floor(json_real_value(value)))
        return HPT_TYPE_FRACTION;
    return value ? bits[json_typeof(value)] : 0;
}

json_t *hpt_number_new(long double value)
{
    bool whole = value == floorl(value) && value >= INT64_MIN && value <= INT64_MAX;
    return whole ? json_integer((json_int_t)value) : json_real((double)value);
}

unsigned hpt_type_named(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(type_names); i++)
        if (g_str_equal(name, type_names[i].name))
            return type_names[i].bits;
    return 0;
}

char *hpt_type_names(unsigned types)
{
    GString *names = g_string_new(types ? "" : "nothing");
    for (size_t i = 0; i < G_N_ELEMENTS(type_names); i++) {
        if ((types & type_names[i].bits) != type_names[i].bits)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? " or " : "", type_names[i].name);
        types &= ~type_names[i].bits;
    }
    return g_string_free(names, FALSE);
}

bool hpt_schema_lists(const hpt_schema *schema, const json_t *value)
{
    for (size_t low = 0, high = json_array_size(schema->sorted_choices); low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = hpt_json_compare(value, json_array_get(schema->sorted_choices, middle));
        if (order == 0)
            return true;
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    return false;
}

const json_t *hpt_schema_keyword(const hpt_schema *schema, const char *keyword)
{
    g_autoptr(GPtrArray) parts = hpt_schema_parts(schema);
    const json_t *value = NULL;
    for (size_t i = 0; !value && i < parts->len; i++)
        value = json_object_get(HPT_PART(parts, i)->raw, keyword);
    return value;
}

const hpt_schema *hpt_members_get(const hpt_members *members, const char *name)
{
    if (members->index)
        return g_hash_table_lookup(members->index, name);
    for (size_t i = 0; i < members->count; i++)
        if (strcmp(members->at[i].name, name) == 0)
            return members->at[i].schema;
    return NULL;
}

GPtrArray *hpt_schema_parts(const hpt_schema *schema)
{
    GPtrArray *parts = g_ptr_array_new();
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (g_ptr_array_add(stack, (void *)schema); stack->len;) {
        schema = g_ptr_array_steal_index(stack, stack->len - 1);
        if (!schema || !g_hash_table_add(seen, (void *)schema))
            continue;
        g_ptr_array_add(parts, (void *)schema);
        for (size_t i = schema->all_of.count; i-- > 0;)
            g_ptr_array_add(stack, (void *)schema->all_of.at[i].schema);
        g_ptr_array_add(stack, (void *)schema->ref);
    }
    return parts;
}
