/* What a command says of its cost before it starts. */
#include "cli/cli.h"
#include "engine/run/budget.h"
#include "util/text.h"

#include <math.h>

/* Where the settings do not say how long a creation takes. */
#define USUAL_CREATION_SECONDS 20

static char *in_words(double seconds)
{
    return seconds < 60     ? g_strdup("under a minute")
           : seconds < 7200 ? g_strdup_printf("about %.0f min", ceil(seconds / 60))
                            : g_strdup_printf("about %.0f hours", ceil(seconds / 3600));
}

bool hpt_cli_forecast(hpt_cli *cli, hpt_forecast forecast)
{
    const hpt_options *options = &cli->session->options;
    const json_t *known = json_object_get(cli->file, "creation_seconds");
    double each = known ? json_number_value(known) : USUAL_CREATION_SECONDS,
           seconds = forecast.in_a_row * each + forecast.seconds;
    g_autofree char *time =
        in_words(options->max_seconds ? fmin(seconds, options->max_seconds) : seconds);
    const hpt_stack *stack = hpt_client_api(cli->client) ? NULL : cli->program->stack;
    if (!hpt_budget_is_limited(cli->session)) {
        if (cli->flags.dry_run)
            hpt_say("Nothing limits what this run creates. --max-creates does.\n");
    } else if (forecast.creations) {
        g_autofree char *more =
            cli->command == &hpt_learn_command
                ? g_strdup("")
                : g_strdup_printf(", and up to %u more to shrink findings", options->max_creates);
        hpt_say("This run creates at most %u %s%s%s. It deletes "
                "them again.\nIt takes %s, %s a creation takes %.3g s.\n\n",
                forecast.creations, stack ? stack->billed : "billed instances",
                stack && !cli->client->settings.allow_expensive ? " of the smallest size" : "",
                more, time, known ? "as" : "if", each);
    } else if (cli->flags.dry_run) {
        hpt_say("This run creates nothing that is billed.\n");
    }
    return !cli->flags.dry_run;
}
