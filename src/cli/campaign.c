#include "engine/campaign.h"
#include "cli/cli.h"
#include "engine/saved.h"

static bool add_book(hpt_cli *cli, const char *name, GPtrArray *books, GError **error)
{
    const hpt_machine *machine = hpt_cli_machine(cli, name, error);
    hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
    if (book && !g_ptr_array_find(books, book, NULL))
        g_ptr_array_add(books, book);
    return book;
}

static bool choose_machines(hpt_cli *cli, GPtrArray *books, GError **error)
{
    for (char **name = cli->flags.machines; name && *name; name++)
        if (!add_book(cli, *name, books, error))
            return false;
    for (const hpt_machine *const *machine = cli->program->machines;
         !cli->flags.machines && *machine; machine++)
        if (!add_book(cli, (*machine)->name, books, error))
            return false;
    return true;
}

static int run(hpt_cli *cli, GError **error)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    if (!hpt_cli_open(cli, false, error) || !choose_machines(cli, books, error) ||
        !hpt_cli_begin(cli, error))
        return HPT_EXIT_USAGE;
    for (guint i = 0; !cli->program->sandbox && i < books->len; i++)
        hpt_replay_saved(cli->session, books->pdata[i]);
    hpt_campaign(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    return hpt_cli_finish(cli, NULL);
}

const hpt_command hpt_campaign_command = {
    "campaign",
    NULL,
    "play random sequences of steps against the machines' models",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_MACHINES,
    .run = run,
};
