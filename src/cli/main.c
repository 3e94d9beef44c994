/* Finding the command, and what all commands share: help, version and errors. */
#include "cli/cli.h"

static const hpt_command *const commands[] = {
    &hpt_demo_command,     &hpt_hello_command,  &hpt_learn_command,   &hpt_stateless_command,
    &hpt_campaign_command, &hpt_replay_command, &hpt_audit_command,   &hpt_merge_command,
    &hpt_list_command,     &hpt_sweep_command,  &hpt_sandbox_command,
};

static bool offers(const hpt_program *program, const hpt_command *command)
{
    return program->stack || !command->needs_stack;
}

static unsigned groups_of(const hpt_program *program, const hpt_command *command)
{
    if (program->stack)
        return command->groups;
    unsigned bug = program->bugs && command->groups & HPT_FLAGS_SANDBOX ? HPT_FLAGS_BUG : 0;
    return (command->groups & ~(unsigned)(HPT_FLAGS_STACK | HPT_FLAGS_SANDBOX)) | bug;
}

static bool switch_on(const hpt_bug *bugs, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const hpt_bug *bug = bugs; bug->name; bug++) {
        if (g_str_equal(bug->name, name))
            return *bug->on = true;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", bug->name);
    }
    return hpt_refuse(error, "unknown bug \"%s\"; the choices are %s", name, names->str);
}

static char *usage(const hpt_program *program)
{
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "Usage: %s COMMAND [OPTION]...\n\n"
        "Plays random steps against a service and a model of it, and shrinks each divergence\n"
        "to a short trace that replays.\n\n",
        program->name);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (offers(program, commands[i]))
            g_string_append_printf(text, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    g_string_append_printf(
        text,
        "\n`%s COMMAND --help` lists a command's options, and --version gives the version.\n"
        "Exit status: 0 nothing found, 1 findings, 2 wrong usage or input, 3 the target could not\n"
        "be tested.\n",
        program->name);
    return g_string_free(text, FALSE);
}

static const hpt_command *find_command(const hpt_program *program, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!offers(program, commands[i]))
            continue;
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        g_string_append_printf(names, "%s, ", commands[i]->name);
    }
    hpt_refuse(error, "unknown %s \"%s\"; the choices are %s--help, --version",
               *name == '-' ? "option" : "command", name, names->str);
    return NULL;
}

static int run_command(hpt_cli *cli, char **words, GError **error)
{
    const hpt_command *command = cli->command;
    unsigned groups = groups_of(cli->program, command);
    if (!hpt_flags_parse(&cli->flags, groups, words, error))
        return HPT_EXIT_USAGE;
    if (cli->flags.help) {
        const hpt_stack *stack = cli->program->stack;
        g_autofree char *options = hpt_flags_help(groups, stack ? stack->help : NULL);
        hpt_say("Usage: %s %s [OPTION]...%s%s\n\n%c%s.\n\n%s", cli->program->name, command->name,
                command->operands ? " " : "", command->operands ? command->operands : "",
                g_ascii_toupper(*command->summary), command->summary + 1, options);
        return HPT_EXIT_CLEAN;
    }
    if (cli->flags.operands && !command->operands)
        return hpt_refuse(error, "%s takes only options, and got \"%s\"", command->name,
                          cli->flags.operands[0]);
    if (!cli->flags.operands && command->operands)
        return hpt_refuse(error, "%s needs %s", command->name, command->operands);
    for (char **bug = cli->flags.bugs; cli->program->bugs && bug && *bug; bug++)
        if (!switch_on(cli->program->bugs, *bug, error))
            return HPT_EXIT_USAGE;
    return command->run(cli, error);
}

int hpt_cli_run(const hpt_program *program, char **words)
{
    const char *first = words[0] ? words[0] : "";
    if (g_str_equal(first, "--version")) {
        hpt_say("hippothesis " PACKAGE_VERSION "\n");
        return HPT_EXIT_CLEAN;
    }
    if (g_str_equal(first, "--help") || g_str_equal(first, "-h") || (!*first && program->stack)) {
        g_autofree char *text = usage(program);
        hpt_say("%s", text);
        return *first ? HPT_EXIT_CLEAN : HPT_EXIT_USAGE;
    }

    /* A user's program is there to run its machines, so that needs no word. */
    bool implied = !program->stack && (!*first || *first == '-');
    g_autoptr(GError) error = NULL;
    hpt_cli cli = {program, find_command(program, implied ? "campaign" : first, &error),
                   .terminal = hpt_terminal_new()};
    int status = cli.command ? run_command(&cli, words + !implied, &error) : HPT_EXIT_USAGE;
    if (error) {
        g_autofree char *message = cli.session
                                       ? hpt_session_redact_text(cli.session, error->message)
                                       : g_strdup(error->message);
        hpt_complain("%s: %s", program->name, message);
        status = g_error_matches(error, HPT_ERROR, HPT_ERROR_UNREACHABLE) ? HPT_EXIT_UNTESTED
                                                                          : HPT_EXIT_USAGE;
    }
    hpt_cli_close(&cli);
    return status;
}

int hpt_main_with_bugs(int argc, char **argv, const hpt_machine *const *machines,
                       const hpt_bug *bugs)
{
    g_autofree char **words = g_new0(char *, (size_t)argc + 1);
    for (int i = 1; i < argc; i++)
        words[i - 1] = argv[i];
    return hpt_cli_run(&(hpt_program){argc > 0 ? argv[0] : "hippothesis", machines, .bugs = bugs},
                       words);
}

int hpt_main(int argc, char **argv, const hpt_machine *const *machines)
{
    return hpt_main_with_bugs(argc, argv, machines, NULL);
}
