/* The setups and exercisers of a command's operations. */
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

const hpt_machine *hpt_cli_exerciser(hpt_cli *cli, hpt_route *route, GError **error)
{
    const hpt_setup *setup = route ? hpt_setup_of(hpt_cli_setups(cli), route, error) : NULL;
    return setup ? hpt_cli_keep(cli, hpt_exerciser_new(setup), (GDestroyNotify)hpt_exerciser_free)
                 : NULL;
}

const hpt_machine *hpt_cli_saved_exerciser(hpt_cli *cli, const char *name, const json_t *definition,
                                           GError **error)
{
    return hpt_cli_exerciser(
        cli, hpt_setups_route(hpt_cli_setups(cli), cli->client, name, definition, error), error);
}
