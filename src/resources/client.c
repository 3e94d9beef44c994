#include "resources/client.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "resources/description/inputs.h"
#include "resources/follow_recipe.h"
#include "resources/id_reuse.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/ownership/new_id.h"
#include "resources/ownership/ownership.h"
#include "resources/ownership/writes.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "resources/requests/polling.h"
#include "resources/requests/preconditions.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"

const json_t *hpt_instance_address(hpt_target *target, const char *label)
{
    return json_object_get(hpt_id(target, label), "address");
}

/* A label is bound to its holding's place among the run's, which does not change. */
static hpt_holding *holding_of(hpt_target *target, const char *label)
{
    const json_t *bound = label ? hpt_id(target, label) : NULL;
    HPT_HOLDINGS_LOCKED(target);
    return bound ? hpt_holdings_of(target)->pdata[hpt_json_int(bound, "/place")] : NULL;
}

static void bind_label(hpt_target *target, const char *label, const hpt_holding *holding,
                       const json_t *observation)
{
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *all = hpt_holdings_of(target);
    guint place = all->len - 1;
    while (all->pdata[place] != holding)
        place--;
    hpt_bind(target, label,
             json_pack("{s:O, s:i, s:O*, s:O*}", "address", holding->address, "place", (int)place,
                       "sent", holding->sent, "shown",
                       hpt_item_returned(holding->resource, observation)));
}

json_t *hpt_instance_entry(hpt_target *target, const char *label)
{
    const hpt_holding *holding = holding_of(target, label);
    return holding ? hpt_holding_entry(target, holding) : NULL;
}

bool hpt_instance_is_ours(hpt_target *target, const char *label)
{
    return hpt_client_of(target)->settings.disposable ||
           hpt_may_write(target, holding_of(target, label));
}

guint hpt_instance_place(hpt_target *target, const char *label)
{
    return (guint)hpt_json_int(hpt_id(target, label), "/place");
}

const json_t *hpt_instance_value(hpt_target *target, const char *label, const char *field)
{
    const json_t *bound = hpt_id(target, label),
                 *shown = json_object_get(json_object_get(bound, "shown"), field);
    return !*field ? hpt_address_id(json_object_get(bound, "address"))
           : shown ? shown
                   : json_object_get(json_object_get(bound, "sent"), field);
}

static json_t *given_value(hpt_target *target, const hpt_resource_request *request,
                           const char *path_parameter, const json_t *value)
{
    const hpt_preset *preset = hpt_service_preset(request->service, path_parameter);
    if (preset)
        return json_string(hpt_preset_required(target, preset));
    if (json_is_null(value))
        return hpt_give_up(target,
                           hpt_skip("no operation creates a value for {%s}; give one in the "
                                    "setting resources.%s.given.%s",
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

/* An id goes as the type that its place declares, and a list that it is in keeps no other. */
static void put_id(const hpt_part *part, json_t *arguments, const char *place, const json_t *id)
{
    const hpt_schema *schema = hpt_part_at(part, place).schema;
    g_autofree char *text = id ? hpt_json_scalar_text(id) : NULL;
    bool is_other_type = json_is_string(id) ? !hpt_shape_as(schema, HPT_TYPE_STRING)
                                            : !hpt_shape_as(schema, HPT_TYPE_NUMBER);
    hpt_json_put(arguments, place,
                 hpt_json_is_id(id) && is_other_type ? hpt_value_parse(schema, text)
                                                     : json_deep_copy(id));
    for (const char *at = place + strlen(hpt_part_input(part, place).place);
         (at = strstr(at, "/0")); at++) {
        g_autofree char *above = g_strndup(place, (size_t)(at - place));
        while (json_array_remove(hpt_json_at(arguments, above), 1) == 0)
            continue;
    }
}

json_t *hpt_instance_arguments(hpt_target *target, const hpt_resource_request *request,
                               const json_t *drawn)
{
    const hpt_part *part = request->part;
    json_t *arguments = drawn ? json_deep_copy(drawn) : json_object(), *label;
    json_auto_t *start = start_of(target, request);
    hpt_address_fill(arguments, part->operation, start);

    json_auto_t *referents =
        json_object_size(request->references) ? hpt_part_references(part) : NULL;
    const char *place;
    json_t *source;
    json_object_foreach ((json_t *)request->references, place, label)
        put_id(part, arguments, place,
               hpt_instance_value(target, json_string_value(label),
                                  hpt_referent_of(json_object_get(referents, place)).field));
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_SAME), place, source)
        if (!hpt_json_at(arguments, place))
            put_id(part, arguments, place, hpt_json_at(arguments, json_string_value(source)));
    if (hpt_part_makes(part) || part->role == HPT_ROLE_ACTION)
        hpt_put_new_key(part, arguments, true);
    json_t *body = hpt_part_body(part, arguments);
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    if (!sent || (part->role != HPT_ROLE_PATCH && part->role != HPT_ROLE_REPLACE))
        return arguments;
    /* A replace that leaves the id out would set it to nothing, which many servers refuse. */
    const char *ids[] = {hpt_part_id_field(part), part->resource->id.shown_as};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        const hpt_field *field = hpt_shape_field(sent, ids[i]);
        bool is_wanted = field && (field->required || (part->role == HPT_ROLE_REPLACE &&
                                                       !hpt_recipe_is_choosy(part, ids[i])));
        if (is_wanted && !hpt_shape_of(field->schema)->read_only)
            json_object_set(body, ids[i], hpt_address_id(start));
    }
    return arguments;
}

/* The holding at the address that a request's path starts with. It may not be the owner's. */
static hpt_holding *addressee(hpt_target *target, const hpt_resource *resource,
                              const hpt_operation *operation, const json_t *arguments)
{
    json_auto_t *address = hpt_address_in(operation, arguments);
    while (json_array_size(address) > hpt_path_parameter_count(resource->path))
        json_array_remove(address, json_array_size(address) - 1);
    hpt_holding *holding = hpt_holding_at(target, resource, address);
    return holding || !resource->nested ? holding
                                        : addressee(target, resource->parent, operation, arguments);
}

/* One write. */
typedef struct sending {
    hpt_target *target;
    const hpt_resource_request *request;
    hpt_call call;
    hpt_holding *holding; /* that its path starts with, or NULL */
    GPtrArray *referents;
} sending;

/* A body may repeat an id of the path, or give that of another such instance of ours. */
static bool is_own_id(const char *key, const json_t *value, void *data)
{
    const sending *self = data;
    const hpt_part *part = self->request->part;
    if (!self->holding)
        return false;
    if (hpt_same_id(value, json_object_get(json_object_get(self->call.arguments, "path"), key)) ||
        (part->role < HPT_ROLE_DELETE && !hpt_part_makes(part) &&
         hpt_same_id(value, hpt_address_id(self->holding->address)) &&
         (g_str_equal(key, hpt_part_id_field(part)) ||
          g_str_equal(key, part->resource->id.shown_as))))
        return true;
    for (const hpt_resource *each = part->owner; each; each = each->nested ? each->parent : NULL)
        if (g_str_equal(
                key, part->operation->parameters.at[hpt_path_parameter_count(each->path) - 1].name))
            return hpt_is_held(self->target, each, value);
    return false;
}

/* Another field than the id may have a value that other people's instances have too. */
static bool refers_by_shared_value(const sending *self)
{
    json_auto_t *referents = hpt_part_references(self->request->part);
    const char *place;
    json_t *label;
    json_object_foreach ((json_t *)self->request->references, place, label) {
        const char *field = hpt_referent_of(json_object_get(referents, place)).field;
        const json_t *value = hpt_instance_value(self->target, json_string_value(label), field);
        g_autofree char *id =
            hpt_json_scalar_text(hpt_instance_value(self->target, json_string_value(label), ""));
        g_autofree char *end = g_path_get_basename(hpt_json_text(value, ""));
        if (*field && !hpt_carries_namespace(value, self->target->scope->of_instances) &&
            !hpt_id_is_unique(value) && !g_str_equal(end, id))
            return true;
    }
    return false;
}

/* Why a write could reach somebody else's instance (new), or NULL. */
static char *danger_of(sending *self)
{
    hpt_target *target = self->target;
    const hpt_part *part = self->request->part;
    if (self->referents->len && refers_by_shared_value(self))
        return g_strdup("it finds its instance by a value that somebody else's may have too");
    g_autofree char *name =
        hpt_foreign_id(part, self->call.arguments, target->scope->of_instances, is_own_id, self);
    if (name)
        return g_strdup_printf("its %s may be the id of somebody else's instance", name);
    bool is_ours = !part->owner || hpt_may_write(target, self->holding);
    for (guint i = 0; is_ours && i < self->referents->len; i++)
        is_ours = hpt_may_write(target, self->referents->pdata[i]);
    if (!is_ours)
        return g_strdup("it uses the id of an instance that is deleted or that the run may not "
                        "have made, and that id may be somebody else's");
    if (target->racing && part->role == HPT_ROLE_DELETE && self->holding &&
        !part->resource->singleton && !hpt_may_delete_in_race(target, self->holding))
        return g_strdup("it is in a race, and the id that it frees could go to somebody else "
                        "before another step writes to it");
    return NULL;
}

/* The instance that a copy is told to lie under, or else its source's parent. */
static hpt_holding *parent_of_copy(const sending *self)
{
    for (guint i = 0; i < self->referents->len; i++) {
        hpt_holding *each = self->referents->pdata[i];
        if (each->resource == self->request->part->resource->parent)
            return each;
    }
    return self->holding->parent;
}

static json_t *make(const sending *self, json_t *start)
{
    const hpt_resource_request *request = self->request;
    bool copies = request->part->role == HPT_ROLE_COPY && self->holding;
    hpt_holding *parent = copies ? parent_of_copy(self) : self->holding, *made;
    json_t *home = !copies ? start : parent ? parent->address : self->holding->home;
    hpt_creation creation = {request->part, self->call,      home,
                             parent,        self->referents, request->response};
    json_t *observation = hpt_create(self->target, &creation, &made);
    if (made)
        bind_label(self->target, request->makes, made, observation);
    if (made && request->tries_id_reuse)
        hpt_try_id_reuse(self->target, &creation, made);
    return observation;
}

/* A look that finds the instance still ours says nothing of what the next attempt does to it. */
static bool may_resend(hpt_target *target, void *data)
{
    const sending *self = data;
    if (!hpt_client_of(target)->settings.disposable && !hpt_may_write(target, self->holding))
        return false;
    hpt_before_write(target, self->holding, self->request->part, self->call.arguments);
    return true;
}

static json_t *change(sending *self, const json_t *start)
{
    const hpt_part *part = self->request->part;
    if (self->holding && part->role >= HPT_ROLE_DELETE) {
        self->call.may_resend = may_resend;
        self->call.data = self;
    }
    if (self->holding)
        hpt_holding_refers_to(self->target, self->holding, self->referents);
    json_auto_t *plain = hpt_send_write(self->target, &self->call),
                *response =
                    hpt_noting_absence(plain, part->resource ? part->resource->absent : NULL, NULL);
    return hpt_await_task(self->target, self->request->service, part, start, response);
}

static json_t *send_read(hpt_target *target, const hpt_part *part, const hpt_call *call)
{
    json_auto_t *plain = hpt_client_call(target, call);
    json_t *response =
        part->role == HPT_ROLE_READ
            ? hpt_noting_absence(plain, part->resource->absent, part->resource->item_at)
            : json_incref(plain);
    hpt_holding *holding = part->role == HPT_ROLE_READ && !part->resource->singleton
                               ? addressee(target, part->resource, part->operation, call->arguments)
                               : NULL;
    if (holding && holding->resource == part->resource && !call->credential && !call->headers &&
        !target->as_other_user && json_object_size(call->arguments) == 1) {
        json_auto_t *entry = hpt_holding_entry(target, holding), *item = NULL;
        hpt_sight sight = hpt_sight_in(entry, response, &item);
        hpt_owner_by_sight(target, holding, sight, item);
    }
    return response;
}

static bool is_strangers(hpt_target *target, const hpt_holding *holding)
{
    json_auto_t *entry = target->as_other_user ? hpt_holding_entry(target, holding) : NULL;
    return entry && !hpt_entry_is_other_users(entry);
}

json_t *hpt_instance_send(hpt_target *target, const hpt_resource_request *request, hpt_call call)
{
    const hpt_part *part = request->part;
    call.route = hpt_route_of(request->service, part->operation);
    bool has_fields = part->role != HPT_ROLE_NONE && part->operation->body;
    hpt_target_writes_to(target, has_fields ? part->resource->name : NULL);
    call.only_reads = hpt_part_only_reads(part);
    if (target->gave_up || call.only_reads)
        return send_read(target, part, &call);

    g_autoptr(GPtrArray) referents = g_ptr_array_new();
    const char *field;
    json_t *label;
    json_object_foreach ((json_t *)request->references, field, label)
        g_ptr_array_add(referents, holding_of(target, hpt_json_text(label, "")));
    json_auto_t *start = start_of(target, request);
    if (target->gave_up)
        return NULL;
    sending self = {target, request, call,
                    part->owner ? addressee(target, part->owner, part->operation, call.arguments)
                                : NULL,
                    referents};
    g_autofree char *danger =
        request->service->client->settings.disposable ? NULL : danger_of(&self);
    if (danger)
        return hpt_leave_unsent(target, part->operation, danger);

    if (self.holding)
        hpt_before_write(target, self.holding, part, call.arguments);
    json_t *observation = hpt_part_makes(part) ? make(&self, start) : change(&self, start);
    /* What the other user is answered says nothing of our instance. */
    if (self.holding)
        hpt_after_write(target, self.holding, part, call.arguments,
                        is_strangers(target, self.holding) ? NULL : observation);
    return observation;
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

static bool has_repeats(const json_t *values)
{
    json_auto_t *met = json_object();
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *text = hpt_json_dump(json_array_get(values, i));
        json_object_set_new(met, text, json_true());
    }
    return json_object_size(met) < json_array_size(values);
}

/* Whether other people's writes could make a law object to this walk. */
static bool needs_second_walk(const hpt_target *target, hpt_result walk, const json_t *ids)
{
    bool is_paged = json_array_size(walk.later);
    if (is_paged && has_repeats(ids))
        return true;
    return walk.whole && ((is_paged && has_foreign_items(target, walk.items)) ||
                          (walk.total && json_integer_value(walk.total) !=
                                             (json_int_t)json_array_size(walk.items)));
}

/*
 * As other people's items come and go, ours slip between the pages, and a total is out of date
 * before its page is read. So neither counts unless a second walk meets the same.
 */
json_t *hpt_instance_list(hpt_target *target, const hpt_resource_request *request,
                          const json_t *arguments, json_int_t size)
{
    const hpt_resource *resource = request->part->resource;
    json_auto_t *widest = json_deep_copy(arguments);
    json_object_update_missing_new(widest, json_pack("{s:{}}", "query"));
    json_object_update(json_object_get(widest, "query"), resource->query);
    json_object_del(widest, "body");
    hpt_pager list = hpt_pager_of(request->service, resource);
    list.call.arguments = widest;
    list.size = size;
    json_auto_t *first = hpt_walk_pages(target, &list);
    hpt_result result = hpt_result_of(first);
    json_auto_t *ids = hpt_json_pluck(result.items, resource->id_at);
    if (!needs_second_walk(target, result, ids))
        return json_incref(first);

    json_auto_t *second = hpt_walk_pages(target, &list),
                *ids_again = hpt_json_pluck(hpt_result_of(second).items, resource->id_at);
    bool has_changed = !hpt_json_equal(ids, ids_again);
    if (has_changed || !hpt_json_equal(result.total, hpt_result_of(second).total))
        result.total = NULL;
    result.restless = has_changed && json_array_size(result.later);
    result.whole &= !result.restless;
    return hpt_observation(result);
}

bool hpt_instance_remove(hpt_target *target, const hpt_resource_request *made)
{
    const hpt_resource *resource = made->part->resource;
    if (!resource->operations[HPT_ROLE_DELETE])
        return false;
    hpt_part part =
        hpt_resource_part(resource, HPT_ROLE_DELETE, resource->operations[HPT_ROLE_DELETE]);
    hpt_resource_request request = {made->service, &part, made->makes};
    json_auto_t *arguments = hpt_instance_arguments(target, &request, NULL),
                *response = hpt_instance_send(target, &request, (hpt_call){NULL, arguments});
    return hpt_succeeded(response);
}
