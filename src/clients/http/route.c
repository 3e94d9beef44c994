#include "clients/http/route.h"

#include "clients/http/translation.h"
#include "openapi/document/path.h"

static const char *const methods[] = {"GET",    "HEAD",    "POST",  "PUT", "PATCH",
                                      "DELETE", "OPTIONS", "QUERY", NULL};

static bool in_catalog(const hpt_service *service, const hpt_operation *operation)
{
    return !hpt_service_is_api(service) && operation->document == service->document;
}

static const hpt_login *login_of(const hpt_service *service, const hpt_operation *operation)
{
    if (!in_catalog(service, operation))
        return hpt_service_login(service, NULL);
    const char *scheme =
        json_object_iter_key(json_object_iter(json_array_get(operation->security, 0)));
    return scheme ? hpt_service_login(service, scheme) : NULL;
}

static void set_address(hpt_route *route, const char *method, const char *path)
{
    g_autofree char *capitals = g_ascii_strup(method, -1), *template = hpt_path_normalise(path);
    g_autofree char *label = g_strjoin(" ", capitals, template, NULL);
    route->live.method = g_string_chunk_insert(route->strings, capitals);
    route->live.path = g_string_chunk_insert(route->strings, template);
    route->live.label = g_string_chunk_insert(route->strings, label);
}

static void rebind(hpt_route *route)
{
    const hpt_operation *operation = route->operation;
    const json_t *all = json_object_get(route->service->client->settings.file, "operations");
    const json_t *own = json_object_get(all, operation->id);
    const char *method = hpt_json_text(own, "/method"), *path = hpt_json_text(own, "/path");
    set_address(route, *method ? method : operation->method, *path ? path : operation->path);
    route->translation = hpt_translation_new(route->service->settings, own);
}

void hpt_route_move(hpt_route *route, const char *method, const char *path)
{
    set_address(route, method, path);
    route->was_moved = true;
}

/* With the service's lock held. `key` is what the route is kept under. */
static hpt_route *add_route(hpt_service *service, const char *key, const hpt_operation *operation)
{
    hpt_route *route = g_new(hpt_route, 1);
    *route = (hpt_route){service, operation, *operation, .login = login_of(service, operation),
                         .strings = g_string_chunk_new(256)};
    route->proven = !in_catalog(service, operation);
    if (in_catalog(service, operation))
        rebind(route);
    route->name = in_catalog(service, operation) ? operation->id : operation->label;
    g_hash_table_insert(service->routes, g_strdup(key), route);
    return route;
}

hpt_route *hpt_route_of(hpt_service *service, const hpt_operation *operation)
{
    HPT_SERVICE_LOCKED(service);
    g_autofree char *key = g_strdup_printf("%p", (void *)operation);
    hpt_route *route = g_hash_table_lookup(service->routes, key);
    return route ? route : add_route(service, key, operation);
}

static hpt_route *add_bare_route(hpt_service *service, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, " ", 2);
    if (g_strv_length(parts) != 2 || !g_strv_contains(methods, parts[0]) || parts[1][0] != '/')
        return NULL;
    hpt_route *route = add_route(service, name, &(hpt_operation){.id = "", .family = ""});
    set_address(route, parts[0], parts[1]);
    route->operation = &route->live;
    route->name = route->live.label;
    return route;
}

hpt_route *hpt_route_named(hpt_service *service, const char *name)
{
    HPT_SERVICE_LOCKED(service);
    const hpt_document *documents[] = {service->document, service->live};
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        const hpt_operation *found = documents[i] ? hpt_document_find(documents[i], name) : NULL;
        /* A live document's ids are not ours, and a catalog label may have been rebound. */
        if (found &&
            (hpt_service_is_api(service) || g_str_equal(i ? found->label : found->id, name)))
            return hpt_route_of(service, found);
    }
    hpt_route *route = g_hash_table_lookup(service->routes, name);
    return route ? route : add_bare_route(service, name);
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

hpt_route *hpt_route_at(hpt_service *service, const hpt_operation *mounted)
{
    const hpt_document *own = service->document;
    for (size_t i = 0; own && mounted->document != own && i < own->operation_count; i++) {
        hpt_route *route = hpt_route_of(service, &own->operations[i]);
        if (g_str_equal(route->live.method, mounted->method) &&
            hpt_path_same_shape(route->live.path, mounted->path))
            return route;
    }
    return NULL;
}

void hpt_route_free(hpt_route *route)
{
    hpt_translation_free(route->translation);
    g_string_chunk_free(route->strings);
    g_free(route);
}

static bool check_route(const hpt_route *route, GError **error)
{
    if (!g_strv_contains(methods, route->live.method))
        return hpt_refuse(error, "\"%s\" is not an HTTP method", route->live.method);
    json_auto_t *ours = hpt_path_parameters(route->operation->path),
                *theirs = hpt_path_parameters(route->live.path);
    for (const hpt_preset *each = route->service->kind->presets; each && each->parameter; each++)
        if (!each->is_instance)
            json_array_append_new(ours, json_string(each->parameter));
    for (size_t i = 0; i < json_array_size(theirs); i++)
        if (!hpt_json_contains(ours, json_array_get(theirs, i)))
            return hpt_refuse(error, "nothing fills {%s}; use the path parameters of %s",
                              json_string_value(json_array_get(theirs, i)), route->operation->path);
    return true;
}

bool hpt_routes_check(hpt_client *client, GError **error)
{
    const char *id;
    json_t *binding;
    json_object_foreach (json_object_get(client->settings.file, "operations"), id, binding) {
        const hpt_route *route = hpt_client_route(client, id);
        if (!route)
            hpt_refuse(error, "the catalog has no such id; see `hippothesis list operations`");
        if (!route || !check_route(route, error)) {
            g_prefix_error(error, "settings: operations: %s: ", id);
            return false;
        }
    }
    return true;
}

bool hpt_route_matches(const hpt_route *route, const GPtrArray *regexes)
{
    const char *names[] = {route->operation->id, route->operation->label, route->live.label};
    for (guint i = 0; i < regexes->len; i++)
        for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
            if (*names[n] && g_regex_match(regexes->pdata[i], names[n], 0, NULL))
                return true;
    return false;
}

/* An operation of a live document or a trace also goes by the id that the catalog gives it. */
bool hpt_route_is_excluded(const hpt_route *route)
{
    const GPtrArray *excluded = route->service->client->excluded;
    if (!excluded->len)
        return false;
    HPT_SERVICE_LOCKED(route->service);
    const hpt_route *own = hpt_route_at(route->service, route->operation);
    return hpt_route_matches(route, excluded) || (own && hpt_route_matches(own, excluded));
}

hpt_tally *hpt_route_tally(const hpt_route *route)
{
    const char *family = route->operation->family;
    return hpt_results_tally(route->service->client->session->results, route->service->name,
                             route->live.label, *family ? family : NULL);
}

bool hpt_route_in_catalog(const hpt_route *route)
{
    return in_catalog(route->service, route->operation);
}

const char *hpt_route_evidence(const hpt_route *route)
{
    return hpt_route_in_catalog(route) ? hpt_json_text(route->operation->raw, "/x-hpt-evidence")
                                       : "live";
}

bool hpt_route_is_guess(const hpt_route *route)
{
    return hpt_route_in_catalog(route) && !g_str_equal(hpt_route_evidence(route), "documented");
}

const hpt_operation *hpt_route_mounted(const hpt_route *route)
{
    const hpt_document *documents[] = {route->service->live, route->service->mounted};
    const hpt_operation *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(documents); i++)
        if (documents[i])
            found = hpt_document_find_shape(documents[i], route->live.method, route->live.path);
    return found;
}
