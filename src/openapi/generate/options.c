#include "openapi/generate/options.h"

#include "util/csv.h"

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
            json_array_append(hpt_json_ensure(columns, name, json_array), cell);
    json_object_del(columns, HPT_CSV_LINE);
    return columns;
}
