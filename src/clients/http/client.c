#include "clients/http/client.h"

#include "clients/http/auth.h"
#include "clients/http/credentials.h"
#include "clients/http/other_user.h"
#include "clients/http/refusal.h"
#include "clients/http/reproducer.h"
#include "clients/http/specs.h"
#include "clients/http/user_parts.h"
#include "clients/http/witness.h"
#include "openapi/capture/capture.h"
#include "openapi/document/catalog.h"
#include "openapi/document/route_table.h"
#include "util/text.h"

static const hpt_service_kind one_api[] = {{"api", "--url"}, {NULL}};

static bool set_url(hpt_service *service, const char *url, GError **error)
{
    if (!url)
        return true;
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *scheme = uri ? g_uri_get_scheme(uri) : "", *where = service->kind->url_variable;
    if (uri && g_uri_get_userinfo(uri))
        return hpt_refuse(error, "%s holds a user name; send credentials with -H", where);
    if ((!g_str_equal(scheme, "http") && !g_str_equal(scheme, "https")) || !g_uri_get_host(uri) ||
        !*g_uri_get_host(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return hpt_refuse(error, "%s is \"%s\"; give a base URL such as http://localhost:8080/api",
                          where, url);
    service->url = g_strdup(url);
    for (char *last = strchr(service->url, '\0') - 1; *last == '/'; last--)
        *last = '\0';
    return true;
}

static bool load_documents(hpt_service *service, const char *routes, GError **error)
{
    if (!hpt_specs_load(service, hpt_service_fetch, error))
        return false;
    if (routes)
        service->mounted = hpt_routes_load(routes, error);
    return !routes || service->mounted;
}

static bool fill_from_catalog(hpt_service *service, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    service->settings = json_object_get(json_object_get(settings->file, "services"), service->name);
    service->document = hpt_catalog_load(service->name);
    const char *url = hpt_kind_url(settings, service->kind, service->client->local);
    return set_url(service, url, error) && hpt_auth_read_headers(service, error) &&
           load_documents(service, json_string_value(json_object_get(service->settings, "routes")),
                          error);
}

static bool read_user(hpt_service *service, GError **error)
{
    const json_t *auth = json_object_get(service->settings, "auth");
    if (!json_object_size(auth))
        return true;
    service->user = hpt_user_new(service, auth, error);
    if (!service->user)
        g_prefix_error(error, "settings: auth: ");
    return service->user;
}

static bool fill_api(hpt_service *service, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    service->settings = settings->file;
    if (!set_url(service, settings->url, error) || !hpt_auth_read_headers(service, error) ||
        !read_user(service, error) || !hpt_other_user_read(service, error) ||
        !load_documents(service, settings->routes, error))
        return false;
    if (service->user && hpt_user_is_overridden(service->user)) {
        hpt_session_warn(service->client->session,
                         "the settings' auth is not used, since -H or headers gives its header");
        g_clear_pointer(&service->user, hpt_user_free);
    }
    return hpt_auth_read_security(service, service->document, error);
}

static bool add_service(hpt_client *client, const hpt_service_kind *kind, GError **error)
{
    hpt_service *service = g_new(hpt_service, 1);
    *service = (hpt_service){
        client,
        kind,
        kind->name,
        .headers = hpt_auth_parts_new(),
        .security = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, hpt_auth_part_free),
        .secrecy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .surveyed = g_hash_table_new(NULL, NULL),
        .routes =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)hpt_route_free),
        .tried = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .witnesses = g_ptr_array_new_with_free_func(hpt_witness_free),
        .served = g_hash_table_new(NULL, NULL),
        .refused = g_hash_table_new(NULL, NULL),
        .tokens = json_object(),
        .usage = {json_object(), json_object(), json_object(), json_object()},
    };
    g_rec_mutex_init(&service->lock);
    g_rec_mutex_init(&service->outage);
    g_ptr_array_add(client->services, service);
    return kind->has_catalog ? fill_from_catalog(service, error) : fill_api(service, error);
}

static void free_service(hpt_service *service)
{
    hpt_document *documents[] = {service->document, service->live, service->mounted,
                                 service->superseded};
    g_hash_table_unref(service->routes);
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++)
        g_clear_pointer(&documents[i], hpt_document_free);
    g_clear_pointer(&service->capture, hpt_capture_free);
    g_clear_pointer(&service->user, hpt_user_free);
    g_clear_pointer(&service->other_user, hpt_other_user_free);
    g_ptr_array_unref(service->headers);
    g_hash_table_unref(service->security);
    g_hash_table_unref(service->tried);
    g_hash_table_unref(service->secrecy);
    g_hash_table_unref(service->surveyed);
    json_decref(service->tokens);
    json_decref(service->usage.words);
    json_decref(service->usage.guesses);
    json_decref(service->usage.names);
    json_decref(service->usage.styles);
    g_ptr_array_unref(service->witnesses);
    g_hash_table_unref(service->served);
    g_hash_table_unref(service->refused);
    g_rec_mutex_clear(&service->lock);
    g_rec_mutex_clear(&service->outage);
    g_free(service->url);
    g_free(service->down);
    g_free(service);
}

static bool add_services(hpt_client *client, GError **error)
{
    const char *environment = hpt_settings_environment(&client->settings, error);
    if (!environment)
        return false;
    client->local = g_str_equal(environment, "local");
    const hpt_service_kind *kinds = client->settings.kinds;
    if (kinds && client->settings.other_user)
        return hpt_refuse(error, "--other-user is for the API of --url");
    for (const hpt_service_kind *kind = kinds ? kinds : one_api; kind->name; kind++)
        if (!add_service(client, kind, error))
            return false;
    return !kinds || hpt_routes_check(client, error);
}

hpt_client *hpt_client_new(hpt_session *session, const hpt_settings *settings, GError **error)
{
    g_autoptr(hpt_client) client = g_new0(hpt_client, 1);
    client->session = session;
    client->settings = *settings;
    client->transport = hpt_transport_curl(&settings->network);
    client->ledger = hpt_ledger_new(settings->ledger_folder);
    client->services = g_ptr_array_new_with_free_func((GDestroyNotify)free_service);
    g_mutex_init(&client->lock);
    client->excluded = hpt_regexes_new("exclude", settings->exclude, error);
    if (!client->excluded || !add_services(client, error))
        return NULL;
    session->backend = (hpt_backend){
        .reproducers = hpt_reproducers, .data = client, .explain = hpt_refusal_explain};
    return g_steal_pointer(&client);
}

void hpt_client_free(hpt_client *client)
{
    g_ptr_array_unref(client->services);
    if (client->holdings)
        client->free_holdings(client->holdings);
    g_clear_pointer(&client->excluded, g_ptr_array_unref);
    g_free(client->expired);
    hpt_ledger_free(client->ledger);
    if (client->transport.free)
        client->transport.free(client->transport.data);
    g_mutex_clear(&client->lock);
    g_free(client);
}
