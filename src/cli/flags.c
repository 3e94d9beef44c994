#include "cli/flags.h"

#include "report/verdict.h"
#include "util/text.h"

#include <math.h>
#include <stddef.h>

#define AT(field) offsetof(hpt_flags, field)
#define FIELD(type, flags, option) ((type *)((char *)(flags) + (option)->offset))
#define TESTING (HPT_FLAGS_EXPLORE | HPT_FLAGS_REPLAY)
#define REPORTING (TESTING | HPT_FLAGS_MERGE)
#define YEAR (365 * 24 * 60 * 60.0)

typedef enum option_kind {
    SWITCH,
    TEXT,
    LIST,
    WHOLE,
    NUMBER,
    FRACTION,
    TOPIC,    /* no option: the heading of the rows that follow */
    VARIABLE, /* no option: a variable of the environment */
} option_kind;

typedef struct option {
    const char *name, *value;
    unsigned group;
    option_kind kind;
    size_t offset;
    const char *help; /* NULL where each program has its own words: see hpt_flags_help() */
    double min, max;
    char letter;
} option;

/* In the order of --help, which is the manual's reference: give each default and setting. */
static const option options[] = {
    {.kind = TOPIC, .help = "The API"},
    {"url", "BASE", HPT_FLAGS_TARGET, TEXT, AT(url),
     "its base URL, such as http://localhost:8080/api (setting: url)"},
    {"HIPPOTHESIS_URL", NULL, HPT_FLAGS_OWN, VARIABLE, .help = "the default for --url"},
    {"reference", "URL|FILE", HPT_FLAGS_REFERENCE, TEXT, AT(reference),
     "the other deployment: its base URL, or a settings file for it. Unless that file has "
     "credentials, it is sent the target's"},
    {"spec", "FILE|URL", HPT_FLAGS_SPEC, LIST, AT(spec),
     "its OpenAPI document, as JSON or YAML; or a browser's capture, FILE.har, in place of that "
     "or beside it (repeatable; setting: spec)"},
    {"routes", "FILE", HPT_FLAGS_SPEC, TEXT, AT(routes),
     "a CSV table of its methods and paths, beside a document or in place of one "
     "(setting: routes)"},
    {"header", "'NAME: VALUE'", HPT_FLAGS_TARGET, LIST, AT(headers),
     "send this header, such as a credential, with each request. Its value is kept out of all "
     "output (repeatable; setting: headers)",
     .letter = 'H'},
    {"other-user", "'NAME: VALUE'", HPT_FLAGS_TARGET, LIST, AT(other_user),
     "the credential of a second user, who must not get at the first one's data "
     "(repeatable; setting: other_user)"},
    {"config", "FILE", HPT_FLAGS_TARGET, LIST, AT(config),
     "read settings from this file. Options beat settings, and a later file an earlier one "
     "(repeatable; default: hippothesis.yaml, if it exists)"},

    {.kind = TOPIC, .help = "What to test"},
    {"include", "REGEX", HPT_FLAGS_SPEC, LIST, AT(include),
     "only operations whose id or 'METHOD /path' matches (repeatable; setting: include)"},
    {"exclude", "REGEX", HPT_FLAGS_SPEC, LIST, AT(exclude),
     "never call operations whose id or 'METHOD /path' matches (repeatable; setting: exclude)"},
    {"family", "NAME", HPT_FLAGS_SERVICES, LIST, AT(families),
     "only operations whose first tag is NAME (repeatable)"},
    {"machine", "NAME", HPT_FLAGS_MACHINES, LIST, AT(machines),
     "run only this machine, which is a model with its steps: inferred-RESOURCE for a resource of "
     "--spec, or one from `list machines` (repeatable; default: all)"},
    {"values", "FILE", HPT_FLAGS_SPEC, TEXT, AT(values),
     "realistic values to send: CSV with a column for each field (setting: values)"},

    {.kind = TOPIC, .help = "Replaying"},
    {"shrink", NULL, HPT_FLAGS_REPLAY, SWITCH, AT(shrink),
     "shorten a trace that still fails, and save it in OUT/shrunk"},
    {"curl", NULL, HPT_FLAGS_REPLAY, SWITCH, AT(curl), "print each request as a curl command"},

    {.kind = TOPIC, .help = "How much to test"},
    {"profile", "ci|thorough", HPT_FLAGS_EXPLORE, TEXT, AT(profile),
     "sets the defaults of --examples, --steps and --seed (default: ci)"},
    {"examples", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(examples),
     "runs of each machine (default: 100; thorough: 2000), or in stateless and audit, examples of "
     "each operation (default: 10; thorough: 200)",
     1, 1e9},
    {"steps", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(steps),
     "steps in a run, besides the reads that check them (default: 20; thorough: 50)", 1, 1000},
    {"seed", "N", HPT_FLAGS_SEED, WHOLE, AT(seed),
     "the same seed makes the same random choices (default: 1; thorough: random)", 0, INFINITY},
    {"races", "SHARE", HPT_FLAGS_MACHINES, NUMBER, AT(races),
     "the share of runs that end in concurrent steps, from 0 to 1 (default: 0.25)", 0, 1},
    {"max-time", "SECONDS", HPT_FLAGS_EXPLORE, NUMBER, AT(max_time),
     "start nothing new after this long; shrinking and cleanup still follow (default: no limit)",
     0.001, YEAR},
    {"fail-fast", NULL, HPT_FLAGS_EXPLORE, SWITCH, AT(fail_fast), "stop at the first finding"},
    {"workers", "N", HPT_FLAGS_EXPLORE, WHOLE, AT(workers),
     "how many runs go on at the same time (default: 1)", 1, 512},

    {.kind = TOPIC, .help = "Safety and cost"},
    {"dry-run", NULL, HPT_FLAGS_SWEEP | HPT_FLAGS_EXPLORE, SWITCH, AT(dry_run),
     "change nothing: only say what billed resources would be created, or what sweep would "
     "delete"},
    {"older-than", "HOURS", HPT_FLAGS_SWEEP, NUMBER, AT(older_than),
     "delete a leftover that is in no ledger of OUT only if it is this old (default: 24)", 0, YEAR},
    {"disposable", NULL, HPT_FLAGS_WRITE, SWITCH, AT(disposable),
     "the target's data can be thrown away: allow changes to data that the run did not create, "
     "and creations that it cannot undo"},
    {"allow-expensive", NULL, HPT_FLAGS_WRITE, SWITCH, AT(allow_expensive),
     "allow billed resources outside the local environment, and larger ones anywhere"},
    {"max-creates", "N", TESTING, WHOLE, AT(max_creates),
     "create at most N billed resources to test, and N more to shrink findings (default: 30)", 0,
     1e9},

    {.kind = TOPIC, .help = "Connections"},
    {"timeout", "SECONDS", HPT_FLAGS_TARGET, NUMBER, AT(timeout),
     "give up on a request after this long (default: 30)", 0.001, 86400},
    {"rate", "N", HPT_FLAGS_TARGET, NUMBER, AT(rate),
     "send at most N requests a second (default: no limit)", 0.001, 1e9},
    {"cacert", "FILE", HPT_FLAGS_TARGET, TEXT, AT(ca_file),
     "trust the authorities in this PEM file (default: the system's)"},
    {"cert", "FILE", HPT_FLAGS_TARGET, TEXT, AT(certificate),
     "present the client certificate in this PEM file"},
    {"key", "FILE", HPT_FLAGS_TARGET, TEXT, AT(key),
     "the private key of --cert, if it is in a file of its own"},

    {.kind = TOPIC, .help = "Output"},
    {"as", "sh|pytest", HPT_FLAGS_EXPORT, TEXT, AT(as),
     "a script for sh with curl and jq, or a test for pytest (default: sh)"},
    {"as", "openapi", HPT_FLAGS_LIST, TEXT, AT(as),
     "print the operations as a document that --spec reads, such as to edit what a capture gave"},
    {"out", "DIR", HPT_FLAGS_OUT, TEXT, AT(out),
     "OUT, the folder for reports, traces and the ledgers of what was created "
     "(default: hippothesis-out)"},
    {"verbose", NULL, HPT_FLAGS_TARGET, SWITCH, AT(verbose), "log each request to standard error",
     .letter = 'v'},
    {"quiet", NULL, HPT_FLAGS_TARGET, SWITCH, AT(quiet), "leave the tables out of the summary",
     .letter = 'q'},
    {"help", NULL, ~0U, SWITCH, AT(help), "show this help", .letter = 'h'},
    {"NO_COLOR", NULL, HPT_FLAGS_OUT, VARIABLE, .help = "if set, print no colours"},

    {.kind = TOPIC, .help = "Continuous integration"},
    {"baseline", "FILE", HPT_FLAGS_TARGET, TEXT, AT(baseline),
     "mute the known findings in this file, an earlier run's signatures.csv"},
    {"warn-only", NULL, HPT_FLAGS_TARGET | HPT_FLAGS_MERGE, SWITCH, AT(warn_only),
     "exit 0 even if there are findings"},
    {"fail-on", "WORDS", REPORTING, LIST, AT(fail_on),
     "exit 1 for these too: any of unreached,leaks,questions"},
    {"shard", "I/N", TESTING, FRACTION, AT(shard),
     "do only part I of N, such as 1/4; `merge` joins the reports", 1, 10000},
    {"label", "NAME", REPORTING, TEXT, AT(label),
     "the target's name in reports, metrics and alerts (default: its host or environment)"},
    {"history", "FILE", REPORTING, TEXT, AT(history),
     "add the run to this file, and alert Slack to findings that recur"},
    {"alert-after", "N/M", REPORTING, FRACTION, AT(alert_after),
     "alert to a finding that is in N of the last M runs (default: 3/5)", 1, 100},
    {"HIPPOTHESIS_SLACK_WEBHOOK_URL", NULL, REPORTING, VARIABLE,
     .help = "the incoming webhook for the alerts of --history"},
    {"HIPPOTHESIS_PUSHGATEWAY_URL", NULL, REPORTING, VARIABLE,
     .help = "a Prometheus Pushgateway to send the metrics to"},
    {"GITHUB_STEP_SUMMARY", NULL, REPORTING, VARIABLE, .help = "a file to append summary.md to"},

    {.kind = TOPIC, .name = "services-topic"},
    {"service", "NAME", HPT_FLAGS_SERVICES, LIST, AT(services)},
    {"wait", "SECONDS", HPT_FLAGS_STACK, NUMBER, AT(wait), NULL, 0, 86400},

    {.kind = TOPIC, .name = "sandbox-topic"},
    {"sandbox", NULL, HPT_FLAGS_STACK, SWITCH, AT(sandbox),
     "start the sandbox and test it, in place of --url and --spec. It implies --disposable and "
     "--allow-expensive, and has no default for --max-creates"},
    {"bug", "NAME", HPT_FLAGS_SANDBOX | HPT_FLAGS_BUG, LIST, AT(bugs),
     "switch on a planted bug; `list bugs` names them (repeatable)"},
    {"weather", "NAME[=VALUE]", HPT_FLAGS_SANDBOX, LIST, AT(weather),
     "add the troubles of a healthy shared service: lag, fail-before, fail-after, drop, throttle, "
     "expire, tenant, or all (repeatable)"},
    {"lag", "MS", HPT_FLAGS_SANDBOX, WHOLE, AT(lag),
     "how many milliseconds its background work takes (default: 2)", 1, 600000},
    {"dialect", "WORDS", HPT_FLAGS_SANDBOX, TEXT, AT(dialect),
     "make it differ from the catalog as a real service might: any of "
     "second,random[=SEED],SWITCH=VALUE (default: catalog)"},
    {"validation", "[ID=]MODE", HPT_FLAGS_SANDBOX, LIST, AT(validation),
     "how it treats invalid requests, or those to the operation ID: enforce, warn or off "
     "(repeatable; default: enforce)"},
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

/* GLib's message ends in the word as it was typed, with any value, which may be a secret. */
static bool refuse_unknown(const char *message, char **choices, GError **error)
{
    const char *dash = strchr(message, '-');
    g_autofree char *given = dash ? g_strndup(dash, strcspn(dash, "=")) : g_strdup("");
    g_autofree char *hint = hpt_did_you_mean(given, choices), *all = g_strjoinv(" ", choices);
    for (const option *which = options; which < options + COUNT; which++)
        if (which->kind < TOPIC && g_str_has_prefix(given, "--") &&
            g_str_equal(given + 2, which->name))
            return hpt_refuse(error, "unknown option %s for this command; the choices are %s",
                              given, all);
    return hpt_refuse(error, "unknown option %s%s; the choices are %s", given, hint, all);
}

bool hpt_flags_parse(hpt_flags *flags, unsigned groups, char **words, GError **error)
{
    g_auto(slots) raw = {0};
    GOptionEntry entries[COUNT + 2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &flags->operands}};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0, count = 1; i < COUNT; i++) {
        if (!(options[i].group & groups) || options[i].kind == VARIABLE)
            continue;
        entries[count++] = entry_for(flags, &raw, i);
        g_ptr_array_add(names, g_strconcat("--", options[i].name, NULL));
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
    if (problem->code != G_OPTION_ERROR_UNKNOWN_OPTION)
        return hpt_refuse(error, "%s", problem->message);
    g_ptr_array_add(names, NULL);
    return refuse_unknown(problem->message, (char **)names->pdata, error);
}

void hpt_flags_clear(hpt_flags *flags)
{
    for (size_t i = 0; i < COUNT; i++) {
        if (options[i].kind == TEXT)
            g_clear_pointer(FIELD(char *, flags, &options[i]), g_free); /* rows may share one */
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

static char *usage_of(const option *which)
{
    if (which->kind == VARIABLE)
        return g_strdup(which->name);
    g_autofree char *letter =
        which->letter ? g_strdup_printf("-%c, ", which->letter) : g_strdup("");
    return g_strconcat(letter, "--", which->name, which->value ? " " : NULL, which->value, NULL);
}

void hpt_flags_help(unsigned groups, const char *unlisted, const hpt_flag_help *given,
                    hpt_flag_visitor visit, void *data)
{
    g_auto(GStrv) left_out = g_strsplit(unlisted ? unlisted : "", " ", 0);
    const char *topic = NULL;
    for (const option *which = options; which < options + COUNT; which++) {
        if (which->kind == TOPIC) {
            topic = help_of(which, given);
        } else if (topic && which->group & groups &&
                   !g_strv_contains((const char *const *)left_out, which->name)) {
            g_autofree char *usage = usage_of(which);
            visit(data, topic, usage, help_of(which, given));
        }
    }
}
