#include "resources/client.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "resources/address.h"
#include "resources/paging.h"
#include "resources/polling.h"
#include "resources/send.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

const json_t *hpt_instance_address(hpt_target *target, const char *label)
{
    return json_object_get(hpt_id(target, label), "address");
}

static json_t *given_value(hpt_target *target, const hpt_resource_request *request,
                           const char *path_parameter, const json_t *value)
{
    const hpt_preset *preset = hpt_service_preset(request->service, path_parameter);
    if (preset)
        return json_string(hpt_preset_required(target, preset));
    if (json_is_null(value))
        return hpt_give_up(target,
                           hpt_skip("nothing creates {%s}; set resources: %s: given: %s",
                                    path_parameter, request->part->resource->name, path_parameter));
    return hpt_scope_outbound(target->scope, value);
}

/* The address (new) that a request's path starts with. */
static json_t *start_of(hpt_target *target, const hpt_resource_request *request)
{
    const hpt_resource *resource = request->part->resource;
    json_t *address = json_array();
    if (request->owner) {
        json_array_extend(address, (json_t *)hpt_instance_address(target, request->owner));
        return address;
    }
    const json_t *given = resource ? resource->given : NULL;
    const hpt_operation *create = resource ? resource->operations[HPT_ROLE_CREATE] : NULL;
    json_auto_t *path_parameters =
        given ? hpt_path_parameters(create ? create->path : resource->path) : NULL;
    for (size_t i = 0; resource && i < json_object_size(given); i++) {
        const char *path_parameter = hpt_json_text(json_array_get(path_parameters, i), "");
        const json_t *value = json_object_get(given, path_parameter);
        json_array_append_new(
            address, given_value(target, request, path_parameter, value ? value : json_null()));
    }
    return address;
}

json_t *hpt_instance_arguments(hpt_target *target, const hpt_resource_request *request,
                               const json_t *drawn)
{
    const hpt_part *part = request->part;
    json_t *arguments = drawn ? json_deep_copy(drawn) : json_object(), *label;
    json_auto_t *start = start_of(target, request);
    hpt_address_fill(arguments, part->operation, start);

    json_t *body = hpt_part_body(part, arguments);
    const char *name;
    json_object_foreach ((json_t *)request->references, name, label)
        json_object_set(body, name,
                        hpt_address_id(hpt_instance_address(target, json_string_value(label))));
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    if (!sent || (part->role != HPT_ROLE_PATCH && part->role != HPT_ROLE_REPLACE))
        return arguments;
    const char *ids[] = {hpt_part_id_field(part), part->resource->id.shown_as};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        const hpt_field *field = hpt_shape_field(sent, ids[i]);
        if (field && field->required && !hpt_shape_of(field->schema)->read_only)
            json_object_set(body, ids[i], hpt_address_id(start));
    }
    return arguments;
}

/* What a finished task says that it made (new), or NULL. */
static json_t *id_in_task(const hpt_resource *resource, const json_t *value, bool is_result)
{
    g_autofree char *noun = hpt_name_fold(resource->name),
                    *field = hpt_name_fold(resource->id.shown_as);
    g_autofree char *names = g_strdup_printf(HPT_WORDS_TASK_RESULT " %sid %s%s %s", noun, noun,
                                             field, is_result ? field : "resourceid");
    const char *key;
    json_t *member, *id = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        if (!id && json_is_object(member))
            id = id_in_task(resource, member, true);
        else if (!id && !json_is_null(member) && hpt_name_among(key, names))
            id = json_incref(member);
        else if (!id && json_is_string(member))
            id = hpt_id_in_location(json_string_value(member), resource->path);
    }
    return id;
}

static json_t *id_in_response(const hpt_resource *resource, const json_t *response)
{
    if (hpt_result_of(response).task)
        return id_in_task(resource, hpt_result_of(response).task, false);
    const json_t *body = json_object_get(response, "body");
    const json_t *item = hpt_json_at(body, resource->item_at);
    const char *field = resource->id.shown_as;
    const json_t *places[] = {item, body, json_object_get(body, resource->name),
                              json_object_get(body, "data"), json_object_get(body, "result")};
    json_t *id = NULL;
    for (size_t i = 0; !id && i < G_N_ELEMENTS(places); i++)
        id = json_object_get(places[i], field);
    /* The id in a 202 may be that of a task which we know nothing of. */
    if ((json_is_string(id) || json_is_integer(id)) && hpt_status(response) != 202)
        return json_incref(id);
    return hpt_id_in_location(hpt_json_text(response, "/headers/location"), resource->path);
}

/* The id that the request itself gives to what it makes, or NULL. */
static json_t *id_sent(const hpt_part *part, const json_t *arguments)
{
    const hpt_operation *operation = part->operation;
    if (hpt_path_same_shape(operation->path, part->resource->path))
        return json_object_get(json_object_get(arguments, "path"), hpt_id_parameter(operation));
    json_t *id = json_object_get(hpt_part_body(part, arguments), hpt_part_id_field(part));
    return json_string_length(id) || json_is_integer(id) ? id : NULL;
}

/* The address (new) of the parent of what a request makes. */
static json_t *home_of(hpt_target *target, const hpt_resource_request *request)
{
    const hpt_resource *resource = request->part->resource;
    if (request->part->role == HPT_ROLE_CREATE)
        return start_of(target, request);
    const json_t *references = resource->references;
    const char *field;
    json_t *label;
    json_object_foreach ((json_t *)request->references, field, label)
        if (resource->parent &&
            hpt_text_is(json_object_get(references, field), "", resource->parent->name))
            return hpt_json_ref(hpt_instance_address(target, json_string_value(label)));
    return json_incref(json_object_get(hpt_id(target, request->owner), "home"));
}

static json_t *address_under(const hpt_resource *resource, const json_t *home, json_t *id)
{
    json_t *address = json_array();
    size_t kept = hpt_path_parameter_count(resource->path) - 1;
    for (size_t i = json_array_size(home) - kept; i < json_array_size(home); i++)
        json_array_append(address, json_array_get(home, i));
    json_array_append(address, id);
    return address;
}

static json_t *params_of(const hpt_operation *operation, const json_t *address)
{
    json_auto_t *arguments = hpt_address_arguments(operation, address);
    return json_incref(json_object_get(arguments, "path"));
}

/* Settings or a trace may give a write as a read or a list. That is sent to nobody else's
 * instances.
 */
static const hpt_operation *getter(const hpt_resource *resource, hpt_role role)
{
    const hpt_operation *operation = resource->operations[role];
    return operation && g_str_equal(operation->method, "GET") ? operation : NULL;
}

/* How to find an instance whose id is not known yet: by a field that has the run's namespace. */
static json_t *search_for(hpt_target *target, const hpt_part *part, const json_t *arguments,
                          const json_t *home)
{
    const hpt_resource *resource = part->resource;
    const hpt_operation *list = getter(resource, HPT_ROLE_LIST),
                        *delete = resource->operations[HPT_ROLE_DELETE];
    json_t *find = json_pack("{s:s, s:s+, s:b}", "id_param", hpt_id_parameter(delete), "id_at", "/",
                             resource->id.shown_as, "later", true);
    const char *key;
    json_t *value;
    json_object_foreach (hpt_part_body(part, arguments), key, value)
        if (list && g_str_has_prefix(hpt_json_text(value, ""), target->scope->of_arguments))
            json_object_update_missing_new(
                find, json_pack("{s:s, s:o, s:O*, s:s+, s:O}", "list", list->label, "list_params",
                                params_of(list, home), "pages",
                                json_object_get(resource->description, "pages"), "name_at", "/",
                                key, "name", value));
    return find;
}

static json_t *undo_of(const hpt_resource *resource, const json_t *address)
{
    const hpt_operation *delete = resource->operations[HPT_ROLE_DELETE];
    return delete ? json_pack("{s:s, s:o}", "operation", delete->label, "params",
                              params_of(delete, address))
                  : NULL;
}

/* An id without the namespace, outside the run's own instances, may be somebody else's. */
static bool may_be_taken(hpt_target *target, const hpt_resource_request *request,
                         const json_t *address, const json_t *entry)
{
    const hpt_resource *resource = request->part->resource;
    const hpt_operation *read = getter(resource, HPT_ROLE_READ);
    hpt_client *client = request->service->client;

    if (client->settings.disposable || resource->nested ||
        g_str_has_prefix(hpt_json_text(hpt_address_id(address), ""), target->scope->of_arguments) ||
        (entry && hpt_ledger_has(client->ledger, entry)))
        return false;
    json_auto_t *arguments = read ? hpt_address_arguments(read, address) : NULL;
    json_auto_t *response =
        read ? hpt_client_call(target, &(hpt_call){hpt_route_of(request->service, read), arguments})
             : NULL;
    return hpt_status(response) != 404;
}

static json_t *make(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    const hpt_resource *resource = request->part->resource;
    hpt_ledger *ledger = request->service->client->ledger;
    json_t *sent = id_sent(request->part, call.arguments);
    json_auto_t *home = home_of(target, request), *planned = address_under(resource, home, sent);
    json_auto_t *undo = undo_of(resource, planned);
    if (undo && !sent)
        json_object_set_new(undo, "find", search_for(target, request->part, call.arguments, home));
    json_auto_t *entry = hpt_entry_for_undo(target, call.route, undo);
    if (sent && !target->gave_up && may_be_taken(target, request, planned, entry) &&
        !target->gave_up)
        target->gave_up = target->left_out = true;

    json_auto_t *first = hpt_send_call(target, &call, undo),
                *response = hpt_await_task(target, request->service, request->part, home, first);
    hpt_result result = hpt_result_of(response);
    json_auto_t *told = hpt_succeeded(response) ? id_in_response(resource, response) : NULL;
    if (entry && !sent && !hpt_is_uncertain(target) && (told || result.task_failed))
        hpt_ledger_close(ledger, entry);
    if (!hpt_succeeded(response) || !(told || sent))
        return json_incref(response);

    json_auto_t *address = address_under(resource, home, told ? told : sent);
    json_auto_t *final_undo = undo_of(resource, address);
    json_auto_t *final = hpt_entry_for_undo(target, call.route, final_undo);
    if (final)
        hpt_ledger_open(ledger, final, NULL);
    const char *above = request->part->role == HPT_ROLE_CREATE ? request->owner : NULL;
    hpt_bind(target, request->makes,
             json_pack("{s:O, s:O, s:s*, s:O*, s:b}", "address", address, "home", home, "above",
                       above, "entry", final, "named", sent != NULL));
    result.address = address;
    return hpt_observation(result);
}

/*
 * A PUT may bring a deleted instance back, and so may a write beneath one that the client named.
 * They go into the ledger again.
 */
static void note_revivals(hpt_target *target, const hpt_resource_request *request, bool accepted)
{
    bool replaces = request->part->role == HPT_ROLE_REPLACE && accepted;
    for (const char *label = request->owner; label; replaces = false) {
        const json_t *instance = hpt_id(target, label), *entry = json_object_get(instance, "entry");
        if (entry &&
            (replaces ||
             (json_is_true(json_object_get(instance, "named")) &&
              (accepted ||
               strstr(hpt_json_text(hpt_address_id(json_object_get(instance, "address")), ""),
                      target->scope->of_arguments)))))
            hpt_ledger_open(request->service->client->ledger, entry, NULL);
        label = json_string_value(json_object_get(instance, "above"));
    }
}

static json_t *change(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    json_auto_t *response = hpt_send_call(target, &call, NULL), *start = start_of(target, request);
    return hpt_await_task(target, request->service, request->part, start, response);
}

json_t *hpt_instance_send(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    const hpt_part *part = request->part;
    call.route = hpt_route_of(request->service, part->operation);
    if (target->gave_up || hpt_method_is_safe(part->operation->method))
        return hpt_client_call(target, &call);
    bool deletes = part->role == HPT_ROLE_DELETE && !part->resource->singleton;
    if (!deletes)
        note_revivals(target, request, false);
    json_t *response =
        hpt_part_makes(part) ? make(target, request, call) : change(target, request, call);
    if (deletes ? hpt_result_of(response).task_failed : hpt_succeeded(response))
        note_revivals(target, request, true);
    return response;
}

static bool has_foreign_items(const hpt_target *target, const json_t *items)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        g_autofree char *text = hpt_json_dump(json_array_get(items, i));
        if (!strstr(text, target->scope->of_arguments))
            return true;
    }
    return false;
}

/*
 * As other people's items come and go, ours slip between the pages. So a walk through a list that
 * they share counts only if a second one meets the same items.
 */
json_t *hpt_instance_list(hpt_target *target, const hpt_resource_request *request,
                          const json_t *arguments, json_int_t size)
{
    const hpt_resource *resource = request->part->resource;
    json_auto_t *widest = json_deep_copy(arguments), *none = json_array();
    json_object_update_missing_new(widest, json_pack("{s:{}}", "query"));
    json_object_update(json_object_get(widest, "query"), resource->query);
    hpt_pager list = hpt_pager_of(request->service, resource);
    list.call.arguments = widest;
    list.size = size;
    json_auto_t *first = hpt_walk_pages(target, &list);
    hpt_result result = hpt_result_of(first);
    if (request->owner || !json_array_size(result.later) ||
        !has_foreign_items(target, result.items))
        return json_incref(first);

    json_auto_t *second = hpt_walk_pages(target, &list);
    g_autofree char *id = g_strconcat("/", resource->id.shown_as, NULL);
    json_auto_t *ids = hpt_json_pluck(result.items, id),
                *ids_again = hpt_json_pluck(hpt_result_of(second).items, id);
    if (hpt_json_equal(ids, ids_again))
        return json_incref(first);
    result.items = none;
    result.whole = false;
    return hpt_observation(result);
}
