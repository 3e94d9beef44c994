#include "resources/description/selection.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "resources/description/load.h"
#include "util/text.h"

struct hpt_selection {
    hpt_client *client;
    GPtrArray *include; /* GRegex */
    char **services, **families;
};

static bool check_services(hpt_client *client, char **names, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < client->services->len; i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "",
                               ((hpt_service *)client->services->pdata[i])->name);
    for (; names && *names; names++)
        if (!hpt_client_service(client, *names))
            return hpt_refuse(error, "unknown service \"%s\"; the choices are %s", *names,
                              known->str);
    return true;
}

hpt_selection *hpt_selection_new(hpt_client *client, const hpt_filters *filters, GError **error)
{
    g_autoptr(hpt_selection) self = g_new(hpt_selection, 1);
    *self = (hpt_selection){client, hpt_regexes_new("include", filters->include, error),
                            filters->services, filters->families};
    bool sound = self->include && check_services(client, filters->services, error);
    return sound ? g_steal_pointer(&self) : NULL;
}

void hpt_selection_free(hpt_selection *selection)
{
    g_clear_pointer(&selection->include, g_ptr_array_unref);
    g_free(selection);
}

static bool lists(char **names, const char *name)
{
    return !names || !*names || g_strv_contains((const char *const *)names, name);
}

bool hpt_selection_has_service(const hpt_selection *selection, const hpt_service *service)
{
    return lists(selection->services, service->name);
}

bool hpt_selection_has(const hpt_selection *selection, const hpt_route *route)
{
    return hpt_selection_has_service(selection, route->service) &&
           lists(selection->families, route->operation->family) &&
           (!selection->include->len || hpt_route_matches(route, selection->include)) &&
           !hpt_route_is_excluded(route);
}

static char *address(const hpt_operation *operation)
{
    g_autofree char *shape = hpt_path_shape(operation->path);
    return g_strconcat(operation->method, shape, NULL);
}

GPtrArray *hpt_service_routes(hpt_service *service)
{
    const hpt_document *documents[] = {service->document, service->live, service->mounted};
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *routes = g_ptr_array_new();
    for (size_t d = 0; d < G_N_ELEMENTS(documents); d++) {
        guint first = routes->len;
        for (size_t i = 0; documents[d] && i < documents[d]->operation_count; i++) {
            g_autofree char *key = address(&documents[d]->operations[i]);
            if (!g_hash_table_contains(known, key))
                g_ptr_array_add(routes, hpt_route_of(service, &documents[d]->operations[i]));
        }
        for (guint i = first; i < routes->len; i++)
            g_hash_table_add(known, address(&((hpt_route *)routes->pdata[i])->live));
    }
    return routes;
}

static bool check_families(const hpt_selection *selection, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < all->len; i++) {
        const char *family = ((hpt_route *)all->pdata[i])->operation->family;
        if (*family && !g_ptr_array_find_with_equal_func(known, family, g_str_equal, NULL))
            g_ptr_array_add(known, (char *)family);
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)known->pdata);
    for (char **name = selection->families; name && *name; name++)
        if (!g_ptr_array_find_with_equal_func(known, *name, g_str_equal, NULL))
            return hpt_refuse(error, "unknown family \"%s\"; %s%s", *name,
                              *choices ? "the choices are " : "no operation has a tag", choices);
    return true;
}

GPtrArray *hpt_selection_routes(const hpt_selection *selection, bool live, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new(), chosen = g_ptr_array_new();
    for (guint i = 0; i < selection->client->services->len; i++) {
        hpt_service *service = selection->client->services->pdata[i];
        if (!hpt_selection_has_service(selection, service))
            continue;
        if (live)
            hpt_service_unready(service, NULL);
        g_ptr_array_extend_and_steal(all, hpt_service_routes(service));
    }
    for (guint i = 0; i < all->len; i++)
        if (hpt_selection_has(selection, all->pdata[i]))
            g_ptr_array_add(chosen, all->pdata[i]);
    bool sound = (all->len ||
                  hpt_refuse(error, "no operations are known; give the API's OpenAPI document with "
                                    "--spec (a file or a URL), or a route table with --routes")) &&
                 check_families(selection, all, error) &&
                 (chosen->len || hpt_refuse(error,
                                            "none of the %u operations is selected; check "
                                            "--include and --exclude against `list operations`",
                                            all->len));
    return sound ? g_steal_pointer(&chosen) : NULL;
}

hpt_resources *hpt_selection_resources(const hpt_selection *selection, hpt_service *service,
                                       const hpt_document *document, bool selected_only,
                                       GError **error)
{
    g_autoptr(GPtrArray) routes = hpt_service_routes(service), operations = g_ptr_array_new();
    for (guint i = 0; i < routes->len; i++) {
        const hpt_route *route = routes->pdata[i];
        if (selected_only ? hpt_selection_has(selection, route) : !hpt_route_is_excluded(route))
            g_ptr_array_add(operations, (void *)route->operation);
    }
    /* The overrides are for the route table only where there is no document. */
    const hpt_document *declared = hpt_service_is_api(service) ? service->document : service->live;
    bool applies = !declared || document == declared;
    const json_t *written = applies ? service->settings : NULL,
                 *learned = applies ? service->learned : NULL;
    g_autoptr(hpt_resources) resources =
        hpt_resources_new(document, operations, json_object_get(learned, "resources"),
                          json_object_get(written, "resources"), error);
    if (resources &&
        hpt_resources_add_recipes(resources, json_object_get(learned, "requests"), error) &&
        hpt_resources_add_recipes(resources, json_object_get(written, "requests"), error))
        return g_steal_pointer(&resources);
    g_prefix_error(error, "settings: ");
    return NULL;
}
