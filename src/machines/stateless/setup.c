#include "machines/stateless/setup.h"

#include "clients/http/route.h"
#include "resources/description/load.h"

static void free_setup(void *setup)
{
    g_free(((hpt_setup *)setup)->skip);
    g_free(setup);
}

hpt_setups *hpt_setups_new(const hpt_selection *selection, const json_t *values,
                           const hpt_strategy *catalog)
{
    hpt_setups *setups = g_new(hpt_setups, 1);
    *setups =
        (hpt_setups){selection,
                     values,
                     catalog,
                     g_ptr_array_new_with_free_func(free_setup),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)hpt_resources_free),
                     hpt_pool_new()};
    return setups;
}

void hpt_setups_free(hpt_setups *setups)
{
    g_ptr_array_unref(setups->setups);
    g_hash_table_unref(setups->resources);
    hpt_pool_free(setups->pool);
    g_free(setups);
}

unsigned hpt_setup_rounds(const hpt_setup *setup, const hpt_session *session, unsigned usual)
{
    return setup->expensive && !setup->is_repeatable ? session->options.expensive_runs : usual;
}

bool hpt_setup_guards(const hpt_setup *setup, const char *pointer, bool removed)
{
    return setup->writes && setup->strategy->guards &&
           setup->strategy->guards(setup, pointer, removed);
}

static bool in_catalog(const hpt_setups *setups, const hpt_route *route)
{
    return setups->catalog && hpt_route_in_catalog(route);
}

static bool infer(hpt_setups *setups, const hpt_route *route, GError **error)
{
    const hpt_document *document = route->operation->document;
    if (in_catalog(setups, route) || g_hash_table_contains(setups->resources, document))
        return true;
    hpt_resources *resources =
        hpt_selection_resources(setups->selection, route->service, document, false, error);
    return resources && g_hash_table_insert(setups->resources, (void *)document, resources);
}

const hpt_setup *hpt_setup_of(hpt_setups *setups, hpt_route *route, GError **error)
{
    if (!infer(setups, route, error))
        return NULL;
    hpt_setup *setup = g_new(hpt_setup, 1);
    *setup = (hpt_setup){route, g_strdup(route->operation->skip), .shared = setups,
                         .strategy = hpt_is_auth_sensitive(route) ? &hpt_auth_sensitive_strategy
                                     : in_catalog(setups, route)  ? setups->catalog
                                                                  : &hpt_inferred_strategy};
    setup->writes = !hpt_method_is_safe(route->operation->method);
    g_ptr_array_add(setups->setups, setup);
    if (!setup->skip)
        setup->strategy->plan(setup);
    return setup;
}

void hpt_setup_report_as(const hpt_setup *setup, hpt_entry *entry)
{
    hpt_route_tally(setup->route)->exerciser = entry;
    if (setup->skip)
        hpt_entry_skip(entry, setup->skip);
}

json_t *hpt_setup_draw(const hpt_setup *setup, hpt_choices *choices)
{
    return setup->strategy->draw(setup, choices);
}

json_t *hpt_setup_prepare(hpt_target *target, const hpt_setup *setup, const json_t *args)
{
    if (setup->skip)
        return hpt_give_up(target, hpt_skip("%s", setup->skip));
    g_autofree char *reason = hpt_route_unusable(setup->route);
    if (reason) {
        /* Without the operation's name, one reason serves many in the summary. */
        g_autofree char *own = g_strconcat("no route ", setup->route->live.label, NULL);
        g_autoptr(GString) general = g_string_new(reason);
        g_string_replace(general, own, "no such route", 1);
        return hpt_give_up(target, hpt_skip("%s", general->str));
    }
    json_auto_t *arguments = setup->strategy->prepare(target, setup, args);
    return target->gave_up ? NULL : json_incref(arguments);
}

json_t *hpt_setup_send(hpt_target *target, const hpt_setup *setup, hpt_call call)
{
    call.route = setup->route;
    return target->gave_up ? NULL : setup->strategy->send(target, setup, call);
}

static hpt_route *catalog_route(hpt_client *client, const char *id, GError **error)
{
    hpt_route *route = hpt_client_api(client) ? NULL : hpt_client_route(client, id);
    if (!route && hpt_client_api(client))
        hpt_refuse(error, "this trace is of a service of the built-in catalog; leave out --url");
    else if (!route)
        hpt_refuse(error, "the catalog has no operation \"%s\"", id);
    return route;
}

hpt_route *hpt_setups_route(hpt_setups *setups, hpt_client *client, const char *name,
                            const json_t *definition, GError **error)
{
    if (!definition)
        return catalog_route(client, name, error);
    hpt_service *service = hpt_client_api(client);
    service = service ? service : hpt_client_service(client, hpt_json_text(definition, "/service"));
    if (!service) {
        hpt_refuse(
            error,
            "this trace is of an API that --spec described; give that API's base URL with --url");
        return NULL;
    }
    hpt_resources *resources = hpt_resources_import(definition, error);
    if (!resources)
        return NULL;
    g_hash_table_insert(setups->resources, (void *)resources->document, resources);
    const hpt_operation *operation = hpt_document_find(resources->document, name);
    if (!operation)
        hpt_refuse(error, "its definition has no operation \"%s\"", name);
    return operation ? hpt_route_of(service, operation) : NULL;
}
