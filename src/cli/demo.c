/* Three ordinary commands in a row, each shown as it would be typed. */
#include "cli/cli.h"
#include "cli/monitor.h"
#include "engine/findings/trace.h"
#include "util/file.h"

/* Takes the words after `expected`, up to a NULL. False if the command ends in another status. */
G_GNUC_NULL_TERMINATED static bool show(const hpt_cli *cli, const char *caption, int expected, ...)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    va_list arguments;
    va_start(arguments, expected);
    for (char *word; (word = va_arg(arguments, char *));)
        g_ptr_array_add(words, word);
    va_end(arguments);
    if (cli->flags.out) {
        g_ptr_array_add(words, "--out");
        g_ptr_array_add(words, cli->flags.out);
    }
    hpt_say("# %s\n$ %s", caption, cli->program->name);
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *word = hpt_shell_word(words->pdata[i]);
        hpt_say(" %s", word);
    }
    hpt_say("\n");
    g_ptr_array_add(words, NULL);
    int status = hpt_cli_run(cli->program, (char **)words->pdata);
    hpt_say("\n");
    if (status != expected)
        hpt_complain("%s: the demo expected exit status %d, and got %d", cli->program->name,
                     expected, status);
    return status == expected;
}

static char *first_trace(const hpt_cli *cli, GError **error)
{
    g_autofree char *path = g_build_filename(hpt_cli_out(cli), "report.json", NULL);
    g_autofree char *text = hpt_file_read(path, HPT_MAX_TRACE_BYTES, error);
    json_auto_t *report = text ? hpt_json_parse(text, strlen(text), error) : NULL;
    return report ? g_build_filename(hpt_cli_out(cli), hpt_json_text(report, "/findings/0/trace"),
                                     NULL)
                  : NULL;
}

static int run(hpt_cli *cli, GError **error)
{
    const hpt_stack *stack = cli->program->stack;
    const char *bug = stack->demo.bug;
    hpt_monitor_silence(); /* its planted bug is no news for a team */
    if (!show(cli, stack->demo.caption, HPT_EXIT_FINDINGS, "campaign", "--sandbox", "--bug", bug,
              "--machine", stack->demo.machine, "--examples", "30", "--quiet", NULL))
        return HPT_EXIT_USAGE;
    g_autofree char *trace = first_trace(cli, error);
    bool shown = trace &&
                 show(cli, "The saved trace shows the bug again, on a fresh sandbox.",
                      HPT_EXIT_FINDINGS, "replay", "--sandbox", "--bug", bug, trace, NULL) &&
                 show(cli, "Once the bug is gone, the same trace passes.", HPT_EXIT_CLEAN, "replay",
                      "--sandbox", trace, NULL);
    return shown ? HPT_EXIT_CLEAN : HPT_EXIT_USAGE;
}

const hpt_command hpt_demo_command = {
    "demo",
    NULL,
    "see a planted bug found, shrunk and replayed; needs no service",
    HPT_FLAGS_OUT,
    .needs_stack = true,
    .run = run,
    .purpose = HPT_FOR_STARTING,
    .about = "It runs three ordinary commands against the built-in sandbox, and shows each as you "
             "would type it.",
    .example = "",
};
