#include "cli/cli.h"
#include "machines/stateless/exerciser.h"

/* With its fixtures and their cleanup, on average. */
#define REQUESTS_PER_EXAMPLE 2

static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, true, error) || !hpt_cli_needs_url(cli, error) ||
        !hpt_cli_begin(cli, error) || !hpt_cli_select(cli, true, error))
        return HPT_EXIT_USAGE;
    if (!hpt_cli_forecast_operations(cli, cli->routes, REQUESTS_PER_EXAMPLE))
        return HPT_EXIT_CLEAN;
    if (!hpt_cli_learn(cli, HPT_LEARN_FOR_OPERATIONS, error))
        return HPT_EXIT_USAGE;
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    for (guint i = 0; i < cli->routes->len; i++) {
        const hpt_machine *machine = hpt_cli_exerciser(cli, cli->routes->pdata[i], error);
        hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
        if (!book)
            return HPT_EXIT_USAGE;
        book->opens_simplest = cli->lessons;
        g_ptr_array_add(books, book);
    }
    hpt_exercise(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    hpt_cli_follow_faults(cli);
    hpt_cli_mention_flaws(cli);
    return hpt_cli_finish(cli, NULL);
}

const hpt_command hpt_stateless_command = {
    "stateless",
    NULL,
    "send valid requests to each operation, and check every response",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_SERVICES,
    .run = run,
    .about = "A finding is a 5xx, or a response that the document does not allow. It creates what "
             "an operation needs, and deletes that afterwards.",
    .unlisted = "steps",
    .example =
        "--spec openapi.yaml --url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\"",
    .sandbox_example = "--sandbox --family search",
};
