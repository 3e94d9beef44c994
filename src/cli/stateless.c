#include "cli/cli.h"
#include "machines/stateless/exerciser.h"

hpt_setups *hpt_cli_setups(hpt_cli *cli)
{
    const hpt_stack *stack = cli->program->stack;
    if (!cli->setups)
        cli->setups = hpt_cli_keep(
            cli, hpt_setups_new(cli->selection, cli->values, stack ? stack->strategy : NULL),
            (GDestroyNotify)hpt_setups_free);
    return cli->setups;
}

static const hpt_machine *exerciser_of(hpt_cli *cli, hpt_route *route, GError **error)
{
    const hpt_setup *setup = route ? hpt_setup_of(hpt_cli_setups(cli), route, error) : NULL;
    return setup ? hpt_cli_keep(cli, hpt_exerciser_new(setup), (GDestroyNotify)hpt_exerciser_free)
                 : NULL;
}

const hpt_machine *hpt_cli_saved_exerciser(hpt_cli *cli, const char *name, const json_t *definition,
                                           GError **error)
{
    return exerciser_of(
        cli, hpt_setups_route(hpt_cli_setups(cli), cli->client, name, definition, error), error);
}

static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, true, error) || !hpt_cli_needs_url(cli, error) ||
        !hpt_cli_begin(cli, error) || !hpt_cli_select(cli, true, error))
        return HPT_EXIT_USAGE;
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    for (guint i = 0; i < cli->routes->len; i++) {
        const hpt_machine *machine = exerciser_of(cli, cli->routes->pdata[i], error);
        hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
        if (!book)
            return HPT_EXIT_USAGE;
        g_ptr_array_add(books, book);
    }
    hpt_exercise(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    hpt_cli_mention_flaws(cli);
    return hpt_cli_finish(cli, NULL);
}

const hpt_command hpt_stateless_command = {
    "stateless",
    NULL,
    "send valid requests to each operation, and check every response",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_SERVICES,
    .run = run,
};
