/* What the machines of a program's own services assume: stating it, learning it, and listing it. */
#include "cli/cli.h"
#include "clients/http/shapes.h"
#include "engine/run/budget.h"
#include "machines/learn/learned_file.h"
#include "util/json_edit.h"

static const char preamble[] =
    "# What Hippothesis has learned of this stack. Review it, commit it, and give it with "
    "--config.\n"
    "# A run then learns only what is not here, and a change of behaviour is a finding.\n"
    "# `hippothesis list assumptions` has the alternatives. What is `unknown` is not checked.\n";

const hpt_machine *hpt_cli_assuming(hpt_cli *cli, const hpt_machine *machine,
                                    const json_t *definition, GError **error)
{
    const hpt_stack *stack = cli->program->stack;
    const json_t *carried = json_object_get(definition, "assumptions");
    if (!machine || !stack)
        return machine;
    if (!stack->assumptions.check(carried, error))
        return NULL;
    json_auto_t *settled =
        json_is_object(carried) ? json_deep_copy(carried) : json_incref(cli->assumptions);
    if (settled != cli->assumptions)
        json_object_update(settled, cli->assumptions);
    return hpt_cli_keep(
        cli, stack->assumptions.machine(machine, settled, cli->client->settings.allow_expensive),
        stack->assumptions.free_machine);
}

/* Half of a small budget stays for the campaign. */
unsigned hpt_cli_settling_cost(const hpt_cli *cli)
{
    unsigned budget = hpt_budget_left(cli->session, HPT_PHASE_EXPLORING);
    bool is_allowed = cli->client->local || cli->client->settings.allow_expensive;
    return is_allowed ? MIN(cli->program->stack->assumptions.cost(cli->assumptions),
                            cli->command == &hpt_learn_command ? budget : budget / 2)
                      : 0;
}

void hpt_cli_settle(hpt_cli *cli, unsigned creations)
{
    hpt_session *session = cli->session;
    uint64_t requests = hpt_results_requests(session->results);
    double start = hpt_session_seconds(session);
    json_auto_t *evidence = json_object(), *settings = cli->program->stack->assumptions.learn(
                                               cli->client, cli->assumptions, creations, evidence);
    json_t *deadlines = json_object_get(settings, "deadlines"),
           *given = json_object_get(cli->file, "deadlines");
    if (json_object_get(given, "default"))
        json_object_clear(deadlines);
    json_object_update(deadlines, given);
    if (!cli->sandbox)
        json_object_update(cli->deadlines, deadlines);
    cli->surveyed = json_pack(
        "{s:O, s:O, s:I, s:f, s:b}", "settings", settings, "evidence", evidence, "requests",
        (json_int_t)(hpt_results_requests(session->results) - requests), "seconds",
        hpt_session_seconds(session) - start, "complete",
        !hpt_session_stopped(session) && !hpt_session_time_is_up(session, HPT_PHASE_EXPLORING));
}

/* The file is whole by itself, so it has what the settings stated too. */
static char *learned_file(hpt_cli *cli)
{
    json_auto_t *settings = json_pack("{s:O}", "assumptions", cli->assumptions),
                *shapes = hpt_shapes_learned(cli->client);
    hpt_copy_fields(settings, cli->file, "creation_seconds");
    json_object_update(settings, json_object_get(cli->surveyed, "settings"));
    hpt_json_merge(settings, shapes);
    const char *key;
    json_t *section;
    void *next;
    json_object_foreach_safe (settings, next, key, section)
        if (json_is_object(section) && !json_object_size(section))
            json_object_del(settings, key);
    json_auto_t *shown = hpt_session_redact_ours(cli->session, settings),
                *evidence =
                    hpt_session_redact(cli->session, json_object_get(cli->surveyed, "evidence"));
    return hpt_commented_settings(preamble, shown, evidence);
}

json_t *hpt_cli_settling_report(hpt_cli *cli)
{
    bool has_learned = json_object_size(json_object_get(cli->surveyed, "evidence"));
    if (!cli->surveyed || (!has_learned && cli->command != &hpt_learn_command))
        return NULL;
    g_autofree char *text = json_object_size(cli->assumptions) ? learned_file(cli) : NULL;
    json_t *report = hpt_fields(cli->surveyed, "requests seconds complete");
    json_object_update_new(
        report, json_pack("{s:I, s:[], s:o, s:s*}", "accepted",
                          (json_int_t)json_object_size(cli->assumptions), "refused", "departures",
                          cli->program->stack->assumptions.departures(cli->assumptions), "file",
                          text ? hpt_cli_save_learned(cli, text) : NULL));
    return report;
}

bool hpt_cli_list_assumptions(hpt_cli *cli, GError **error)
{
    if (!cli->program->stack)
        return hpt_refuse(error, "this program's machines name no assumptions");
    if (!hpt_cli_open(cli, false, error))
        return false;
    json_auto_t *all = cli->program->stack->assumptions.describe(cli->assumptions);
    json_t *each;
    size_t i;
    json_array_foreach (all, i, each) {
        const json_t *value = json_object_get(each, "value");
        g_auto(GStrv) words = g_strsplit(hpt_json_text(each, "/alternatives"), " ", -1);
        g_autofree char *stated = value ? hpt_json_scalar_text(value) : NULL,
                        *choices = g_strjoinv(", ", words);
        hpt_say("%s%s: %s (%s)\n  about     %s\n  one of    %s, unknown\n  evidence  %s\n",
                i ? "\n" : "", hpt_json_text(each, "/name"),
                stated   ? stated
                : *words ? *words
                         : "catalog",
                stated ? "stated in the settings" : "assumed until it is learned",
                hpt_json_text(each, "/about"), *choices ? choices : "catalog, a value",
                hpt_json_text(each, "/evidence"));
    }
    return true;
}
