/* The learning that a command begins with, and what it does with the lessons. */
#include "cli/cli.h"
#include "clients/http/route.h"
#include "machines/laws/machines.h"
#include "machines/learn/leads.h"
#include "machines/learn/learn.h"
#include "machines/learn/learned_file.h"
#include "machines/stateless/exerciser.h"
#include "util/file.h"
#include "util/json_edit.h"

#define LEARNED_FILE "learned.yaml"
/* Of --max-time, in a command that goes on to test. */
#define TIME_SHARE 0.6

/* The resources (new) of the inferred machines that --machine names, or NULL for all. */
static GStrv resources_named(const hpt_cli *cli)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **name = cli->flags.machines; name && *name; name++)
        if (g_str_has_prefix(*name, HPT_INFERRED_PREFIX))
            g_strv_builder_add(names, *name + strlen(HPT_INFERRED_PREFIX));
    return cli->flags.machines ? g_strv_builder_end(names) : NULL;
}

bool hpt_cli_learn(hpt_cli *cli, hpt_learn_for purpose, GError **error)
{
    hpt_service *api = hpt_client_api(cli->client);
    bool is_all = purpose == HPT_LEARN_ALL;
    if (cli->reference || !api || !api->url || !api->document ||
        (!is_all && json_is_false(json_object_get(api->settings, "learn"))))
        return true;
    g_auto(GStrv) names = resources_named(cli);
    cli->lessons = hpt_cli_keep(
        cli,
        hpt_learn(&(hpt_learning){api, cli->selection, cli->values, purpose != HPT_LEARN_FOR_LAWS,
                                  purpose >= HPT_LEARN_FOR_LAWS, purpose == HPT_LEARN_FOR_AUDIT,
                                  names, is_all ? 1 : TIME_SHARE},
                  error),
        (GDestroyNotify)hpt_lessons_free);
    if (!cli->lessons)
        return false;
    api->learned = cli->lessons->settings;
    if (purpose >= HPT_LEARN_FOR_LAWS)
        hpt_ask_cases(cli->session, cli->lessons);
    if (!cli->lessons->is_complete && cli->session->options.max_seconds &&
        !hpt_session_stopped(cli->session) && !hpt_service_down(api))
        hpt_session_warn(cli->session,
                         "learning ran out of time. Run `learn` once, and give its " LEARNED_FILE
                         " with --config");
    return true;
}

static bool is_in_shard(const hpt_cli *cli, const hpt_route *route)
{
    return cli->stateless ? g_ptr_array_find((GPtrArray *)cli->routes, route, NULL)
                          : hpt_cli_in_shard(cli, 0);
}

void hpt_cli_follow_faults(hpt_cli *cli)
{
    hpt_results *results = cli->session->results;
    for (guint i = 0; cli->lessons && i < cli->lessons->leads->len; i++) {
        const hpt_lead *lead = &g_array_index(cli->lessons->leads, hpt_lead, i);
        hpt_route *route = hpt_route_of(hpt_client_api(cli->client), lead->steps[0].operation);
        if (!lead->with || !is_in_shard(cli, route) ||
            (lead->divergence &&
             hpt_results_knows(results, hpt_json_text(lead->divergence, "/signature"))) ||
            (cli->session->options.fail_fast && hpt_results_have_findings(results)))
            continue;
        const hpt_machine *machine = hpt_cli_exerciser(cli, route, NULL);
        hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, NULL) : NULL;
        if (book)
            hpt_follow_fault(cli->session, lead, book, hpt_exerciser_setup(machine));
    }
}

/* What failed while learning and has not been seen since is not passed over in silence. */
static void warn_of_faults(hpt_cli *cli)
{
    for (guint i = 0; i < cli->lessons->leads->len; i++) {
        const hpt_lead *lead = &g_array_index(cli->lessons->leads, hpt_lead, i);
        if (lead->divergence &&
            is_in_shard(cli, hpt_route_of(hpt_client_api(cli->client), lead->steps[0].operation)) &&
            !hpt_results_knows(cli->session->results,
                               hpt_json_text(lead->divergence, "/signature")))
            hpt_session_warn(cli->session, "while learning, %s",
                             hpt_json_text(lead->divergence, "/message"));
    }
}

const char *hpt_cli_save_learned(hpt_cli *cli, const char *text)
{
    g_autofree char *path = g_build_filename(hpt_cli_out(cli), LEARNED_FILE, NULL);
    g_autoptr(GError) error = NULL;
    if (hpt_file_write(path, text, &error))
        return LEARNED_FILE;
    g_autofree char *valid = g_utf8_make_valid(error->message, -1);
    hpt_results_append(cli->session->results, cli->session->results->errors, json_string(valid));
    return NULL;
}

json_t *hpt_cli_learning_report(hpt_cli *cli)
{
    const hpt_lessons *lessons = cli->lessons;
    warn_of_faults(cli);
    g_autofree char *text =
        hpt_learned_file(cli->session, lessons, hpt_client_api(cli->client)->settings);
    return json_pack(
        "{s:I, s:I, s:O, s:f, s:s*, s:b}", "requests", (json_int_t)lessons->requests, "accepted",
        (json_int_t)lessons->accepted, "refused", lessons->refused, "seconds", lessons->seconds,
        "file", text ? hpt_cli_save_learned(cli, text) : NULL, "complete", lessons->is_complete);
}
