#include "cli/flags.h"

#include "report/verdict.h"

#include <math.h>
#include <stddef.h>

#define HELP_COLUMN 26

typedef enum option_kind {
    SWITCH,
    TEXT,
    LIST,
    WHOLE,
    NUMBER,
    FRACTION,
} option_kind;

typedef struct option {
    const char *name, *value;
    unsigned group;
    option_kind kind;
    size_t offset;
    const char *help;
    double min, max;
    char letter;
} option;

#define AT(field) offsetof(hpt_flags, field)
#define FIELD(type, flags, option) ((type *)((char *)(flags) + (option)->offset))
#define TESTING (HPT_FLAGS_EXPLORE | HPT_FLAGS_REPLAY)
#define YEAR (365 * 24 * 60 * 60.0)

static const option options[] = {
    {"machine", "NAME", HPT_FLAGS_MACHINES, LIST, AT(machines),
     "run only this machine; repeatable"},
    {"races", "SHARE", HPT_FLAGS_MACHINES, NUMBER, AT(races),
     "the share of runs that end in races; default 0.25", 0, 1},
    {"service", "NAME", HPT_FLAGS_SERVICES, LIST, AT(services),
     "only this service's operations; repeatable"},
    {"family", "NAME", HPT_FLAGS_SERVICES, LIST, AT(families),
     "only this family's operations; repeatable"},
    {"shrink", NULL, HPT_FLAGS_REPLAY, SWITCH, AT(shrink), "shrink a trace that still diverges"},
    {"curl", NULL, HPT_FLAGS_REPLAY, SWITCH, AT(curl), "print each request as a curl line"},
    {"dry-run", NULL, HPT_FLAGS_SWEEP | HPT_FLAGS_EXPLORE, SWITCH, AT(dry_run),
     "only say what would be created, or in a sweep deleted"},
    {"older-than", "HOURS", HPT_FLAGS_SWEEP, NUMBER, AT(older_than),
     "the age of a leftover that no ledger here lists; default 24", 0, YEAR},

    {"url", "BASE", HPT_FLAGS_TARGET, TEXT, AT(url), "test the API at this base URL"},
    {"spec", "FILE|URL", HPT_FLAGS_SPEC, TEXT, AT(spec), "its OpenAPI document"},
    {"routes", "FILE", HPT_FLAGS_SPEC, TEXT, AT(routes), "its route table, as CSV"},
    {"values", "FILE", HPT_FLAGS_SPEC, TEXT, AT(values),
     "realistic values as CSV, a column for each field"},
    {"include", "RE", HPT_FLAGS_SPEC, LIST, AT(include),
     "only operations whose id or METHOD /path matches; repeatable"},
    {"exclude", "RE", HPT_FLAGS_SPEC, LIST, AT(exclude), "not those operations; repeatable"},
    {"header", "'NAME: VALUE'", HPT_FLAGS_TARGET, LIST, AT(headers),
     "an extra header, kept secret; repeatable", .letter = 'H'},
    {"other-user", "'NAME: VALUE'", HPT_FLAGS_TARGET, LIST, AT(other_user),
     "a header of a user who has no rights to the first one's data; repeatable"},
    {"timeout", "SECONDS", HPT_FLAGS_TARGET, NUMBER, AT(timeout), "for one request; default 30",
     0.001, 86400},
    {"rate", "N", HPT_FLAGS_TARGET, NUMBER, AT(rate), "at most so many requests a second", 0.001,
     1e9},
    {"cacert", "FILE", HPT_FLAGS_TARGET, TEXT, AT(ca_file),
     "trust these certificate authorities (PEM)"},
    {"cert", "FILE", HPT_FLAGS_TARGET, TEXT, AT(certificate), "a client certificate (PEM)"},
    {"key", "FILE", HPT_FLAGS_TARGET, TEXT, AT(key), "its private key, if that is in another file"},
    {"config", "FILE", HPT_FLAGS_TARGET, LIST, AT(config),
     "settings; default hippothesis.yaml; repeatable, the later wins"},
    {"verbose", NULL, HPT_FLAGS_TARGET, SWITCH, AT(verbose), "log each request", .letter = 'v'},
    {"quiet", NULL, HPT_FLAGS_TARGET, SWITCH, AT(quiet), "leave the tables out of the summary",
     .letter = 'q'},
    {"wait", "SECONDS", HPT_FLAGS_STACK, NUMBER, AT(wait), NULL, 0, 86400},
    {"disposable", NULL, HPT_FLAGS_WRITE, SWITCH, AT(disposable),
     "allow writes to what the run did not create"},
    {"allow-expensive", NULL, HPT_FLAGS_WRITE, SWITCH, AT(allow_expensive),
     "create billed resources outside `local`, and larger ones anywhere"},
    {"max-creates", "N", TESTING, WHOLE, AT(max_creates),
     "billed creations to explore, and as many to shrink; default 30", 0, 1e9},

    {"profile", "ci|thorough", HPT_FLAGS_EXPLORE, TEXT, AT(profile),
     "how much to explore; default ci"},
    {"seed", "N", HPT_FLAGS_SEED, WHOLE, AT(seed), "one seed gives one sequence of steps", 0,
     INFINITY},
    {"examples", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(examples),
     "runs of each machine, or examples of each operation", 1, 1e9},
    {"steps", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(steps), "steps in a run, not counting read-backs",
     1, 1000},
    {"max-time", "SECONDS", HPT_FLAGS_EXPLORE, NUMBER, AT(max_time), "stop exploring then", 0.001,
     YEAR},
    {"fail-fast", NULL, HPT_FLAGS_EXPLORE, SWITCH, AT(fail_fast),
     "stop exploring at the first finding"},
    {"workers", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(workers), "runs at the same time; default 1", 1,
     512},
    {"shard", "I/N", TESTING, FRACTION, AT(shard), "do part I of N of the work, counting from 1", 1,
     10000},

    {"sandbox", NULL, HPT_FLAGS_STACK, SWITCH, AT(sandbox), NULL},
    {"bug", "NAME", HPT_FLAGS_SANDBOX | HPT_FLAGS_BUG, LIST, AT(bugs),
     "switch on a planted bug; `list bugs` names them"},
    {"weather", "NAME[=VALUE]", HPT_FLAGS_SANDBOX, LIST, AT(weather),
     "switch on a kind of its weather, or `all`; repeatable"},
    {"lag", "MS", HPT_FLAGS_SANDBOX, WHOLE, AT(lag), "how long its background work takes", 1,
     600000},
    {"dialect", "WORDS", HPT_FLAGS_SANDBOX, TEXT, AT(dialect),
     "how it differs: any of second,random[=N],NAME=VALUE"},
    {"validation", "[ID=]MODE", HPT_FLAGS_SANDBOX, LIST, AT(validation),
     "enforce, warn or off: how it treats invalid requests"},

    {"baseline", "FILE", HPT_FLAGS_TARGET, TEXT, AT(baseline),
     "mute the signatures of an earlier signatures.csv"},
    {"warn-only", NULL, HPT_FLAGS_TARGET | HPT_FLAGS_MERGE, SWITCH, AT(warn_only),
     "exit 0 despite findings"},
    {"fail-on", "WORDS", TESTING | HPT_FLAGS_MERGE, LIST, AT(fail_on),
     "exit 1 for these too: any of unreached,leaks,questions"},
    {"label", "NAME", TESTING | HPT_FLAGS_MERGE, TEXT, AT(label),
     "what reports, metrics and alerts call the target"},
    {"history", "FILE", TESTING | HPT_FLAGS_MERGE, TEXT, AT(history),
     "record the run there, and tell Slack of what recurs"},
    {"alert-after", "N/M", TESTING | HPT_FLAGS_MERGE, FRACTION, AT(alert_after),
     "recurring is in N of the last M runs; default 3/5", 1, 100},
    {"out", "DIR", HPT_FLAGS_OUT, TEXT, AT(out),
     "reports, traces and ledgers; default hippothesis-out"},
    {"help", NULL, ~0U, SWITCH, AT(help), "show this", .letter = 'h'},
};

#define COUNT G_N_ELEMENTS(options)

static bool set_number(hpt_flags *flags, const option *which, const char *text, GError **error)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    guint64 whole = 0;
    bool well_formed = which->kind == WHOLE
                           ? g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, &whole, NULL)
                           : *text && !*end;
    if (!well_formed || !(number >= which->min && number <= which->max))
        return hpt_refuse(error, "--%s is \"%s\"; give a %snumber from %.10g to %.19g", which->name,
                          text, which->kind == WHOLE ? "whole " : "", which->min,
                          fmin(which->max, 9e18));
    if (which->kind == WHOLE)
        *FIELD(int64_t, flags, which) = (int64_t)whole;
    else
        *FIELD(double, flags, which) = number;
    return true;
}

static bool set_fraction(hpt_flags *flags, const option *which, const char *text, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    guint64 part = 0, of = 0;
    if (g_strv_length(halves) != 2 ||
        !g_ascii_string_to_unsigned(halves[1], 10, 1, (guint64)which->max, &of, NULL) ||
        !g_ascii_string_to_unsigned(halves[0], 10, 1, of, &part, NULL))
        return hpt_refuse(error, "--%s is \"%s\"; give %s, such as 1/4, with 1 <= %c <= %c <= %.0f",
                          which->name, text, which->value, which->value[0], which->value[2],
                          which->max);
    *FIELD(hpt_fraction, flags, which) = (hpt_fraction){(unsigned)part, (unsigned)of};
    return true;
}

/* What GLib parses into: it has no place for a bool, and reads numbers loosely. */
typedef struct slots {
    gboolean switches[COUNT];
    char *numbers[COUNT];
} slots;

static void slots_clear(slots *self)
{
    for (size_t i = 0; i < COUNT; i++)
        g_free(self->numbers[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(slots, slots_clear)

/* Values are taken as file names, which GLib passes through without converting them. */
static GOptionEntry entry_for(hpt_flags *flags, slots *raw, size_t i)
{
    const option *which = &options[i];
    GOptionEntry entry = {which->name, which->letter, .arg = G_OPTION_ARG_FILENAME,
                          .arg_data = FIELD(void, flags, which)};
    if (which->kind == LIST)
        entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
    if (which->kind == WHOLE || which->kind == NUMBER || which->kind == FRACTION)
        entry.arg_data = &raw->numbers[i];
    if (which->kind == SWITCH) {
        entry.arg = G_OPTION_ARG_NONE;
        entry.arg_data = &raw->switches[i];
    }
    return entry;
}

static bool split_fail_on(hpt_flags *flags, GError **error)
{
    g_autofree char *all = g_strjoinv(",", flags->fail_on),
                    *choices = g_strjoinv(", ", (char **)hpt_fail_on_words);
    g_strfreev(flags->fail_on);
    flags->fail_on = g_strsplit(all, ",", 0);
    bool known = *all;
    for (char **word = flags->fail_on; *word; word++)
        known &= g_strv_contains(hpt_fail_on_words, g_strstrip(*word));
    return known || hpt_refuse(error, "--fail-on is \"%s\"; the choices are %s", all, choices);
}

static bool convert(hpt_flags *flags, const slots *raw, GError **error)
{
    for (size_t i = 0; i < COUNT; i++) {
        const option *which = &options[i];
        if (which->kind == SWITCH)
            *FIELD(bool, flags, which) = raw->switches[i];
        if (which->kind == WHOLE)
            *FIELD(int64_t, flags, which) = HPT_UNSET;
        if (which->kind == NUMBER)
            *FIELD(double, flags, which) = HPT_UNSET;
        if (raw->numbers[i] && !(which->kind == FRACTION ? set_fraction : set_number)(
                                   flags, which, raw->numbers[i], error))
            return false;
    }
    if (flags->history && flags->shard.of)
        return hpt_refuse(error, "a shard is only part of a run; give --history to `merge`");
    if (flags->alert_after.of && !flags->history)
        return hpt_refuse(error, "--alert-after needs --history");
    return !flags->fail_on || split_fail_on(flags, error);
}

bool hpt_flags_parse(hpt_flags *flags, unsigned groups, char **words, GError **error)
{
    g_auto(slots) raw = {0};
    GOptionEntry entries[COUNT + 2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &flags->operands}};
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0, count = 1; i < COUNT; i++) {
        if (!(options[i].group & groups))
            continue;
        entries[count++] = entry_for(flags, &raw, i);
        g_string_append_printf(names, " --%s", options[i].name);
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "hippothesis");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GError) problem = NULL;
    if (g_option_context_parse_strv(context, &arguments, &problem))
        return convert(flags, &raw, error);
    problem->message[0] = g_ascii_tolower(problem->message[0]);
    bool unknown = problem->code == G_OPTION_ERROR_UNKNOWN_OPTION;
    return hpt_refuse(error, "%s%s%s", problem->message, unknown ? "; the choices are" : "",
                      unknown ? names->str : "");
}

void hpt_flags_clear(hpt_flags *flags)
{
    for (size_t i = 0; i < COUNT; i++) {
        if (options[i].kind == TEXT)
            g_free(*FIELD(char *, flags, &options[i]));
        if (options[i].kind == LIST)
            g_strfreev(*FIELD(char **, flags, &options[i]));
    }
    g_strfreev(flags->operands);
}

static const char *help_of(const option *which, const hpt_flag_help *given)
{
    while (!which->help && given->name && !g_str_equal(given->name, which->name))
        given++;
    return which->help ? which->help : given->help;
}

char *hpt_flags_help(unsigned groups, const hpt_flag_help *given)
{
    GString *help = g_string_new(NULL);
    for (const option *which = options; which < options + COUNT; which++) {
        g_autofree char *letter =
            which->letter ? g_strdup_printf("-%c, ", which->letter) : g_strdup("");
        g_autofree char *usage = g_strconcat(letter, "--", which->name, " ", which->value, NULL);
        if (which->group & groups)
            g_string_append_printf(help, "  %-*s  %s\n", HELP_COLUMN, usage, help_of(which, given));
    }
    return g_string_free(help, FALSE);
}
