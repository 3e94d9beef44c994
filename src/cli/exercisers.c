/* The setups and exercisers of a command's operations. */
#include "cli/cli.h"
#include "clients/http/route.h"
#include "engine/run/budget.h"
#include "machines/stateless/exerciser.h"
#include "machines/stateless/stages.h"
#include "resources/billing.h"

/* What a forecast takes a request to last. */
#define REQUEST_SECONDS 0.05

hpt_setups *hpt_cli_setups(hpt_cli *cli)
{
    const hpt_stack *stack = cli->program->stack;
    if (!cli->setups)
        cli->setups = hpt_cli_keep(
            cli, hpt_setups_new(cli->selection, cli->values, stack ? stack->strategy : NULL),
            (GDestroyNotify)hpt_setups_free);
    return cli->setups;
}

static bool has_recipe(const hpt_cli *cli, const hpt_route *route)
{
    return cli->program->stack && hpt_route_in_catalog(route);
}

/* Before learning, any operation may turn out to need what a billed one makes. */
static bool may_create_by_inference(const hpt_cli *cli, const GPtrArray *routes)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < routes->len; i++) {
        const hpt_route *route = routes->pdata[i];
        if (has_recipe(cli, route) || !g_hash_table_add(met, route->service))
            continue;
        g_autoptr(GPtrArray) all = hpt_service_routes(route->service);
        for (guint k = 0; k < all->len; k++) {
            const hpt_route *each = all->pdata[k];
            if (!has_recipe(cli, each) && hpt_is_billed(each->operation) &&
                !hpt_route_is_excluded(each))
                return true;
        }
    }
    return false;
}

static hpt_sharing_cost cost_of(hpt_cli *cli, const GPtrArray *routes)
{
    if (!hpt_billing_is_allowed(cli->client))
        return (hpt_sharing_cost){0};
    g_autoptr(GPtrArray) setups = g_ptr_array_new();
    for (guint i = 0; i < routes->len; i++) {
        hpt_route *route = routes->pdata[i];
        if (has_recipe(cli, route) && !hpt_service_down(route->service))
            g_ptr_array_add(setups, (void *)hpt_setup_of(hpt_cli_setups(cli), route, NULL));
    }
    hpt_sharing_cost cost = hpt_stages_cost(cli->session, setups);
    unsigned most = cli->session->options.max_creates;
    if (may_create_by_inference(cli, routes))
        return (hpt_sharing_cost){most, most};
    /* Whoever gives a budget lets it be spent on replacing what is lost. */
    bool is_given = cost.creations && cli->flags.max_creates != HPT_UNSET;
    return (hpt_sharing_cost){is_given ? most : MIN(cost.creations, most), cost.waits};
}

bool hpt_cli_forecast_operations(hpt_cli *cli, const GPtrArray *routes, double requests)
{
    const hpt_options *options = &cli->session->options;
    hpt_sharing_cost cost = cost_of(cli, routes);
    hpt_pool_open(hpt_cli_setups(cli)->pool,
                  hpt_budget_is_limited(cli->session) ? cost.creations : G_MAXUINT);
    double seconds = requests * routes->len * options->runs * REQUEST_SECONDS / options->workers;
    return hpt_cli_forecast(cli, (hpt_forecast){cost.creations, cost.waits, seconds});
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
