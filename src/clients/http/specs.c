#include "clients/http/specs.h"

#include "clients/http/places.h"
#include "openapi/capture/capture.h"

/* A shorter secret may be a word of a message. Each costs a little for all that is printed. */
#define SHORTEST_HIDDEN 12
#define MOST_HIDDEN 2000

GStrv hpt_specs_in(const json_t *section)
{
    json_auto_t *all = hpt_as_list(json_object_get(section, "spec"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(all); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(all, i)));
    return json_array_size(all) ? g_strv_builder_end(builder) : NULL;
}

const char *hpt_kind_url(const hpt_settings *settings, const hpt_service_kind *kind, bool is_local)
{
    g_autofree char *pointer = g_strconcat("/services/", kind->name, "/url", NULL);
    const char *url = hpt_settings_text(settings, kind->url_variable, pointer);
    return url || !is_local ? url : kind->local_url;
}

bool hpt_specs_are_of_kinds(const hpt_settings *settings, const hpt_service_kind *kinds)
{
    g_autoptr(hpt_capture) capture = hpt_capture_new();
    for (char **spec = settings->spec; *spec; spec++) {
        g_autofree char *text =
            hpt_is_capture(*spec, NULL) ? hpt_spec_read(*spec, NULL, NULL, NULL) : NULL;
        if (!text || !hpt_capture_add(capture, text, *spec, NULL))
            return false;
    }
    bool is_local = !g_strcmp0(hpt_settings_environment(settings, NULL), "local");
    for (const hpt_service_kind *kind = kinds; kind->name; kind++) {
        const char *url = hpt_kind_url(settings, kind, is_local);
        if (url && hpt_capture_has_calls(capture, url))
            return true;
    }
    return false;
}

/* The service may still show them, as a list of the user's API keys does. */
static void hide_secrets(hpt_service *service)
{
    const char *secret;
    json_t *value;
    int count = 0;
    json_object_foreach ((json_t *)hpt_capture_secrets(service->capture), secret, value)
        if (strlen(secret) >= SHORTEST_HIDDEN && count++ < MOST_HIDDEN)
            hpt_session_hide(service->client->session, secret, "[secret]");
}

static bool load_one(hpt_service *service, const char *spec, hpt_fetch fetch,
                     hpt_document **document, GError **error)
{
    g_autofree char *text = hpt_spec_read(spec, fetch, service, error);
    if (!text)
        return false;
    if (hpt_is_capture(spec, text)) {
        service->capture = service->capture ? service->capture : hpt_capture_new();
        return hpt_capture_add(service->capture, text, spec, error);
    }
    hpt_document_free(*document);
    *document = hpt_document_parse(text, spec, fetch, service, error);
    return *document;
}

/* Replaces a document (may be NULL) by one with the captured operations too. */
static bool add_capture(hpt_service *service, hpt_document **document, GError **error)
{
    g_autoptr(hpt_document) given = *document;
    *document = hpt_capture_document(service->capture, service->url, given,
                                     hpt_service_is_api(service) ? NULL : service->document, error);
    return *document;
}

bool hpt_specs_load(hpt_service *service, hpt_fetch fetch, GError **error)
{
    bool is_api = hpt_service_is_api(service);
    hpt_document **document = is_api ? &service->document : &service->live;
    g_auto(GStrv) own = is_api ? NULL : hpt_specs_in(service->settings);
    for (char **spec = own; spec && *spec; spec++)
        if ((!hpt_source_is_url(*spec) || hpt_is_capture(*spec, NULL)) &&
            !load_one(service, *spec, fetch, document, error))
            return false;
    bool is_meant = is_api || (service->capture && service->url);
    for (char **spec = service->client->settings.spec; spec && *spec; spec++)
        if (!load_one(service, *spec, fetch, document, error))
            return false;
    /* One that is given for all the services need not have calls to each. */
    if (service->capture && !is_meant &&
        !(service->url && hpt_capture_has_calls(service->capture, service->url)))
        g_clear_pointer(&service->capture, hpt_capture_free);
    if (!service->capture)
        return true;
    hide_secrets(service);
    if (!add_capture(service, document, error))
        return false;
    if (is_api)
        g_clear_pointer(&service->capture, hpt_capture_free);
    return true;
}

bool hpt_specs_fetch(hpt_service *service, hpt_fetch fetch, GError **error)
{
    g_auto(GStrv) own = hpt_specs_in(service->settings);
    const char *named = NULL;
    for (char **spec = own; spec && *spec; spec++)
        named = hpt_source_is_url(*spec) && !hpt_is_capture(*spec, NULL) ? *spec : named;
    if ((service->live && !hpt_document_is_observed(service->live)) ||
        !(named || (service->kind->live_path && (!service->live || service->capture))))
        return true;
    g_autofree char *url =
        named ? g_strdup(named) : g_strconcat(service->url, service->kind->live_path, NULL);
    hpt_document *document = hpt_document_load(url, fetch, service, named ? error : NULL);
    if (!document)
        return !named;
    if (service->capture && !add_capture(service, &document, error))
        return false;
    service->superseded = service->live;
    service->live = document;
    return true;
}
