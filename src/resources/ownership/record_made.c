#include "resources/ownership/record_made.h"

#include "clients/http/record.h"
#include "openapi/document/path.h"
#include "resources/requests/address.h"
#include "util/json_pointer.h"

/* Stands in the delete for an id that is not known. Export knows it by this spelling. */
#define UNKNOWN_ID "hpt-new-id"

/* The requests (new, or NULL) that bring an instance into a state in which it can be deleted. */
static json_t *unlocks_of(const json_t *entry, hpt_route *delete, const json_t *its_arguments)
{
    if (!json_object_get(entry, "after"))
        return NULL;
    json_auto_t *requests = json_array(),
                *address = hpt_address_in(delete->operation, its_arguments);
    json_t *step, *value;
    const char *place;
    size_t i;
    json_array_foreach (json_object_get(entry, "after"), i, step) {
        hpt_route *route = hpt_route_named(delete->service, hpt_json_text(step, "/send"));
        if (!route || !hpt_path_starts_with(route->operation->path, delete->operation->path))
            continue;
        json_auto_t *arguments = hpt_address_arguments(route->operation, address);
        json_object_foreach (json_object_get(step, "values"), place, value)
            if (!g_str_has_prefix(place, "/path"))
                hpt_json_put(arguments, place, json_deep_copy(value));
        json_array_append_new(requests,
                              hpt_record_unsent(route, arguments, hpt_entry_is_other_users(entry)));
    }
    return json_array_size(requests) ? json_incref(requests) : NULL;
}

void hpt_record_made(hpt_target *target, json_t *exchange, const json_t *entry, json_t *id,
                     const char *id_at)
{
    if (!exchange)
        return;
    json_auto_t *unknown = json_string(UNKNOWN_ID),
                *known = hpt_entry_is_search(entry) ? hpt_entry_with_id(entry, id ? id : unknown)
                                                    : hpt_json_ref(entry);
    hpt_route *delete = json_object_get(entry, "operation")
                            ? hpt_entry_route(hpt_client_of(target), entry, "/operation")
                            : NULL;
    /* A preset that is missing must not end the step. */
    hpt_target aside = {target->scope};
    json_auto_t *arguments =
        delete ? hpt_flat_arguments(&aside, delete, json_object_get(known, "params"),
                                    json_object_get(known, "body"))
               : NULL;
    hpt_target_clear(&aside);
    json_t *undo =
        arguments ? hpt_record_unsent(delete, arguments, hpt_entry_is_other_users(entry)) : NULL;
    if (json_object_get(exchange, "login"))
        json_object_del(undo, "login");
    json_array_append_new(hpt_array_under(exchange, "makes"),
                          json_pack("{s:O*, s:O*, s:s*, s:o*, s:o*}", "resource",
                                    json_object_get(entry, "resource"), "id", id, "id_at", id_at,
                                    "undo", undo, "unlock",
                                    undo ? unlocks_of(entry, delete, arguments) : NULL));
}
