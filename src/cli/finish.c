/* The start and the end of a command that tests something. */
#include "cli/cli.h"
#include "cli/loading_limit.h"
#include "cli/monitor.h"
#include "cli/scripts.h"
#include "cli/signals.h"
#include "clients/http/shapes.h"
#include "engine/run/leases.h"
#include "machines/laws/tally.h"
#include "machines/learn/lessons.h"
#include "report/cases.h"
#include "report/report.h"
#include "report/signatures.h"
#include "report/verdict.h"
#include "report/views.h"
#include "resources/cleanup/cleanup.h"
#include "util/file.h"
#include "util/json_edit.h"

/* report.json comes last, so that it has the errors of the others and marks a whole folder. */
static const struct {
    const char *name;
    char *(*text)(const json_t *report);
} views[] = {
    {"signatures.csv", hpt_signatures_csv}, {"results.csv", hpt_results_csv},
    {"junit.xml", hpt_junit_xml},           {"summary.md", hpt_summary_md},
    {"metrics.prom", hpt_metrics},          {"report.html", hpt_report_html},
    {"report.json", hpt_json_pretty},
};

bool hpt_cli_begin(hpt_cli *cli, GError **error)
{
    hpt_signals_catch(cli->session);
    /* Its thread reads `began`, and the wait is no part of --max-time. */
    hpt_loading_limit_end(cli->session, g_steal_pointer(&cli->loading_limit));
    if (cli->flags.wait > 0 && !cli->program->stack->wait(cli->client, cli->flags.wait, error))
        return false;
    cli->session->began = hpt_session_now(cli->session);
    cli->loading_limit = hpt_loading_limit_start(cli->session);
    return true;
}

/* A folder that cannot be written to is reported once, for the views. */
static void write_scripts(const hpt_cli *cli, const json_t *report)
{
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        hpt_save_script(json_array_get(findings, i), hpt_cli_out(cli), NULL);
}

static void write_views(const hpt_cli *cli, json_t *report)
{
    json_t *errors = json_object_get(report, "errors");
    write_scripts(cli, report);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        hpt_set_text(report, "verdict", hpt_report_verdict(report));
        g_autofree char *path = g_build_filename(hpt_cli_out(cli), views[i].name, NULL);
        g_autofree char *text = views[i].text(report);
        g_autoptr(GError) error = NULL;
        if (hpt_file_write(path, text, &error))
            continue;
        g_autofree char *valid = g_utf8_make_valid(error->message, -1);
        json_auto_t *message = json_string(valid);
        if (!hpt_json_contains(errors, message))
            json_array_append(errors, message);
    }
}

static int exit_status(const json_t *report)
{
    json_auto_t *objections = hpt_report_objections(report);
    if (hpt_json_at(report, "/errors/0"))
        return HPT_EXIT_USAGE;
    if (json_object_size(objections) ||
        (hpt_json_at(report, "/findings/0") && !json_is_true(json_object_get(report, "warn_only"))))
        return HPT_EXIT_FINDINGS;
    if (hpt_signal_caught())
        return 128 + hpt_signal_caught();
    return json_object_get(report, "untested") ? HPT_EXIT_UNTESTED : HPT_EXIT_CLEAN;
}

static void print_questions(const hpt_cli *cli, const json_t *report)
{
    hpt_style_sheet style = cli->terminal.style;
    style.out = hpt_cli_out(cli);
    if (json_object_get(report, "merged"))
        style.replay = hpt_report_style(report).replay;
    const json_t *question;
    size_t i;
    json_array_foreach (json_object_get(report, "questions"), i, question) {
        g_autofree char *story = hpt_question_story(question, &style);
        hpt_say("%s\n", story);
    }
}

/* The totals follow what goes to stderr, so that they are the last line of a joint log too. */
static void print_summary(const hpt_cli *cli, const json_t *report)
{
    g_autofree char *summary =
        cli->command->tests_nothing ? g_strdup("") : hpt_summary(report, &cli->terminal.style);
    const char *end = g_strrstr_len(summary, MAX((gssize)strlen(summary) - 1, 0), "\n"),
               *totals = end ? end + 1 : summary;
    const json_t *errors = json_object_get(report, "errors");
    hpt_say("%.*s", (int)(totals - summary), summary);
    for (size_t i = 0; i < json_array_size(errors); i++)
        hpt_complain("%s: %s", cli->program->name, json_string_value(json_array_get(errors, i)));
    if (json_object_get(report, "untested"))
        hpt_complain("%s: %s", cli->program->name, hpt_json_text(report, "/untested"));
    hpt_say("%s", totals);
}

int hpt_cli_publish(hpt_cli *cli, json_t *report)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *finished = g_date_time_format(now, "%FT%TZ");
    hpt_set_text(report, "version", PACKAGE_VERSION);
    hpt_set_text(report, "finished", finished);
    hpt_set_text(report, "out", hpt_cli_out(cli));
    hpt_set_text(report, "target", cli->flags.label);
    if (cli->flags.warn_only)
        json_object_set_new(report, "warn_only", json_true());
    for (char **word = cli->flags.fail_on; word && *word; word++)
        hpt_add_once(hpt_array_under(report, "fail_on"), json_string(*word));

    /* The files first: a CI system that has sent SIGTERM will not wait for a slow webhook. */
    write_views(cli, report);
    json_auto_t *troubles = cli->command->tests_nothing ? NULL : hpt_monitor(&cli->flags, report);
    json_t *warnings = json_object_get(report, "warnings"),
           *errors = json_object_get(report, "errors");
    for (size_t i = 0; i < json_array_size(troubles); i++)
        json_array_insert_new(
            warnings, i,
            json_pack("{s:O, s:i}", "message", json_array_get(troubles, i), "count", 1));
    if (json_array_size(troubles) && !json_array_size(errors))
        write_views(cli, report);

    print_questions(cli, report);
    print_summary(cli, report);
    return exit_status(report);
}

/* What to call the target (new). No port is in it, since test servers change theirs. */
static char *target_name(const hpt_cli *cli)
{
    const hpt_service *api = hpt_client_api(cli->client);
    char *host = NULL;
    if (api && api->url)
        g_uri_split_network(api->url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
    return host ? host
                : g_strdup(cli->sandbox ? "sandbox"
                           : api        ? cli->program->stack ? "document" : "in-process"
                                        : hpt_settings_environment(&cli->client->settings, NULL));
}

void hpt_cli_clean_up(hpt_cli *cli)
{
    if (cli->setups)
        hpt_pool_clean_up(cli->setups->pool);
    hpt_leases_end(cli->session);
    hpt_cleanup_session(cli->client);
}

int hpt_cli_finish(hpt_cli *cli, json_t *extra)
{
    hpt_cli_clean_up(cli);
    hpt_shapes_tell(cli->client);
    const hpt_fraction *shard = &cli->flags.shard;
    json_auto_t *facts = json_pack("{s:s, s:b, s:b, s:o*}", "command", cli->command->name,
                                   "interrupted", hpt_signal_caught(), "warn_only", false, "shard",
                                   shard->of ? json_pack("[i, i]", shard->part, shard->of) : NULL);
    g_autofree char *untested = hpt_client_untested(cli->client), *target = target_name(cli),
                    *absent = hpt_client_absent(cli->client);
    hpt_set_text(facts, "target", target);
    hpt_set_text(facts, "untested", untested);
    hpt_set_text(facts, "absent", absent);
    hpt_set_text(facts, "replay", cli->replay_command);
    hpt_set_text(facts, "script_variables", cli->script_variables);
    json_object_set_new(facts, "learning",
                        cli->lessons ? hpt_cli_learning_report(cli) : hpt_cli_settling_report(cli));
    json_object_set_new(facts, "lifecycles",
                        cli->lessons ? hpt_lessons_lifecycles(cli->lessons) : NULL);
    json_object_set_new(facts, "business_rules", hpt_cli_business_report(cli));
    json_object_update_new(facts, extra);
    json_auto_t *report = hpt_report_new(cli->session);
    json_object_update_new(report, hpt_session_redact_ours(cli->session, facts));
    json_object_set_new(report, "laws", hpt_laws_tally(cli->session));
    if (!cli->command->tests_nothing)
        hpt_report_judge(report);
    return hpt_cli_publish(cli, report);
}
