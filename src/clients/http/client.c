#include "clients/http/client.h"

#include "clients/http/reproducer.h"
#include "clients/http/route.h"

static bool add_service(hpt_client *client, const hpt_service_kind *kind, GError **error)
{
    hpt_service *service = hpt_service_new(client, kind, error);
    if (service)
        g_ptr_array_add(client->services, service);
    return service;
}

static bool add_services(hpt_client *client, GError **error)
{
    const char *environment = hpt_settings_environment(&client->settings, error);
    if (!environment)
        return false;
    client->local = g_str_equal(environment, "local");
    if (client->settings.other_api)
        return add_service(client, NULL, error);
    for (const hpt_service_kind *kind = hpt_marqo_services; kind->name; kind++)
        if (!add_service(client, kind, error))
            return false;
    return hpt_routes_check(client, error);
}

hpt_client *hpt_client_new(hpt_session *session, const hpt_settings *settings, GError **error)
{
    g_autoptr(hpt_client) client = g_new0(hpt_client, 1);
    client->session = session;
    client->settings = *settings;
    client->transport = hpt_transport_curl(&settings->network);
    client->ledger = hpt_ledger_new(settings->ledger_folder);
    client->services = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_service_free);
    g_mutex_init(&client->lock);
    if (!add_services(client, error))
        return NULL;
    session->backend = (hpt_backend){.reproducers = hpt_reproducers, .data = client};
    return g_steal_pointer(&client);
}

void hpt_client_free(hpt_client *client)
{
    g_ptr_array_unref(client->services);
    hpt_ledger_free(client->ledger);
    if (client->transport.free)
        client->transport.free(client->transport.data);
    g_mutex_clear(&client->lock);
    g_free(client);
}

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

hpt_route *hpt_client_route(hpt_client *client, const char *operation)
{
    hpt_route *route = NULL;
    bool is_label = strchr(operation, ' ');
    for (guint i = 0; !route && i < client->services->len; i++)
        if (!is_label || hpt_service_is_api(client->services->pdata[i]))
            route = hpt_route_named(client->services->pdata[i], operation);
    return route;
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

const char *hpt_account_id(hpt_target *target)
{
    return hpt_preset_required(target, &hpt_marqo_services->presets[0]);
}

const char *hpt_existing_index(hpt_target *target)
{
    return hpt_preset_required(target, &hpt_marqo_services->presets[1]);
}

static const char *lack_of(const hpt_service *service)
{
    const char *lack = service->down;
    for (int scheme = 0; !lack && scheme < HPT_SCHEMES; scheme++)
        lack = service->refused[scheme];
    return lack;
}

char *hpt_client_untested(hpt_client *client)
{
    const hpt_service *api = hpt_client_api(client);
    if (api && !api->down && api->refusals && !api->accepted)
        return g_strdup_printf("%s refused every request that needs a credential (401 or 403); "
                               "give a valid one with -H",
                               api->url);
    if (api)
        return g_strdup(api->down);
    if (!hpt_settings_fail_on_unreachable(&client->settings))
        return NULL;
    for (guint i = 0; i < client->services->len; i++)
        if (lack_of(client->services->pdata[i]))
            return g_strdup(lack_of(client->services->pdata[i]));
    return client->unset_variable ? g_strdup_printf("%s is not set", client->unset_variable) : NULL;
}
