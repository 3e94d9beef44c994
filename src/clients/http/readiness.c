#include "clients/http/readiness.h"

#include "clients/http/auth.h"
#include "clients/http/credentials.h"
#include "clients/http/exchange.h"
#include "clients/http/renewal.h"
#include "clients/http/response.h"
#include "clients/http/secrets.h"
#include "clients/http/specs.h"
#include "clients/http/translation.h"
#include "clients/http/user_parts.h"
#include "clients/http/witness.h"
#include "openapi/document/path.h"

char *hpt_service_fetch(const char *url, void *data, GError **error)
{
    hpt_service *service = data;
    hpt_secrets_in_url(service, url);
    bool is_own = hpt_service_is_at(service, url);
    const char *failed = is_own && service->user && !hpt_user_is_overridden(service->user)
                             ? hpt_renewal_start(service->user)
                             : NULL;
    if (failed) {
        g_set_error_literal(error, HPT_ERROR, HPT_ERROR_UNREACHABLE, failed);
        return NULL;
    }
    g_autoptr(GPtrArray) parts =
        !service->url || is_own
            ? hpt_auth_parts(&(hpt_route){service, .login = hpt_service_login(service, NULL)}, NULL)
            : hpt_auth_parts_new();
    g_autoptr(GPtrArray) headers = hpt_auth_header_lines(parts, &(hpt_wire){0}, false);
    g_auto(hpt_reply) reply = hpt_exchange_aside(service, &(hpt_packet){"GET", url, headers});
    if (reply.fault)
        g_set_error(error, HPT_ERROR, HPT_ERROR_UNREACHABLE, "%s: %s", url, reply.cause);
    else if (reply.status != 200)
        hpt_refuse(error,
                   "%s answered %d, and not with a document; check that this is the URL of the "
                   "OpenAPI JSON or YAML",
                   url, reply.status);
    return reply.status == 200 ? g_string_free(g_steal_pointer(&reply.body), FALSE) : NULL;
}

/* A service need not serve a document, but one that the settings name must be there. */
static void meet(hpt_service *service)
{
    if (!service->url)
        hpt_service_mark_down(service, "%s has no URL: %s %s", service->name,
                              hpt_service_is_api(service) ? "give" : "set",
                              service->kind->url_variable);
    g_autoptr(GError) error = NULL;
    if (service->url && !hpt_service_is_api(service) &&
        !hpt_specs_fetch(service, hpt_service_fetch, &error))
        hpt_service_mark_down(service, "%s's document cannot be read: %s", service->name,
                              error->message);
}

/* A documented route may be served by a gateway that the live document knows nothing of. */
static void rebind_moved_routes(hpt_service *service)
{
    if (!service->kind->nearest_routes || !(service->live || service->mounted))
        return;
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (size_t i = 0; i < service->document->operation_count; i++) {
        hpt_route *route = hpt_route_of(service, &service->document->operations[i]);
        const json_t *given = route->translation->given;
        if (hpt_route_is_guess(route) && !hpt_route_mounted(route) &&
            !json_object_get(given, "path") && !json_object_get(given, "method"))
            g_ptr_array_add(lost, route);
    }
    json_auto_t *rebindings = lost->len ? service->kind->nearest_routes(service, lost, true) : NULL;
    const char *id;
    json_t *rebinding;
    json_object_foreach (rebindings, id, rebinding)
        hpt_route_move(hpt_route_named(service, id), hpt_json_text(rebinding, "/method"),
                       hpt_json_text(rebinding, "/path"));
}

static hpt_route *hello_route(hpt_service *service, const hpt_login *login)
{
    for (size_t i = 0; service->document && i < service->document->operation_count; i++) {
        hpt_route *route = hpt_route_of(service, &service->document->operations[i]);
        if (hpt_operation_is_marked(route->operation, "x-hpt-hello") && route->login == login &&
            !hpt_route_is_excluded(route))
            return route;
    }
    return NULL;
}

/* Why the login is no use (new), or NULL. */
static char *try_login(hpt_service *service, const hpt_login *login)
{
    char *failed = hpt_auth_log_in(service, login);
    hpt_route *hello = hello_route(service, login);
    if (failed || !hello)
        return failed;
    g_autoptr(GPtrArray) parts = hpt_auth_parts(hello, NULL);
    g_auto(hpt_reply) reply = hpt_exchange_housekeeping(hello, NULL, parts);
    /* A session that was made a moment ago and has expired already is no fault of the password. */
    if (!hpt_is_denial(reply.status) || (login->can_restart && login->can_restart(service)))
        return NULL;
    bool is_set = hpt_settings_variable(&service->client->settings, login->variable);
    return g_strdup_printf("%s refuses %s: %s answered %d", service->name,
                           is_set ? login->variable : "the bearer token", hello->live.label,
                           reply.status);
}

const char *hpt_service_unready(hpt_service *service, const hpt_login *login)
{
    HPT_SERVICE_LOCKED(service);
    if (!service->met) {
        service->met = true;
        meet(service);
        rebind_moved_routes(service);
    }
    if (!service->down && login && !g_hash_table_contains(service->tried, login))
        g_hash_table_insert(service->tried, (void *)login, try_login(service, login));
    return service->down ? service->down : g_hash_table_lookup(service->tried, login);
}

/* With no --spec, it is a trace's document that says how to send the settings' `security`. */
static char *lack_of_credential(const hpt_route *route)
{
    hpt_service *service = route->service;
    const hpt_document *document = route->operation->document;
    HPT_SERVICE_LOCKED(service);
    g_autoptr(GError) error = NULL;
    if (!service->document && !hpt_auth_read_security(service, document, &error))
        return g_strdup(error->message);
    const char *scheme = hpt_auth_unsendable(route);
    return scheme ? g_strdup_printf("its security scheme %s cannot be filled from the settings; "
                                    "give a ready header with -H, or a certificate with --cert",
                                    scheme)
                  : NULL;
}

char *hpt_route_unusable(hpt_route *route)
{
    /* Meeting its service may rebind it to a path that is excluded. */
    g_autofree char *unready = hpt_route_is_excluded(route) ? NULL : hpt_route_unready(route);
    return hpt_route_is_excluded(route) ? g_strdup_printf("%s is excluded", route->name)
                                        : g_steal_pointer(&unready);
}

char *hpt_route_unready(hpt_route *route)
{
    const hpt_service *service = route->service;
    if (hpt_path_has_dot_segment(route->live.path))
        return g_strdup_printf("%s: " HPT_DOT_SEGMENT_REASON, route->live.label);
    char *lack = lack_of_credential(route);
    if (lack)
        return lack;
    const char *unready = hpt_service_unready(route->service, route->login);
    if (!unready && service->user)
        unready = hpt_renewal_start(service->user);
    if (unready || g_atomic_int_get(&route->proven))
        return g_strdup(unready);
    /* A documented route may be served by a gateway that the live document knows nothing of. */
    if (hpt_route_mounted(route))
        g_atomic_int_set(&route->proven, true);
    else if (hpt_service_lists_routes(service) && hpt_route_is_guess(route))
        return g_strdup_printf("%s has no route %s; see `hippothesis hello`", service->name,
                               route->live.label);
    return NULL;
}

static const char *lack_of(const hpt_service *service)
{
    const char *lack = service->down;
    for (const hpt_login *const *login = service->kind->logins; !lack && login && *login; login++)
        lack = g_hash_table_lookup(service->tried, *login);
    return lack;
}

char *hpt_client_absent(hpt_client *client)
{
    if (hpt_client_api(client))
        return NULL;
    for (guint i = 0; i < client->services->len; i++)
        if (lack_of(client->services->pdata[i]))
            return g_strdup(lack_of(client->services->pdata[i]));
    return client->unset_variable ? g_strdup_printf("%s is not set", client->unset_variable) : NULL;
}

char *hpt_client_untested(hpt_client *client)
{
    hpt_service *api = hpt_client_api(client);
    if (client->expired)
        return g_strdup(client->expired);
    if (api && !api->down && hpt_witness_is_locked_out(api)) {
        g_autofree char *fix =
            api->user ? hpt_user_advice(api->user) : g_strdup("give a valid one with -H");
        return g_strdup_printf("%s refused every request that needs a credential (401 or 403); %s",
                               api->url, fix);
    }
    if (api)
        return g_strdup(api->down);
    return hpt_settings_fail_on_unreachable(&client->settings) ? hpt_client_absent(client) : NULL;
}
