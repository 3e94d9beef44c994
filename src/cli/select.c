/* From the flags and settings that choose operations and values to what they choose. */
#include "cli/cli.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"
#include "util/names.h"

/* A flag replaces the settings' list. */
static GStrv patterns(const hpt_cli *cli, char **given, const char *key)
{
    if (given)
        return g_strdupv(given);
    const json_t *list = json_object_get(cli->file, key);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(list, i)));
    return g_strv_builder_end(builder);
}

/* Takes out of `columns` each that is named like this field, or like one inside it. */
static void strike(json_t *columns, GHashTable *visited, const char *name, const hpt_schema *schema)
{
    g_autofree char *column = hpt_name_fold(name);
    json_object_del(columns, column);
    if (!schema || !json_object_size(columns) || !g_hash_table_add(visited, (void *)schema))
        return;
    const hpt_shape *shape = hpt_shape_of(schema);
    for (size_t i = 0; i < shape->field_count; i++)
        strike(columns, visited, shape->fields[i].name, shape->fields[i].schema);
    /* Not the shape's alternatives, which multiply. */
    const hpt_members *parts[] = {&schema->all_of, &schema->any_of, &schema->one_of};
    for (size_t p = 0; p < G_N_ELEMENTS(parts); p++)
        for (size_t i = 0; i < parts[p]->count; i++)
            strike(columns, visited, name, parts[p]->at[i].schema);
    const hpt_schema *others[] = {schema->ref, shape->items, shape->additional};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        strike(columns, visited, name, others[i]);
}

static void warn_of_idle_columns(hpt_cli *cli, const char *path)
{
    json_auto_t *columns = json_copy((json_t *)cli->values);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    for (guint r = 0; r < cli->routes->len; r++) {
        const hpt_operation *operation = ((hpt_route *)cli->routes->pdata[r])->operation;
        for (size_t i = 0; !operation->skip && i < operation->parameters.count; i++)
            strike(columns, visited, operation->parameters.at[i].name,
                   operation->parameters.at[i].schema);
        if (!operation->skip && operation->body)
            strike(columns, visited, "", operation->body->schema);
    }
    const char *column;
    json_t *cells;
    json_object_foreach (columns, column, cells)
        hpt_session_warn(cli->session,
                         "%s: no selected operation has a field or parameter named like the "
                         "column \"%s\"",
                         path, column);
}

static const GPtrArray *routes_in_shard(hpt_cli *cli)
{
    GPtrArray *routes = hpt_cli_keep(cli, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < cli->routes->len; i++)
        if (hpt_cli_in_shard(cli, i))
            g_ptr_array_add(routes, cli->routes->pdata[i]);
    return routes;
}

bool hpt_cli_select(hpt_cli *cli, bool live, GError **error)
{
    const hpt_flags *flags = &cli->flags;
    const char *path =
        flags->values ? flags->values : json_string_value(json_object_get(cli->file, "values"));
    if (path && !(cli->values = hpt_cli_keep(cli, hpt_values_read(path, error), hpt_json_free)))
        return false;

    g_auto(GStrv) include = patterns(cli, flags->include, "include");
    g_auto(GStrv) exclude = patterns(cli, flags->exclude, "exclude");
    hpt_filters filters = {include, exclude, flags->services, flags->families};
    cli->selection = hpt_cli_keep(cli, hpt_selection_new(cli->client, &filters, error),
                                  (GDestroyNotify)hpt_selection_free);
    if (cli->selection)
        cli->routes = hpt_cli_keep(cli, hpt_selection_routes(cli->selection, live, error),
                                   (GDestroyNotify)g_ptr_array_unref);
    if (cli->routes && path)
        warn_of_idle_columns(cli, path);
    if (cli->routes && cli->stateless)
        cli->routes = routes_in_shard(cli);
    return cli->routes;
}

bool hpt_cli_needs_url(const hpt_cli *cli, GError **error)
{
    const hpt_service *api = hpt_client_api(cli->client);
    return !api || api->url ||
           hpt_refuse(error,
                      "give the API's base URL with --url; a document's servers are never used");
}
