#include "export/export.h"
#include "cli/cli.h"
#include "engine/findings/exchanges.h"
#include "engine/findings/trace.h"
#include "engine/run/run.h"
#include "resources/description/load.h"
#include "resources/stand_in.h"
#include "util/json_edit.h"

#define NEEDS_TARGET \
    "it has no exchanges. To record them, give a target as for replay, such as with --url"

/* Nothing goes to a service unless the command line names it. */
static bool choose_target(hpt_cli *cli, const json_t *trace, hpt_evidence *evidence)
{
    hpt_flags *flags = &cli->flags;
    const json_t *definition = json_object_get(trace, "definition");
    *evidence = HPT_EVIDENCE_CORRECT;
    if (flags->url || flags->config || flags->sandbox)
        return true;
    const char *service = hpt_json_text(definition, "/service");
    if (json_object_get(definition, "openapi") && (!*service || g_str_equal(service, "api"))) {
        *evidence = HPT_EVIDENCE_GUESSED;
        flags->url = g_strdup(HPT_STAND_IN_URL);
        flags->disposable = true;
        if (!flags->other_user)
            flags->other_user = g_strsplit("Authorization: another-user", "\n", 0);
    } else {
        flags->sandbox = cli->program->stack;
    }
    return false;
}

static bool stand_in(hpt_cli *cli, const json_t *trace, GError **error)
{
    hpt_client *client = cli->client;
    hpt_resources *resources =
        hpt_cli_keep(cli, hpt_resources_import(json_object_get(trace, "definition"), error),
                     (GDestroyNotify)hpt_resources_free);
    if (!resources || !hpt_can_stand_in(resources))
        return resources && hpt_refuse(error, NEEDS_TARGET);
    client->transport.free(client->transport.data);
    client->transport = hpt_stand_in(resources);
    hpt_ledger_free(client->ledger);
    client->ledger = hpt_ledger_new(NULL);
    return true;
}

/* The trace (new) as a run played it, with the divergence that showed or else the saved one. */
static json_t *as_played(hpt_cli *cli, const json_t *trace, const hpt_run *run,
                         hpt_evidence *evidence)
{
    if (run->failure && *evidence != HPT_EVIDENCE_GUESSED) {
        json_auto_t *played = hpt_trace_of(&(hpt_finding){run->failure});
        json_object_set(json_object_get(played, "divergence"), "reproduced",
                        hpt_json_at(trace, "/divergence/reproduced"));
        *evidence = HPT_EVIDENCE_FAULTY;
        return hpt_session_redact_ours(cli->session, played);
    }
    json_t *played = json_deep_copy(trace);
    hpt_add_exchanges(json_object_get(played, "steps"), run->sequence);
    return played;
}

static json_t *recorded(hpt_cli *cli, const json_t *trace, hpt_evidence *evidence, GError **error)
{
    bool has_target = choose_target(cli, trace, evidence);
    if (!hpt_cli_open(cli, false, error) ||
        (*evidence == HPT_EVIDENCE_GUESSED && !stand_in(cli, trace, error)))
        return NULL;
    g_autoptr(GError) unknown = NULL;
    const hpt_machine *machine = hpt_cli_machine_of_trace(cli, trace, &unknown);
    if (!machine && !has_target && !json_object_get(trace, "definition"))
        hpt_refuse(error,
                   "it has no HTTP exchanges, and this program has no machine \"%s\". If that "
                   "machine sends requests, export the trace with its own program; if not, there "
                   "is nothing to export",
                   hpt_json_text(trace, "/machine"));
    else if (!machine)
        g_propagate_error(error, g_steal_pointer(&unknown));
    hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
    g_autoptr(hpt_sequence) sequence = book ? hpt_trace_sequence(trace, book, error) : NULL;
    if (!sequence || !hpt_cli_begin(cli, error))
        return NULL;

    g_autoptr(hpt_run) run = hpt_run_new(cli->session, book);
    run->sought = has_target ? hpt_json_text(trace, "/divergence/signature") : NULL;
    run->is_unjudged = *evidence == HPT_EVIDENCE_GUESSED;
    hpt_run_sequence(run, sequence);
    hpt_run_end(run);
    hpt_cli_clean_up(cli);
    const json_t *leaks = cli->session->results->leaks;
    for (size_t i = 0; has_target && i < json_array_size(leaks); i++)
        hpt_complain("LEAKED %s", hpt_json_text(json_array_get(leaks, i), ""));
    if ((run->failure && (has_target || !cli->sandbox)) ||
        (!run->undecided && run->sequence->count == sequence->count))
        return as_played(cli, trace, run, evidence);
    if (!has_target && !(hpt_client_api(cli->client) && hpt_client_api(cli->client)->url &&
                         *evidence != HPT_EVIDENCE_GUESSED))
        hpt_refuse(error, NEEDS_TARGET);
    else
        g_set_error(
            error, HPT_ERROR, HPT_ERROR_UNREACHABLE,
            "its steps could not all be played on the target, to record them; replay says why");
    return NULL;
}

static int run(hpt_cli *cli, GError **error)
{
    const char *path = cli->flags.operands[0], *as = cli->flags.as ? cli->flags.as : "sh";
    if (cli->flags.operands[1])
        return hpt_refuse(error, "export takes one trace, and got %u",
                          g_strv_length(cli->flags.operands));
    if (!g_str_equal(as, "sh") && !g_str_equal(as, "pytest"))
        return hpt_refuse(error, "--as is \"%s\"; the choices are sh, pytest", as);
    json_auto_t *saved = hpt_trace_read(path, error);
    if (!saved)
        return HPT_EXIT_USAGE;
    hpt_evidence evidence = HPT_EVIDENCE_FAULTY;
    json_auto_t *trace =
        hpt_has_exchanges(saved) ? json_incref(saved) : recorded(cli, saved, &evidence, error);
    g_autofree char *program =
        trace ? hpt_export(trace, evidence,
                           g_str_equal(as, "sh") ? HPT_LANGUAGE_SH : HPT_LANGUAGE_PYTEST, error)
              : NULL;
    if (!program) {
        g_prefix_error(error, "%s: ", path);
        return HPT_EXIT_USAGE;
    }
    hpt_say("%s", program);
    return HPT_EXIT_CLEAN;
}

const hpt_command hpt_export_command = {
    "export",
    "TRACE",
    "print a trace as a shell script or a pytest, for a bug report or a regression test",
    HPT_FLAGS_SENDING | HPT_FLAGS_WRITE | HPT_FLAGS_EXPORT,
    .run = run,
    .tests_nothing = true,
    .purpose = HPT_FOR_RESULTS,
    .about = "The program exits 1 while the fault shows, 0 once it is gone, and 3 if it could not "
             "test. It reads the base URL from HIPPOTHESIS_URL and each header from "
             "HIPPOTHESIS_HEADER_<NAME>. A target is needed only for some traces of earlier "
             "versions, which are then played on it once.",
    .unlisted = "include values exclude spec routes seed quiet baseline warn-only fail-on label "
                "history alert-after shard",
    .example = "hippothesis-out/traces/inferred-book-3fa2c1.json --as pytest >test_book.py",
    .sandbox_example = "traces/fork-shares-configs.json --as sh",
};
