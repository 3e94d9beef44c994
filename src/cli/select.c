/* From the flags and settings that choose operations and values to what they choose. */
#include "cli/cli.h"
#include "openapi/generate/values.h"
#include "resources/cleanup/census.h"

static void warn_of_idle_columns(hpt_cli *cli, const char *path)
{
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    for (guint i = 0; i < cli->routes->len; i++)
        g_ptr_array_add(operations, (void *)((hpt_route *)cli->routes->pdata[i])->operation);
    const hpt_stack *stack = hpt_client_api(cli->client) ? NULL : cli->program->stack;
    json_auto_t *values = json_copy((json_t *)cli->values);
    if (stack && cli->stateless)
        json_object_del(values, stack->strategy->column);
    g_autoptr(GPtrArray) reasons = hpt_values_unused(values, operations);
    for (guint i = 0; i < reasons->len; i++)
        hpt_session_warn(cli->session, "%s: %s", path, (char *)reasons->pdata[i]);
}

static void warn_of_what_is_ignored(hpt_cli *cli)
{
    const hpt_service *api = hpt_client_api(cli->client);
    const hpt_document *document = api ? api->document : NULL;
    for (guint i = 0; document && i < document->ignored->len; i++)
        hpt_session_warn(cli->session, "%s: %s", document->source,
                         (char *)document->ignored->pdata[i]);
}

static void mention_flaws(hpt_cli *cli, const hpt_document *document)
{
    guint count = document ? document->warnings->len : 0;
    if (count)
        hpt_session_warn(cli->session, "%s: %s%s", document->source,
                         (char *)document->warnings->pdata[0],
                         count > 1 ? " (`audit` lists its other flaws)" : "");
}

void hpt_cli_mention_flaws(hpt_cli *cli)
{
    for (guint i = 0; i < cli->client->services->len; i++) {
        const hpt_service *service = cli->client->services->pdata[i];
        mention_flaws(cli, hpt_service_is_api(service) ? service->document : NULL);
        mention_flaws(cli, service->mounted);
    }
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

    g_auto(GStrv) include = hpt_cli_patterns(cli, flags->include, "include");
    hpt_filters filters = {include, flags->services, flags->families};
    cli->selection = hpt_cli_keep(cli, hpt_selection_new(cli->client, &filters, error),
                                  (GDestroyNotify)hpt_selection_free);
    if (cli->selection)
        cli->routes = hpt_cli_keep(cli, hpt_selection_routes(cli->selection, live, error),
                                   (GDestroyNotify)g_ptr_array_unref);
    if (cli->routes) {
        warn_of_what_is_ignored(cli);
        hpt_cli_keep(cli, hpt_census_new(cli->client, cli->selection),
                     (GDestroyNotify)hpt_census_free);
    }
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
           hpt_refuse(error, "give the API's base URL with --url; the document's `servers` are "
                             "never used, since they may be production");
}
