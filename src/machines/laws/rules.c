/* The calls and checks of inferred rules: from an operation's role to the model's words. */
#include "machines/laws/rules.h"

#include "machines/check_response.h"
#include "models/store/store.h"
#include "resources/address.h"
#include "resources/safety.h"

static const char *owner_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return data->part.owner ? step->uses[0] : NULL;
}

/* The labels of the instances whose ids the step sends, by field (new). */
static json_t *references_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    json_t *labels = json_object(), *name;
    const char *field;
    int use = data->part.owner != NULL;
    json_object_foreach (data->references, field, name)
        json_object_set_new(labels, field, json_string(step->uses[use++]));
    return labels;
}

static const char *wrong_parent_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return step->uses[1 + json_object_size(data->references)];
}

static bool only_reads(const hpt_rule_data *data)
{
    return data->part.role == HPT_ROLE_READ || data->part.role == HPT_ROLE_LIST;
}

bool hpt_inferred_applies(const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    hpt_store store = {(json_t *)model, data->kinds};
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++) {
        /* Only before the draw: in a race, the step may yet lose to a delete. */
        bool must_be_ours = !only_reads(data) && !step->args;
        if (!(must_be_ours ? hpt_store_is_ours : hpt_store_is_addressable)(store, step->uses[use]))
            return false;
    }
    if (data->aim == HPT_AIM_DELETED)
        return hpt_store_is_deleted(store, owner_of(step));
    return data->aim != HPT_AIM_ELSEWHERE ||
           hpt_store_is_stray(store, owner_of(step), wrong_parent_of(step));
}

/* The engine takes what went with its parent for live, and would spend most steps on it. */
bool hpt_inferred_suits(const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return !hpt_store_is_orphan((hpt_store){(json_t *)model, data->kinds}, owner_of(step));
}

/* True the first time in a run that it is asked of a resource. */
static bool is_first_read(hpt_target *target, const hpt_resource *resource)
{
    g_autofree char *key = g_strconcat("a read of ", resource->name, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&target->scope->lock);
    bool is_first = !json_object_get(target->scope->ids, key);
    json_object_set_new(target->scope->ids, key, json_true());
    return is_first;
}

json_t *hpt_inferred_call(hpt_target *target, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_part *part = &data->part;
    hpt_service *service = data->inference.service;
    g_autofree char *unsafe = service->client->settings.disposable ? NULL : hpt_part_unsafe(part);
    if (hpt_operation_is_auth_sensitive(part->operation))
        return hpt_give_up(target, hpt_skip("it is auth-sensitive"));
    if (unsafe)
        return hpt_give_up(target, hpt_skip("%s; pass --disposable to allow it", unsafe));
    json_auto_t *references = references_of(step);
    hpt_resource_request request = {service, part, owner_of(step), references, step->makes};
    json_auto_t *arguments = hpt_instance_arguments(target, &request, step->args);
    hpt_call call = {NULL, arguments, .aims_at_refusal = json_object_get(arguments, "invalid")};
    json_object_del(arguments, "invalid");
    json_object_del(arguments, "page_size");
    if (data->aim == HPT_AIM_ELSEWHERE)
        hpt_address_fill(arguments, part->operation,
                         hpt_instance_address(target, wrong_parent_of(step)));
    if (part->role == HPT_ROLE_LIST)
        return hpt_instance_list(target, &request, arguments,
                                 hpt_json_int(step->args, "/page_size"));

    json_auto_t *response = hpt_instance_send(target, &request, call);
    if (part->role == HPT_ROLE_READ && data->aim != HPT_AIM_ELSEWHERE && hpt_succeeded(response) &&
        is_first_read(target, part->resource)) {
        json_auto_t *again = json_pack("[o*]", hpt_instance_send(target, &request, call));
        return hpt_observation((hpt_result){response, again});
    }
    return json_incref(response);
}

/* A value as the model has an instance's fields (new), or NULL. */
static json_t *as_fields(const hpt_resource *resource, json_t *value)
{
    if (hpt_resource_is_value(resource))
        return value ? json_pack("{s:O}", HPT_WHOLE_VALUE, value) : NULL;
    return json_is_object(value) ? json_incref(value) : NULL;
}

static json_t *item_in(const hpt_resource *resource, const json_t *response)
{
    json_t *body = hpt_succeeded(response) ? json_object_get(response, "body") : NULL;
    return as_fields(resource, hpt_json_at(body, resource->item_at));
}

static const char *label_of(hpt_store store, const hpt_step *step)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    return resource->singleton ? hpt_store_singleton(store, resource->name, owner_of(step))
                               : owner_of(step);
}

static hpt_verdict check_read(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *item = item_in(data->part.resource, seen),
                *again = item_in(data->part.resource, json_array_get(hpt_result_of(seen).later, 0));
    if (!item && !hpt_not_found(seen))
        return hpt_refused();
    return data->aim == HPT_AIM_ELSEWHERE
               ? hpt_store_read_stray(store, owner_of(step), item)
               : hpt_store_read(store, label_of(store, step), item, again);
}

static hpt_verdict check_list(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    const json_t *items = hpt_result_of(seen).items;
    bool whole = hpt_result_of(seen).whole;
    if (!items && !hpt_not_found(seen))
        return hpt_refused();
    hpt_verdict verdict =
        hpt_store_list(store, resource->name, owner_of(step), items, whole || !items);
    if (verdict.outcome || !whole || !hpt_result_of(seen).total)
        return verdict;
    return hpt_not_yet_if(
        true, hpt_expect("/total", json_integer((json_int_t)json_array_size(items)),
                         json_incref(hpt_result_of(seen).total),
                         "the total of a list of %s is not the number of items on its pages",
                         resource->name));
}

/* An hpt_write with what it borrows. */
typedef struct sending {
    hpt_write write;
    json_t *fields, *unknown, *refers;
} sending;

static void sending_clear(sending *self)
{
    json_decref(self->fields);
    json_decref(self->unknown);
    json_decref(self->refers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sending, sending_clear)

static bool declares(const hpt_operation *operation, int status)
{
    const hpt_response *response = hpt_operation_response(operation, status);
    return response && g_ascii_isdigit(response->status[2]);
}

static sending sending_of(const hpt_step *step, const json_t *seen)
{
    const hpt_part *part = &((const hpt_rule_data *)step->rule->data)->part;
    const hpt_operation *operation = part->operation;
    const char *media = operation->body ? operation->body->media_type : "application/json";
    json_t *body = hpt_json_at(json_object_get(step->args, "body"), hpt_part_envelope(part)),
           *label;
    json_auto_t *references = references_of(step);
    /* A form turns every value into text, and a JSON Patch is no set of fields. */
    sending self = {.fields = hpt_media_of(media) != HPT_MEDIA_JSON ? NULL
                              : body ? as_fields(part->resource, body)
                                     : json_object(),
                    .unknown = json_array(),
                    .refers = json_array()};
    const char *field;
    json_array_append(self.unknown, json_object_get(step->args, "invalid"));
    json_object_foreach (references, field, label) {
        json_array_append_new(self.unknown, json_string(field));
        json_array_append(self.refers, label);
    }
    bool is_put = g_str_equal(operation->method, "PUT"),
         is_batch = g_str_equal(hpt_part_envelope(part), "/0");
    bool tells_apart = declares(operation, 200) && declares(operation, 201);
    bool is_named = part->resource->id.by_client;
    bool upserts =
        part->role == HPT_ROLE_CREATE && (is_batch || (tells_apart && hpt_status(seen) != 201));
    self.write = (hpt_write){
        self.fields,
        self.unknown,
        self.refers,
        .replaces = upserts || is_put,
        .merges = strstr(media, "merge-patch") && part->role == HPT_ROLE_PATCH,
        .deferred = !seen || hpt_status(seen) == 202,
        .claims_new = hpt_status(seen) == 201 &&
                      (is_put || is_batch ? tells_apart : is_named || declares(operation, 409)),
    };
    return self;
}

/* The instance that a copy was told to lie under, or NULL. */
static const char *destination_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const char *field;
    json_t *name;
    int use = 1;
    json_object_foreach (data->references, field, name) {
        if (data->part.resource->parent &&
            g_str_equal(json_string_value(name), data->part.resource->parent->name))
            return step->uses[use];
        use++;
    }
    return NULL;
}

static bool says_duplicate(const json_t *response)
{
    g_autofree char *text = hpt_json_dump(json_object_get(response, "body"));
    return hpt_status(response) == 409 && text &&
           g_regex_match_simple("exists|duplicate|unique|taken|already", text, G_REGEX_CASELESS, 0);
}

static hpt_verdict check_make(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_part *part = &((const hpt_rule_data *)step->rule->data)->part;
    const json_t *address = hpt_result_of(seen).address;
    const char *kind = part->resource->name;
    g_auto(sending) sent = sending_of(step, seen);
    if (seen && !hpt_succeeded(seen))
        return part->role == HPT_ROLE_COPY
                   ? hpt_refused()
                   : hpt_store_create_refused(store, kind, owner_of(step), sent.fields,
                                              says_duplicate(seen) &&
                                                  !json_array_size(sent.unknown));
    if (!address) {
        hpt_store_create_lost(store, kind);
        return hpt_refused_if(true, hpt_warn("%s was accepted, and no id was found in its answer; "
                                             "set resources: %s: id",
                                             part->operation->label, kind));
    }
    if (part->role == HPT_ROLE_CREATE)
        return hpt_store_create(store, kind, step->makes, owner_of(step), address, &sent.write);
    return hpt_store_copy(store, owner_of(step), step->makes, destination_of(step), address,
                          &sent.write);
}

static hpt_verdict check_write(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    if (seen && !hpt_succeeded(seen))
        return hpt_refused_if(!data->aim, hpt_pass());
    g_auto(sending) sent = sending_of(step, seen);
    if (data->aim == HPT_AIM_ELSEWHERE)
        hpt_store_stray(store, owner_of(step));
    else if (data->part.role == HPT_ROLE_DELETE)
        hpt_store_delete(store, label_of(store, step));
    else if (data->part.role == HPT_ROLE_ACTION)
        hpt_store_act(store, label_of(store, step));
    else
        return hpt_store_update(store, label_of(store, step), &sent.write);
    return hpt_pass();
}

/* A wrong declaration is a finding of `stateless`. Here it would end every run at its first step.
 */
static hpt_verdict warn_of_declaration(const hpt_operation *operation, const json_t *seen)
{
    hpt_verdict verdict = hpt_succeeded(seen) ? hpt_check_body(operation, seen) : hpt_pass();
    bool is_wrong = verdict.outcome == HPT_FAIL;
    hpt_verdict_clear(&verdict);
    return is_wrong ? hpt_warn("%s answers otherwise than it declares; `stateless` shows how",
                               operation->label)
                    : hpt_pass();
}

hpt_verdict hpt_inferred_check(json_t *model, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    /* A read learns as it goes, and must leave the model alone if it ends in "not yet". */
    json_auto_t *draft = only_reads(data) ? json_deep_copy(model) : json_incref(model);
    hpt_store store = {draft, data->kinds};
    if (!only_reads(data))
        hpt_store_begin_write(store);
    hpt_verdict verdict = data->part.role == HPT_ROLE_READ   ? check_read(store, step, seen)
                          : data->part.role == HPT_ROLE_LIST ? check_list(store, step, seen)
                          : hpt_part_makes(&data->part)      ? check_make(store, step, seen)
                                                             : check_write(store, step, seen);
    if (verdict.outcome != HPT_PASS || verdict.detail)
        return verdict;
    const char *news = only_reads(data) ? hpt_store_news(store) : NULL;
    json_object_update(model, draft);
    return news ? hpt_warn("%s", news) : warn_of_declaration(data->part.operation, seen);
}
