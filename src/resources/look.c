#include "resources/look.h"

#include "clients/http/route.h"
#include "resources/address.h"
#include "resources/paging.h"

/* An undo says how to list only until its id is known. */
static const char *listing_pointer(const json_t *entry)
{
    return json_object_get(entry, "look") ? "/look" : "/find";
}

json_t *hpt_look_at_list(hpt_target *target, const json_t *entry, bool searches)
{
    const json_t *how = hpt_json_at(entry, listing_pointer(entry)),
                 *params = json_object_get(how, "list_params");
    g_autofree char *pointer = g_strconcat(listing_pointer(entry), "/list", NULL);
    hpt_route *route = hpt_entry_route(hpt_client_of(target), entry, pointer);
    if (!route)
        return NULL;
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up};
    json_auto_t *arguments =
        hpt_flat_arguments(&aside, route, params ? params : json_object_get(entry, "params"), NULL);
    json_t *listed = hpt_walk_pages(&aside, &(hpt_pager){{route, arguments},
                                                         json_object_get(how, "pages"),
                                                         hpt_json_text(how, "/items_at"),
                                                         hpt_json_text(how, "/id_at"),
                                                         .searches = searches});
    hpt_target_clear(&aside);
    return listed;
}

json_t *hpt_listed_id(const json_t *entry, const json_t *item)
{
    const json_t *how = hpt_json_at(entry, listing_pointer(entry));
    json_t *id =
        json_is_object(item) ? hpt_json_at(item, hpt_json_text(how, "/id_at")) : (json_t *)item;
    return hpt_json_is_id(id) ? id : NULL;
}

json_t *hpt_listed_item(const json_t *entry, const json_t *items, const json_t *id)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hpt_same_id(hpt_listed_id(entry, json_array_get(items, i)), id))
            return json_array_get(items, i);
    return NULL;
}

bool hpt_item_shows(const json_t *item, const json_t *values)
{
    bool shows_one = false;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)values, name, value) {
        const json_t *shown = json_object_get(item, name);
        if (shown && !hpt_json_equal(shown, value))
            return false;
        shows_one |= shown != NULL;
    }
    return shows_one;
}

static hpt_sight sight_of(const json_t *entry, json_t *found, json_t **item)
{
    *item = json_incref(found);
    if (hpt_entry_is_unique(entry) || hpt_carries_namespace(found, hpt_json_text(entry, "/run")))
        return HPT_SIGHT_OURS;
    return hpt_item_shows(found, json_object_get(entry, "shown")) ? HPT_SIGHT_ALIKE
                                                                  : HPT_SIGHT_OTHER;
}

hpt_sight hpt_sight_in(const json_t *entry, const json_t *response, json_t **item)
{
    json_t *body = json_object_get(response, "body"),
           *found = hpt_json_at(body, hpt_json_text(entry, "/look/item_at"));
    *item = NULL;
    if (hpt_not_found(response) || (hpt_succeeded(response) && json_is_null(found)))
        return HPT_SIGHT_ABSENT;
    if (!hpt_succeeded(response))
        return HPT_SIGHT_NONE;
    return sight_of(entry, found ? found : body ? body : json_object_get(response, "text"), item);
}

/* An entry that names no read is read where it is deleted. */
static json_t *read_instance(hpt_target *target, const json_t *entry)
{
    const json_t *look = json_object_get(entry, "look");
    hpt_route *route = hpt_entry_route(hpt_client_of(target), entry, "/look/read");
    json_auto_t *params =
        json_copy(route ? json_object_get(look, "params") : json_object_get(entry, "params"));
    if (route) {
        json_object_set(params, hpt_json_text(look, "/id_param"), json_object_get(look, "id"));
    } else if (!hpt_entry_is_described(entry) && !json_object_get(look, "list")) {
        const hpt_route *delete = hpt_entry_route(hpt_client_of(target), entry, "/operation");
        g_autofree char *label = delete ? g_strconcat("GET ", delete->live.path, NULL) : NULL;
        route = delete &&g_str_equal(delete->live.method, "DELETE")
                    ? hpt_route_named(delete->service, label)
                    : NULL;
    }
    if (!route)
        return NULL;
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up};
    json_auto_t *arguments = hpt_flat_arguments(&aside, route, params, NULL);
    json_t *response = hpt_client_call(&aside, &(hpt_call){route, arguments});
    hpt_target_clear(&aside);
    return response;
}

hpt_sight hpt_look(hpt_target *target, const json_t *entry, json_t **item)
{
    json_auto_t *response = read_instance(target, entry);
    hpt_sight sight = hpt_sight_in(entry, response, item);
    if (sight != HPT_SIGHT_NONE)
        return sight;

    json_auto_t *listed = hpt_look_at_list(target, entry, false);
    hpt_result list = hpt_result_of(listed);
    json_t *found = hpt_listed_item(entry, list.items, hpt_json_at(entry, "/look/id"));
    if (found)
        return sight_of(entry, found, item);
    /* Some servers forbid what does not exist. */
    return list.whole || hpt_not_found(listed) || (!listed && hpt_status(response) == 403)
               ? HPT_SIGHT_ABSENT
               : HPT_SIGHT_NONE;
}
