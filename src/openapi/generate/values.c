#include "openapi/generate/values.h"

#include "openapi/generate/draw.h"
#include "util/csv.h"
#include "util/names.h"

json_t *hpt_values_read(const char *path, GError **error)
{
    json_auto_t *rows = hpt_csv_read(path, NULL, error);
    if (!rows)
        return NULL;
    if (!json_array_size(rows)) {
        hpt_refuse(error, "%s: no values; put field names in the first row, and values below",
                   path);
        return NULL;
    }
    json_t *columns = json_object(), *cell;
    const char *name;
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_foreach (json_array_get(rows, i), name, cell)
            json_array_append(hpt_array_under(columns, name), cell);
    json_object_del(columns, HPT_CSV_LINE);
    return columns;
}

/* The best that has become of a column so far. */
typedef enum use {
    UNNAMED,
    REFUSED,
    GUARDED,
    USED,
} use;

typedef struct survey {
    const json_t *values;
    GHashTable *uses;    /* column -> use */
    GHashTable *visited; /* of "column schema" */
} survey;

static use use_at(const json_t *cells, const char *name, const hpt_schema *schema)
{
    hpt_slot slot = {name};
    const hpt_shape *shape = hpt_shape_of(schema);
    if (!hpt_shape_takes_cells(shape))
        return REFUSED;
    if (shape->likely & HPT_TYPE_STRING && hpt_slot_is_guarded(&(hpt_drawer){0}, schema, slot))
        return GUARDED;
    for (size_t i = 0; i < json_array_size(cells); i++) {
        json_auto_t *value =
            hpt_cell_value(schema, slot, json_string_value(json_array_get(cells, i)));
        if (value)
            return USED;
    }
    return REFUSED;
}

/* Tries the column of this name on a schema, and each column on the fields inside it. */
static void visit(survey *self, const char *name, const hpt_schema *schema, int depth)
{
    g_autofree char *column = hpt_name_fold(name);
    const json_t *cells = json_object_get(self->values, column);
    const hpt_shape *shape = hpt_shape_of(schema);
    if (depth > HPT_DRAW_MAX_DEPTH ||
        !g_hash_table_add(self->visited,
                          g_strdup_printf("%s %p", cells ? column : "", (void *)schema)))
        return;
    use known = GPOINTER_TO_UINT(g_hash_table_lookup(self->uses, column));
    use here = cells && known != USED ? use_at(cells, name, schema) : UNNAMED;
    if (here > known)
        g_hash_table_insert(self->uses, g_strdup(column), GUINT_TO_POINTER(here));
    for (size_t i = 0; i < shape->field_count; i++)
        if (!hpt_shape_of(shape->fields[i].schema)->read_only)
            visit(self, shape->fields[i].name, shape->fields[i].schema, depth + 1);
    const hpt_schema *inner[] = {shape->items, shape->additional};
    for (size_t i = 0; i < G_N_ELEMENTS(inner); i++)
        if (inner[i])
            visit(self, name, inner[i], depth + 1);
    /* Not the shape's alternatives, which multiply. */
    g_autoptr(GPtrArray) parts = hpt_schema_parts(schema);
    for (guint p = 0; p < parts->len; p++) {
        const hpt_schema *part = HPT_PART(parts, p);
        hpt_member branches[] = {{.schema = part->then}, {.schema = part->otherwise}};
        const hpt_members ways[] = {part->any_of, part->one_of, {2, branches}};
        for (size_t w = 0; w < G_N_ELEMENTS(ways); w++)
            for (size_t i = 0; i < ways[w].count; i++)
                if (ways[w].at[i].schema)
                    visit(self, name, ways[w].at[i].schema, depth + 1);
    }
}

GPtrArray *hpt_values_unused(const json_t *values, const GPtrArray *operations)
{
    static const char *const reasons[] = {
        [UNNAMED] = "no selected operation has a field or parameter named like",
        [REFUSED] = "no field or parameter of that name has a schema that accepts any cell of",
        [GUARDED] = "hosts, URLs and e-mail addresses are always generated, and never taken from",
    };
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    survey self = {values, uses, visited};
    for (guint n = 0; n < operations->len; n++) {
        const hpt_operation *operation = operations->pdata[n];
        for (size_t i = 0; !operation->skip && i < operation->parameters.count; i++)
            visit(&self, operation->parameters.at[i].name, operation->parameters.at[i].schema, 0);
        if (!operation->skip && operation->body)
            visit(&self, "", operation->body->schema, 0);
    }
    GPtrArray *messages = g_ptr_array_new_with_free_func(g_free);
    const char *column;
    json_t *cells;
    json_object_foreach ((json_t *)values, column, cells) {
        use best = GPOINTER_TO_UINT(g_hash_table_lookup(uses, column));
        if (best != USED)
            g_ptr_array_add(messages,
                            g_strdup_printf("%s the column \"%s\"", reasons[best], column));
    }
    return messages;
}
