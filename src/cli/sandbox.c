#include "cli/cli.h"

#include <signal.h>

static int run(hpt_cli *cli, GError **error)
{
    /* Blocked before the server's threads start, so that they leave the signals to sigwait(). */
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    if (!hpt_cli_start_sandbox(cli, cli->flags.seed != HPT_UNSET ? (uint64_t)cli->flags.seed : 1,
                               error))
        return HPT_EXIT_USAGE;

    g_autoptr(GString) lines = g_string_new(NULL);
    for (char **line = cli->environment; *line; line++) {
        g_auto(GStrv) halves = g_strsplit(*line, "=", 2);
        g_autofree char *value = hpt_shell_word(halves[1]);
        g_string_append_printf(lines, "export %s=%s\n", halves[0], value);
    }
    g_autofree char *dialect = cli->program->stack->sandbox.dialect(cli->sandbox);
    hpt_say("%s# dialect %s\n# ready\n", lines->str, dialect);
    int number;
    sigwait(&ending, &number);
    return HPT_EXIT_CLEAN;
}

const hpt_command hpt_sandbox_command = {
    "sandbox",
    NULL,
    "run the sandbox as a server, and print the variables that point at it",
    HPT_FLAGS_SANDBOX | HPT_FLAGS_SEED,
    .needs_stack = true,
    .run = run,
    .purpose = HPT_FOR_THE_REST,
    .about = "It listens on free loopback ports until Ctrl-C. Paste what it prints into another "
             "shell, and the commands there test it as they would the real services.",
    .sandbox_example = "--dialect random --seed 7",
};
