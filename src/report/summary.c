#include "report/story.h"

#include "report/cases.h"
#include "report/mutes.h"
#include "report/report.h"
#include "report/template.h"
#include "report/verdict.h"
#include "util/json_edit.h"
#include "util/macros.h"
#include "util/text.h"

#define LINE_WIDTH 100
#define LONGEST_MESSAGE 400
#define MOST_WARNINGS 15
#define MOST_LEAKS 20
#define MOST_NAMES 4
#define MOST_REASONS 3 /* that have one fix */

static char *shortened(const char *text)
{
    return hpt_printable(text, LONGEST_MESSAGE);
}

G_GNUC_PRINTF(2, 3) static void append_safe(GString *out, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    g_autofree char *safe = shortened(text);
    g_string_append(out, safe);
}

static void append_states(GString *out, json_t *states)
{
    const char *state;
    json_t *count;
    const char *lead = "  reached: ";
    json_object_foreach (states, state, count) {
        size_t column = (size_t)(out->str + out->len - strrchr(out->str, '\n'));
        g_string_append(out, column + strlen(state) > LINE_WIDTH - 10 && *lead == ',' ? ",\n    "
                                                                                      : lead);
        append_safe(out, "%s (%lld)", state, json_integer_value(count));
        lead = ", ";
    }
    g_string_append(out, json_object_size(states) ? "\n" : "");
}

static void append_machine(GString *out, const json_t *machine, const hpt_style_sheet *style)
{
    json_int_t runs = hpt_json_int(machine, "/runs"), steps = hpt_json_int(machine, "/steps");
    append_safe(out, "%s: %lld run%s, %lld step%s", hpt_json_text(machine, "/machine"), runs,
                hpt_plural(runs), steps, hpt_plural(steps));
    if (hpt_json_int(machine, "/races"))
        append_safe(out, ", %lld race%s", hpt_json_int(machine, "/races"),
                    hpt_plural(hpt_json_int(machine, "/races")));
    if (hpt_json_int(machine, "/inconclusive"))
        append_safe(out, ", %lld inconclusive", hpt_json_int(machine, "/inconclusive"));
    g_string_append_c(out, '\n');
    if (!steps)
        return;

    const json_t *rules = json_object_get(machine, "rules"), *rule;
    size_t i;
    int width = 0;
    json_array_foreach (rules, i, rule)
        width = MAX(width, (int)strlen(hpt_json_text(rule, "/rule")));
    g_string_append_printf(out, "  %-*s %8s %10s\n", width, "", "ran", "succeeded");
    json_array_foreach (rules, i, rule) {
        append_safe(out, "  %-*s %8lld %10lld", width, hpt_json_text(rule, "/rule"),
                    hpt_json_int(rule, "/ran"), hpt_json_int(rule, "/succeeded"));
        if (!hpt_text_is(rule, "/status", "passed"))
            hpt_append_status(g_string_append(out, "  "), hpt_json_text(rule, "/status"), 0, style);
        g_string_append_c(out, '\n');
    }
    append_states(out, json_object_get(machine, "states"));
}

static void append_families(GString *out, const json_t *operations)
{
    json_auto_t *families = json_object();
    json_t *operation, *members;
    const char *name;
    size_t i;
    int width = 0;
    json_array_foreach (operations, i, operation) {
        g_autofree char *family = g_strjoin(" ", hpt_json_text(operation, "/service"),
                                            hpt_json_text(operation, "/family"), NULL);
        json_array_append(hpt_array_under(families, family), operation);
        width = MAX(width, (int)strlen(family));
    }
    if (!width)
        return;
    g_string_append_printf(out, "%-*s", width, "");
    for (size_t s = 0; s < HPT_STATUSES; s++)
        g_string_append_printf(out, " %9s", hpt_statuses[s]);
    json_object_foreach (families, name, members) {
        append_safe(g_string_append_c(out, '\n'), "%-*s", width, name);
        for (size_t s = 0; s < HPT_STATUSES; s++) {
            json_int_t count = hpt_count_status(members, hpt_statuses[s]);
            g_string_append_printf(out, count ? " %9lld" : "         -", count);
        }
    }
    g_string_append(out, "\n\n");
}

static void append_share(GString *out, const json_t *share)
{
    json_int_t right = hpt_json_int(share, "/0"), all = hpt_json_int(share, "/1");
    g_autofree char *text =
        all ? g_strdup_printf("%lld/%lld %3lld%%", right, all, 100 * right / all) : g_strdup("-");
    g_string_append_printf(out, " %18s", text);
}

static void append_declarations(GString *out, const json_t *services)
{
    if (!services)
        return;
    g_string_append_printf(out, "%-12s %10s %18s %18s %18s %18s\n", "", "operations",
                           "handlers declared", "names right", "locations right",
                           "constraints tested");
    for (size_t i = 0; i < json_array_size(services); i++) {
        const json_t *service = json_array_get(services, i);
        append_safe(out, "%-12s %10lld", hpt_json_text(service, "/service"),
                    hpt_json_int(service, "/operations"));
        append_share(out, json_object_get(service, "handlers"));
        append_share(out, json_object_get(service, "names"));
        append_share(out, json_object_get(service, "locations"));
        append_share(out, json_object_get(service, "constraints"));
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

/* Files each entry that showed nothing under its status, its fix and its reason. */
static void gather_gaps(json_t *gaps, const json_t *entries, const char *name_at)
{
    json_t *entry;
    size_t i;
    json_array_foreach (entries, i, entry) {
        json_t *fixes = json_object_get(gaps, hpt_json_text(entry, "/status"));
        const char *reason = hpt_json_text(entry, "/reason"), *fix = hpt_json_text(entry, "/fix");
        if (!fixes)
            continue;
        if (!*fix && g_str_equal(reason, HPT_NEVER_RAN))
            fix = "raise --examples or --max-time, so that some run gets to it";
        json_object_update_missing_new(fixes, json_pack("{s:{}}", fix));
        reason = *reason ? reason : "tried, and never succeeded";
        json_t *reasons = json_object_get(fixes, fix);
        json_object_update_missing_new(reasons, json_pack("{s:{}}", reason));
        json_object_set_new(json_object_get(reasons, reason), hpt_json_text(entry, name_at),
                            json_true());
    }
}

/* In a campaign it is the rules that say why an operation failed, but some have no rule. */
static void gather_unsent(json_t *gaps, const json_t *operations)
{
    json_auto_t *unsent = json_array();
    json_t *operation;
    size_t i;
    json_array_foreach (operations, i, operation)
        if (hpt_text_is(operation, "/status", "skipped") &&
            !hpt_text_is(operation, "/reason", HPT_NEVER_RAN))
            json_array_append(unsent, operation);
    gather_gaps(gaps, unsent, "/operation");
}

/* The names are the keys of an object. */
static void append_names(GString *out, json_t *names)
{
    size_t count = json_object_size(names), shown = count > MOST_NAMES + 1 ? MOST_NAMES : count;
    void *name = json_object_iter(names);
    for (size_t i = 0; i < shown; i++, name = json_object_iter_next(names, name))
        append_safe(g_string_append_c(out, '\n'), "%13s%s", "", json_object_iter_key(name));
    g_string_append_printf(out, shown < count ? "\n             and %zu more\n" : "\n",
                           count - shown);
}

/* A cause such as a wrong base URL gets other words from each operation. A few of them will do. */
static void append_cause(GString *out, const char *status, const char *fix, json_t *reasons,
                         const hpt_style_sheet *style)
{
    size_t shown = 0, left_out = 0;
    const char *reason;
    json_t *names;
    json_object_foreach (reasons, reason, names) {
        if (*fix && shown++ >= MOST_REASONS) {
            left_out += json_object_size(names);
            continue;
        }
        hpt_append_status(out, status, 11, style);
        append_safe(out, "%s", reason);
        append_names(out, names);
    }
    if (left_out)
        g_string_append_printf(out, "%11sand %zu more, in report.json\n", "", left_out);
    if (*fix) {
        append_safe(out, "%11sfix: %s", "", fix);
        g_string_append_c(out, '\n');
    }
}

static void append_gaps(GString *out, json_t *gaps, const hpt_style_sheet *style)
{
    const char *status, *fix;
    json_t *fixes, *reasons;
    json_object_foreach (gaps, status, fixes)
        json_object_foreach (fixes, fix, reasons)
            append_cause(out, status, fix, reasons, style);
}

/* A line for each of the first `most` entries. `template` is for hpt_fill(). */
static void append_lines(GString *out, const char *status, const char *template,
                         const json_t *entries, size_t most, const hpt_style_sheet *style)
{
    for (size_t i = 0; i < MIN(json_array_size(entries), most); i++) {
        const json_t *entry = json_array_get(entries, i);
        hpt_append_status(out, status, 11, style);
        hpt_fill(out, template, entry, shortened);
        hpt_fill(out, hpt_json_int(entry, "/count") > 1 ? " ({/count} times)\n" : "\n", entry,
                 shortened);
    }
    if (json_array_size(entries) > most)
        g_string_append_printf(out, "%11sand %zu more, in report.json\n", "",
                               json_array_size(entries) - most);
}

static void append_baseline(GString *out, const json_t *report, const hpt_style_sheet *style)
{
    const json_t *baseline = json_object_get(report, "baseline");
    /* What one shard does not meet, another may. */
    const json_t *gone =
        json_object_get(report, "shard") ? NULL : json_object_get(baseline, "gone");
    json_auto_t *used = hpt_report_mutes_used(report), *unused = hpt_report_mutes_unused(report);
    const json_t *entry;
    json_int_t muted = 0;
    size_t i;
    json_array_foreach (json_object_get(baseline, "muted"), i, entry)
        muted += !json_object_get(entry, "mute");
    append_lines(out, "muted", "{/signature}, {/ending}: {/reason}", used, MOST_WARNINGS, style);
    append_lines(
        out, "unused",
        "the mute of \"{/signature}\" matched nothing; remove it if its fault is fixed: {/reason}",
        unused, MOST_WARNINGS, style);
    if (muted) {
        hpt_append_status(out, "muted", 11, style);
        g_string_append_printf(out, "%lld signature%s of the baseline\n", muted, hpt_plural(muted));
    }
    append_lines(out, "gone", "{} (in the baseline; it no longer occurs)", gone, MOST_WARNINGS,
                 style);
}

static void append_learning(GString *out, const json_t *report, const hpt_style_sheet *style)
{
    const json_t *learning = json_object_get(report, "learning");
    if (!json_is_object(learning))
        return;
    json_int_t requests = hpt_json_int(learning, "/requests");
    hpt_append_status(out, "learning", 11, style);
    const json_t *departures = json_object_get(learning, "departures");
    if (departures)
        append_safe(out, "%lld assumptions are settled, and %zu of them differ from the catalog; ",
                    hpt_json_int(learning, "/accepted"), json_object_size(departures));
    else if (json_object_get(learning, "accepted"))
        append_safe(out, "%lld of %lld operations accepted a request; ",
                    hpt_json_int(learning, "/accepted"),
                    hpt_json_int(learning, "/accepted") +
                        (json_int_t)json_array_size(json_object_get(learning, "refused")));
    append_safe(out, "%lld request%s, %.1f s%s", requests, hpt_plural(requests),
                hpt_number(learning, "seconds"),
                json_is_false(json_object_get(learning, "complete")) ? ", not complete" : "");
    const char *file = hpt_json_text(learning, "/file");
    g_autofree char *path = g_build_filename(hpt_json_text(report, "/out"), file, NULL);
    if (*file)
        append_safe(out, "; saved as %s", path);
    g_string_append_c(out, '\n');
}

static void append_coverage(GString *out, hpt_share share, const char *noun, const char *verb)
{
    if (share.of)
        g_string_append_printf(out, ", %lld of %lld %s%s %s", share.part, share.of, noun,
                               hpt_plural(share.of), verb);
}

static void append_totals(GString *out, const json_t *report, const hpt_style_sheet *style)
{
    json_int_t findings = (json_int_t)json_array_size(json_object_get(report, "findings"));
    json_int_t questions = (json_int_t)json_array_size(json_object_get(report, "questions"));
    json_int_t requests = hpt_json_int(report, "/requests"),
               creations =
                   hpt_json_int(report, "/creations") + hpt_json_int(report, "/shrink_creations");
    json_auto_t *objections = hpt_report_objections(report), *reasons = hpt_json_sorted(objections);
    hpt_coverage coverage = hpt_report_coverage(report);
    bool interrupted = json_is_true(json_object_get(report, "interrupted"));
    append_lines(out, "FAILED", "{}", reasons, G_MAXSIZE, style);
    hpt_append_status(out,
                      findings || json_array_size(reasons) ? "FAILED"
                      : interrupted                        ? "interrupted"
                      : hpt_report_shortfall(report)       ? "nothing was tested"
                                                           : hpt_report_verdict(report),
                      0, style);
    g_string_append_printf(out, ": %lld finding%s", findings, hpt_plural(findings));
    if (findings && json_is_true(json_object_get(report, "warn_only")))
        g_string_append(out, " (--warn-only)");
    if (questions)
        g_string_append_printf(out, ", %lld question%s", questions, hpt_plural(questions));
    append_coverage(out, coverage.traces, "trace", "run");
    append_coverage(out, coverage.machines, "machine", "tested");
    append_coverage(out, coverage.rules, "rule", "succeeded");
    if (!hpt_text_is(report, "/command", "learn"))
        append_coverage(out, coverage.operations, "operation", "reached");
    if (requests)
        g_string_append_printf(out, ", %lld request%s", requests, hpt_plural(requests));
    /* There nothing is billed. --label may have renamed the target. */
    if (creations && !hpt_replays_in_sandbox(hpt_json_text(report, "/replay")))
        g_string_append_printf(out, ", %lld billed creation%s", creations, hpt_plural(creations));
    g_string_append_printf(out, ", %.1f s, seed %lld\n", hpt_number(report, "seconds"),
                           hpt_json_int(report, "/seed"));
}

char *hpt_summary(const json_t *report, const hpt_style_sheet *style)
{
    GString *out = g_string_new(NULL);
    json_auto_t *gaps = json_pack("{s:{}, s:{}}", "skipped", "unreached");
    const json_t *machines = json_object_get(report, "machines"),
                 *operations = json_object_get(report, "operations");
    const json_t *traces = json_object_get(report, "traces"), *machine;
    size_t i;
    append_declarations(out, json_object_get(report, "declarations"));
    json_array_foreach (machines, i, machine) {
        append_machine(out, machine, style);
        gather_gaps(gaps, json_object_get(machine, "rules"), "/rule");
    }
    if (json_array_size(machines)) {
        g_string_append_c(out, '\n');
        gather_unsent(gaps, operations);
    } else if (hpt_text_is(report, "/command", "learn")) {
        append_lines(out, "unreached", "{}", hpt_json_at(report, "/learning/refused"),
                     MOST_WARNINGS, style);
    } else if (!traces) {
        append_families(out, operations);
        gather_gaps(gaps, operations, "/operation");
    }
    if (style->quiet)
        g_string_truncate(out, 0);
    append_learning(out, report, style);
    if (style->fails_fast && json_array_size(json_object_get(report, "findings"))) {
        hpt_append_status(out, "stopped", 11, style);
        g_string_append(out,
                        "at the first finding, as --fail-fast asks, so the rest is untested\n");
    } else {
        append_gaps(out, gaps, style);
    }
    append_lines(out, "warning", "{/message}", json_object_get(report, "warnings"), MOST_WARNINGS,
                 style);
    append_lines(out, "LEAKED", "{}", json_object_get(report, "leaks"), MOST_LEAKS, style);
    if (json_array_size(json_object_get(report, "leaks")))
        g_string_append_printf(out,
                               "%11sfix: what leaked may still be on the service; try `sweep` with "
                               "the same options, or delete it by hand\n",
                               "");
    append_baseline(out, report, style);
    append_totals(out, report, style);
    return g_string_free(out, FALSE);
}
