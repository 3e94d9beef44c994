#include "resources/other_writes.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "resources/cleanup/census.h"
#include "resources/ownership/holdings.h"
#include "resources/ownership/look.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "resources/requests/result.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

/* The resource whose collection the operation is on or beneath, if that can be searched. */
static const hpt_resource *resource_beside(const hpt_resources *resources,
                                           const hpt_operation *operation)
{
    for (size_t i = 0; resources && i < resources->count; i++) {
        const hpt_resource *each = &resources->at[i];
        const hpt_operation *list = each->operations[HPT_ROLE_LIST];
        if (list && !each->parent && !each->given &&
            hpt_path_starts_with(operation->path, list->path))
            return each;
    }
    return NULL;
}

/* Adds the ids and names in a response, as a batch has one for each item. */
static void add_names(json_t *names, const json_t *value, const char *key, bool takes_names,
                      int depth)
{
    const char *inner;
    json_t *member;
    size_t i;
    if (hpt_json_is_id(value) &&
        (hpt_name_has(key, HPT_WORDS_ID) || (takes_names && hpt_name_among(key, HPT_WORDS_NAME))))
        hpt_add_once(names, hpt_json_ref(value));
    json_array_foreach (value, i, member)
        add_names(names, member, key, takes_names, depth);
    json_object_foreach (depth ? (json_t *)value : NULL, inner, member)
        add_names(names, member, inner, takes_names, depth - 1);
}

static bool only_asks(const hpt_operation *operation)
{
    g_autofree char *shape = hpt_path_shape(operation->path), *verb = g_path_get_basename(shape);
    return hpt_name_has(verb, HPT_WORDS_ASKING);
}

/* What a response says that its request made (new): for each, an array of its ids and names. */
static json_t *made_by(const hpt_call *call, const json_t *response)
{
    json_t *made = json_array(), *body = json_object_get(response, "body");
    bool says_so = hpt_status(response) == 201;
    /* Without a 201, only a response that is little more than an id is taken for a create's. */
    if (!(says_so || json_object_size(body) == 1) || !hpt_succeeded(response) ||
        g_str_equal(call->route->live.method, "DELETE") || only_asks(&call->route->live))
        return made;
    for (size_t i = 0; i < (json_is_array(body) && says_so ? json_array_size(body) : 1); i++) {
        json_t *names = json_array(),
               *item = json_is_array(body) && says_so ? json_array_get(body, i) : body;
        add_names(names, item, "", says_so, 1);
        if (says_so && !json_array_size(names)) {
            json_auto_t *address = hpt_address_in(call->route->operation, call->arguments);
            json_array_extend(names, address);
        }
        if (says_so || json_array_size(names))
            json_array_append(made, names);
        json_decref(names);
    }
    return made;
}

/* Whether cleanup's search will find the instance that has one of these ids and names. */
static bool will_be_found(hpt_target *target, const json_t *entry, const json_t *items,
                          const json_t *names)
{
    const char *run = target->scope->of_instances;
    for (size_t i = 0; entry && i < json_array_size(names); i++)
        if (hpt_carries_namespace(json_array_get(names, i), run) ||
            hpt_carries_namespace(hpt_listed_item(entry, items, json_array_get(names, i)), run))
            return true;
    return false;
}

static void report_leak(hpt_target *target, const hpt_route *route, json_t *names)
{
    json_auto_t *named = json_pack("{s:O}", "named", names);
    g_autofree char *shown = hpt_json_dump(named);
    json_decref(hpt_report_leak(target->scope,
                                "%s: %s %s: no operation is known to delete what it made",
                                route->service->name, route->operation->label, shown));
}

/* The items (new) that a GET of a POST's own path lists, or NULL. */
static json_t *items_at_path(hpt_target *target, const hpt_call *call)
{
    const hpt_operation *post = call->route->operation,
                        *get = g_str_equal(post->method, "POST") && post->document
                                   ? hpt_document_find_shape(post->document, "GET", post->path)
                                   : NULL;
    hpt_route *route = get && !get->skip ? hpt_route_of(call->route->service, get) : NULL;
    if (!route || hpt_route_is_excluded(route) ||
        !hpt_schema_means(hpt_response_schema(get), HPT_TYPE_ARRAY))
        return NULL;
    hpt_target aside = {target->scope};
    json_auto_t *address = hpt_address_in(post, call->arguments),
                *arguments = hpt_address_arguments(get, address),
                *listed = hpt_walk_pages(&aside, &(hpt_pager){{route, arguments}});
    hpt_target_clear(&aside);
    return hpt_result_of(listed).whole ? json_incref(hpt_result_of(listed).items) : NULL;
}

/* Adds to `made` the texts of each item that a list has gained since it had these. */
static void add_gains(json_t *made, hpt_target *target, const hpt_call *call, const json_t *before)
{
    json_auto_t *after = items_at_path(target, call);
    size_t i;
    json_t *item, *member;
    const char *key;
    json_array_foreach (after, i, item) {
        if (json_array_size(before) + json_array_size(made) >= json_array_size(after) ||
            hpt_json_contains(before, item))
            continue;
        json_t *texts = json_array();
        json_object_foreach (item, key, member)
            json_array_append(texts, hpt_json_is_id(member) ? member : NULL);
        json_array_append_new(made, texts);
    }
}

json_t *hpt_send_unplanned(hpt_target *target, const hpt_resources *resources, const hpt_call *call)
{
    const hpt_operation *operation = call->route->operation;
    hpt_call read = *call;
    read.only_reads = hpt_operation_only_reads(operation);
    if (read.only_reads || !hpt_client_ready(target, call))
        return hpt_client_call(target, &read);
    hpt_census_begin(target);
    const hpt_resource *beside = resource_beside(resources, operation);
    json_auto_t *nowhere = json_array();
    json_auto_t *entry =
        beside ? hpt_entry_for_resource(target, call->route->service, beside, nowhere, NULL) : NULL;
    if (entry) {
        if (!hpt_may_create(target, entry))
            return NULL;
        hpt_holdings_add_search(target, entry, beside);
    }
    json_auto_t *before = beside ? NULL : items_at_path(target, call);
    json_t *response = hpt_client_call(target, call);
    json_auto_t *made = made_by(call, response);
    /* A batch may be refused, and carried out in part. */
    if (before && !json_array_size(made))
        add_gains(made, target, call, before);
    json_auto_t *listed = entry && json_array_size(made)
                              ? hpt_look_at_list(target, entry, HPT_LOOK_FOR_LEFTOVERS)
                              : NULL;
    for (size_t i = 0; i < json_array_size(made); i++)
        if (!will_be_found(target, entry, hpt_result_of(listed).items, json_array_get(made, i)))
            report_leak(target, call->route, json_array_get(made, i));
    if (hpt_succeeded(response) && !json_array_size(made) && beside)
        hpt_session_warn(target->scope->session,
                         "no delete is known for %s; cleanup finds what it made only if that has "
                         "the run's hpt- prefix",
                         operation->label);
    return response;
}
