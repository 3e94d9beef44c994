/* Finding the command, and what all commands share: help, version and errors. */
#include "cli/cli.h"
#include "cli/help.h"
#include "util/text.h"

static const hpt_command *const commands[] = {
    &hpt_demo_command,     &hpt_hello_command,   &hpt_learn_command,  &hpt_stateless_command,
    &hpt_campaign_command, &hpt_compare_command, &hpt_replay_command, &hpt_audit_command,
    &hpt_merge_command,    &hpt_list_command,    &hpt_sweep_command,  &hpt_sandbox_command,
    &hpt_export_command,
};

static unsigned groups_of(const hpt_program *program, const hpt_command *command)
{
    if (program->stack)
        return command->groups;
    unsigned bug = program->bugs && command->groups & HPT_FLAGS_SANDBOX ? HPT_FLAGS_BUG : 0;
    unsigned own = command->groups & HPT_FLAGS_TARGET ? HPT_FLAGS_OWN : 0;
    return (command->groups & ~(unsigned)(HPT_FLAGS_STACK | HPT_FLAGS_SANDBOX)) | bug | own;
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

/* Those that the program offers (a new array, ended by NULL). */
static const hpt_command **commands_of(const hpt_program *program)
{
    const hpt_command **offered = g_new0(const hpt_command *, G_N_ELEMENTS(commands) + 1);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(commands); i++)
        if (program->stack || !commands[i]->needs_stack)
            offered[count++] = commands[i];
    return offered;
}

static const hpt_command *find_command(const hpt_program *program, const char *name, GError **error)
{
    g_autofree const hpt_command **offered = commands_of(program);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const hpt_command **command = offered; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
        g_strv_builder_add(builder, (*command)->name);
    }
    g_strv_builder_add_many(builder, "--help", "--version", NULL);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *hint = hpt_did_you_mean(name, names), *all = g_strjoinv(", ", names);
    if (*name == '-')
        hpt_refuse(error, "a command must come before %.*s%s; the choices are %s",
                   (int)strcspn(name, "="), name, hint, all);
    else
        hpt_refuse(error, "unknown command \"%s\"%s; the choices are %s", name, hint, all);
    return NULL;
}

static int run_command(hpt_cli *cli, char **words, GError **error)
{
    const hpt_command *command = cli->command;
    unsigned groups = groups_of(cli->program, command);
    if (!hpt_flags_parse(&cli->flags, groups, words, error))
        return HPT_EXIT_USAGE;
    if (cli->flags.help) {
        g_autofree char *text = hpt_command_help(cli->program, command, groups);
        hpt_say("%s", text);
        return HPT_EXIT_CLEAN;
    }
    if (cli->flags.operands && !command->operands)
        return hpt_refuse(error,
                          "%s takes only options, and got \"%s\"; `%s --help` has an example",
                          command->name, cli->flags.operands[0], command->name);
    if (!cli->flags.operands && command->operands)
        return hpt_refuse(error, "%s needs %s; `%s --help` has an example", command->name,
                          command->operands, command->name);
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
    bool wants_help =
        g_str_equal(first, "--help") || g_str_equal(first, "-h") || g_str_equal(first, "help");
    char *help_of_command[] = {wants_help ? words[1] : NULL, "--help", NULL};
    if (wants_help && words[1] && *words[1] != '-') {
        words = help_of_command;
        first = words[0];
    } else if (wants_help || (!*first && program->stack)) {
        g_autofree const hpt_command **offered = commands_of(program);
        g_autofree char *text = hpt_program_help(program, offered);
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
