#include "clients/http/service.h"

hpt_client *hpt_client_of(const hpt_target *target)
{
    return target->scope->session->backend.data;
}

hpt_service *hpt_client_api(const hpt_client *client)
{
    return hpt_client_service(client, "api");
}

hpt_service *hpt_client_service(const hpt_client *client, const char *name)
{
    for (guint i = 0; i < client->services->len; i++) {
        hpt_service *service = client->services->pdata[i];
        if (g_str_equal(service->name, name))
            return service;
    }
    return NULL;
}

bool hpt_service_is_api(const hpt_service *service)
{
    return !service->kind->has_catalog;
}

bool hpt_service_lists_routes(const hpt_service *service)
{
    return service->mounted || (service->live && !hpt_document_is_observed(service->live));
}

bool hpt_service_is_at(const hpt_service *service, const char *url)
{
    GUriFlags flags = G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE;
    g_autoptr(GUri) left = g_uri_parse(url, flags, NULL);
    g_autoptr(GUri) right = service->url ? g_uri_parse(service->url, flags, NULL) : NULL;
    return left && right && g_str_equal(g_uri_get_scheme(left), g_uri_get_scheme(right)) &&
           g_strcmp0(g_uri_get_host(left), g_uri_get_host(right)) == 0 &&
           g_uri_get_port(left) == g_uri_get_port(right);
}

void hpt_service_mark_down(hpt_service *service, const char *format, ...)
{
    HPT_FORMATTED(reason, format);
    HPT_SERVICE_LOCKED(service);
    if (!service->down)
        service->down = g_steal_pointer(&reason);
}

const char *hpt_service_down(hpt_service *service)
{
    HPT_SERVICE_LOCKED(service);
    return service->down;
}

void hpt_client_lose_credential(hpt_client *client, const char *reason)
{
    char *copy = g_strdup(reason);
    if (!g_atomic_pointer_compare_and_exchange(&client->expired, NULL, copy))
        g_free(copy);
    hpt_session_stop(client->session);
}

const hpt_login *hpt_service_login(const hpt_service *service, const char *scheme)
{
    for (const hpt_login *const *login = service->kind->logins; login && *login; login++)
        if (!scheme || g_str_equal((*login)->scheme, scheme))
            return *login;
    return NULL;
}

const hpt_preset *hpt_service_preset(const hpt_service *service, const char *parameter)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++)
        if (each->is_called(parameter))
            return each;
    return NULL;
}

const char *hpt_preset_value(const hpt_client *client, const hpt_preset *preset)
{
    return hpt_settings_text(&client->settings, preset->variable, preset->pointer);
}

const char *hpt_preset_required(hpt_target *target, const hpt_preset *preset)
{
    hpt_client *client = hpt_client_of(target);
    const char *value = hpt_preset_value(client, preset);
    if (value)
        return value;
    g_atomic_pointer_set(&client->unset_variable, preset->variable);
    hpt_give_up(target, hpt_skip("%s is not set", preset->variable));
    return "";
}
