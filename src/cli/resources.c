/* The resources of a command's target. */
#include "cli/cli.h"

hpt_resources *hpt_cli_resources(hpt_cli *cli, hpt_service *service, bool selected_only,
                                 GError **error)
{
    const hpt_document *document = hpt_service_is_api(service) ? service->document : service->live;
    if (!document) {
        hpt_refuse(error, "resources are inferred from a document; give --spec FILE or URL");
        return NULL;
    }
    hpt_resources *resources =
        hpt_selection_resources(cli->selection, service, document, selected_only, error);
    return hpt_cli_keep(cli, resources, (GDestroyNotify)hpt_resources_free);
}

/* A Marqo service's section lies deeper in the settings file. */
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
        const hpt_resources *resources = hpt_cli_resources(cli, service, true, error);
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
