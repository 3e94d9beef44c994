#include "cli/cli.h"

static bool list_machines(hpt_cli *cli, G_GNUC_UNUSED GError **error)
{
    for (const hpt_machine *const *machine = cli->program->machines; *machine; machine++)
        hpt_say((*machine)->summary ? "%-15s %s\n" : "%s\n", (*machine)->name, (*machine)->summary);
    return true;
}

static bool list_bugs(hpt_cli *cli, GError **error)
{
    const hpt_sandbox_link *sandbox = cli->program->sandbox;
    if (!sandbox && !cli->program->bugs)
        return hpt_refuse(error, "this program has no planted bugs");
    for (const hpt_bug *bug = cli->program->bugs; bug && bug->name; bug++)
        hpt_say("%-20s %s\n", bug->name, bug->description ? bug->description : "");
    for (size_t i = 0; sandbox && sandbox->bug_at(i); i++) {
        const hpt_sandbox_bug *bug = sandbox->bug_at(i);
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
    {"operations", hpt_cli_list_operations},
    {"resources", hpt_cli_list_resources},
    {"bugs", list_bugs},
};

static int run(hpt_cli *cli, GError **error)
{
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
    "machines|operations|resources|bugs",
    "list the machines, the operations, the inferred resources or the planted bugs",
    HPT_FLAGS_SENDING | HPT_FLAGS_SERVICES,
    .run = run,
};
