#include "machines/audit/audit.h"
#include "cli/cli.h"
#include "engine/findings/finding.h"
#include "openapi/document/route_table.h"
#include "openapi/lint/lint.h"
#include "report/error_shapes.h"

/* A round of negative tests stands for ten examples, and has about twenty requests. */
#define REQUESTS_PER_EXAMPLE 2

/* A default URL is no target: someone must have said where to send requests. */
static bool is_target(const hpt_service *service)
{
    const hpt_settings *settings = &service->client->settings;
    if (hpt_service_is_api(service))
        return service->url;
    return hpt_settings_variable(settings, service->kind->url_variable) ||
           json_object_get(service->settings, "url") ||
           (service->url && hpt_settings_text(settings, "HIPPOTHESIS_ENV", "/environment"));
}

static bool fetch_sandbox_routes(const hpt_stack *stack, hpt_service *service, GError **error)
{
    const char *status =
        hpt_settings_variable(&service->client->settings, stack->sandbox.url_variable);
    g_autofree char *path = g_strdup_printf("/_sandbox/routes/%s.csv", service->name);
    g_autofree char *url = g_uri_resolve_relative(status, path, G_URI_FLAGS_NONE, error);
    g_autofree char *text = url ? hpt_service_fetch(url, service, error) : NULL;
    service->mounted = text ? hpt_routes_parse(text, url, error) : NULL;
    return service->mounted;
}

static bool meet_targets(hpt_cli *cli, GError **error)
{
    const hpt_service *api = hpt_client_api(cli->client);
    if (api && !api->document)
        return hpt_refuse(error, "audit needs the API's document; give it with --spec");
    for (guint i = 0; !api && i < cli->client->services->len; i++) {
        hpt_service *service = cli->client->services->pdata[i];
        if (is_target(service))
            hpt_service_unready(service, NULL);
        if (cli->sandbox && service->live &&
            !fetch_sandbox_routes(cli->program->stack, service, error))
            return false;
    }
    return true;
}

typedef struct chooser {
    const hpt_selection *selection;
    hpt_service *service;
} chooser;

/* An operation of a live document also goes by the id and family that the catalog gives it. */
static bool is_selected(const hpt_operation *operation, void *data)
{
    const chooser *self = data;
    const hpt_route *known = hpt_route_at(self->service, operation);
    return hpt_selection_has(self->selection,
                             known ? known : hpt_route_of(self->service, operation));
}

/* Returns the service's row of the summary (new). */
static json_t *audit_declarations(hpt_cli *cli, hpt_service *service)
{
    bool declares = service->live && !hpt_document_is_observed(service->live);
    hpt_lint_subject subject = {declares ? service->live : service->document, service->mounted,
                                service->url, is_selected, &(chooser){cli->selection, service}};
    json_t *result = hpt_lint(&subject), *diagnostic;
    size_t i;
    json_array_foreach (json_object_get(result, "diagnostics"), i, diagnostic) {
        json_object_set_new(diagnostic, "service", json_string(service->name));
        bool warning = json_object_del(diagnostic, "warning") == 0;
        (warning ? hpt_finding_diagnostic : hpt_finding_state)(cli->session, diagnostic);
    }
    for (i = 0; service->mounted && i < service->mounted->warnings->len; i++)
        hpt_session_warn(cli->session, "%s: %s", service->mounted->source,
                         (char *)service->mounted->warnings->pdata[i]);
    g_autofree char *source = g_utf8_make_valid(subject.document->source, -1);
    json_object_del(result, "diagnostics");
    json_object_update_new(result,
                           json_pack("{s:s, s:s}", "service", service->name, "document", source));
    return result;
}

static const hpt_machine *auditor_of(hpt_cli *cli, hpt_route *route, GError **error)
{
    const hpt_setup *setup = route ? hpt_setup_of(hpt_cli_setups(cli), route, error) : NULL;
    return setup ? hpt_cli_keep(cli, hpt_auditor_new(setup), (GDestroyNotify)hpt_auditor_free)
                 : NULL;
}

const hpt_machine *hpt_cli_saved_auditor(hpt_cli *cli, const char *name, const json_t *definition,
                                         GError **error)
{
    return auditor_of(
        cli, hpt_setups_route(hpt_cli_setups(cli), cli->client, name, definition, error), error);
}

/* A route that only the route table has declares nothing to enforce. */
static GPtrArray *audited_routes(const hpt_cli *cli)
{
    GPtrArray *routes = g_ptr_array_new();
    for (guint i = 0; i < cli->routes->len; i++) {
        hpt_route *route = cli->routes->pdata[i];
        if (is_target(route->service) && route->operation->document != route->service->mounted)
            g_ptr_array_add(routes, route);
    }
    return routes;
}

static bool add_books(hpt_cli *cli, const GPtrArray *routes, GPtrArray *books, GError **error)
{
    for (guint i = 0; i < routes->len; i++) {
        const hpt_machine *machine = auditor_of(cli, routes->pdata[i], error);
        hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
        if (!book)
            return false;
        g_ptr_array_add(books, book);
    }
    return true;
}

static int run(hpt_cli *cli, GError **error)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    if (!hpt_cli_open(cli, true, error) || !hpt_cli_begin(cli, error) ||
        !meet_targets(cli, error) || !hpt_cli_select(cli, false, error))
        return HPT_EXIT_USAGE;
    g_autoptr(GPtrArray) routes = audited_routes(cli);
    if (!hpt_cli_forecast_operations(cli, routes, REQUESTS_PER_EXAMPLE))
        return HPT_EXIT_CLEAN;
    if (!hpt_cli_learn(cli, HPT_LEARN_FOR_AUDIT, error) || !add_books(cli, routes, books, error))
        return HPT_EXIT_USAGE;
    json_t *rows = json_array();
    for (guint i = 0; i < cli->client->services->len; i++) {
        hpt_service *service = cli->client->services->pdata[i];
        /* One shard checks a service's declarations, and each counts the constraints it tested. */
        if (hpt_selection_has_service(cli->selection, service))
            json_array_append_new(rows, hpt_cli_in_shard(cli, i)
                                            ? audit_declarations(cli, service)
                                            : json_pack("{s:s}", "service", service->name));
    }
    hpt_audited audited =
        hpt_audit_live(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    hpt_cli_follow_faults(cli);
    json_auto_t *tested = audited.constraints, *shapes = audited.error_shapes;
    /* A shard leaves the comparison to `merge`. */
    json_auto_t *unusual = cli->flags.shard.of ? NULL : hpt_unusual_errors(shapes);
    size_t i;
    json_t *row;
    json_array_foreach (unusual, i, row)
        hpt_finding_diagnostic(cli->session, row);
    json_array_foreach (rows, i, row)
        json_object_set(row, "constraints",
                        json_object_get(tested, hpt_json_text(row, "/service")));
    return hpt_cli_finish(cli, json_pack("{s:o, s:O*}", "declarations", rows, "error_shapes",
                                         unusual ? NULL : shapes));
}

const hpt_command hpt_audit_command = {
    "audit",
    NULL,
    "look for flaws in the document, and for invalid requests that are accepted",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_SERVICES,
    .run = run,
    .about = "Without --url it only reads the document. With --url it also breaks each declared "
             "constraint in turn, and expects a refusal.",
    .unlisted = "steps",
    .example =
        "--spec openapi.yaml --url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\"",
    .sandbox_example = "--sandbox --validation off",
};
