#include "resources/cleanup/sweep.h"
#include "cli/cli.h"
#include "cli/signals.h"
#include "clients/http/shapes.h"

#define DEFAULT_HOURS 24

typedef struct listener {
    hpt_cli *cli;
    json_t *counts; /* by status */
} listener;

static void tell(void *data, const char *status, const char *what)
{
    listener *self = data;
    g_autofree char *clean = hpt_session_redact_text(self->cli->session, what);
    hpt_say_status(&self->cli->terminal, status, "%s", clean);
    json_object_set_new(
        self->counts, status,
        json_integer(json_integer_value(json_object_get(self->counts, status)) + 1));
}

/* Sweeps one deployment. `other` (may be NULL) is one that is swept besides. */
static int sweep(hpt_cli *cli, const hpt_cli *other, GError **error)
{
    json_auto_t *counts = json_object();
    double hours = cli->flags.older_than >= 0 ? cli->flags.older_than : DEFAULT_HOURS;
    if (!hpt_sweep_run(
            &(hpt_sweep){cli->client, cli->ledger_folder, hours, cli->flags.dry_run, tell,
                         &(listener){cli, counts},
                         hpt_client_api(cli->client) ? NULL : cli->program->stack->leftovers,
                         other ? other->client : NULL},
            error))
        return HPT_EXIT_USAGE;

    hpt_shapes_tell(cli->client);
    const hpt_results *results = cli->session->results;
    const char *warning;
    json_t *each;
    size_t i;
    json_object_foreach (results->warnings, warning, each)
        hpt_say_status(&cli->terminal, "warning", "%s", warning);
    json_array_foreach (results->leaks, i, each)
        hpt_say_status(&cli->terminal, "LEAKED", "%s", json_string_value(each));
    hpt_say("%lld %s, %lld kept, %zu leaked\n",
            hpt_json_int(counts, cli->flags.dry_run ? "/found" : "/deleted"),
            cli->flags.dry_run ? "to delete" : "deleted", hpt_json_int(counts, "/kept"),
            json_array_size(results->leaks));
    g_autofree char *untested = hpt_client_untested(cli->client);
    if (untested)
        g_set_error_literal(error, HPT_ERROR, HPT_ERROR_UNREACHABLE, untested);
    if (hpt_signal_caught())
        return 128 + hpt_signal_caught();
    return json_array_size(results->leaks) ? HPT_EXIT_FINDINGS : HPT_EXIT_CLEAN;
}

/* It writes no report, so that the one of the run which it follows stays. */
static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, false, error) ||
        (cli->flags.reference && !hpt_cli_open_reference(cli, error)) || !hpt_cli_begin(cli, error))
        return HPT_EXIT_USAGE;
    g_autoptr(GError) problem = NULL;
    int status = sweep(cli, cli->reference, &problem);
    if (cli->reference && status != HPT_EXIT_USAGE) {
        hpt_say("\nOn the reference:\n");
        int theirs = sweep(cli->reference, cli, problem ? NULL : &problem);
        status = MAX(status, theirs);
    }
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return status;
}

const hpt_command hpt_sweep_command = {
    "sweep",
    NULL,
    "delete what a crashed or killed run left on the service",
    HPT_FLAGS_SENDING | HPT_FLAGS_WRITE | HPT_FLAGS_SWEEP | HPT_FLAGS_REFERENCE,
    .run = run,
    .purpose = HPT_FOR_RESULTS,
    .about = "It follows the ledgers in OUT, so give it the --out of that run. It deletes only "
             "what is still ours.",
    .unlisted = "include values seed quiet baseline warn-only allow-expensive sandbox bug weather "
                "lag dialect validation",
    .example = "--url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\" --dry-run",
};
