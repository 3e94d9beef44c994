#include "cli/cli.h"
#include "clients/http/readiness.h"
#include "engine/findings/campaign.h"
#include "engine/findings/finding.h"
#include "engine/run/budget.h"
#include "engine/run/leases.h"
#include "machines/compare/comparer.h"
#include "machines/compare/difference.h"
#include "machines/laws/law.h"
#include "machines/learn/lessons.h"
#include "machines/stateless/pool.h"
#include "resources/cleanup/cleanup.h"
#include "util/json_edit.h"

/* The reference still has to play the runs that --max-time ended on the target. */
#define GRACE_SECONDS 20

static bool is_sent_by(const GPtrArray *books, const hpt_operation *operation)
{
    for (guint i = 0; i < books->len; i++) {
        const hpt_machine *machine = ((hpt_rulebook *)books->pdata[i])->machine;
        for (size_t at = 0; at < machine->rule_count; at++) {
            const hpt_rule_data *data = machine->rules[at].data;
            if (data->part.operation == operation || data->instead == operation)
                return true;
        }
    }
    return false;
}

/* The inferred machines send no optional parameter, and nothing that is outside a resource. */
static bool add_exercisers(hpt_cli *cli, const GPtrArray *inferred, GPtrArray *books,
                           GError **error)
{
    bool is_wanted = cli->routes && hpt_client_api(cli->client) && !cli->flags.machines;
    for (guint i = 0; is_wanted && i < cli->routes->len; i++) {
        hpt_route *route = cli->routes->pdata[i];
        if (!hpt_operation_only_reads(route->operation) && is_sent_by(inferred, route->operation))
            continue;
        const hpt_setup *setup = hpt_setup_of(hpt_cli_setups(cli), route, error);
        if (!setup)
            return false;
        if (setup->skip || setup->expensive)
            continue;
        hpt_rulebook *book = hpt_cli_book(cli, hpt_cli_exerciser(cli, route, error), error);
        if (!book)
            return false;
        g_ptr_array_add(books, book);
    }
    return true;
}

/* A rule for a route that has left a service's document is skipped, and would never differ. */
static void find_lost_routes(hpt_cli *cli)
{
    const GPtrArray *routes = hpt_client_api(cli->client) ? NULL : cli->reference->routes;
    for (guint i = 0; routes && i < routes->len; i++) {
        const hpt_route *theirs = routes->pdata[i];
        hpt_service *service = hpt_client_service(cli->client, theirs->service->name);
        const hpt_route *ours = hpt_route_named(service, theirs->name);
        if (!ours || !hpt_service_lists_routes(service) ||
            !hpt_service_lists_routes(theirs->service) || !hpt_route_mounted(theirs) ||
            hpt_route_mounted(ours))
            continue;
        g_autofree char *subject = g_strconcat(theirs->live.label, " is missing", NULL),
                        *signature = hpt_regression_signature(subject, NULL);
        json_auto_t *divergence = json_pack(
            "{s:s, s:s, s:s, s:s, s:o}", "signature", signature, "check",
            hpt_check_name(HPT_CHECK_REGRESSION), "operation", theirs->live.label, "service",
            service->name, "message",
            json_sprintf("%s is in the reference's document of %s, and not in the target's",
                         theirs->live.label, service->name));
        hpt_finding_state(cli->session, divergence);
    }
}

/* Both sides are sent the same steps, so the target gets no more creations than are left there. */
static void settle(hpt_cli *cli, unsigned creations)
{
    hpt_cli *reference = cli->reference;
    hpt_cli_settle(reference, creations);
    json_object_update(cli->assumptions, reference->assumptions);
    if (!cli->sandbox && !reference->sandbox)
        json_object_update(cli->deadlines, reference->deadlines);
    for (unsigned i = hpt_budget_spent(reference->session, HPT_PHASE_EXPLORING); i > 0; i--)
        hpt_budget_take(cli->session, HPT_PHASE_EXPLORING);
}

/* Learns from the reference, and gives its session a rulebook for each of the target's machines. */
static bool prepare_reference(hpt_cli *cli, GError **error)
{
    hpt_cli *reference = cli->reference;
    g_autoptr(GPtrArray) inferred = g_ptr_array_new(), others = g_ptr_array_new();
    reference->session->began = cli->session->began;
    g_atomic_int_set(&cli->session->loaded, true);
    if (!hpt_cli_inferred_books(reference, inferred, error) ||
        !add_exercisers(reference, inferred, others, error))
        return false;
    if (reference->lessons)
        hpt_client_api(cli->client)->learned = reference->lessons->settings;
    hpt_leases_allow(reference->session, reference->session->options.max_creates);
    return true;
}

static void add_line(hpt_cli *cli, json_t *list, const char *text)
{
    g_autofree char *line = g_strconcat("on the reference: ", text, NULL);
    hpt_results_append(cli->session->results, list, json_string(line));
}

static void take_results(hpt_cli *cli)
{
    const hpt_results *ours = cli->session->results, *theirs = cli->reference->session->results;
    const char *warning;
    json_t *each;
    size_t i;
    json_array_foreach (theirs->leaks, i, each)
        add_line(cli, ours->leaks, json_string_value(each));
    json_array_foreach (theirs->errors, i, each)
        add_line(cli, ours->errors, json_string_value(each));
    json_object_foreach (theirs->warnings, warning, each)
        if (!json_object_get(ours->warnings, warning) &&
            !g_str_has_prefix(warning, "while learning"))
            hpt_session_warn(cli->session, "on the reference: %s", warning);
}

/* Why the run shows nothing (new), or NULL. What is wrong with the target is told elsewhere. */
static char *why_untested(hpt_cli *cli, hpt_comparer *comparer, const json_t *counts)
{
    g_autofree char *own = hpt_client_untested(cli->client),
                    *obstacle = hpt_comparer_obstacle(comparer),
                    *refusal = hpt_client_untested(cli->reference->client),
                    *lack = hpt_client_absent(cli->reference->client),
                    *own_lack = hpt_client_absent(cli->client);
    const char *reason = refusal ? refusal : own_lack ? NULL : lack;
    g_autofree char *clean =
        reason ? hpt_session_redact_text(cli->reference->session, reason) : NULL;
    if (own || obstacle)
        return own ? NULL : g_steal_pointer(&obstacle);
    if (clean)
        return g_strconcat("the reference: ", clean, NULL);
    if (hpt_json_int(counts, "/responses") || hpt_session_stopped(cli->session) ||
        cli->flags.shard.of)
        return NULL;
    return g_strconcat("nothing was compared: ",
                       own_lack ? own_lack : "no request was answered by both sides", NULL);
}

static int finish(hpt_cli *cli, hpt_comparer *comparer)
{
    hpt_cli *reference = cli->reference;
    if (reference->setups)
        hpt_pool_clean_up(reference->setups->pool);
    hpt_leases_end(reference->session);
    hpt_cleanup_session(reference->client);
    json_auto_t *learning = reference->lessons ? hpt_cli_learning_report(reference)
                                               : hpt_cli_settling_report(reference);
    take_results(cli);
    json_t *counts = hpt_comparer_report(comparer),
           *extra =
               json_pack("{s:o, s:o*}", "comparison", counts, "learning",
                         learning ? hpt_session_redact_ours(reference->session, learning) : NULL);
    g_autofree char *untested = why_untested(cli, comparer, counts);
    hpt_set_text(extra, "untested", untested);
    size_t left_out = json_object_size(json_object_get(counts, "left_out"));
    json_int_t responses = hpt_json_int(counts, "/responses");
    hpt_say("Compared %lld response%s with the reference's.", responses, hpt_plural(responses));
    if (left_out)
        hpt_say(" %zu place%s in them varied for other reasons; report.json lists %s.", left_out,
                hpt_plural((json_int_t)left_out), left_out == 1 ? "it" : "them");
    hpt_say("\n\n");
    return hpt_cli_finish(cli, extra);
}

static bool play(hpt_cli *cli, GPtrArray *books, GError **error)
{
    g_autoptr(GPtrArray) inferred = g_ptr_array_new();
    hpt_options *options = &cli->reference->session->options;
    options->max_seconds += options->max_seconds ? GRACE_SECONDS : 0;
    if (!hpt_cli_inferred_books(cli, inferred, error))
        return false;
    g_ptr_array_extend(books, inferred, NULL, NULL);
    if (!add_exercisers(cli, inferred, books, error))
        return false;
    if (!books->len)
        return hpt_refuse(error, "the document has no operation that may be sent; see `list "
                                 "operations`, or pass --disposable");
    find_lost_routes(cli);
    hpt_cli_play_openings(cli, cli->reference->lessons, inferred);
    hpt_campaign(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    return true;
}

static int run(hpt_cli *cli, GError **error)
{
    if (!cli->flags.reference)
        return hpt_refuse(error, "compare needs --reference: the base URL of the deployment to "
                                 "compare with, or a settings file for it");
    /* Concurrent steps may come out either way on either side. */
    cli->flags.races = 0;
    g_autoptr(GPtrArray) books = g_ptr_array_new(), theirs = g_ptr_array_new();
    if (!hpt_cli_open(cli, false, error) || !hpt_cli_own_books(cli, books, error) ||
        !hpt_cli_needs_url(cli, error) || !hpt_cli_open_reference(cli, error) ||
        !hpt_cli_own_books(cli->reference, theirs, error))
        return HPT_EXIT_USAGE;
    unsigned for_learning = hpt_cli_creations_to_settle(cli->reference, theirs);
    if (!hpt_cli_forecast_campaign(cli, books, for_learning))
        return HPT_EXIT_CLEAN;
    hpt_comparer *comparer =
        hpt_cli_keep(cli, hpt_comparer_new(cli->client, cli->reference->client),
                     (GDestroyNotify)hpt_comparer_free);
    if (!hpt_cli_begin(cli, error) || !prepare_reference(cli, error))
        return HPT_EXIT_USAGE;
    if (hpt_cli_settles(cli->reference, theirs))
        settle(cli, for_learning);
    bool is_api = hpt_client_api(cli->client);
    g_autofree char *unready = is_api ? hpt_client_untested(cli->reference->client) : NULL;
    if (!unready && !play(cli, books, error))
        return HPT_EXIT_USAGE;
    return finish(cli, comparer);
}

const hpt_command hpt_compare_command = {
    "compare",
    NULL,
    "send the same steps to two deployments, and report where they differ",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_MACHINES |
        HPT_FLAGS_REFERENCE,
    .run = run,
    .about =
        "Give it the previous build as the reference. It allows for ids, times, lag, noise and "
        "other people's data, and deletes what it creates on both. A new field is a warning; "
        "a changed or missing one is a finding.",
    .unlisted = "races",
    .example = "--spec openapi.yaml --url http://localhost:8080 --reference http://localhost:8081",
    .sandbox_example = "--sandbox --reference sandbox --machine forks --bug fork-shares-configs",
    .own_example = "--url http://localhost:8080 --reference http://localhost:8081",
};
