#include "engine/findings/replay.h"
#include "cli/cli.h"
#include "engine/findings/saved_traces.h"
#include "engine/findings/trace.h"
#include "machines/audit/audit.h"
#include "machines/compare/rerun.h"
#include "machines/laws/machines.h"
#include "machines/stateless/exerciser.h"
#include "util/text.h"

typedef struct saved {
    char *path;
    json_t *trace;
    hpt_sequence *sequence;
    hpt_rerun *rerun; /* of a regression; else NULL */
} saved;

static void clear_saved(void *data)
{
    saved *self = data;
    g_free(self->path);
    json_decref(self->trace);
    hpt_sequence_free(self->sequence);
    g_clear_pointer(&self->rerun, hpt_rerun_free);
}

/*
 * The machines that are built at run time, by how their names start. A builder gets the rest of the
 * name and the trace's `definition` (may be NULL), and hands the machine to hpt_cli_keep().
 */
static const struct {
    const char *prefix;
    const hpt_machine *(*build)(hpt_cli *cli, const char *name, const json_t *definition,
                                GError **error);
} builders[] = {
    {HPT_EXERCISER_PREFIX, hpt_cli_saved_exerciser},
    {HPT_INFERRED_PREFIX, hpt_cli_saved_inferred},
    {HPT_AUDITOR_PREFIX, hpt_cli_saved_auditor},
    {NULL},
};

const hpt_machine *hpt_cli_machine_of_trace(hpt_cli *cli, const json_t *trace, GError **error)
{
    const char *name = hpt_json_text(trace, "/machine");
    for (size_t i = 0; builders[i].prefix; i++)
        if (g_str_has_prefix(name, builders[i].prefix))
            return builders[i].build(cli, name + strlen(builders[i].prefix),
                                     json_object_get(trace, "definition"), error);
    return hpt_cli_assuming(cli, hpt_cli_machine(cli, name, error),
                            json_object_get(trace, "definition"), error);
}

static bool load_trace(hpt_cli *cli, const char *path, GArray *traces, GError **error)
{
    json_auto_t *trace = hpt_trace_read(path, error);
    if (!trace)
        return false;
    const hpt_machine *machine = hpt_cli_machine_of_trace(cli, trace, error);
    hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
    hpt_sequence *sequence = book ? hpt_trace_sequence(trace, book, error) : NULL;
    bool is_regression = sequence && hpt_trace_is_regression(trace);
    hpt_rerun *rerun = is_regression ? hpt_rerun_new(cli->client, trace, error) : NULL;
    g_array_append_vals(traces, &(saved){g_strdup(path), json_incref(trace), sequence, rerun}, 1);
    if (sequence && (rerun || !is_regression))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

/* The folder of --out stands for its traces. */
static bool load_folder(hpt_cli *cli, const char *given, GArray *traces, GError **error)
{
    g_autofree char *report = g_build_filename(given, "report.json", NULL);
    g_autofree char *folder =
        g_build_filename(given, g_file_test(report, G_FILE_TEST_EXISTS) ? "traces" : NULL, NULL);
    g_auto(GStrv) paths = hpt_traces_in(folder);
    for (char **path = paths; *path; path++)
        if (!load_trace(cli, *path, traces, error))
            return false;
    return *paths ||
           hpt_refuse(error,
                      "%s: no traces (*.json) in this folder; a run saves one for each finding",
                      folder);
}

static void print_request(const char *line)
{
    g_autofree char *safe = hpt_printable(line, 0);
    hpt_say("%s\n", safe);
}

/* Returns the trace's entry in the report. */
static json_t *replay_one(hpt_cli *cli, const saved *trace)
{
    if (trace->rerun && cli->flags.shrink)
        hpt_session_warn(cli->session, "a regression is shrunk only by `compare`, which can ask "
                                       "the reference about other steps");
    cli->session->referee = trace->rerun ? hpt_rerun_referee(trace->rerun) : (hpt_referee){0};
    hpt_replayed result =
        hpt_replay(cli->session, trace->trace, trace->sequence, cli->flags.shrink && !trace->rerun);
    g_autofree char *shortfall = result.shortfall, *path = g_utf8_make_valid(trace->path, -1);
    g_autofree char *reason = shortfall ? hpt_session_redact_text(cli->session, shortfall) : NULL;
    const char *status = result.muted      ? "muted"
                         : result.diverged ? "failed"
                         : reason          ? "skipped"
                                           : "passed";
    if (result.diverged)
        hpt_say_status(&cli->terminal, status, "%s: it diverges", path);
    else if (result.asked)
        hpt_say_status(&cli->terminal, "question", "%s: it raises its question again", path);
    else if (reason)
        hpt_say_status(&cli->terminal, status, "%s: %s", path, reason);
    else
        hpt_say_status(&cli->terminal, status, "%s: no divergence in %u run%s", path, result.runs,
                       hpt_plural(result.runs));
    return json_pack("{s:s, s:s, s:s*, s:i}", "trace", path, "status", status, "reason", reason,
                     "runs", result.runs);
}

static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, false, error))
        return HPT_EXIT_USAGE;
    g_autoptr(GArray) traces = g_array_new(FALSE, FALSE, sizeof(saved));
    g_array_set_clear_func(traces, clear_saved);
    for (char **path = cli->flags.operands; *path; path++)
        if (!(g_file_test(*path, G_FILE_TEST_IS_DIR) ? load_folder : load_trace)(cli, *path, traces,
                                                                                 error))
            return HPT_EXIT_USAGE;
    if (!hpt_cli_begin(cli, error))
        return HPT_EXIT_USAGE;

    /* What is replayed often lies in DIR/traces, and must stay as it is. */
    cli->session->options.trace_folder = cli->flags.shrink ? "shrunk" : "replayed";
    cli->terminal.style.replay = cli->flags.shrink ? cli->replay_command : NULL;
    cli->client->traffic.reproduced = cli->flags.curl ? print_request : NULL;
    json_t *entries = json_array();
    for (guint i = 0; i < traces->len && !hpt_session_stopped(cli->session); i++)
        if (hpt_cli_in_shard(cli, i))
            json_array_append_new(entries, replay_one(cli, &g_array_index(traces, saved, i)));
    return hpt_cli_finish(cli, json_pack("{s:o}", "traces", entries));
}

const hpt_command hpt_replay_command = {
    "replay",
    "TRACE|DIR...",
    "run saved traces again, to see whether their findings are still there",
    HPT_FLAGS_SENDING | HPT_FLAGS_WRITE | HPT_FLAGS_REPLAY,
    .run = run,
    .purpose = HPT_FOR_RESULTS,
    .about = "Name traces, folders of them, or the output folder of an earlier run. It exits 1 "
             "while a trace still fails.",
    .unlisted = "include values",
    .example = "--url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\" hippothesis-out",
    .sandbox_example = "--sandbox --bug fork-shares-configs hippothesis-out",
};
