#include "resources/batch.h"

#include "openapi/jsonschema/validate.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/address.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/tombstone.h"
#include "util/words.h"

/* Of an instance in a response. */
#define DEEPEST 4
/* An accepted item gets so many more looks before it counts as left undone. */
#define MORE_LOOKS 3
#define PAUSE (G_USEC_PER_SEC / 10)

typedef struct member {
    hpt_batch_item item;
    hpt_call call;    /* the single request, once the client has let it through */
    json_t *before;   /* what a look showed just before the batch */
    json_t *response; /* for the client */
    bool is_in, was_refused;
} member;

typedef struct sending {
    hpt_target *target;
    const hpt_batch_order *order;
    const hpt_part *part;
    member members[2];
    size_t count, entered;
    json_t *response; /* of the batch */
    json_t *of_other; /* the client's observation */
    hpt_batch_result result;
} sending;

static json_t *fields_of(const sending *self, const member *each)
{
    return hpt_part_body(self->part, each->item.arguments);
}

/* The field (borrowed) by which a new instance is known, or NULL. */
static const char *marker_of(const sending *self, const member *each)
{
    const hpt_resource *resource = self->part->resource;
    const hpt_shape *shown = hpt_object_shape(
        hpt_shown_schema(NULL, "", resource->operations[HPT_ROLE_LIST], resource->items_at));
    const char *name;
    json_t *value;
    json_object_foreach (fields_of(self, each), name, value)
        if (json_is_string(value) &&
            hpt_carries_namespace(value, self->target->scope->of_instances) &&
            (!shown->field_count || hpt_shape_field(shown, name)) &&
            !json_object_get(resource->references, name))
            return name;
    return NULL;
}

/* For a create, its whole list (new); otherwise its instance, or null if that is gone. Or NULL. */
static json_t *look(const sending *self, const member *each)
{
    const hpt_resource_request *single = each->item.request;
    const hpt_resource *resource = self->part->resource;
    hpt_role role = self->part->role == HPT_ROLE_CREATE ? HPT_ROLE_LIST : HPT_ROLE_READ;
    hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
    hpt_resource_request request = {single->service, &part, single->owner};
    json_auto_t *arguments = hpt_instance_arguments(self->target, &request, NULL);
    if (role == HPT_ROLE_LIST) {
        json_auto_t *listed = hpt_instance_list(self->target, &request, arguments, 0);
        return hpt_result_of(listed).whole ? json_incref(hpt_result_of(listed).items) : NULL;
    }
    hpt_call call = {hpt_route_of(single->service, part.operation), arguments, .only_reads = true};
    json_auto_t *plain = hpt_client_call(self->target, &call),
                *response = hpt_noting_absence(plain, resource->absent, resource->item_at);
    json_t *item = hpt_json_at(json_object_get(response, "body"), resource->item_at);
    if (hpt_not_found(response) ||
        (hpt_succeeded(response) && hpt_is_tombstone(item, resource->marked)))
        return json_null();
    return hpt_succeeded(response) && json_is_object(item) ? json_incref(item) : NULL;
}

static bool is_other_name(const sending *self, const json_t *name)
{
    g_autofree char *start =
                        g_strconcat(self->target->scope->of_arguments, HPT_OTHER_LETTERS, NULL),
                    *wanted = hpt_name_fold(start),
                    *letters = hpt_name_fold(hpt_json_text(name, ""));
    return strstr(letters, wanted);
}

/* A service may respell a name, so only its namespace and the letters after that are relied on. */
static bool is_made_by(const sending *self, const member *each, const json_t *item)
{
    const hpt_resource *resource = self->part->resource;
    const char *marker = marker_of(self, each);
    const json_t *id = hpt_json_at(item, resource->id_at), *name = json_object_get(item, marker);
    for (size_t i = 0; i < json_array_size(each->before); i++)
        if (hpt_same_id(id, hpt_json_at(json_array_get(each->before, i), resource->id_at)))
            return false;
    if (!hpt_json_is_id(id) || !hpt_carries_namespace(name, self->target->scope->of_instances))
        return false;
    if (self->order->extra != HPT_TWIN)
        return is_other_name(self, name) == (each != self->members);
    /* Of twins, the first that is found counts as the own one. */
    const json_t *own = hpt_item_returned(resource, self->members[0].response);
    return each == self->members || (own && !hpt_same_id(id, hpt_json_at(own, resource->id_at)));
}

/* The new instance (borrowed) of a member, at most so deep in a value; or NULL. */
static json_t *find_made(const sending *self, const member *each, json_t *value, int depth)
{
    json_t *inner, *found = is_made_by(self, each, value) ? value : NULL;
    const char *key;
    size_t i;
    json_array_foreach (depth ? value : NULL, i, inner)
        found = found ? found : find_made(self, each, inner, depth - 1);
    json_object_foreach (depth && !json_object_get(value, marker_of(self, each)) ? value : NULL,
                         key, inner)
        found = found ? found : find_made(self, each, inner, depth - 1);
    return found;
}

/* The response (new) that a single create would have given for an instance. */
static json_t *as_created(const sending *self, const member *each, const json_t *made)
{
    const hpt_resource *resource = self->part->resource;
    const char *marker = marker_of(self, each);
    json_t *id = hpt_json_at(made, resource->id_at), *response = json_pack("{s:i}", "status", 201);
    g_autofree char *item_at = g_strconcat("/body", resource->item_at, NULL),
                    *id_at = g_strconcat("/body", resource->id.returned_at, NULL);
    hpt_json_put(
        response, item_at,
        json_pack("{s:O, s:O}", resource->id.shown_as, id, marker, json_object_get(made, marker)));
    if (*resource->id.returned_at)
        hpt_json_put(response, id_at, json_incref(id));
    return response;
}

/* A success (new) if a look shows that a member has been carried out; otherwise NULL. */
static json_t *success_of(sending *self, const member *each)
{
    json_auto_t *now = look(self, each);
    bool is_done = json_is_null(now);
    const char *name;
    json_t *value;
    self->result.is_certain &= now != NULL;
    if (self->part->role == HPT_ROLE_CREATE) {
        json_t *made = find_made(self, each, now, 1);
        /* The list may hide it. An item that failed may be echoed, with the id that it was sent. */
        if (!made && hpt_succeeded(self->response) && !self->part->resource->id.by_client &&
            !each->was_refused)
            made = find_made(self, each, json_object_get(self->response, "body"), DEEPEST);
        return made ? as_created(self, each, made) : NULL;
    }
    json_object_foreach (now ? fields_of(self, each) : NULL, name, value)
        is_done |= !hpt_json_equal(json_object_get(now, name), json_object_get(each->before, name));
    return is_done ? json_pack("{s:i}", "status", 204) : NULL;
}

static json_t *item_for(const sending *self, json_t *id, const json_t *fields)
{
    const hpt_batch *batch = &self->order->batch;
    if (id && !*batch->id)
        return json_incref(id);
    json_auto_t *holder = json_object();
    g_autofree char *place = g_strconcat("/item", batch->fields_at, NULL);
    hpt_json_put(holder, place, fields ? json_deep_copy(fields) : json_object());
    json_object_set(json_object_get(holder, "item"), batch->id, id);
    return json_incref(json_object_get(holder, "item"));
}

static json_t *id_of(const sending *self, const member *each)
{
    return self->part->role == HPT_ROLE_CREATE
               ? NULL
               : hpt_json_at(each->before, self->part->resource->id_at);
}

/* The arguments (new) of the batch. `is_sound` says whether nothing in it is meant to fail. */
static json_t *arguments_of(const sending *self, bool *is_sound)
{
    const hpt_batch *batch = &self->order->batch;
    const member *own = self->members;
    const hpt_schema *item =
        hpt_schema_at(hpt_schema_at(hpt_body_schema(batch->operation), batch->at), "/0");
    json_t *items = json_array();
    *is_sound = self->order->extra == HPT_NO_EXTRA;
    for (const member *each = own; each < own + self->count; each++) {
        if (each->is_in)
            json_array_append_new(items, item_for(self, id_of(self, each), fields_of(self, each)));
        *is_sound &= !(each->is_in && each->was_refused);
    }
    json_auto_t *extra =
        self->order->extra == HPT_REPEATED_ID ? json_incref(id_of(self, own))
        : self->order->extra == HPT_MISSING_ID
            ? hpt_unused_id(*batch->id ? hpt_shape_member(hpt_object_shape(item), batch->id) : item)
            : NULL;
    if (extra)
        json_array_append_new(items, item_for(self, extra, fields_of(self, own)));
    if (self->order->is_own_last && json_array_append(items, json_array_get(items, 0)) == 0)
        json_array_remove(items, 0);

    json_auto_t *address = hpt_address_in(self->part->operation, own->item.arguments);
    json_t *arguments = hpt_address_arguments(batch->operation, address);
    g_autofree char *at = g_strconcat("/body", batch->at, NULL),
                    *fields_at = g_strconcat("/body", batch->fields_at, NULL);
    json_object_set(arguments, "header", json_object_get(own->item.arguments, "header"));
    if (self->part->role == HPT_ROLE_PATCH && !*batch->id)
        hpt_json_put(arguments, fields_at, json_deep_copy(fields_of(self, own)));
    hpt_json_put(arguments, at, items);
    *is_sound &= hpt_schema_accepts(hpt_body_schema(batch->operation),
                                    json_object_get(arguments, "body"), HPT_AS_REQUEST);
    return arguments;
}

static bool may_resend(hpt_target *target, void *data)
{
    const sending *self = data;
    for (const member *each = self->members; each < self->members + self->count; each++)
        if (each->is_in && each->call.may_resend && !each->call.may_resend(target, each->call.data))
            return false;
    return true;
}

/* Sends alone what a sound batch has left undone. Returns whether all of that then worked. */
static bool works_alone(sending *self)
{
    bool works = true, has_any = false;
    for (member *each = self->members; each < self->members + self->count; each++) {
        if (!each->is_in || each->response)
            continue;
        each->response = hpt_client_call(self->target, &each->call);
        json_auto_t *shown = hpt_succeeded(each->response) ? success_of(self, each) : NULL;
        has_any |= shown != NULL;
        /* A patch to the values that are there shows nothing either way. */
        works &= shown || (hpt_succeeded(each->response) && self->part->role == HPT_ROLE_PATCH);
    }
    return works && has_any;
}

static bool would_show(const sending *self, const member *each)
{
    bool differs = self->part->role != HPT_ROLE_PATCH;
    const char *name;
    json_t *value;
    json_object_foreach (fields_of(self, each), name, value)
        differs |= json_object_get(each->before, name) &&
                   !hpt_json_equal(value, json_object_get(each->before, name));
    return differs;
}

static void await_outcome(sending *self, member *each)
{
    bool is_expected = hpt_succeeded(self->response) && !each->was_refused &&
                       self->order->extra != HPT_TWIN && would_show(self, each);
    g_clear_pointer(&each->response, hpt_json_free);
    each->response = success_of(self, each);
    for (int i = 0;
         i < MORE_LOOKS && is_expected && !each->response && !self->target->gave_up &&
         hpt_session_sleep_in(self->target->scope->session, PAUSE, self->target->scope->phase);
         i++) {
        each->response = success_of(self, each);
        self->result.was_slow |= each->response != NULL;
    }
    self->result.did_any |= each->response != NULL;
    self->result.did_refused |= each->response && each->was_refused;
}

/* Whether a response has an id in an object that tells of a success, or in a list of successes. */
static bool reports_done(const json_t *value, const json_t *id, int depth)
{
    json_auto_t *scalars = json_object();
    bool is_done = false, has_id = false;
    const char *key;
    json_t *inner;
    size_t i;
    json_array_foreach (depth ? value : NULL, i, inner)
        is_done |= reports_done(inner, id, depth - 1);
    json_object_foreach (depth ? (json_t *)value : NULL, key, inner) {
        is_done |= reports_done(inner, id, depth - 1) ||
                   (hpt_json_contains(inner, id) && hpt_text_matches(HPT_DONE_PATTERN, key));
        has_id |= hpt_name_has(key, HPT_WORDS_ID) && hpt_same_id(inner, id);
        json_object_set(scalars, key, json_is_array(inner) || json_is_object(inner) ? NULL : inner);
    }
    g_autofree char *said = has_id ? hpt_json_dump(scalars) : NULL;
    return is_done || (said && hpt_text_matches(HPT_ADMITTING_PATTERN, said));
}

static void dispatch(sending *self)
{
    bool is_sound;
    json_auto_t *arguments = arguments_of(self, &is_sound);
    hpt_route *route =
        hpt_route_of(self->order->own.request->service, self->order->batch.operation);
    hpt_call call = {route, arguments, .aims_at_refusal = !is_sound, may_resend, self};
    self->response = hpt_client_call(self->target, &call);
    for (member *each = self->members; each < self->members + self->count; each++)
        if (each->is_in)
            await_outcome(self, each);
    bool is_promised = is_sound || (self->order->extra == HPT_MISSING_ID &&
                                    reports_done(json_object_get(self->response, "body"),
                                                 id_of(self, self->members), DEEPEST));
    if (is_promised && hpt_succeeded(self->response) && self->result.is_certain)
        self->result.skipped_sound = works_alone(self);
    /* With no response, the client must reckon with either outcome. */
    for (member *each = self->members; each < self->members + self->count; each++)
        if (each->is_in && !each->response && self->response && self->result.is_certain)
            each->response = json_pack("{s:i}", "status", 422);
}

static bool has_only_own_keys(const sending *self, const member *each)
{
    const char *name;
    json_t *value;
    json_object_foreach (fields_of(self, each), name, value) {
        const hpt_schema *schema =
            hpt_shape_member(hpt_object_shape(hpt_part_sent(self->part)), name);
        if (hpt_json_is_id(value) && !hpt_shape_of(schema)->choices &&
            !hpt_carries_namespace(value, self->target->scope->of_instances))
            return false;
    }
    return true;
}

/* Whether a refusal is of the item itself. A batch might overwrite what it conflicts with. */
static bool is_worth_batching(const sending *self, const member *each)
{
    int status = hpt_status(each->response);
    g_autofree char *complaint = hpt_json_scalar_text(json_object_get(each->response, "body"));
    bool conflicts =
        status == 409 || hpt_text_matches(HPT_EXISTS_PATTERN, complaint ? complaint : "");
    bool is_shared =
        !hpt_client_of(self->target)->settings.disposable && !self->part->resource->nested;
    if (conflicts && is_shared && self->part->role == HPT_ROLE_CREATE &&
        !has_only_own_keys(self, each))
        return false;
    return (status == 404 && self->part->role == HPT_ROLE_CREATE) || status == 400 ||
           status == 409 || status == 422 || status == 423;
}

/* Decides whether a member goes into the batch. If not, it has been sent alone. */
static void admit(sending *self, member *each)
{
    if (each->item.is_tried_alone) {
        each->call.aims_at_refusal = true;
        each->response = hpt_client_call(self->target, &each->call);
        each->was_refused = each->response && is_worth_batching(self, each);
        if (!each->was_refused)
            return;
    }
    const char *marker = marker_of(self, each);
    bool can_tell =
        marker && (self->order->extra == HPT_TWIN ||
                   is_other_name(self, json_object_get(fields_of(self, each), marker)) ==
                       (each != self->members));
    each->before = look(self, each);
    each->is_in = self->part->role == HPT_ROLE_CREATE ? each->before && can_tell
                                                      : hpt_json_is_id(id_of(self, each));
    if (!each->is_in && !each->was_refused)
        each->response = hpt_client_call(self->target, &each->call);
}

static json_t *enter(hpt_target *target, const hpt_call *call);

static json_t *send_next(sending *self)
{
    hpt_batch_item item = self->members[self->entered].item;
    return hpt_instance_send(self->target, item.request,
                             (hpt_call){NULL, item.arguments, .via = enter, .via_data = self});
}

/* The client calls this in place of sending. The batch goes once it has let every member through.
 */
static json_t *enter(HPT_UNUSED hpt_target *target, const hpt_call *call)
{
    sending *self = call->via_data;
    member *each = &self->members[self->entered++];
    each->call = *call;
    each->call.via = NULL;
    admit(self, each);
    if (self->members[0].is_in && self->entered < self->count)
        self->of_other = send_next(self);
    else if (self->members[0].is_in)
        dispatch(self);
    return json_incref(each->response);
}

json_t *hpt_batch_send(hpt_target *target, const hpt_batch_order *order)
{
    sending self = {target,
                    order,
                    order->own.request->part,
                    {{order->own}, {order->other}},
                    order->other.request ? 2 : 1,
                    .result = {.is_certain = true}};
    unsigned uncertain = target->uncertain;
    json_auto_t *own = send_next(&self), *of_other = self.of_other, *response = self.response;
    bool left_other =
        hpt_result_of(of_other).address && !hpt_instance_remove(target, order->other.request);
    for (size_t i = 0; i < self.count; i++) {
        json_decref(self.members[i].before);
        json_decref(self.members[i].response);
    }
    if (response && !target->gave_up) {
        /* A finding is the batch's, and not that of the last look. */
        target->tally =
            hpt_route_tally(hpt_route_of(order->own.request->service, order->batch.operation));
        target->status = hpt_status(response);
    }
    if (response && !self.result.is_certain)
        return hpt_give_up(target, hpt_inconclusive("what %s did could not be looked up",
                                                    order->batch.operation->label));
    hpt_batch_result result = self.result;
    json_t *observation = json_copy(own);
    json_object_set_new(observation, "batch",
                        json_pack("{s:O*, s:b, s:b, s:b, s:b, s:b, s:b, s:b}", "response", response,
                                  "other_done", hpt_succeeded(of_other), "left_other", left_other,
                                  "did_any", result.did_any, "did_refused", result.did_refused,
                                  "skipped_sound", result.skipped_sound, "slow", result.was_slow,
                                  "certain", target->uncertain == uncertain));
    return observation;
}

static json_t *send_as_only_item(hpt_target *target, const hpt_call *call)
{
    const sending *self = call->via_data;
    bool is_sound;
    json_auto_t *arguments = arguments_of(self, &is_sound);
    hpt_route *route = hpt_route_of(call->route->service, self->order->batch.operation);
    return hpt_client_call(
        target, &(hpt_call){route, arguments, .may_resend = call->may_resend, .data = call->data});
}

json_t *hpt_batch_send_one(hpt_target *target, hpt_batch_item item, json_t *instance)
{
    const hpt_part *part = item.request->part;
    hpt_batch_order order = {hpt_batch_of(part->resource, part->role), item};
    sending self = {target, &order, part, {{item, .before = instance, .is_in = true}}, 1};
    return hpt_instance_send(
        target, item.request,
        (hpt_call){NULL, item.arguments, .via = send_as_only_item, .via_data = &self});
}

hpt_batch_result hpt_batch_result_of(const json_t *observation)
{
    const json_t *batch = json_object_get(observation, "batch");
    return (hpt_batch_result){json_object_get(batch, "response"),
                              json_is_true(json_object_get(batch, "other_done")),
                              json_is_true(json_object_get(batch, "left_other")),
                              json_is_true(json_object_get(batch, "did_any")),
                              json_is_true(json_object_get(batch, "did_refused")),
                              json_is_true(json_object_get(batch, "skipped_sound")),
                              json_is_true(json_object_get(batch, "slow")),
                              json_is_true(json_object_get(batch, "certain"))};
}
