/* The resources of a command's target. */
#include "cli/cli.h"
#include "machines/laws/machines.h"
#include "machines/laws/table.h"
#include "resources/description/export.h"
#include "resources/description/load.h"

/* Those of the selected operations, with the settings' overrides. The command keeps them. */
static hpt_resources *resources_of(hpt_cli *cli, hpt_service *service, GError **error)
{
    const hpt_document *document = hpt_service_is_api(service) ? service->document : service->live;
    if (!document) {
        hpt_refuse(error, "resources are inferred from a document; give --spec FILE or URL");
        return NULL;
    }
    hpt_resources *resources =
        hpt_selection_resources(cli->selection, service, document, true, error);
    hpt_cli_keep(cli, resources, (GDestroyNotify)hpt_resources_free);
    if (!resources || hpt_laws_check_settings(resources, error))
        return resources;
    g_prefix_error(error, "settings: ");
    return NULL;
}

/* The same, unless one of their business rules is wrong. */
static hpt_resources *sound_resources_of(hpt_cli *cli, hpt_service *service, GError **error)
{
    hpt_resources *resources = resources_of(cli, service, error);
    return resources && hpt_cli_business(cli, service, resources, false, error) ? resources : NULL;
}

bool hpt_cli_check_resources(hpt_cli *cli, GError **error)
{
    hpt_service *api = hpt_client_api(cli->client);
    return !api || !api->document || !json_object_get(api->settings, "resources") ||
           sound_resources_of(cli, api, error);
}

/* A built-in service's section lies deeper in the settings file. */
static void print_for_service(const char *name, const char *section)
{
    g_auto(GStrv) lines = g_strsplit(section, "\n", -1);
    hpt_say("  %s:\n", name);
    for (char **line = lines; *line && **line; line++)
        hpt_say("    %s\n", *line);
}

bool hpt_cli_list_resources(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, false, error) || !hpt_cli_select(cli, true, error))
        return false;
    bool is_api = hpt_client_api(cli->client);
    if (!is_api)
        hpt_say("services:\n");
    for (guint i = 0; i < cli->client->services->len; i++) {
        hpt_service *service = cli->client->services->pdata[i];
        if (!is_api && !service->live)
            continue;
        const hpt_resources *resources = sound_resources_of(cli, service, error);
        if (!resources)
            return false;
        g_autofree char *section = hpt_resources_print(resources);
        if (is_api)
            hpt_say("%s", section);
        else
            print_for_service(service->name, section);
    }
    return true;
}

bool hpt_cli_list_laws(hpt_cli *cli, GError **error)
{
    bool has_target = cli->flags.spec || cli->flags.config;
    if (has_target && !hpt_cli_open(cli, false, error))
        return false;
    hpt_inference inference = {has_target ? hpt_client_api(cli->client) : NULL};
    if (inference.service && inference.service->document &&
        (!hpt_cli_select(cli, true, error) ||
         !(inference.resources = sound_resources_of(cli, inference.service, error))))
        return false;
    inference.selection = cli->selection;
    HPT_EACH_LAW (law) {
        hpt_say("%-33s %s\n", law->id, law->statement);
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; inference.resources && i < inference.resources->count; i++)
            if (hpt_inference_tries(&inference, law, &inference.resources->at[i]))
                g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                       inference.resources->at[i].name);
        if (inference.resources)
            hpt_say("    applies to: %s\n", names->len ? names->str : "no resource");
    }
    return true;
}

static bool add_machines(hpt_cli *cli, hpt_service *service, GPtrArray *machines, GError **error)
{
    const hpt_resources *resources = resources_of(cli, service, error);
    struct hpt_business *business =
        resources ? hpt_cli_business(cli, service, resources, false, error) : NULL;
    if (!business)
        return false;
    hpt_cli_test_business(cli, business);
    GPtrArray *own = hpt_inferred_machines(
        &(hpt_inference){service, resources, cli->values, cli->deadlines, cli->selection});
    hpt_cli_keep(cli, own, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < own->len; i++)
        g_ptr_array_add(machines, (void *)hpt_cli_with_business(cli, business, own->pdata[i]));
    for (guint i = 0; hpt_service_is_api(service) && i < cli->routes->len; i++) {
        const hpt_route *route = cli->routes->pdata[i];
        const hpt_operation *operation = route->operation;
        if (!hpt_resources_part(resources, operation).resource &&
            !hpt_resources_poll(resources, operation) &&
            !hpt_inferred_machines_send(own, operation))
            hpt_results_skip(cli->session->results, hpt_route_tally(route),
                             operation->skip
                                 ? operation->skip
                                 : "it belongs to no inferred resource; `stateless` tests it");
    }
    return true;
}

GPtrArray *hpt_cli_inferred_machines(hpt_cli *cli, GError **error)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new();
    if (!hpt_cli_select(cli, true, error) || !hpt_cli_check_resources(cli, error) ||
        !hpt_cli_learn(cli, HPT_LEARN_FOR_LAWS, error))
        return NULL;
    for (guint i = 0; i < cli->client->services->len; i++) {
        hpt_service *service = cli->client->services->pdata[i];
        if ((hpt_service_is_api(service) || service->live) &&
            !add_machines(cli, service, machines, error))
            return NULL;
    }
    return g_steal_pointer(&machines);
}

const hpt_machine *hpt_cli_saved_inferred(hpt_cli *cli, const char *name, const json_t *definition,
                                          GError **error)
{
    const char *own = json_string_value(json_object_get(definition, "service"));
    hpt_service *service = own ? hpt_client_service(cli->client, own) : hpt_client_api(cli->client);
    if (!definition)
        hpt_refuse(error, "it has no \"definition\", which an inferred machine is built from");
    else if (!service && own)
        hpt_refuse(error, "it is for %s; leave out --url and --spec",
                   cli->program->stack ? cli->program->stack->title : own);
    else if (!service)
        hpt_refuse(
            error,
            "this trace is of an API that --spec described; give that API's base URL with --url");
    if (!definition || !service)
        return NULL;
    hpt_resources *resources = hpt_cli_keep(cli, hpt_resources_import(definition, error),
                                            (GDestroyNotify)hpt_resources_free);
    struct hpt_business *business = resources && hpt_laws_check_settings(resources, error)
                                        ? hpt_cli_business(cli, service, resources, true, error)
                                        : NULL;
    if (!business)
        return NULL;
    hpt_cli_test_business(cli, business);
    GPtrArray *machines = hpt_inferred_machine_named(
        &(hpt_inference){service, resources, NULL, cli->deadlines}, name);
    hpt_cli_keep(cli, machines, (GDestroyNotify)g_ptr_array_unref);
    return hpt_cli_with_business(cli, business, machines->pdata[0]);
}
