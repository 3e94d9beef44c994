/* The start and the end of a command that tests something. */
#include "cli/cli.h"
#include "cli/signals.h"
#include "clients/hippodrome.h"
#include "engine/file.h"
#include "report/report.h"
#include "report/signatures.h"

bool hpt_cli_begin(hpt_cli *cli, GError **error)
{
    hpt_signals_catch(cli->session);
    if (cli->flags.wait > 0 && !hpt_hippodrome_wait(cli->client, cli->flags.wait, error))
        return false;
    cli->session->began = hpt_session_now(cli->session);
    return true;
}

static void write_view(hpt_cli *cli, json_t *report, const char *name,
                       char *(*view)(const json_t *report))
{
    g_autofree char *path = g_build_filename(hpt_cli_out(cli), name, NULL), *text = view(report);
    g_autoptr(GError) error = NULL;
    if (!hpt_file_write(path, text, &error))
        json_array_append_new(json_object_get(report, "errors"), json_string(error->message));
}

int hpt_cli_finish(hpt_cli *cli, json_t *extra)
{
    json_auto_t *report = hpt_report_new(cli->session), *added = extra,
                *clean = hpt_session_redact(cli->session, added);
    g_autofree char *untested = hpt_client_untested(cli->client);
    json_object_update_new(report, json_pack("{s:s, s:b}", "command", cli->command->name,
                                             "interrupted", hpt_signal_caught()));
    json_object_set_new(report, "warn_only", json_boolean(cli->flags.warn_only));
    json_object_update(report, clean);
    write_view(cli, report, "signatures.csv", hpt_signatures_csv);
    write_view(cli, report, "report.json", hpt_json_pretty);

    g_autofree char *summary = hpt_summary(report, &cli->terminal.style);
    hpt_say("%s", cli->command->tests_nothing ? "" : summary);
    const json_t *errors = json_object_get(report, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++)
        hpt_complain("%s: %s", cli->program->name, json_string_value(json_array_get(errors, i)));
    if (untested)
        hpt_complain("%s: %s", cli->program->name, untested);

    if (json_array_size(errors))
        return HPT_EXIT_USAGE;
    if (cli->session->results->findings->len && !cli->flags.warn_only)
        return HPT_EXIT_FINDINGS;
    if (hpt_signal_caught())
        return 128 + hpt_signal_caught();
    return untested ? HPT_EXIT_UNTESTED : HPT_EXIT_CLEAN;
}
