#include "openapi/document/route_table.h"

#include "openapi/document/path.h"
#include "util/csv.h"
#include "util/file.h"

static json_t *words(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " ,;|\t\n", -1);
    json_t *array = json_array();
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            json_array_append_new(array, json_string(*piece));
    return array;
}

static const json_t *accepted(const json_t *row)
{
    static const char *const columns[] = {"parameters", "params", "accepts", "acceptedparameters"};
    const json_t *cell = NULL;
    for (size_t i = 0; !cell && i < G_N_ELEMENTS(columns); i++)
        cell = json_object_get(row, columns[i]);
    return cell;
}

static json_t *new_operation(const char *path, const json_t *row, bool lists_parameters)
{
    json_auto_t *path_parameters = hpt_path_parameters(path);
    json_t *parameters = json_array();
    for (size_t i = 0; i < json_array_size(path_parameters); i++) {
        const char *name = hpt_json_text(json_array_get(path_parameters, i), "");
        g_autofree char *as_integer = g_strdup_printf("<int:%s>", name);
        g_autofree char *as_uuid = g_strdup_printf("<uuid:%s>", name);
        bool integer = strstr(hpt_json_text(row, "/path"), as_integer);
        json_t *schema =
            integer ? json_pack("{sssi}", "type", "integer", "minimum", 0)
                    : json_pack("{ssss*}", "type", "string", "format",
                                strstr(hpt_json_text(row, "/path"), as_uuid) ? "uuid" : NULL);
        json_array_append_new(parameters,
                              json_pack("{ssssso}", "name", name, "in", "path", "schema", schema));
    }
    return json_pack("{soso*}", "parameters", parameters, "x-hpt-accepts",
                     lists_parameters ? words(hpt_json_text(accepted(row), "")) : NULL);
}

/* Django prints some routes as anchored regular expressions. */
static char *read_path(const char *cell)
{
    g_autoptr(GString) text = g_string_new(cell);
    g_string_replace(text, "/^", "/", 0);
    g_string_replace(text, "\\.", ".", 0);
    g_string_replace(text, "/?$", "/", 0);
    if (g_str_has_suffix(text->str, "$"))
        g_string_truncate(text, text->len - 1);
    return hpt_path_normalise(text->str + (*cell == '^'));
}

static bool add_row(json_t *paths, json_t *vague, const json_t *row, bool lists_parameters,
                    GError **error)
{
    static const char *const any[] = {"all", "any", "*", NULL};
    int line = (int)json_integer_value(json_object_get(row, HPT_CSV_LINE));
    if (!json_object_get(row, "method") || !json_object_get(row, "path"))
        return hpt_refuse(error, "line %d needs both a method and a path", line);
    g_autofree char *path = read_path(hpt_json_text(row, "/path"));
    g_autofree char *cell = g_ascii_strdown(hpt_json_text(row, "/method"), -1);
    json_auto_t *methods = words(cell);
    for (size_t i = 0; i < json_array_size(methods); i++) {
        const char *method = hpt_json_text(json_array_get(methods, i), "");
        if (g_strv_contains(any, method) || strchr(path, '*')) {
            json_array_append_new(vague, json_sprintf("line %d", line));
            continue;
        }
        if (!g_strv_contains(hpt_method_names, method))
            return hpt_refuse(error, "line %d: \"%s\" is not an HTTP method", line, method);
        json_object_set_new(hpt_object_under(paths, path), method,
                            new_operation(path, row, lists_parameters));
    }
    return true;
}

hpt_document *hpt_routes_load(const char *path, GError **error)
{
    g_autofree char *text = hpt_file_read(path, HPT_CSV_MAX_SIZE, error);
    return text ? hpt_routes_parse(text, path, error) : NULL;
}

hpt_document *hpt_routes_parse(const char *text, const char *path, GError **error)
{
    json_auto_t *rows =
        hpt_csv_parse(text, path, (const char *const[]){"method", "path", NULL}, error);
    if (!rows)
        return NULL;
    if (!json_array_size(rows)) {
        hpt_refuse(error, "%s: no routes below the header", path);
        return NULL;
    }
    bool lists_parameters = false;
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row)
        lists_parameters |= accepted(row) != NULL;
    json_auto_t *root = json_pack("{sss{}}", "openapi", "3.1.0", "paths");
    json_auto_t *vague = json_array();
    json_array_foreach (rows, i, row) {
        if (!add_row(json_object_get(root, "paths"), vague, row, lists_parameters, error)) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
    }
    hpt_document *document = hpt_document_new(root, path, error);
    json_array_foreach (vague, i, row)
        hpt_sources_warn(document->sources, json_string_value(row),
                         "a row with a wildcard names no single route, and is ignored");
    return document;
}
