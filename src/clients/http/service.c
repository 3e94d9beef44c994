#include "clients/http/service.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/route.h"
#include "openapi/document/catalog.h"
#include "openapi/document/route_table.h"
#include "util/names.h"

static bool names_an_account(const char *name)
{
    return hpt_name_has(name, "account");
}

static bool names_an_index(const char *name)
{
    return hpt_name_among(name, "index indexname");
}

static const hpt_preset presets[] = {
    {"system_account_id", "HIPPOTHESIS_SYSTEM_ACCOUNT_ID", "/account_id", names_an_account},
    {"index_name", "HIPPOTHESIS_INDEX_NAME", "/index_name", names_an_index, .is_instance = true},
    {NULL},
};

const hpt_service_kind hpt_marqo_services[] = {
    {"search_proxy", "HIPPOTHESIS_SEARCH_PROXY_URL", "http://localhost:9005", NULL, HPT_SCHEME_KEY,
     presets},
    {"controller", "HIPPOTHESIS_CONTROLLER_URL", "http://localhost:9002", "/api/schema/",
     HPT_SCHEME_SESSION, presets},
    {"admin_lambda", "HIPPOTHESIS_ADMIN_LAMBDA_URL", NULL, "/openapi.json", HPT_SCHEME_BEARER,
     presets},
    {NULL},
};

static const hpt_service_kind api = {"api", "--url", .scheme = HPT_SCHEME_GIVEN};

bool hpt_service_is_api(const hpt_service *service)
{
    return service->kind == &api;
}

const hpt_preset *hpt_service_preset(const hpt_service *service, const char *parameter)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++)
        if (each->is_called(parameter))
            return each;
    return NULL;
}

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

static void collect_secret_fields(json_t *names, const char *name, const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    if (json_is_true(json_object_get(value, "x-hpt-secret")))
        json_object_set_new(names, name, json_true());
    json_object_foreach ((json_t *)value, key, member)
        collect_secret_fields(names, key, member);
    json_array_foreach (value, i, member)
        collect_secret_fields(names, name, member);
}

static bool load_documents(hpt_service *service, const char *spec, const char *routes,
                           GError **error)
{
    hpt_document **named = hpt_service_is_api(service) ? &service->document : &service->live;
    if (spec)
        *named = hpt_document_load(spec, hpt_service_fetch, service, error);
    if (spec && !*named)
        return false;
    if (service->document)
        collect_secret_fields(service->secret_fields, "", service->document->raw);
    if (routes)
        service->mounted = hpt_routes_load(routes, error);
    return !routes || service->mounted;
}

static bool fill_marqo(hpt_service *service, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    service->settings = json_object_get(json_object_get(settings->file, "services"), service->name);
    service->document = hpt_catalog_load(service->name);
    const char *url = hpt_settings_variable(settings, service->kind->url_variable);
    if (!url)
        url = json_string_value(json_object_get(service->settings, "url"));
    if (!url && service->client->local)
        url = service->kind->local_url;
    /* A document at a URL is read once the service is needed, so that its being down is a skip. */
    const char *spec = json_string_value(json_object_get(service->settings, "spec"));
    return set_url(service, url, error) && hpt_auth_read_headers(service, error) &&
           load_documents(service, spec && !strstr(spec, "://") ? spec : NULL,
                          json_string_value(json_object_get(service->settings, "routes")), error);
}

static bool fill_api(hpt_service *service, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    service->settings = settings->file;
    return set_url(service, settings->url, error) && hpt_auth_read_headers(service, error) &&
           load_documents(service, settings->spec, settings->routes, error) &&
           hpt_auth_read_security(service, service->document, error);
}

hpt_service *hpt_service_new(hpt_client *client, const hpt_service_kind *kind, GError **error)
{
    g_autoptr(hpt_service) service = g_new0(hpt_service, 1);
    service->client = client;
    service->kind = kind ? kind : &api;
    service->name = service->kind->name;
    service->headers = json_array();
    service->security = json_object();
    service->secret_fields = json_object();
    service->routes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)hpt_route_free);
    g_rec_mutex_init(&service->lock);
    return (kind ? fill_marqo(service, error) : fill_api(service, error))
               ? g_steal_pointer(&service)
               : NULL;
}

void hpt_service_free(hpt_service *service)
{
    hpt_document *documents[] = {service->document, service->live, service->mounted};
    g_hash_table_unref(service->routes);
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++)
        g_clear_pointer(&documents[i], hpt_document_free);
    for (int scheme = 0; scheme < HPT_SCHEMES; scheme++)
        g_free(service->refused[scheme]);
    json_decref(service->headers);
    json_decref(service->security);
    json_decref(service->secret_fields);
    json_decref(service->cookies);
    g_rec_mutex_clear(&service->lock);
    g_free(service->url);
    g_free(service->down);
    g_free(service);
}

void hpt_service_mark_down(hpt_service *service, const char *format, ...)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&service->lock);
    va_list arguments;
    va_start(arguments, format);
    if (!service->down)
        service->down = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static bool same_origin(const char *a, const char *b)
{
    g_autoptr(GUri) left = g_uri_parse(a, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    g_autoptr(GUri) right =
        b ? g_uri_parse(b, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL) : NULL;
    return left && right && g_str_equal(g_uri_get_scheme(left), g_uri_get_scheme(right)) &&
           g_strcmp0(g_uri_get_host(left), g_uri_get_host(right)) == 0 &&
           g_uri_get_port(left) == g_uri_get_port(right);
}

char *hpt_service_fetch(const char *url, void *data, GError **error)
{
    hpt_service *service = data;
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    if (uri && g_uri_get_userinfo(uri))
        hpt_session_hide(service->client->session, g_uri_get_userinfo(uri), "[secret]");
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    if (!service->url || same_origin(url, service->url)) {
        json_auto_t *parts = hpt_auth_parts(service, NULL, service->kind->scheme, NULL);
        hpt_auth_add_headers(parts, NULL, headers);
    }
    g_auto(hpt_reply) reply = hpt_exchange_aside(service, &(hpt_packet){"GET", url, headers});
    if (reply.fault)
        g_set_error(error, HPT_ERROR, HPT_ERROR_UNREACHABLE, "%s: %s", url, reply.cause);
    else if (reply.status != 200)
        hpt_refuse(error, "%s answered %d", url, reply.status);
    return reply.status == 200 ? g_string_free(g_steal_pointer(&reply.body), FALSE) : NULL;
}

/* A service need not serve a document, but one that the settings name must be there. */
static void meet(hpt_service *service)
{
    const char *named = json_string_value(json_object_get(service->settings, "spec"));
    if (!service->url)
        hpt_service_mark_down(service, "%s has no URL: %s %s", service->name,
                              hpt_service_is_api(service) ? "give" : "set",
                              service->kind->url_variable);
    if (!service->url || service->live || hpt_service_is_api(service) ||
        !(named || service->kind->live_path))
        return;
    g_autofree char *url =
        named ? g_strdup(named) : g_strconcat(service->url, service->kind->live_path, NULL);
    g_autoptr(GError) error = NULL;
    service->live = hpt_document_load(url, hpt_service_fetch, service, &error);
    if (error && named)
        hpt_service_mark_down(service, "%s's document cannot be read: %s", service->name,
                              error->message);
}

const char *hpt_service_unready(hpt_service *service, hpt_scheme scheme)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&service->lock);
    if (!service->met) {
        service->met = true;
        meet(service);
    }
    if (!service->down && !service->tried[scheme]) {
        service->tried[scheme] = true;
        service->refused[scheme] = hpt_auth_try(service, scheme);
    }
    return service->down ? service->down : service->refused[scheme];
}
