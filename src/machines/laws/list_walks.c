#include "machines/laws/list_walks.h"

#include "resources/description/list_parameters.h"
#include "resources/ownership/holdings.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"

/* The ids (new) of the resource's instances that the run has made, oldest first. */
static json_t *held_ids(const hpt_lister *self)
{
    HPT_HOLDINGS_LOCKED(self->target);
    const GPtrArray *holdings = hpt_holdings_of(self->target);
    json_t *ids = json_array();
    for (guint i = 0; i < holdings->len; i++) {
        const hpt_holding *each = holdings->pdata[i];
        if (each->resource == self->resource && each->accepted)
            json_array_append(ids, hpt_address_id(each->address));
    }
    return ids;
}

static bool has_id(const json_t *ids, const json_t *id)
{
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (hpt_same_id(json_array_get(ids, i), id))
            return true;
    return false;
}

static json_t *arguments_with(const hpt_lister *self, const json_t *query)
{
    json_t *arguments = json_deep_copy(self->arguments);
    json_object_del(arguments, "body");
    json_object_update(hpt_object_under(arguments, "query"), self->resource->query);
    json_object_update(hpt_object_under(arguments, "query"), (json_t *)query);
    return arguments;
}

json_t *hpt_walk_list(const hpt_lister *self, const json_t *query, json_int_t size)
{
    const hpt_resource *resource = self->resource;
    json_auto_t *arguments = arguments_with(self, query), *held = held_ids(self);
    hpt_pager pager = hpt_pager_of(self->service, resource);
    pager.call.arguments = arguments;
    pager.size = size;
    pager.is_short = self->is_short && !size;
    pager.follows_links_alone = true;
    json_auto_t *seen = hpt_walk_pages(self->target, &pager);
    hpt_result result = hpt_result_of(seen);
    json_t *rows = json_array(), *response = json_copy(seen), *item;
    size_t i;
    json_array_foreach (result.items, i, item)
        if (has_id(held, hpt_json_at(item, resource->id_at)))
            json_array_append(rows, item);
    const json_t *first =
        hpt_first_array(hpt_json_at(json_object_get(seen, "body"), resource->items_at));
    json_object_del(response, "items");
    json_object_del(response, "later");
    return json_pack("{s:O*, s:o*, s:o, s:o, s:I, s:I, s:b}", "query", query, "response", response,
                     "rows", rows, "ids", hpt_json_pluck(result.items, resource->id_at), "size",
                     size, "first", (json_int_t)json_array_size(first), "whole", result.whole);
}

hpt_walk hpt_walk_of(const json_t *walk)
{
    return (hpt_walk){
        json_object_get(walk, "query"),   json_object_get(walk, "response"),
        json_object_get(walk, "rows"),    json_object_get(walk, "ids"),
        hpt_json_int(walk, "/size"),      hpt_json_int(walk, "/first"),
        json_object_get(walk, "counted"), json_is_true(json_object_get(walk, "whole"))};
}

void hpt_walk_count(const hpt_lister *self, json_t *walk)
{
    const hpt_operation *count = hpt_count_operation(self->resource);
    json_auto_t *of_list = arguments_with(self, hpt_walk_of(walk).query),
                *address = hpt_address_in(self->resource->operations[HPT_ROLE_LIST], of_list);
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(of_list, "query"), name, value)
        if (!hpt_parameters_find(&count->parameters, HPT_IN_QUERY, name))
            return;
    json_object_del(of_list, "path");
    hpt_address_fill(of_list, count, address);
    hpt_call call = {hpt_route_of(self->service, count), of_list, .only_reads = true};
    json_object_set_new(walk, "counted", hpt_client_call(self->target, &call));
}

json_t *hpt_rows_by_age(const hpt_lister *self, const json_t *walk)
{
    json_auto_t *held = held_ids(self);
    json_t *rows = json_array(), *id, *row;
    size_t i, at;
    json_array_foreach (held, i, id)
        json_array_foreach (hpt_walk_of(walk).rows, at, row)
            if (hpt_same_id(hpt_json_at(row, self->resource->id_at), id) &&
                !hpt_row_among(self->resource, rows, row))
                json_array_append(rows, row);
    return rows;
}

size_t hpt_place_among(const hpt_resource *resource, const json_t *items, const json_t *row)
{
    const json_t *id = hpt_json_at(row, resource->id_at);
    size_t at = 0;
    while (at < json_array_size(items) &&
           !hpt_same_id(hpt_json_at(json_array_get(items, at), resource->id_at), id))
        at++;
    return at;
}

json_t *hpt_row_among(const hpt_resource *resource, const json_t *items, const json_t *row)
{
    return json_array_get(items, hpt_place_among(resource, items, row));
}
