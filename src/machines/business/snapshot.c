#include "machines/business/snapshot.h"

#include "clients/http/route.h"
#include "engine/choices/choices.h"
#include "machines/laws/law.h"
#include "resources/draw.h"
#include "resources/ownership/holdings.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

/* Keys of a snapshot, and of each entry in it. */
#define INSTANCES "instances" /* by resource: an array of entries */
#define ADDRESS "address"
#define HOME "home"
#define ITEM "item" /* as hpt_read_at() returns it */
#define CHILDREN "children"

typedef struct looker {
    hpt_target *target;
    const hpt_business *business;
} looker;

/* The simplest arguments (new) of a read or a list. */
static json_t *arguments_at(const hpt_part *part, const json_t *address)
{
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, part, NULL, true);
    json_t *arguments = drawn ? json_deep_copy(drawn) : json_object();
    hpt_address_fill(arguments, part->operation, address);
    return arguments;
}

const hpt_operation *hpt_shown_by(const hpt_resource *resource)
{
    return resource
        ->operations[resource->operations[HPT_ROLE_READ] ? HPT_ROLE_READ : HPT_ROLE_LIST];
}

json_t *hpt_list_at(hpt_target *target, const hpt_business *business, const hpt_resource *resource,
                    const json_t *home, const json_t *inputs, json_int_t size)
{
    hpt_part part = hpt_resource_part(resource, HPT_ROLE_LIST, resource->operations[HPT_ROLE_LIST]);
    json_auto_t *arguments = arguments_at(&part, home);
    const char *name;
    json_t *value;
    json_object_del(arguments, "body");
    json_object_update(hpt_object_under(arguments, "query"), resource->query);
    json_object_foreach ((json_t *)inputs, name, value) {
        bool is_in_query = hpt_parameters_find(&part.operation->parameters, HPT_IN_QUERY, name);
        json_object_set(hpt_object_under(arguments, is_in_query ? "query" : "body"), name, value);
    }
    hpt_pager list = hpt_pager_of(business->service, resource);
    list.call.arguments = arguments;
    list.size = size;
    return hpt_walk_pages(target, &list);
}

/* All the items (new) of a list, or NULL if its end was not reached. */
static json_t *items_at(const looker *self, const hpt_resource *resource, const json_t *home)
{
    json_auto_t *list = hpt_list_at(self->target, self->business, resource, home, NULL, 0);
    return hpt_result_of(list).whole ? json_incref(hpt_result_of(list).items) : NULL;
}

/* The address (new) that the list of one of the run's instances starts with, or NULL. */
static json_t *home_of(const looker *self, const hpt_resource *resource, const json_t *address)
{
    const hpt_holding *holding = hpt_holding_at(self->target, resource, address);
    HPT_HOLDINGS_LOCKED(self->target);
    return holding ? json_incref(holding->home) : NULL;
}

static json_t *find_in_list(const looker *self, const hpt_resource *resource, const json_t *address)
{
    json_auto_t *home = home_of(self, resource, address),
                *items = home ? items_at(self, resource, home) : NULL;
    json_t *item;
    size_t i;
    json_array_foreach (items, i, item)
        if (hpt_same_id(hpt_json_at(item, resource->id_at), hpt_address_id(address)))
            return json_incref(item);
    return items ? json_null() : NULL;
}

json_t *hpt_read_at(hpt_target *target, const hpt_business *business, const hpt_resource *resource,
                    const json_t *address)
{
    hpt_part part = hpt_resource_part(resource, HPT_ROLE_READ, resource->operations[HPT_ROLE_READ]);
    if (!part.operation)
        return hpt_shown_by(resource) ? find_in_list(&(looker){target, business}, resource, address)
                                      : NULL;
    json_auto_t *arguments = arguments_at(&part, address),
                *response =
                    hpt_instance_send(target, &(hpt_resource_request){business->service, &part},
                                      (hpt_call){.arguments = arguments});
    return hpt_not_found(response) ? json_null() : hpt_item_in(resource, response);
}

static bool is_under(const hpt_holding *holding, const hpt_resource *above, const json_t *address)
{
    while (holding && holding->resource != above)
        holding = holding->parent;
    return holding && hpt_json_equal(holding->address, address);
}

/* The address (new) of a singleton that has no parent, which `given` fills. */
static json_t *given_address(const looker *self, const hpt_resource *resource)
{
    hpt_part part = hpt_resource_part(resource, HPT_ROLE_READ, hpt_shown_by(resource));
    json_auto_t *arguments = hpt_instance_arguments(
        self->target, &(hpt_resource_request){self->business->service, &part}, NULL);
    return hpt_address_in(part.operation, arguments);
}

/* Those (new) of the run's instances that may be live; with `above`, only under that instance. */
static json_t *addresses_of(const looker *self, const hpt_resource *resource,
                            const hpt_resource *above, const json_t *under)
{
    if (resource->singleton && !resource->parent)
        return json_pack("[o*]", hpt_shown_by(resource) ? given_address(self, resource) : NULL);
    const hpt_resource *held = resource->singleton ? resource->parent : resource;
    json_t *addresses = json_array();
    HPT_HOLDINGS_LOCKED(self->target);
    const GPtrArray *holdings = hpt_holdings_of(self->target);
    for (guint i = 0; holdings && i < holdings->len; i++) {
        const hpt_holding *each = holdings->pdata[i];
        if (each->resource == held && each->address && each->hold < HPT_HOLD_SUSPECTED &&
            (!above || is_under(each, above, under)))
            hpt_add_once(addresses, json_incref(each->address));
    }
    return addresses;
}

static bool is_list_a_summary(const hpt_resource *resource)
{
    const hpt_shape *read = hpt_object_shape(hpt_resource_shown(resource)),
                    *listed = hpt_object_shape(hpt_shown_schema(
                        NULL, "", resource->operations[HPT_ROLE_LIST], resource->items_at));
    for (size_t i = 0; resource->operations[HPT_ROLE_READ] && i < read->field_count; i++)
        if (!hpt_shape_field(listed, read->fields[i].name))
            return true;
    return false;
}

/* Reads each address (taken). Returns the items that are there (new), or NULL if a read failed. */
static json_t *read_each(const looker *self, const hpt_resource *resource, json_t *addresses)
{
    json_auto_t *taken = addresses, *items = json_array();
    for (size_t i = 0; i < json_array_size(taken); i++) {
        json_auto_t *item =
            hpt_read_at(self->target, self->business, resource, json_array_get(taken, i));
        if (!item)
            return NULL;
        if (!json_is_null(item))
            json_array_append(items, item);
    }
    return json_incref(items);
}

static json_t *listed_children(const looker *self, const hpt_resource *child, const json_t *home)
{
    json_auto_t *items = items_at(self, child, home);
    if (!items || !is_list_a_summary(child))
        return json_incref(items);
    json_t *addresses = json_array(), *item;
    size_t i;
    json_array_foreach (items, i, item)
        json_array_append_new(addresses,
                              hpt_address_under(child, home, hpt_json_at(item, child->id_at)));
    return read_each(self, child, addresses);
}

/* The instances (new) of a resource beneath one of another, or null if some may be missing. */
static json_t *children_of(const looker *self, const hpt_resource *above, const json_t *address,
                           const hpt_resource *child)
{
    json_t *items = child->parent == above && child->operations[HPT_ROLE_LIST]
                        ? listed_children(self, child, address)
                        : read_each(self, child, addresses_of(self, child, above, address));
    for (size_t i = json_array_size(items); i-- > 0;)
        if (hpt_is_tombstone(json_array_get(items, i), child->marked))
            json_array_remove(items, i);
    return items ? items : json_null();
}

/* The entries (new) of a resource, with these children. */
static json_t *entries_of(const looker *self, const hpt_resource *resource, const json_t *children)
{
    json_auto_t *addresses = addresses_of(self, resource, NULL, NULL);
    json_t *entries = json_array(), *address, *wanted;
    const char *name;
    size_t i;
    json_array_foreach (addresses, i, address) {
        json_t *beneath = json_object();
        json_object_foreach ((json_t *)children, name, wanted) {
            const hpt_resource *child = hpt_resources_find(self->business->resources, name);
            json_object_set_new(beneath, name,
                                child ? children_of(self, resource, address, child) : json_array());
        }
        json_array_append_new(
            entries, json_pack("{s:O, s:o*, s:o*, s:o}", ADDRESS, address, HOME,
                               resource->singleton ? NULL : home_of(self, resource, address), ITEM,
                               hpt_read_at(self->target, self->business, resource, address),
                               CHILDREN, beneath));
    }
    return entries;
}

json_t *hpt_snapshot_take(hpt_target *target, const hpt_business *business,
                          const hpt_resource *resource, const hpt_mentions *mentions)
{
    looker self = {target, business};
    json_t *instances = json_object(), *wanted;
    const char *name;
    json_object_foreach (mentions->all, name, wanted) {
        const hpt_resource *other = hpt_resources_find(business->resources, name);
        if (other && other != resource)
            json_object_set_new(instances, name, entries_of(&self, other, NULL));
    }
    json_object_set_new(instances, resource->name, entries_of(&self, resource, mentions->children));
    /* A signature must not depend on which request came last. */
    if (!target->gave_up)
        hpt_target_blame(
            target, hpt_route_tally(hpt_route_of(business->service, hpt_shown_by(resource))), 200);
    return json_pack("{s:o}", INSTANCES, instances);
}

static hpt_sighting sighting_of(const json_t *entry)
{
    const json_t *item = json_object_get(entry, ITEM);
    return (hpt_sighting){json_object_get(entry, ADDRESS), json_object_get(entry, HOME),
                          json_is_null(item) ? NULL : item, json_object_get(entry, CHILDREN)};
}

static json_t *entries_in(const json_t *snapshot, const hpt_resource *resource)
{
    return json_object_get(json_object_get(snapshot, INSTANCES), resource->name);
}

hpt_sighting hpt_snapshot_at(const json_t *snapshot, const hpt_resource *resource,
                             const json_t *address)
{
    json_t *entry;
    size_t i;
    json_array_foreach (entries_in(snapshot, resource), i, entry)
        if (hpt_json_equal(json_object_get(entry, ADDRESS), address))
            return sighting_of(entry);
    return (hpt_sighting){address};
}

/* The label of the instance at an address, or of the parent of a singleton there; or NULL. */
static const char *holder_at(const hpt_business *business, hpt_store store,
                             const hpt_resource *resource, const json_t *address)
{
    const hpt_resource *held = resource->singleton ? resource->parent : resource;
    return held ? hpt_store_holder(store, &store.kinds[held - business->resources->at], address)
                : NULL;
}

const char *hpt_label_at(const hpt_business *business, hpt_store store,
                         const hpt_resource *resource, const json_t *address)
{
    const char *label = resource->singleton ? NULL : holder_at(business, store, resource, address);
    return label ? label : resource->name;
}

GArray *hpt_scene_live(const hpt_scene *scene, const hpt_resource *resource)
{
    GArray *live = g_array_new(FALSE, FALSE, sizeof(hpt_sighting));
    json_t *entry;
    size_t i;
    json_array_foreach (entries_in(scene->snapshot, resource), i, entry) {
        hpt_sighting each = sighting_of(entry);
        hpt_existence state = hpt_store_state(hpt_store_instance(
            scene->store, holder_at(scene->business, scene->store, resource, each.address)));
        each.label = hpt_label_at(scene->business, scene->store, resource, each.address);
        if (each.item && state != HPT_GONE &&
            (state == HPT_LIVE || !hpt_is_tombstone(each.item, resource->marked)))
            g_array_append_val(live, each);
    }
    return live;
}

/* Whether each instance that the run may have of a resource was either seen or found absent. */
static bool is_whole(const hpt_scene *scene, const hpt_resource *resource)
{
    const char *label;
    json_t *each;
    size_t i;
    json_array_foreach (entries_in(scene->snapshot, resource), i, each)
        if (!json_object_get(each, ITEM))
            return false;
    HPT_EACH_INSTANCE (scene->store, label, each)
        if (!resource->singleton && hpt_store_kind(scene->store, each)->resource == resource &&
            hpt_store_state(each) == HPT_LIVE &&
            !hpt_snapshot_at(scene->snapshot, resource, hpt_get(each, HPT_KEY_ADDRESS)).item)
            return false;
    return !hpt_flag(scene->store.model, HPT_KEY_UNTRACKED);
}

/* The items (new) of the live instances of the resource with this name, or NULL. */
static json_t *all_of(const hpt_scene *scene, const char *name)
{
    const hpt_resource *resource = hpt_resources_find(scene->business->resources, name);
    if (!resource || !is_whole(scene, resource))
        return resource ? NULL : json_array();
    g_autoptr(GArray) live = hpt_scene_live(scene, resource);
    json_t *items = json_array();
    HPT_EACH_SIGHTING (live, each)
        json_array_append(items, (json_t *)each->item);
    return items;
}

json_t *hpt_scene_variables(const hpt_scene *scene, const hpt_business_rule *rule,
                            const hpt_sighting *sighting)
{
    json_auto_t *children = json_object(), *all = json_object();
    const char *name;
    json_t *wanted;
    json_object_foreach (rule->mentions.children, name, wanted) {
        json_auto_t *items =
            sighting->item ? json_incref(json_object_get(sighting->children, name)) : json_array();
        if (!json_is_array(items))
            return NULL;
        json_object_set(children, name, items);
    }
    json_object_foreach (rule->mentions.all, name, wanted)
        if (json_object_set_new(all, name, all_of(scene, name)) != 0)
            return NULL;
    return json_pack("{s:O?, s:O, s:O}", "self", sighting->item, "children", children, "all", all);
}
