#include "resources/ownership/look.h"

#include "clients/http/route.h"
#include "resources/description/infer_pages.h"
#include "resources/ownership/holdings.h"
#include "resources/ownership/traits.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "util/tombstone.h"

/* An undo says how to list only until its id is known. */
static const char *listing_pointer(const json_t *entry)
{
    return json_object_get(entry, "look") ? "/look" : "/find";
}

/* An undo does not say how its list is paged, but the list's declaration may. */
static json_t *pages_for(const json_t *how, const hpt_operation *list)
{
    json_t *pages = json_object_get(how, "pages");
    if (pages)
        return json_incref(pages);
    json_auto_t *declared = hpt_pages_of(list);
    return hpt_paging_of(declared).by >= HPT_PAGES_BY_OFFSET ? json_incref(declared) : NULL;
}

json_t *hpt_look_at_list(hpt_target *target, const json_t *entry, hpt_purpose purpose)
{
    const json_t *how = hpt_json_at(entry, listing_pointer(entry)),
                 *params = json_object_get(how, "list_params");
    g_autofree char *pointer = g_strconcat(listing_pointer(entry), "/list", NULL);
    bool by_search = purpose != HPT_LOOK_FOR_PROOF && json_object_get(how, "search");
    hpt_route *route =
        hpt_entry_route(hpt_client_of(target), entry, by_search ? "/look/search" : pointer);
    if (!route)
        return NULL;
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up,
                        .as_other_user = hpt_entry_is_other_users(entry)};
    json_auto_t *arguments = hpt_flat_arguments(
                    &aside, route, params ? params : json_object_get(entry, "params"), NULL),
                *pages = pages_for(how, route->operation);
    json_t *listed =
        hpt_walk_pages(&aside, &(hpt_pager){{route, arguments},
                                            pages,
                                            hpt_json_text(how, "/items_at"),
                                            hpt_json_text(how, "/id_at"),
                                            .searches = purpose == HPT_LOOK_FOR_LEFTOVERS});
    hpt_target_clear(&aside);
    HPT_HOLDINGS_LOCKED(target);
    hpt_habits *habits = hpt_habits_of(target, entry);
    habits->longest_list = MAX(habits->longest_list, json_array_size(hpt_result_of(listed).items));
    return listed;
}

bool hpt_list_may_be_cut(hpt_target *target, const json_t *entry, const json_t *listed)
{
    static const size_t usual_limits[] = {10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000};
    hpt_result list = hpt_result_of(listed);
    size_t length = json_array_size(list.items);
    hpt_paging paging = hpt_paging_of(hpt_json_at(entry, "/look/pages"));
    bool is_usual = false;
    for (size_t i = 0; i < G_N_ELEMENTS(usual_limits); i++)
        is_usual |= length == usual_limits[i];
    HPT_HOLDINGS_LOCKED(target);
    bool hints_at_more =
        json_integer_value(list.total) > (json_int_t)length || hpt_page_says_more(listed) ||
        (paging.by == HPT_PAGES_BY_CURSOR && !*paging.next && length >= usual_limits[0]);
    return (hints_at_more || (is_usual && !*paging.next)) && !json_array_size(list.later) &&
           length >= hpt_habits_of(target, entry)->longest_list;
}

bool hpt_list_is_cut(hpt_target *target, const json_t *entry, const json_t *listed)
{
    HPT_HOLDINGS_LOCKED(target);
    return (hpt_json_at(entry, "/find/cut") || hpt_habits_of(target, entry)->list_was_cut) &&
           hpt_list_may_be_cut(target, entry, listed);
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

bool hpt_lists_higher_id(const json_t *entry, const json_t *items, const json_t *id)
{
    for (size_t i = 0; json_is_integer(id) && i < json_array_size(items); i++)
        if (json_integer_value(hpt_listed_id(entry, json_array_get(items, i))) >
            json_integer_value(id))
            return true;
    return false;
}

bool hpt_shows_mark(const json_t *entry, const json_t *item)
{
    return hpt_is_tombstone(item, hpt_json_at(entry, "/look/marked"));
}

bool hpt_shows_gone(const json_t *entry, hpt_sight sight, const json_t *item)
{
    return sight == HPT_SIGHT_ABSENT || sight == HPT_SIGHT_OTHER || hpt_shows_mark(entry, item);
}

hpt_sight hpt_sight_of(const json_t *entry, const json_t *found)
{
    if (hpt_entry_is_unique(entry) || hpt_carries_namespace(found, hpt_json_text(entry, "/run")))
        return HPT_SIGHT_OURS;
    const json_t *shown = json_object_get(entry, "shown");
    hpt_match values = hpt_item_match(found, shown),
              time = hpt_item_match(found, json_object_get(entry, "created"));
    if (time == HPT_MATCH_SAME)
        return values == HPT_MATCH_DIFFERENT ? HPT_SIGHT_UNCLEAR : HPT_SIGHT_ALIKE;
    if (!shown || time == HPT_MATCH_DIFFERENT || values == HPT_MATCH_DIFFERENT)
        return HPT_SIGHT_OTHER;
    return values == HPT_MATCH_SAME ? HPT_SIGHT_ALIKE : HPT_SIGHT_UNCLEAR;
}

hpt_sight hpt_sight_in(const json_t *entry, const json_t *response, json_t **item)
{
    json_t *body = json_object_get(response, "body"),
           *found = hpt_json_at(body, hpt_json_text(entry, "/look/item_at"));
    json_auto_t *noted = hpt_noting_absence(response, hpt_json_at(entry, "/look/absent"),
                                            hpt_json_text(entry, "/look/item_at"));
    *item = NULL;
    if (hpt_not_found(noted) || (hpt_succeeded(response) && json_is_null(found)))
        return HPT_SIGHT_ABSENT;
    if (!hpt_succeeded(response))
        return HPT_SIGHT_NONE;
    *item = json_incref(found ? found : body ? body : json_object_get(response, "text"));
    return hpt_sight_of(entry, *item);
}

/* An undo that names no list is read where it is deleted. */
static hpt_route *read_for_undo(hpt_target *target, const json_t *entry)
{
    const hpt_route *undo = hpt_entry_route(hpt_client_of(target), entry, "/operation");
    if (!undo || !g_str_equal(undo->live.method, "DELETE") || hpt_json_at(entry, "/look/list"))
        return NULL;
    g_autofree char *label = g_strconcat("GET ", undo->live.path, NULL);
    return hpt_route_named(undo->service, label);
}

static json_t *read_instance(hpt_target *target, const json_t *entry)
{
    bool described = hpt_entry_is_described(entry);
    hpt_route *route = described ? hpt_entry_route(hpt_client_of(target), entry, "/look/read")
                                 : read_for_undo(target, entry);
    json_auto_t *params = json_copy(hpt_json_at(entry, described ? "/look/params" : "/params"));
    if (described)
        json_object_set(params, hpt_json_text(entry, "/look/id_param"),
                        hpt_json_at(entry, "/look/id"));
    if (!route)
        return NULL;
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up,
                        .as_other_user = hpt_entry_is_other_users(entry)};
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

    json_auto_t *listed = hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF);
    hpt_result list = hpt_result_of(listed);
    json_t *found = hpt_listed_item(entry, list.items, hpt_json_at(entry, "/look/id"));
    *item = json_incref(found);
    if (found)
        return hpt_sight_of(entry, found);
    return list.whole || hpt_not_found(listed) ? HPT_SIGHT_ABSENT : HPT_SIGHT_NONE;
}
