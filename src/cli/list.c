#include "cli/cli.h"
#include "util/text.h"

static bool list_machines(hpt_cli *cli, G_GNUC_UNUSED GError **error)
{
    for (const hpt_machine *const *machine = cli->program->machines; *machine; machine++)
        hpt_say((*machine)->summary ? "%-15s %s\n" : "%s\n", (*machine)->name, (*machine)->summary);
    return true;
}

/* Only a service that someone has named is asked for its document. */
static void meet_named_services(const hpt_cli *cli)
{
    for (guint i = 0; i < cli->client->services->len; i++) {
        hpt_service *service = cli->client->services->pdata[i];
        if (g_strcmp0(service->url, service->kind->local_url) != 0)
            hpt_service_unready(service, NULL);
    }
}

static bool list_operations(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, true, error))
        return false;
    meet_named_services(cli);
    if (!hpt_cli_select(cli, false, error))
        return false;
    if (cli->flags.as)
        return hpt_cli_print_document(cli, error);
    for (guint i = 0; i < cli->routes->len; i++) {
        const hpt_route *route = cli->routes->pdata[i];
        const hpt_operation *operation = route->operation;
        g_autofree char *line =
            hpt_service_is_api(route->service)
                ? g_strdup_printf("%-50s %-30s %s", route->name, operation->id, operation->family)
                : g_strdup_printf("%-27s %-13s %-20s %-11s %s", route->name, route->service->name,
                                  *operation->family ? operation->family : "-",
                                  hpt_route_evidence(route), route->live.label);
        g_autofree char *whole = g_strjoin("  skipped: ", g_strchomp(line), operation->skip, NULL);
        g_autofree char *safe = hpt_printable(whole, 0);
        hpt_say("%s\n", safe);
    }
    return true;
}

static bool list_bugs(hpt_cli *cli, GError **error)
{
    const hpt_stack *stack = cli->program->stack;
    if (!stack && !cli->program->bugs)
        return hpt_refuse(error, "this program has no planted bugs");
    for (const hpt_bug *bug = cli->program->bugs; bug && bug->name; bug++)
        hpt_say("%-20s %s\n", bug->name, bug->description ? bug->description : "");
    for (size_t i = 0; stack && stack->sandbox.bug_at(i); i++) {
        const hpt_sandbox_bug *bug = stack->sandbox.bug_at(i);
        hpt_say("%-36s %-14s %s%s%s\n", bug->name, bug->found_by, bug->description,
                bug->silent ? " [silent]" : "", bug->cross_service ? " [cross-service]" : "");
    }
    return true;
}

static const struct {
    const char *name;
    bool (*list)(hpt_cli *cli, GError **error);
} lists[] = {
    {"machines", list_machines},
    {"operations", list_operations},
    {"resources", hpt_cli_list_resources},
    {"laws", hpt_cli_list_laws},
    {"assumptions", hpt_cli_list_assumptions},
    {"bugs", list_bugs},
};

static int run(hpt_cli *cli, GError **error)
{
    const char *as = cli->flags.as;
    if (as && !(g_str_equal(as, "openapi") && g_str_equal(cli->flags.operands[0], "operations"))) {
        hpt_refuse(error, "--as is \"%s\"; the one choice is `list operations --as openapi`", as);
        return HPT_EXIT_USAGE;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (g_str_equal(lists[i].name, cli->flags.operands[0]) && !cli->flags.operands[1])
            return lists[i].list(cli, error) ? HPT_EXIT_CLEAN : HPT_EXIT_USAGE;
        g_string_append_printf(names, "%s%s", i ? ", " : "", lists[i].name);
    }
    hpt_refuse(error, "list takes one of %s", names->str);
    return HPT_EXIT_USAGE;
}

const hpt_command hpt_list_command = {
    "list",
    "machines|operations|resources|laws|assumptions|bugs",
    "list the machines, operations, resources, laws, assumptions or planted bugs",
    HPT_FLAGS_SENDING | HPT_FLAGS_SERVICES | HPT_FLAGS_LIST,
    .run = run,
    .purpose = HPT_FOR_THE_REST,
    .about = "Operations and resources are those of the document. Laws are what a campaign expects "
             "of any API. Machines, assumptions and bugs are built into the program.",
    .unlisted = "values other-user seed rate out quiet baseline warn-only wait bug weather lag "
                "validation NO_COLOR",
    .example = "resources --spec openapi.yaml",
    .sandbox_example = "bugs",
    .own_example = "machines",
};
