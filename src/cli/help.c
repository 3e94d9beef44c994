#include "cli/help.h"

#define NARROWEST 60
#define WIDEST 100
/* Where the description starts in a row. */
#define COMMAND_COLUMN 13
#define OPTION_COLUMN 30
#define EXAMPLE_INDENT 6

typedef struct page {
    GString *text;
    size_t width;
    const char *topic; /* the last heading */
} page;

static page page_new(void)
{
    unsigned width = hpt_terminal_width();
    return (page){g_string_new(NULL), width ? CLAMP(width - 1, NARROWEST, WIDEST) : WIDEST};
}

static size_t column_of(const page *self)
{
    const char *newline = strrchr(self->text->str, '\n');
    return strlen(newline ? newline + 1 : self->text->str);
}

/* Adds `word` after a space, or where it does not fit, after `fold` on a new line. */
static void add_word(page *self, const char *word, size_t indent, const char *fold)
{
    size_t column = column_of(self);
    if (column > indent && column + 1 + strlen(word) + strlen(fold) > self->width)
        g_string_append_printf(self->text, "%s\n%*s", fold, (int)indent, "");
    else if (column > indent)
        g_string_append_c(self->text, ' ');
    g_string_append(self->text, word);
}

/* "default:" stays with its value, and no line starts as the row of an option does. */
static void add_folded(page *self, const char *text, size_t indent)
{
    g_auto(GStrv) words = g_regex_split_simple("(?<!:) (?!-)", text, 0, 0);
    for (char **word = words; *word; word++)
        add_word(self, *word, indent, "");
    g_string_append_c(self->text, '\n');
}

static void add_heading(page *self, const char *topic)
{
    if (g_strcmp0(self->topic, topic) != 0)
        g_string_append_printf(self->text, "\n%s:\n", topic);
    self->topic = topic;
}

/* At least two spaces, or a new line, part the name from its description. */
static void add_row(page *self, const char *name, const char *description, size_t column)
{
    if (strlen(name) + 4 > column)
        g_string_append_printf(self->text, "  %s\n%*s", name, (int)column, "");
    else
        g_string_append_printf(self->text, "  %-*s", (int)column - 2, name);
    add_folded(self, description, column);
}

static void add_option(void *data, const char *topic, const char *usage, const char *help)
{
    add_heading(data, topic);
    add_row(data, usage, help, OPTION_COLUMN);
}

/* It is folded only before an option, and so that a shell still reads it. */
static void add_example(page *self, const hpt_program *program, const char *command,
                        const char *words)
{
    if (!words)
        return;
    add_heading(self, "Examples");
    g_string_append_printf(self->text, "  $ %s %s", program->name, command);
    g_auto(GStrv) options = g_regex_split_simple(" (?=-)", words, 0, 0);
    for (char **option = options; *option; option++)
        add_word(self, *option, EXAMPLE_INDENT, " \\");
    g_string_append_c(self->text, '\n');
}

static const char *example_of(const hpt_program *program, const hpt_command *command)
{
    return !program->stack && command->own_example ? command->own_example : command->example;
}

char *hpt_program_help(const hpt_program *program, const hpt_command *const *commands)
{
    static const struct {
        unsigned purpose;
        const char *heading;
    } topics[] = {
        {HPT_FOR_STARTING, "Getting started"},
        {HPT_FOR_TESTING, "Testing"},
        {HPT_FOR_RESULTS, "After a run"},
        {HPT_FOR_THE_REST, "Other commands"},
    };
    page self = page_new();
    g_string_printf(self.text, "Usage: %s COMMAND [OPTION]...\n\n", program->name);
    add_folded(&self,
               "Tests an HTTP service with generated requests, and checks each response against a "
               "model of what should be there. A failure is cut down to the few steps that cause "
               "it, and saved as a trace that you can replay.",
               0);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        add_heading(&self, topics[i].heading);
        for (const hpt_command *const *each = commands; *each; each++)
            if ((*each)->purpose == topics[i].purpose)
                add_row(&self, (*each)->name, (*each)->summary, COMMAND_COLUMN);
    }
    add_example(&self, program, "demo", program->stack ? "" : NULL);
    add_example(&self, program, "campaign", example_of(program, &hpt_campaign_command));
    add_example(&self, program, "campaign", "--help");
    add_heading(&self, "Exit status");
    add_row(&self, "0", "nothing was found", 5);
    add_row(&self, "1", "there are findings", 5);
    add_row(&self, "2", "an option, a setting or an input file is wrong", 5);
    add_row(&self, "3", "the target could not be reached, or nothing was tested", 5);
    g_string_append_c(self.text, '\n');
    add_folded(&self, "--help after a command lists its options, and --version gives the version.",
               0);
    return g_string_free(self.text, FALSE);
}

char *hpt_command_help(const hpt_program *program, const hpt_command *command, unsigned groups)
{
    static const hpt_flag_help own_help[] = {{"sandbox-topic", "Planted bugs"}, {NULL}};
    const hpt_stack *stack = program->stack;
    page self = page_new();
    g_string_printf(self.text, "Usage: %s %s [OPTION]...%s%s\n\n", program->name, command->name,
                    command->operands ? " " : "", command->operands ? command->operands : "");
    g_autofree char *about =
        g_strdup_printf("%c%s.%s%s", g_ascii_toupper(*command->summary), command->summary + 1,
                        command->about ? " " : "", command->about ? command->about : "");
    add_folded(&self, about, 0);
    add_example(&self, program, command->name, example_of(program, command));
    add_example(&self, program, command->name, stack ? command->sandbox_example : NULL);
    hpt_flags_help(groups, command->unlisted, stack ? stack->help : own_help, add_option, &self);
    if (stack && command == &hpt_hello_command) {
        g_autofree char *topic = g_strconcat("Variables for ", stack->title, NULL);
        for (const hpt_flag_help *each = stack->variables; each->name; each++)
            add_option(&self, topic, each->name, each->help);
    }
    return g_string_free(self.text, FALSE);
}
