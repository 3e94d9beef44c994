/*
 * A create or an action that declares a header with "idempoten" in its name is sent twice with one
 * new key, in turn or at once. The repeat may be refused. It must not give another id, add a second
 * instance to the list, or move a number or a list's length again. The same key with another body
 * is not tried.
 */
#include "machines/laws/at_once.h"
#include "machines/laws/differences.h"
#include "machines/laws/law.h"
#include "models/store/compare.h"
#include "resources/ownership/look.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/address.h"
#include "resources/requests/preconditions.h"

#include <math.h>

#define ID "idempotency-key-has-one-effect"
/*
 * The keys of a step's notes: the two ids that it was given; those that its list gained with the
 * same name; a field that moved twice, with its values.
 */
#define IDS "ids"
#define GAINED "gained"
#define MOVED "moved"

static const char *key_name(const hpt_part *part)
{
    const char *header = hpt_idempotency_header(part), *input = hpt_idempotency_input(part).name;
    return *header || !input ? header : input;
}

/* Puts a new key among the arguments, or else returns the headers (new) that have one. */
static json_t *give_key(const hpt_part *part, json_t *arguments)
{
    if (*hpt_idempotency_header(part))
        return hpt_idempotency_key_for(part);
    hpt_put_new_key(part, arguments, false);
    return NULL;
}

/* A second create at an id of the client's makes nothing, with a key or without. */
static bool takes_key(const hpt_part *part)
{
    return part->operation && *key_name(part) &&
           !(part->role == HPT_ROLE_CREATE && part->resource->id.by_client);
}

static bool applies(const hpt_resource *resource)
{
    bool any =
        takes_key(&(hpt_part){resource->operations[HPT_ROLE_CREATE], HPT_ROLE_CREATE, resource});
    for (guint i = 0; i < resource->actions->len; i++)
        any |= takes_key(&(hpt_part){resource->actions->pdata[i], HPT_ROLE_ACTION, resource});
    return any;
}

static bool is_concurrent(const hpt_step *step)
{
    return ((const hpt_rule_data *)step->rule->data)->plan->concurrent;
}

/* Takes both. */
static json_t *pair_if_different(json_t *one, json_t *other)
{
    json_auto_t *pair = json_pack("[o?, o?]", one, other);
    return hpt_json_is_id(one) && hpt_json_is_id(other) && !hpt_same_id(one, other)
               ? json_incref(pair)
               : NULL;
}

/* The ids (new) of the items that a list has gained, and that have this name. */
static json_t *gained_with(const json_t *entry, const json_t *before, const json_t *after,
                           const json_t *name)
{
    json_t *ids = json_array(), *item, *value;
    const char *field;
    size_t i;
    json_array_foreach (name &&hpt_result_of(before).whole ? hpt_result_of(after).items : NULL, i,
                        item) {
        json_t *id = hpt_listed_id(entry, item);
        bool has_name = false;
        json_object_foreach (item, field, value)
            has_name |= hpt_json_equal(value, name);
        if (has_name && !hpt_listed_item(entry, hpt_result_of(before).items, id))
            json_array_append(ids, id);
    }
    return ids;
}

static json_t *create_twice(hpt_target *target, const hpt_step *step,
                            const hpt_resource_request *request, json_t *arguments)
{
    const hpt_part *part = request->part;
    json_auto_t *headers = give_key(part, arguments), *first = NULL, *second = NULL,
                *home = hpt_address_in(part->operation, arguments),
                *entry =
                    hpt_entry_for_resource(target, request->service, part->resource, home, NULL),
                *before =
                    target->gave_up ? NULL : hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF);
    hpt_call call = {NULL, arguments, .headers = headers};
    /* The creates that try whether ids are given out again would be replays too. */
    hpt_resource_request plain = *request;
    plain.tries_id_reuse = false;
    if (is_concurrent(step))
        hpt_send_at_once(target, &plain, call, &first, &second);
    else
        first = hpt_instance_send(target, &plain, call);
    const json_t *address = hpt_result_of(first).address;
    if (!address)
        return json_incref(first);
    if (!is_concurrent(step))
        second = hpt_instance_send(target, &plain, call);
    json_auto_t *after = hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF);
    const json_t *name =
        hpt_marked_field(hpt_part_body(part, arguments), target->scope->of_instances);
    return hpt_with_notes(
        first, ID,
        json_pack("{s:o*, s:o}", IDS,
                  pair_if_different(json_incref(hpt_address_id(address)),
                                    json_incref(hpt_address_id(hpt_result_of(second).address))),
                  GAINED, gained_with(entry, before, after, name)));
}

static bool is_amount(const json_t *value)
{
    return json_is_number(value) || json_is_array(value) || hpt_is_decimal_text(value);
}

static double amount_of(const json_t *value)
{
    return json_is_array(value)    ? (double)json_array_size(value)
           : json_is_string(value) ? g_ascii_strtod(json_string_value(value), NULL)
                                   : json_number_value(value);
}

/*
 * A field (new), with its values, that the repeat moved on and that is otherwise at rest; or NULL.
 * With `before`, it must have moved as far as the first request moved it.
 */
static json_t *moved_twice(hpt_target *target, hpt_instance which, const json_t *before,
                           const json_t *once, const json_t *twice)
{
    json_auto_t *changed = once && twice ? hpt_changed_fields(once, twice, NULL) : NULL,
                *now = json_array_size(changed) ? hpt_instance_now(target, which) : NULL,
                *again = now ? hpt_instance_now(target, which) : NULL;
    for (size_t i = 0; again && i < json_array_size(changed); i++) {
        const char *field = json_string_value(json_array_get(changed, i));
        json_t *start = json_object_get(before, field), *middle = json_object_get(once, field),
               *end = json_object_get(twice, field), *latest = json_object_get(now, field);
        double step = amount_of(end) - amount_of(middle);
        if (is_amount(middle) && is_amount(end) && step && latest &&
            hpt_json_equal(latest, json_object_get(again, field)) &&
            (!before ||
             (is_amount(start) && fabs(amount_of(middle) - amount_of(start) - step) < 1e-9)))
            return json_pack("{s:[O*, O, O]}", field, start, middle, end);
    }
    return NULL;
}

static json_t *act_twice(hpt_target *target, const hpt_step *step,
                         const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    json_auto_t *headers = give_key(request->part, arguments), *first = NULL, *second = NULL,
                *before = NULL, *once = NULL, *twice = NULL;
    hpt_call call = {NULL, arguments, .headers = headers};
    if (is_concurrent(step)) {
        hpt_send_at_once(target, request, call, &first, &second);
        once = json_incref(hpt_item_returned(which.resource, first));
        twice = json_incref(hpt_item_returned(which.resource, second));
    } else {
        before = hpt_instance_now(target, which);
        first = hpt_instance_send(target, request, call);
        once = before && hpt_succeeded(first) ? hpt_instance_now(target, which) : NULL;
        second = hpt_succeeded(first) ? hpt_instance_send(target, request, call) : NULL;
        twice = once ? hpt_instance_now(target, which) : NULL;
    }
    if (!hpt_succeeded(first) || !hpt_succeeded(second))
        return json_incref(first);
    return hpt_with_notes(first, ID,
                          json_pack("{s:o*, s:o*}", IDS,
                                    pair_if_different(json_incref(hpt_json_at(first, "/body/id")),
                                                      json_incref(hpt_json_at(second, "/body/id"))),
                                    MOVED, moved_twice(target, which, before, once, twice)));
}

/* A list that lags may gain an earlier instance of the run. */
static bool is_accounted_for(const hpt_write_seen *seen, const json_t *id)
{
    bool is_known = hpt_same_id(id, hpt_address_id(seen->write.address));
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (seen->store, label, instance)
        is_known |= hpt_store_kind(seen->store, instance) == seen->kind &&
                    hpt_same_id(id, hpt_store_id(instance));
    return is_known || hpt_flag(seen->store.model, HPT_KEY_UNTRACKED);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const json_t *notes = hpt_notes_in(seen->response, ID);
    json_t *ids = json_object_get(notes, IDS), *moved = json_object_get(notes, MOVED), *id;
    size_t i;
    if (ids)
        return hpt_expect("/twice", json_string("one id"), json_incref(ids),
                          "two requests with the same %s were given different ids",
                          key_name(seen->part));
    if (moved)
        return hpt_expect("/twice", json_string("one change"), json_incref(moved),
                          "two requests with the same %s both changed %s", key_name(seen->part),
                          seen->label);
    json_array_foreach (json_object_get(notes, GAINED), i, id)
        if (!is_accounted_for(seen, id))
            return hpt_expect("/twice", json_string("one id"),
                              json_pack("[O, O]", hpt_address_id(seen->write.address), id),
                              "two requests with the same %s each added a %s to the list",
                              key_name(seen->part), seen->kind->name);
    return hpt_pass();
}

#define TWICE "_twice", .only_in_focus = true, .alone = true, .fits = takes_key
#define AT_ONCE \
    "_twice_at_once", .only_in_focus = true, .alone = true, .concurrent = true, .fits = takes_key

static const hpt_law_step steps[] = {
    {"create", HPT_ROLE_CREATE, 4, TWICE, .call = create_twice},
    {"create", HPT_ROLE_CREATE, 3, AT_ONCE, .call = create_twice},
    {NULL, HPT_ROLE_ACTION, 3, TWICE, .call = act_twice},
    {NULL, HPT_ROLE_ACTION, 2, AT_ONCE, .call = act_twice},
    {0},
};

const hpt_law hpt_idempotency_key_has_one_effect = {
    ID,
    "A request repeated with its idempotency key has one effect",
    applies,
    steps,
    .check_write = check_write,
};
