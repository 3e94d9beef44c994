#include "resources/relatives.h"

#include "engine/choices/choices.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "resources/ownership/holdings.h"
#include "resources/requests/address.h"
#include "util/json_edit.h"

/* The place of each label's holding (new). The scope keeps other things among its ids too. */
static json_t *places_of(hpt_target *target)
{
    json_t *places = json_object(), *bound;
    const char *label;
    HPT_LOCKED(target->scope);
    json_object_foreach (target->scope->ids, label, bound)
        if (json_object_get(bound, "address"))
            json_object_set(places, label, json_object_get(bound, "place"));
    return places;
}

/* With the holdings locked. NULL without a place. */
static const hpt_holding *holding_at(hpt_target *target, const json_t *place)
{
    const GPtrArray *all = hpt_holdings_of(target);
    return place && json_integer_value(place) < all->len ? all->pdata[json_integer_value(place)]
                                                         : NULL;
}

hpt_relative hpt_relative_of(hpt_target *target, const char *label)
{
    json_auto_t *places = places_of(target);
    HPT_HOLDINGS_LOCKED(target);
    const hpt_holding *holding = holding_at(target, json_object_get(places, label));
    if (!holding)
        return (hpt_relative){0};
    hpt_relative known = {
        holding->resource, hpt_address_id(holding->address), NULL,
        holding->deleted,  holding->may_have_gone,           holding->hold == HPT_HOLD_GONE};
    const char *other;
    json_t *place;
    json_object_foreach (places, other, place)
        if (holding->parent && holding_at(target, place) == holding->parent)
            known.parent = g_intern_string(other);
    return known;
}

json_t *hpt_labels_of(hpt_target *target, const hpt_resource *resource)
{
    json_auto_t *places = places_of(target), *by_address = json_object();
    json_t *labels = json_array(), *value;
    const char *key;
    HPT_HOLDINGS_LOCKED(target);
    json_object_foreach (places, key, value) {
        const hpt_holding *holding = holding_at(target, value);
        if (!holding || holding->resource != resource)
            continue;
        g_autofree char *address = hpt_json_dump(holding->address);
        json_object_set_new(by_address, address, json_string(key));
    }
    json_object_foreach (by_address, key, value)
        json_array_append(labels, value);
    return labels;
}

bool hpt_has_unlabelled(hpt_target *target, const hpt_resource *resource, bool living)
{
    json_auto_t *places = places_of(target), *taken = hpt_json_sorted(places);
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *all = hpt_holdings_of(target);
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        json_auto_t *place = json_integer(i);
        if (each->resource == resource && each->address && each->accepted &&
            !(living && (each->deleted || each->hold == HPT_HOLD_GONE)) &&
            !hpt_json_contains(taken, place))
            return true;
    }
    return false;
}

static bool is_near(const hpt_holding *centre, const hpt_holding *other)
{
    for (guint i = 0; i < other->dependents->len; i++) {
        const hpt_holding *dependent = other->dependents->pdata[i];
        if (dependent == centre || dependent->parent == centre)
            return true;
    }
    return g_ptr_array_find(centre->dependents, other, NULL);
}

json_t *hpt_labels_near(hpt_target *target, const char *label)
{
    json_auto_t *places = places_of(target);
    json_t *labels = json_array(), *place;
    const char *other;
    HPT_HOLDINGS_LOCKED(target);
    const hpt_holding *centre = holding_at(target, json_object_get(places, label));
    json_object_foreach (centre ? places : NULL, other, place) {
        const hpt_holding *each = holding_at(target, place);
        if (each && each != centre && each->hold != HPT_HOLD_GONE && is_near(centre, each))
            json_array_append_new(labels, json_string(other));
    }
    return labels;
}

bool hpt_labels_lie_apart(hpt_target *target, const char *a, const char *b)
{
    json_auto_t *places = places_of(target);
    HPT_HOLDINGS_LOCKED(target);
    const hpt_holding *one = holding_at(target, json_object_get(places, a)),
                      *other = holding_at(target, json_object_get(places, b));
    for (const hpt_holding *x = one ? one->parent : NULL; x; x = x->parent)
        for (const hpt_holding *y = other ? other->parent : NULL; y; y = y->parent)
            if (x->resource == y->resource)
                return x != y;
    return false;
}

const char *hpt_label_with_id(hpt_target *target, const hpt_resource *resource, const json_t *id,
                              const char *from)
{
    json_auto_t *labels = hpt_labels_of(target, resource);
    const char *found = NULL;
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        if (!hpt_same_id(hpt_relative_of(target, label).id, id) ||
            (resource->nested && hpt_labels_lie_apart(target, label, from)))
            continue;
        if (found)
            return NULL;
        found = g_intern_string(label);
    }
    return found;
}

/* The observation (new) of the simplest read or list. One that needs other instances is not sent.
 */
static json_t *ask(hpt_target *target, hpt_service *service, const hpt_resource *resource,
                   hpt_role role, const char *owner)
{
    if (!resource->operations[role] || target->gave_up)
        return NULL;
    hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
    json_auto_t *references = hpt_part_references(&part);
    if (json_object_size(references) ||
        (part.owner && hpt_relative_of(target, owner).resource != part.owner))
        return NULL;
    hpt_resource_request request = {service, &part, part.owner ? owner : NULL};
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, &part, NULL, true),
                *arguments = hpt_instance_arguments(target, &request, drawn);
    return role == HPT_ROLE_LIST
               ? hpt_instance_list(target, &request, arguments, 0)
               : hpt_instance_send(target, &request, (hpt_call){.arguments = arguments});
}

json_t *hpt_look_through(hpt_target *target, hpt_service *service, const hpt_resource *resource,
                         const char *parent)
{
    json_auto_t *observation = ask(target, service, resource, HPT_ROLE_LIST, parent);
    hpt_result result = hpt_result_of(observation);
    return result.whole ? json_incref(result.items) : NULL;
}

json_t *hpt_look_at(hpt_target *target, hpt_service *service, const char *label)
{
    hpt_relative it = hpt_relative_of(target, label);
    if (!it.resource)
        return NULL;
    if (it.resource->operations[HPT_ROLE_READ]) {
        json_auto_t *response = ask(target, service, it.resource, HPT_ROLE_READ, label);
        json_t *item = hpt_json_at(json_object_get(response, "body"), it.resource->item_at);
        return hpt_not_found(response)                           ? json_null()
               : hpt_succeeded(response) && json_is_object(item) ? json_incref(item)
                                                                 : NULL;
    }
    json_auto_t *items = hpt_look_through(target, service, it.resource, it.parent);
    json_t *item;
    size_t i;
    json_array_foreach (items, i, item)
        if (hpt_same_id(hpt_json_at(item, it.resource->id_at), it.id))
            return json_incref(item);
    return items ? json_null() : NULL;
}
