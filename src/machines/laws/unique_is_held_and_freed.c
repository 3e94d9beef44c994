/*
 * Held: writes are sent the texts of other instances, and reads must not then show two under one
 * parent with the same values. Freed: a write is sent a value that a deleted or renamed instance
 * had, and must not be refused for it.
 */
#include "machines/laws/law.h"
#include "models/store/changes.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/tombstone.h"
#include "util/words.h"

/* Arguments that are not sent: the field that gets a free value, and a value that is new. */
#define FREE_FIELD "free"
#define NEW_VALUE "otherwise"
/* A key of an observation: the refusal of the free value, where the new one was then accepted. */
#define WITHHELD "withheld"
#define LONGEST_VALUE 50

static bool applies(const hpt_resource *resource)
{
    return json_array_size(resource->unique) && !resource->singleton;
}

/* The fields (new array) of one element of `unique`. */
static json_t *fields_of(json_t *key)
{
    return json_is_array(key) ? json_incref(key) : json_pack("[O]", key);
}

static const json_t *known_value(const json_t *instance, const char *field)
{
    return hpt_get(hpt_store_field(instance, field), HPT_KEY_VALUE);
}

/* Held: no two live instances have one value. */

static bool may_share_key(const json_t *a, const json_t *b, const json_t *fields)
{
    bool shares_one = false;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        const json_t *one = known_value(a, field), *other = known_value(b, field);
        if (one && other && !hpt_json_equal(one, other))
            return false;
        shares_one |= other && !hpt_is_empty(one);
    }
    return shares_one;
}

/* The reads are worth it where the model suspects a twin, and for the oldest of its siblings. */
static bool is_worth_comparing(hpt_store store, const hpt_step *step)
{
    const json_t *instance = hpt_store_instance(store, step->uses[0]);
    const json_t *keys = hpt_store_kind(store, instance)->resource->unique;
    const char *label;
    json_t *other;
    bool is_oldest = false, has_elder = false;
    HPT_EACH_INSTANCE (store, label, other) {
        is_oldest |= other == instance && !has_elder;
        if (other == instance || hpt_store_state(other) == HPT_GONE ||
            !hpt_store_are_siblings(store, instance, other))
            continue;
        has_elder = true;
        for (size_t i = 0; i < json_array_size(keys); i++) {
            json_auto_t *fields = fields_of(json_array_get(keys, i));
            if (may_share_key(instance, other, fields))
                return true;
        }
    }
    return is_oldest;
}

static bool is_state(const char *field)
{
    return hpt_name_has(field, HPT_WORDS_HIDING " " HPT_WORDS_PHASE);
}

/* Whether an item's flags and states are as its create showed them. */
static bool is_as_created(hpt_target *target, const char *label, const json_t *item)
{
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)item, field, value)
        if (is_state(field) && !hpt_json_equal(value, hpt_instance_value(target, label, field)))
            return false;
    return true;
}

/* The step's own instance is read last, so that a finding names its read. */
static json_t *read_siblings(hpt_target *target, const hpt_step *step,
                             const hpt_resource_request *request, G_GNUC_UNUSED json_t *arguments)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *labels = hpt_labels_of(target, data->part.resource);
    json_t *items = json_object(), *unchanged = json_object();
    const char *parent = hpt_relative_of(target, request->owner).parent;
    hpt_remove_text(labels, request->owner);
    json_array_append_new(labels, json_string(request->owner));
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        hpt_relative it = hpt_relative_of(target, label);
        json_auto_t *item =
            it.is_gone || it.parent != parent ? NULL : hpt_look_at(target, data->service, label);
        if (!json_is_object(item) || hpt_is_tombstone(item, data->kind->marked))
            continue;
        json_object_set(items, label, item);
        json_object_set_new(unchanged, label, json_boolean(is_as_created(target, label, item)));
    }
    return json_pack("{s:o, s:o}", "items", items, "unchanged", unchanged);
}

/* A value may have to be unique only among those that are active, as a new instance is. */
static bool is_active(hpt_store store, const char *label, const json_t *seen)
{
    const json_t *instance = hpt_store_instance(store, label);
    if (!instance || hpt_store_state(instance) == HPT_GONE)
        return false;
    const hpt_resource *resource = hpt_store_kind(store, instance)->resource;
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    const char *field;
    json_t *value;
    json_object_foreach (hpt_get(instance, HPT_KEY_SENT), field, value) {
        hpt_input input = hpt_part_at(&create, hpt_part_place(&create, field));
        const hpt_shape *shape = hpt_shape_of(input.schema);
        if (is_state(field) && !hpt_json_equal(value, shape->default_value) &&
            !(input.required && hpt_json_equal(value, json_array_get(shape->choices, 0))))
            return false;
    }
    return !hpt_flag(instance, HPT_KEY_HIDDEN) ||
           json_is_true(json_object_get(json_object_get(seen, "unchanged"), label));
}

/* An item's values (new) for the fields of a key; NULL if one is not shown, or stands for none. */
static json_t *key_in(const hpt_rule_data *data, const json_t *item, const json_t *fields)
{
    json_auto_t *values = json_object();
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        const hpt_resource *referent = hpt_resources_find(
            data->resources,
            hpt_json_text(json_object_get(data->part.resource->references, field), ""));
        json_auto_t *value = referent ? hpt_ids_named(item, field, referent)
                                      : json_incref(json_object_get(item, field));
        if (hpt_is_blank(value) && !json_is_number(value) && !json_is_false(value))
            return NULL;
        /* Blanks may be no value either. */
        if (json_is_string(value) && !hpt_text_matches("\\w", json_string_value(value)))
            return NULL;
        json_object_set(values, field, value);
    }
    return json_incref(values);
}

static hpt_verdict check_held(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    const char *own = step->uses[0], *label;
    json_t *items = json_object_get(seen, "items"), *item, *key;
    size_t i;
    if (!json_object_get(items, own) || !is_active(store, own, seen))
        return hpt_refused();
    json_array_foreach (data->part.resource->unique, i, key) {
        json_auto_t *fields = fields_of(key),
                    *ours = key_in(data, json_object_get(items, own), fields);
        json_object_foreach (ours ? items : NULL, label, item) {
            json_auto_t *theirs = key_in(data, item, fields);
            if (g_str_equal(label, own) || !hpt_json_equal(ours, theirs) ||
                !is_active(store, label, seen))
                continue;
            hpt_verdict verdict =
                hpt_expect("/unique", json_string("a refusal of the second"), json_incref(ours),
                           "%s and %s have the same value where it must be unique", label, own);
            return hpt_not_yet_if(data->kind->lags,
                                  hpt_with_variant(store, hpt_json_text(fields, "/0"),
                                                   HPT_BY_FIELD | HPT_BY_WRITE, verdict));
        }
    }
    return hpt_pass();
}

/* Freed: a value that nobody else has is not refused. */

static bool is_alike(const json_t *a, const json_t *b)
{
    g_autofree char *one = hpt_name_fold(hpt_json_text(a, "")),
                    *other = hpt_name_fold(hpt_json_text(b, ""));
    return *one && g_str_equal(one, other);
}

/* Any instance may hold it, in any field: a slug outlasts a name, and two kinds may share names. */
static bool is_free(hpt_store store, const hpt_step *step, const char *field, const json_t *value)
{
    const hpt_rule_data *data = step->rule->data;
    const char *own = data->part.role == HPT_ROLE_CREATE ? NULL : step->uses[0];
    const char *label, *name;
    json_t *instance, *each;
    HPT_EACH_INSTANCE (store, label, instance) {
        const hpt_kind *kind = hpt_store_kind(store, instance);
        if (!g_strcmp0(label, own) ||
            (hpt_store_state(instance) == HPT_GONE && !hpt_resource_is_restorable(kind->resource)))
            continue;
        if (kind == data->kind && !known_value(instance, field))
            return false;
        HPT_EACH_FIELD (instance, name, each)
            if (is_alike(value, hpt_get(each, HPT_KEY_VALUE)))
                return false;
    }
    return !hpt_flag(store.model, HPT_KEY_UNTRACKED);
}

static bool can_be_written(const hpt_part *part, const char *field)
{
    const hpt_resource *resource = part->resource;
    hpt_input input = hpt_part_at(part, hpt_part_place(part, field));
    bool is_id =
        g_str_equal(field, resource->id.shown_as) || g_str_equal(field, hpt_part_id_field(part));
    return hpt_shape_field(hpt_object_shape(hpt_part_sent(part)), field) &&
           !hpt_shape_of(input.schema)->read_only && !hpt_input_is_reserved(part, &input) &&
           !json_object_get(resource->fixed, field) && (!is_id || part->role == HPT_ROLE_CREATE);
}

/* Each [field, value] (new) that an instance has had, and no other has now. */
static json_t *free_values(hpt_store store, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    json_t *pairs = json_array(), *key, *instance, *value;
    const char *label;
    size_t i, j;
    json_array_foreach (data->part.resource->unique, i, key) {
        const char *field = hpt_json_text(key, json_is_array(key) ? "/0" : "");
        json_auto_t *had = json_array();
        HPT_EACH_INSTANCE (store, label, instance) {
            if (hpt_store_kind(store, instance) != data->kind)
                continue;
            json_array_append(had, json_object_get(hpt_get(instance, HPT_KEY_SENT), field));
            json_array_append(had, (json_t *)known_value(instance, field));
            json_array_extend(had, hpt_get(hpt_store_field(instance, field), HPT_KEY_EARLIER));
        }
        /* Without the namespace, somebody else may have taken it since. */
        json_array_foreach (can_be_written(&data->part, field) ? had : NULL, j, value)
            if (json_is_string(value) && json_string_length(value) <= LONGEST_VALUE &&
                hpt_namespace_within(value, HPT_NAMESPACE) && is_free(store, step, field, value))
                hpt_add_once(pairs, json_pack("[s, O]", field, value));
    }
    return pairs;
}

static bool has_free_value(hpt_store store, const hpt_step *step)
{
    const hpt_part *part = &((const hpt_rule_data *)step->rule->data)->part;
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++)
        if (hpt_store_state(hpt_store_instance(store, step->uses[use])) != HPT_LIVE)
            return false;
    const char *field = hpt_json_text(step->args, "/" FREE_FIELD);
    if (step->args)
        return *field &&
               is_free(store, step, field, json_object_get(hpt_part_body(part, step->args), field));
    json_auto_t *pairs = free_values(store, step);
    return json_array_size(pairs);
}

static void draw_free_value(hpt_draft *draft)
{
    json_auto_t *pairs = free_values(draft->store, draft->step);
    if (!draft->body || !json_array_size(pairs))
        return;
    const json_t *pair =
        json_array_get(pairs, hpt_draw_index(draft->choices, json_array_size(pairs)));
    /* Its other names must not be taken either. */
    json_object_update_new(draft->body, hpt_namespace_extend(draft->body, "u"));
    json_object_set(draft->body, hpt_json_text(pair, "/0"), json_array_get(pair, 1));
    json_object_set(draft->arguments, FREE_FIELD, json_array_get(pair, 0));
    json_object_set_new(draft->arguments, NEW_VALUE,
                        hpt_namespace_extend(json_array_get(pair, 1), "zq"));
}

static bool is_refusal(const json_t *response)
{
    int status = hpt_status(response);
    return status == 400 || status == 403 || status == 409 || status == 412 || status == 422;
}

/* Whether a read shows the value in another instance, which may be one that is marked as deleted.
 */
static bool is_shown_elsewhere(hpt_target *target, const hpt_resource_request *request,
                               const json_t *value)
{
    json_auto_t *labels = hpt_labels_of(target, request->part->resource);
    hpt_remove_text(labels, request->owner ? request->owner : "");
    for (size_t i = 0; i < json_array_size(labels); i++) {
        json_auto_t *item =
            hpt_look_at(target, request->service, json_string_value(json_array_get(labels, i)));
        const char *field;
        json_t *shown;
        json_object_foreach (item, field, shown)
            if (is_alike(value, shown))
                return true;
    }
    return false;
}

/* A refusal is the value's doing only if the same request with a new value is accepted. */
static json_t *claim(hpt_target *target, const hpt_step *step, const hpt_resource_request *request,
                     json_t *arguments)
{
    const hpt_part *part = request->part;
    const char *field = hpt_json_text(step->args, "/" FREE_FIELD),
               *place = hpt_part_place(part, field);
    json_object_del(arguments, FREE_FIELD);
    json_object_del(arguments, NEW_VALUE);
    hpt_call call = {.arguments = arguments};
    json_auto_t *response = hpt_instance_send(target, request, call);
    if (!is_refusal(response) || hpt_is_uncertain(target))
        return json_incref(response);
    /* An update may be refused because it changes nothing. */
    bool is_duplicate = hpt_sounds_like_duplicate(response);
    if ((!is_duplicate && part->role != HPT_ROLE_CREATE) ||
        hpt_has_unlabelled(target, part->resource, true) ||
        is_shown_elsewhere(target, request, hpt_json_at(arguments, place)))
        return json_incref(response);
    for (hpt_wait wait = {step->rule->view}; (is_duplicate || part->resource->lag) &&
                                             is_refusal(response) && hpt_poll(target, &wait);) {
        json_decref(response);
        response = hpt_instance_send(target, request, call);
    }
    if (!is_refusal(response) || hpt_is_uncertain(target))
        return json_incref(response);
    json_auto_t *otherwise = json_deep_copy(arguments);
    hpt_json_put(otherwise, place, json_deep_copy(json_object_get(step->args, NEW_VALUE)));
    json_auto_t *second = hpt_instance_send(target, request, (hpt_call){.arguments = otherwise});
    /* The model would take it for the step's own write. */
    if (hpt_is_uncertain(target) || hpt_result_of(second).existed)
        return hpt_give_up(target,
                           hpt_inconclusive("a write with a new name had no clear outcome"));
    if (!hpt_succeeded(second))
        return json_incref(response);
    json_t *seen = json_copy(second);
    json_object_set_new(seen, WITHHELD,
                        json_pack("{s:s, s:i, s:O*}", "field", field, "status",
                                  hpt_status(response), "body", json_object_get(response, "body")));
    return seen;
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const json_t *withheld = json_object_get(seen->response, WITHHELD);
    const char *field = hpt_json_text(withheld, "/field");
    if (!withheld)
        return hpt_pass();
    return hpt_with_variant(
        seen->store, field, HPT_BY_FIELD,
        hpt_expect("/freed", json_string("accepted"), hpt_fields(withheld, "status body"),
                   "%s.%s was refused a value that no other instance has now, and the same request "
                   "with a new value was accepted",
                   seen->kind->name, field));
}

/* A service may keep the names of what is deleted or renamed, if its document says so. */
static bool frees(const hpt_resource *resource, G_GNUC_UNUSED const hpt_operation *operation)
{
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++)
        if (hpt_operation_is_described_as(resource->operations[role], HPT_RESERVED_PATTERN))
            return false;
    json_t *key;
    size_t i;
    json_array_foreach (resource->unique, i, key)
        if (hpt_field_is_described_as(resource, hpt_json_text(key, json_is_array(key) ? "/0" : ""),
                                      HPT_RESERVED_PATTERN))
            return false;
    return true;
}

#define CLAIM                                                                   \
    "_with_free_value", .only_in_focus = true, .surveys = true, .sends = frees, \
                        .when = has_free_value, .draw = draw_free_value, .call = claim

static const hpt_law_step steps[] = {
    {"create", HPT_ROLE_CREATE, 6, CLAIM},
    {"patch", HPT_ROLE_PATCH, 2, CLAIM},
    {"replace", HPT_ROLE_REPLACE, 2, CLAIM},
    {"compare", HPT_ROLE_READ, 3, "_with_siblings", .only_in_focus = true, .surveys = true,
     .when = hpt_aims_at_living, .suits = is_worth_comparing, .call = read_siblings,
     .check = check_held},
    {0},
};

const hpt_law hpt_unique_is_held_and_freed = {
    "unique-is-held-and-freed",
    "A unique value is held while its owner has it, and is then free",
    applies,
    steps,
    .check_write = check_write,
};
