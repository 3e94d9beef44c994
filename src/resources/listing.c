#include "resources/listing.h"

#define MOST_PAGES 1000

static void collect(const json_t *value, const char *name_at, json_t *found)
{
    if (json_is_object(value) && json_is_string(hpt_json_at(value, name_at))) {
        json_array_append(found, (json_t *)value);
        return;
    }
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        collect(member, name_at, found);
    json_object_foreach ((json_t *)value, key, member)
        collect(member, name_at, found);
}

json_t *hpt_list_named(hpt_target *target, hpt_route *route, const json_t *params,
                       const char *name_at, json_t *items)
{
    json_auto_t *query = params ? json_copy((json_t *)params) : json_object(),
                *cursors = json_array();
    for (;;) {
        json_auto_t *arguments = hpt_client_arguments(target, route, query, NULL);
        json_auto_t *page = hpt_client_call(target, &(hpt_call){route, arguments});
        collect(json_object_get(page, "body"), name_at, items);
        json_t *cursor = hpt_json_at(page, "/body/next_cursor");
        if (!json_string_length(cursor) || hpt_json_contains(cursors, cursor) ||
            json_array_size(cursors) >= MOST_PAGES)
            return json_incref(page);
        json_array_append(cursors, cursor);
        json_object_set(query, "cursor", cursor);
    }
}
