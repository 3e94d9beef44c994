#include "resources/client.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"
#include "resources/cleanup.h"
#include "util/names.h"

bool hpt_carried_out(const json_t *response)
{
    return hpt_status(response) >= 200 && hpt_status(response) < 400 &&
           !json_object_get(response, "refused");
}

const json_t *hpt_instance_address(hpt_target *target, const char *label)
{
    return json_object_get(hpt_id(target, label), "address");
}

static json_t *id_of(const json_t *address)
{
    return json_array_get(address, json_array_size(address) - 1);
}

void hpt_address_fill(json_t *arguments, const hpt_operation *operation, const json_t *address)
{
    size_t path_parameters = hpt_path_parameter_count(operation->path);
    for (size_t i = 0; i < MIN(path_parameters, json_array_size(address)); i++)
        hpt_arguments_put(arguments, &operation->parameters.at[i],
                          json_incref(json_array_get(address, i)));
}

static json_t *given_value(hpt_target *target, const hpt_resource_request *request,
                           const char *path_parameter, const json_t *value)
{
    bool is_marqo = !hpt_service_is_api(request->service);
    if (is_marqo && hpt_name_has(path_parameter, "account"))
        return json_string(hpt_account_id(target));
    if (is_marqo && hpt_name_among(path_parameter, "index indexname"))
        return json_string(hpt_existing_index(target));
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
    const json_t *given = resource ? json_object_get(resource->description, "given") : NULL;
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

    json_t *body = hpt_json_at(json_object_get(arguments, "body"), hpt_part_envelope(part));
    const char *name;
    json_object_foreach ((json_t *)request->references, name, label)
        json_object_set(body, name, id_of(hpt_instance_address(target, json_string_value(label))));
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    if (!sent || (part->role != HPT_ROLE_PATCH && part->role != HPT_ROLE_REPLACE))
        return arguments;
    const char *ids[] = {hpt_part_id_field(part),
                         hpt_resource_text(part->resource, "/id/shown_as")};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        const hpt_field *field = hpt_shape_field(sent, ids[i]);
        if (field && field->required && !hpt_shape_of(field->schema)->read_only)
            json_object_set(body, ids[i], id_of(start));
    }
    return arguments;
}

/* The last path parameter (new) of a path such as this, where a URL or a path ends in one; or NULL.
 */
static json_t *id_in_location(const char *location, const char *path)
{
    json_auto_t *path_parameters = hpt_path_parameters(path);
    for (const char *at = location; (at = strchr(at, '/')); at++) {
        json_auto_t *values = hpt_path_match(path, at);
        if (values)
            return json_incref(json_object_get(values, hpt_json_text(id_of(path_parameters), "")));
    }
    return NULL;
}

static void await_task(hpt_target *target, const hpt_resource_request *request, const json_t *start,
                       json_t *response)
{
    const hpt_resource *resource =
        request->part->resource ? request->part->resource : request->part->owner;
    if (!resource || !resource->task || hpt_status(response) != 202)
        return;
    const json_t *task = json_object_get(resource->description, "task");
    json_auto_t *id =
        id_in_location(hpt_json_text(response, "/headers/location"), resource->task->path);
    if (!id)
        id = json_incref(
            hpt_json_at(json_object_get(response, "body"), hpt_json_text(task, "/id_at")));
    if (!id)
        return;
    json_auto_t *arguments = json_object();
    hpt_address_fill(arguments, resource->task, start);
    hpt_arguments_put(
        arguments,
        &resource->task->parameters.at[hpt_path_parameter_count(resource->task->path) - 1],
        json_incref(id));
    hpt_call poll = {hpt_route_of(request->service, resource->task), arguments};
    for (hpt_wait wait = {HPT_TASK_VIEW}; hpt_poll(target, &wait);) {
        json_auto_t *answer = hpt_client_call(target, &poll);
        json_t *body = json_object_get(answer, "body");
        const json_t *state = hpt_json_at(body, hpt_json_text(task, "/state_at"));
        bool failed = hpt_json_contains(json_object_get(task, "failed"), state) ||
                      (json_is_true(state) && json_is_object(json_object_get(body, "error")));
        if (failed)
            json_object_set_new(response, "refused", json_true());
        if (failed || hpt_json_contains(json_object_get(task, "succeeded"), state)) {
            json_object_set(response, "task", body);
            return;
        }
    }
    hpt_give_up(target,
                hpt_inconclusive("a task of %s did not end within the deadline `" HPT_TASK_VIEW
                                 "`; check resources: %s: task",
                                 request->part->operation->label, resource->name));
}

/* What a finished task says that it made (new), or NULL. */
static json_t *id_in_task(const hpt_resource *resource, const json_t *value, bool is_result)
{
    g_autofree char *noun = hpt_name_fold(resource->name),
                    *field = hpt_name_fold(hpt_resource_text(resource, "/id/shown_as"));
    g_autofree char *names = g_strdup_printf("resourceid resultid targetid %sid %s%s %s", noun,
                                             noun, field, is_result ? field : "resourceid");
    const char *key;
    json_t *member, *id = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        if (!id && json_is_object(member))
            id = id_in_task(resource, member, true);
        else if (!id && !json_is_null(member) && hpt_name_among(key, names))
            id = json_incref(member);
        else if (!id && json_is_string(member))
            id = id_in_location(json_string_value(member), resource->path);
    }
    return id;
}

static json_t *id_in_response(const hpt_resource *resource, const json_t *response)
{
    if (json_object_get(response, "task"))
        return id_in_task(resource, json_object_get(response, "task"), false);
    const json_t *body = json_object_get(response, "body");
    const json_t *item = hpt_json_at(body, hpt_resource_text(resource, "/item_at"));
    const char *field = hpt_resource_text(resource, "/id/shown_as");
    const json_t *places[] = {item, body, json_object_get(body, resource->name),
                              json_object_get(body, "data"), json_object_get(body, "result")};
    json_t *id = NULL;
    for (size_t i = 0; !id && i < G_N_ELEMENTS(places); i++)
        id = json_object_get(places[i], field);
    /* The id in a 202 may be that of a task which we know nothing of. */
    if ((json_is_string(id) || json_is_integer(id)) && hpt_status(response) != 202)
        return json_incref(id);
    return id_in_location(hpt_json_text(response, "/headers/location"), resource->path);
}

/* The id that the request itself gives to what it makes, or NULL. */
static json_t *id_sent(const hpt_part *part, const json_t *arguments)
{
    const hpt_operation *operation = part->operation;
    if (hpt_path_same_shape(operation->path, part->resource->path))
        return json_object_get(
            json_object_get(arguments, "path"),
            operation->parameters.at[hpt_path_parameter_count(operation->path) - 1].name);
    json_t *id =
        json_object_get(hpt_json_at(json_object_get(arguments, "body"), hpt_part_envelope(part)),
                        hpt_part_id_field(part));
    return json_string_length(id) || json_is_integer(id) ? id : NULL;
}

/* The address (new) of the parent of what a request makes. */
static json_t *home_of(hpt_target *target, const hpt_resource_request *request)
{
    const hpt_resource *resource = request->part->resource;
    if (request->part->role == HPT_ROLE_CREATE)
        return start_of(target, request);
    const json_t *references = json_object_get(resource->description, "references");
    const char *field;
    json_t *label;
    json_object_foreach ((json_t *)request->references, field, label)
        if (hpt_json_equal(json_object_get(references, field),
                           json_object_get(resource->description, "parent")))
            return hpt_json_ref(hpt_instance_address(target, json_string_value(label)));
    return json_incref(json_object_get(hpt_id(target, request->owner), "home"));
}

static json_t *address_in(const hpt_resource *resource, const json_t *home, json_t *id)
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
    json_auto_t *arguments = json_pack("{s:{}}", "path");
    hpt_address_fill(arguments, operation, address);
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
    json_t *find =
        json_pack("{s:s, s:s+, s:b}", "id_param",
                  delete->parameters.at[hpt_path_parameter_count(delete->path) - 1].name, "id_at",
                  "/", hpt_resource_text(resource, "/id/shown_as"), "later", true);
    const char *key;
    json_t *value;
    json_object_foreach (hpt_json_at(json_object_get(arguments, "body"), hpt_part_envelope(part)),
                         key, value)
        if (list && g_str_has_prefix(hpt_json_text(value, ""), target->scope->of_arguments))
            json_object_update_missing_new(
                find, json_pack("{s:s, s:o, s:s+, s:O}", "list", list->label, "list_params",
                                params_of(list, home), "name_at", "/", key, "name", value));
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
    bool nested = resource->parent && hpt_path_starts_with(resource->path, resource->parent->path);
    if (client->settings.disposable || nested ||
        g_str_has_prefix(hpt_json_text(id_of(address), ""), target->scope->of_arguments) ||
        (entry && hpt_ledger_has(client->ledger, entry)))
        return false;
    json_auto_t *arguments = read ? json_pack("{s:o}", "path", params_of(read, address)) : NULL;
    json_auto_t *response =
        read ? hpt_client_call(target, &(hpt_call){hpt_route_of(request->service, read), arguments})
             : NULL;
    return hpt_status(response) != 404;
}

static json_t *entry_of(hpt_target *target, hpt_route *route, const json_t *undo)
{
    return undo ? hpt_cleanup_entry(target, &(hpt_call){route, .undo = undo}) : NULL;
}

static json_t *make(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    const hpt_resource *resource = request->part->resource;
    hpt_ledger *ledger = request->service->client->ledger;
    json_t *sent = id_sent(request->part, call.arguments);
    json_auto_t *home = home_of(target, request), *planned = address_in(resource, home, sent);
    json_auto_t *undo = undo_of(resource, planned);
    if (undo && !sent)
        json_object_set_new(undo, "find", search_for(target, request->part, call.arguments, home));
    json_auto_t *entry = entry_of(target, call.route, undo);
    if (sent && !target->gave_up && may_be_taken(target, request, planned, entry) &&
        !target->gave_up)
        target->gave_up = target->left_out = true;

    call.undo = undo;
    json_t *response = hpt_client_call(target, &call);
    await_task(target, request, home, response);
    json_auto_t *told = hpt_carried_out(response) ? id_in_response(resource, response) : NULL;
    if (entry && !sent && !hpt_is_uncertain(target) &&
        (told || json_object_get(response, "refused")))
        hpt_ledger_close(ledger, entry);
    if (!hpt_carried_out(response) || !(told || sent))
        return response;

    json_auto_t *address = address_in(resource, home, told ? told : sent);
    json_auto_t *final_undo = undo_of(resource, address);
    json_auto_t *final = entry_of(target, call.route, final_undo);
    if (final)
        hpt_ledger_open(ledger, final, NULL);
    const char *above = request->part->role == HPT_ROLE_CREATE ? request->owner : NULL;
    hpt_bind(target, request->makes,
             json_pack("{s:O, s:O, s:s*, s:O*, s:b}", "address", address, "home", home, "above",
                       above, "entry", final, "named", sent != NULL));
    json_object_set(response, "address", address);
    return response;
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
              (accepted || strstr(hpt_json_text(id_of(json_object_get(instance, "address")), ""),
                                  target->scope->of_arguments)))))
            hpt_ledger_open(request->service->client->ledger, entry, NULL);
        label = json_string_value(json_object_get(instance, "above"));
    }
}

json_t *hpt_instance_send(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    const hpt_part *part = request->part;
    call.route = hpt_route_of(request->service, part->operation);
    if (target->gave_up || hpt_name_among(part->operation->method, "get head options"))
        return hpt_client_call(target, &call);
    bool deletes = part->role == HPT_ROLE_DELETE && !part->resource->singleton;
    if (!deletes)
        note_revivals(target, request, false);
    json_t *response =
        hpt_part_makes(part) ? make(target, request, call) : hpt_client_call(target, &call);
    json_auto_t *start = hpt_part_makes(part) ? NULL : start_of(target, request);
    if (start)
        await_task(target, request, start, response);
    if (deletes ? json_object_get(response, "refused") != NULL : hpt_carried_out(response))
        note_revivals(target, request, true);
    return response;
}
