/* Can each service be reached, do the credentials work, and which operations resolve. */
#include "cli/cli.h"
#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/renewal.h"
#include "clients/http/response.h"
#include "clients/http/route_check.h"
#include "util/text.h"

/* How many of its reads may be tried to see whether an API accepts the credential. */
#define MOST_READS 5

typedef struct greeting {
    hpt_cli *cli;
    hpt_service *service;
    GPtrArray *routes; /* its selected ones */
    json_t *checks;    /* what was said, for the report */
    json_t *rebindings;
} greeting;

G_GNUC_PRINTF(3, 4) static void say(greeting *self, const char *status, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    g_autofree char *clean = hpt_session_redact_text(self->cli->session, text);
    hpt_say("  ");
    hpt_say_status(&self->cli->terminal, status, "%s", clean);
    json_array_append_new(self->checks, json_pack("{s:s, s:s, s:s}", "service", self->service->name,
                                                  "status", status, "message", clean));
}

static bool reach(greeting *self)
{
    hpt_service *service = self->service;
    if (!hpt_service_unready(service, NULL) && !service->answered) {
        hpt_route root = {
            service, &root.live, {.id = "", .method = "GET", .path = "/", .label = "GET /"}};
        if (hpt_route_is_excluded(&root))
            return true;
        g_auto(hpt_reply) reply G_GNUC_UNUSED =
            hpt_exchange_housekeeping(&root, NULL, service->headers);
    }
    if (service->down)
        say(self, "down", "%s", service->down);
    else
        say(self, "ok", "it answers at %s", service->url);
    return !service->down;
}

static bool log_in(greeting *self)
{
    const char *failed = self->service->user ? hpt_renewal_start(self->service->user) : NULL;
    if (self->service->user)
        say(self, failed ? "refused" : "ok", "%s", failed ? failed : "the login works");
    return !failed;
}

static void try_credentials(greeting *self)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->routes->len; i++) {
        const hpt_login *login = ((hpt_route *)self->routes->pdata[i])->login;
        if (!login || !g_hash_table_add(tried, (void *)login))
            continue;
        const char *refusal = hpt_service_unready(self->service, login);
        if (refusal)
            say(self, "refused", "%s", refusal);
        else
            say(self, "ok", "%s is not refused", login->name ? login->name : login->variable);
    }
}

static bool is_plain_read(const hpt_operation *operation, bool protected)
{
    bool plain = !operation->skip && g_str_equal(operation->method, "GET") &&
                 protected == (json_object_size(json_array_get(operation->security, 0)) > 0);
    for (size_t i = 0; plain && i < operation->parameters.count; i++)
        plain = !operation->parameters.at[i].required;
    return plain;
}

/* On reads that the document protects or, if it has none, on any. */
static void try_given_credential(greeting *self)
{
    hpt_service *service = self->service;
    int tried = 0;
    for (int protected = 1; protected >= 0 && !tried; protected --) {
        for (guint i = 0; i < self->routes->len && tried < MOST_READS && !service->accepted; i++) {
            hpt_route *route = self->routes->pdata[i];
            if (!is_plain_read(route->operation, protected))
                continue;
            g_autoptr(GPtrArray) parts = hpt_auth_parts(route, NULL);
            g_auto(hpt_reply) reply = hpt_exchange_housekeeping(route, NULL, parts);
            bool refused = hpt_is_denial(reply.status);
            service->refusals |= refused;
            service->accepted = hpt_is_2xx(reply.status);
            say(self,
                service->accepted ? "ok"
                : refused         ? "refused"
                                  : "unknown",
                "%s answered %d", route->name, reply.status);
            tried++;
        }
    }
    if (!tried)
        say(self, "unknown", "every read needs a parameter, so the credential was not tried");
}

/* A documented route may be served by a gateway that the live document knows nothing of. */
static hpt_presence presence_of(hpt_route *route)
{
    if (hpt_route_mounted(route))
        return HPT_ROUTE_PRESENT;
    bool listed = hpt_service_lists_routes(route->service);
    return listed && hpt_route_is_guess(route) ? HPT_ROUTE_ABSENT : hpt_route_check(route);
}

static void resolve(greeting *self)
{
    const hpt_service *service = self->service;
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    g_autoptr(GString) unknown = g_string_new(NULL);
    unsigned ids = 0, present = 0;
    for (guint i = 0; i < self->routes->len && !hpt_session_stopped(self->cli->session); i++) {
        hpt_route *route = self->routes->pdata[i];
        if (route->operation->document != service->document)
            continue;
        hpt_presence presence = presence_of(route);
        ids++;
        present += presence == HPT_ROUTE_PRESENT;
        if (presence == HPT_ROUTE_ABSENT)
            g_ptr_array_add(lost, route);
        else if (presence == HPT_ROUTE_UNKNOWN)
            g_string_append_printf(unknown, "%s%s", unknown->len ? ", " : "", route->name);
    }
    say(self, lost->len || !present ? "partly" : "ok", "%u of %u ids resolve, by %s", present, ids,
        service->live && !hpt_service_lists_routes(service) ? "its capture and route checks"
        : service->live                                     ? "its live document"
        : service->mounted                                  ? "its route table"
                           : "route checks; it has no document or route table");
    if (ids < self->routes->len)
        say(self, "ok", "it has %u more operations", self->routes->len - ids);
    if (unknown->len)
        say(self, "unknown", "no harmless request can show whether these exist: %s", unknown->str);

    for (guint i = 0; i < self->routes->len; i++) {
        const hpt_route *route = self->routes->pdata[i];
        if (route->was_moved)
            say(self, "rebound", "%s (%s) is taken to be %s", route->name,
                hpt_route_evidence(route), route->live.label);
    }
    json_auto_t *nearest = service->kind->nearest_routes
                               ? service->kind->nearest_routes(self->service, lost, false)
                               : NULL;
    for (guint i = 0; i < lost->len; i++) {
        const hpt_route *route = lost->pdata[i];
        json_t *rebinding = json_object_get(nearest, route->name);
        say(self, "missing", "%s (%s): %s", route->name, hpt_route_evidence(route),
            route->live.label);
        json_object_set(self->rebindings, route->name, rebinding ? rebinding : json_null());
    }
}

static void count_operations(greeting *self)
{
    unsigned usable = 0;
    for (guint i = 0; i < self->routes->len; i++) {
        const hpt_route *route = self->routes->pdata[i];
        usable += !route->operation->skip;
        if (route->operation->skip)
            say(self, "skipped", "%s: %s", route->name, route->operation->skip);
    }
    say(self, "ok", "%u operation%s can be used", usable, hpt_plural(usable));
}

static void greet(greeting *self)
{
    hpt_say("%s\n", self->service->name);
    if (!reach(self) || !log_in(self) || !self->routes->len)
        return;
    if (hpt_service_is_api(self->service)) {
        try_given_credential(self);
        count_operations(self);
    } else {
        try_credentials(self);
        resolve(self);
    }
}

/* The services of a stack share their presets. */
static void mention_unset_presets(const hpt_service *service)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++)
        if (!hpt_preset_value(service->client, each))
            hpt_say("%s is not set, so what needs it will be skipped\n", each->variable);
}

static void print_rebindings(json_t *rebindings)
{
    const char *id, *key;
    json_t *rebinding, *value;
    if (json_object_size(rebindings))
        hpt_say("\n# The nearest live routes, which are not clear enough to be used unasked.\n"
                "# Check each, and put it in " HPT_SETTINGS_FILE ".\n"
                "operations:\n");
    json_object_foreach (rebindings, id, rebinding) {
        hpt_say(json_is_null(rebinding) ? "  # %s: no live route is known to be like it\n"
                                        : "  %s:\n",
                id);
        json_object_foreach (rebinding, key, value) {
            g_autofree char *text = hpt_json_dump(value), *safe = hpt_printable(text, 0);
            hpt_say("    %s: %s\n", key, safe);
        }
    }
}

static int run(hpt_cli *cli, GError **error)
{
    if (!hpt_cli_open(cli, true, error) || !hpt_cli_needs_url(cli, error) ||
        !hpt_cli_begin(cli, error))
        return HPT_EXIT_USAGE;
    const hpt_service *api = hpt_client_api(cli->client);
    bool has_operations = !api || api->document || api->mounted;
    if (has_operations && !hpt_cli_select(cli, true, error))
        return HPT_EXIT_USAGE;

    json_t *checks = json_array(), *rebindings = json_object();
    for (guint s = 0; s < cli->client->services->len; s++) {
        g_autoptr(GPtrArray) routes = g_ptr_array_new();
        greeting self = {cli, cli->client->services->pdata[s], routes, checks, rebindings};
        for (guint i = 0; has_operations && i < cli->routes->len; i++)
            if (((hpt_route *)cli->routes->pdata[i])->service == self.service)
                g_ptr_array_add(routes, cli->routes->pdata[i]);
        if (routes->len || api)
            greet(&self);
    }
    mention_unset_presets(cli->client->services->pdata[0]);
    print_rebindings(rebindings);
    return hpt_cli_finish(cli, json_pack("{s:o, s:o}", "checks", checks, "rebindings", rebindings));
}

const hpt_command hpt_hello_command = {
    "hello",
    NULL,
    "check that the API answers and accepts your credentials",
    HPT_FLAGS_SENDING | HPT_FLAGS_SERVICES,
    .run = run,
    .tests_nothing = true,
    .purpose = HPT_FOR_STARTING,
    .about = "It also says which operations can be used. It creates nothing.",
    .unlisted = "values other-user seed quiet baseline warn-only",
    .example =
        "--spec openapi.yaml --url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\"",
    .sandbox_example = "--sandbox",
};
