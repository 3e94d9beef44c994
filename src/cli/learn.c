/* The `learn` command. */
#include "cli/cli.h"

static int settle(hpt_cli *cli, GError **error)
{
    unsigned creations = hpt_cli_settling_cost(cli);
    if (!hpt_cli_forecast(cli, (hpt_forecast){creations, creations + 1}))
        return HPT_EXIT_CLEAN;
    if (!hpt_cli_begin(cli, error))
        return HPT_EXIT_USAGE;
    if (!creations && cli->program->stack->assumptions.cost(cli->assumptions))
        hpt_session_warn(
            cli->session, "most assumptions can be settled only by creating %s; allow that with %s",
            cli->program->stack->billed,
            cli->client->local || cli->client->settings.allow_expensive ? "--max-creates"
                                                                        : "--allow-expensive");
    hpt_cli_settle(cli, creations);
    return hpt_cli_finish(cli, NULL);
}

static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, false, error) || !hpt_cli_needs_url(cli, error))
        return HPT_EXIT_USAGE;
    const hpt_service *api = hpt_client_api(cli->client);
    if (!api)
        return settle(cli, error);
    if (!api->document) {
        hpt_refuse(
            error,
            "learn needs an API; give its document with --spec, and its base URL with --url");
        return HPT_EXIT_USAGE;
    }
    if (!hpt_cli_forecast(cli, (hpt_forecast){0}))
        return HPT_EXIT_CLEAN;
    if (!hpt_cli_begin(cli, error) || !hpt_cli_select(cli, true, error) ||
        !hpt_cli_check_resources(cli, error) || !hpt_cli_learn(cli, HPT_LEARN_ALL, error))
        return HPT_EXIT_USAGE;
    return hpt_cli_finish(cli, NULL);
}

const hpt_command hpt_learn_command = {
    "learn",
    NULL,
    "find out how an API works by trying it, and write learned.yaml",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_SERVICES,
    .needs_stack = true,
    .run = run,
    .about = "The other commands learn what they need by themselves. Give them OUT/learned.yaml "
             "with --config, and they skip that; a change of behaviour is then a finding.",
    .unlisted = "profile examples steps fail-fast workers shard baseline warn-only history "
                "alert-after HIPPOTHESIS_SLACK_WEBHOOK_URL",
    .example =
        "--spec openapi.yaml --url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\"",
    .sandbox_example = "--sandbox --dialect random",
};
