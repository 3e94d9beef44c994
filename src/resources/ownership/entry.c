#include "resources/ownership/entry.h"

#include "clients/http/route.h"
#include "resources/description/inputs.h"
#include "resources/requests/address.h"
#include "util/names.h"
#include "util/words.h"

#define UNIQUE_LENGTH 16
/* Chance mixes letters and digits. A slug or a numbered code does so far less. */
#define UNIQUE_TURNS 4

static json_t *entry_new(hpt_target *target, const hpt_service *service)
{
    return json_pack("{s:s, s:s?, s:s, s:o*}", "service", service->name, "url", service->url, "run",
                     target->scope->of_instances, HPT_ENTRY_OTHER_USER,
                     target->as_other_user ? json_true() : NULL);
}

json_t *hpt_entry_for_undo(hpt_target *target, const hpt_route *route, hpt_undo undo)
{
    json_auto_t *params = undo.params ? undo.params : json_object(), *body = undo.body;
    if (!undo.operation || !route)
        return NULL;
    const hpt_route *delete = hpt_client_route(hpt_client_of(target), undo.operation);
    json_t *entry = entry_new(target, delete ? delete->service : route->service);
    json_t *find = undo.id_param ? json_pack("{s:s, s:s*, s:s*, s:s*, s:s*}", "id_param",
                                             undo.id_param, "id_at", undo.id_at, "list", undo.list,
                                             "name_at", undo.name_at, "name", undo.name)
                                 : NULL;
    json_object_update_new(entry, json_pack("{s:s, s:O, s:O*, s:o*}", "operation", undo.operation,
                                            "params", params, "body", body, "find", find));
    if (delete &&delete->was_moved)
        json_object_set_new(entry, "rebound", json_string(delete->live.label));
    return entry;
}

static json_t *params_of(const hpt_operation *operation, const json_t *address)
{
    json_auto_t *arguments = operation ? hpt_address_arguments(operation, address) : NULL;
    return json_incref(json_object_get(arguments, "path"));
}

/* The same, with each required query parameter that has a value on offer, such as `force`. */
static json_t *instance_params_of(const hpt_resource *resource, hpt_role role,
                                  const json_t *address)
{
    hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
    json_t *params = params_of(part.operation, address);
    g_autoptr(GArray) inputs = hpt_part_inputs(&part);
    HPT_EACH_INPUT (inputs, each) {
        if (!g_str_has_prefix(each->place, "/query/") || !each->required ||
            json_object_get(params, each->name))
            continue;
        const json_t *known = hpt_recipe_at(part.recipe, HPT_RECIPE_VALUES, each->place);
        json_t *value =
            !known && hpt_schema_means(each->schema, HPT_TYPE_BOOLEAN)
                ? json_true()
                : json_array_get(known ? known : hpt_shape_of(each->schema)->choices, 0);
        json_object_set(params, each->name, value);
    }
    return params;
}

/* Settings or a trace may give a write as a read or a list. That is no way to look. */
static const hpt_operation *safe_operation(const hpt_resource *resource, hpt_role role)
{
    const hpt_operation *operation = resource->operations[role];
    return operation && hpt_operation_only_reads(operation) ? operation : NULL;
}

json_t *hpt_entry_for_resource(hpt_target *target, hpt_service *service,
                               const hpt_resource *resource, const json_t *home, const json_t *name)
{
    const hpt_operation *read = safe_operation(resource, HPT_ROLE_READ),
                        *list = safe_operation(resource, HPT_ROLE_LIST),
                        *delete = resource->operations[HPT_ROLE_DELETE];
    json_auto_t *above = hpt_address_under(resource, home, NULL);
    json_t *look = json_pack("{s:s, s:O*, s:O*}", "id_at", resource->id_at, "absent",
                             resource->absent, "marked", resource->marked);
    if (read)
        json_object_update_new(
            look, json_pack("{s:s, s:o, s:s, s:s}", "read", read->label, "params",
                            instance_params_of(resource, HPT_ROLE_READ, above), "id_param",
                            hpt_id_parameter(read), "item_at", resource->item_at));
    const char *key = list ? "list" : "search";
    list = list ? list : resource->search;
    if (list) {
        json_t *params = params_of(list, home);
        json_object_update_missing(params, resource->query);
        json_object_update_new(look,
                               json_pack("{s:s, s:o, s:s, s:O?}", key, list->label, "list_params",
                                         params, "items_at", resource->items_at, "pages",
                                         json_object_get(resource->description, "pages")));
    }
    json_t *entry = entry_new(target, service);
    json_object_update_new(
        entry,
        json_pack("{s:s, s:s*, s:o, s:O*, s:o, s:{s:s}}", "resource", resource->name, "operation",
                  delete ? delete->label : NULL, "params",
                  delete ? instance_params_of(resource, HPT_ROLE_DELETE, above) : json_object(),
                  "named", name, "look", look, "find", "id_param",
                  delete ? hpt_id_parameter(delete) : "id"));
    const json_t *recipe = hpt_resource_part(resource, HPT_ROLE_DELETE, delete).recipe;
    for (hpt_recipe_key steps = HPT_RECIPE_AFTER; steps <= HPT_RECIPE_UNDO; steps++)
        if (hpt_recipe_get(recipe, steps))
            json_array_extend(hpt_array_under(entry, "after"), hpt_recipe_get(recipe, steps));
    return entry;
}

json_t *hpt_entry_with_id(const json_t *entry, json_t *id)
{
    json_t *known = json_deep_copy(entry), *find = json_object_get(known, "find"),
           *params = json_object_get(find, "list_params");
    json_object_set(json_object_get(known, "params"), hpt_json_text(find, "/id_param"), id);
    if (!json_object_get(known, "look"))
        json_object_set_new(known, "look",
                            json_pack("{s:O*, s:O*, s:O}", "list", json_object_get(find, "list"),
                                      "id_at", json_object_get(find, "id_at"), "list_params",
                                      params ? params : json_object_get(entry, "params")));
    json_object_set(json_object_get(known, "look"), "id", id);
    json_object_del(known, "find");
    if (hpt_entry_is_described(known))
        json_object_del(known, "body");
    return known;
}

json_t *hpt_entry_with(const json_t *entry, const char *key, json_t *taken)
{
    json_t *changed = json_copy((json_t *)entry);
    if (json_object_set_new(changed, key, taken) != 0)
        json_object_del(changed, key);
    return changed;
}

bool hpt_entry_is_search(const json_t *entry)
{
    return json_object_get(entry, "find");
}

bool hpt_entry_is_described(const json_t *entry)
{
    return json_object_get(entry, "resource");
}

bool hpt_entry_is_other_users(const json_t *entry)
{
    return json_is_true(json_object_get(entry, HPT_ENTRY_OTHER_USER));
}

static bool is_turn(char before, char after)
{
    return (g_ascii_isdigit(before) && g_ascii_isalpha(after)) ||
           (g_ascii_isalpha(before) && g_ascii_isdigit(after)) ||
           (g_ascii_islower(before) && g_ascii_isupper(after));
}

bool hpt_id_is_unique(const json_t *id)
{
    int turns = 0;
    for (const char *at = hpt_json_text(id, ""); *at; at++)
        turns += is_turn(at[0], at[1]);
    return json_string_length(id) >= UNIQUE_LENGTH && turns >= UNIQUE_TURNS;
}

static bool has_only_unique_ids(const json_t *value)
{
    bool all = !hpt_json_is_id(value) || hpt_id_is_unique(value);
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        all &= has_only_unique_ids(member);
    json_array_foreach (value, i, member)
        all &= has_only_unique_ids(member);
    return all;
}

bool hpt_entry_is_unique(const json_t *entry)
{
    if (hpt_entry_is_described(entry) || json_object_get(entry, "unique"))
        return json_is_true(json_object_get(entry, "unique"));
    g_autofree char *text = hpt_entry_describe(entry);
    json_auto_t *whole = json_string(text);
    if (hpt_carries_namespace(whole, hpt_json_text(entry, "/run")))
        return true;
    /* An undo's values are in no order, so a long one may be an account's. */
    const json_t *id = hpt_json_at(entry, "/look/id");
    return id ? hpt_id_is_unique(id)
              : has_only_unique_ids(json_object_get(entry, "params")) &&
                    has_only_unique_ids(json_object_get(entry, "body"));
}

static bool text_carries(const json_t *text, const char *mark)
{
    g_autofree char *folded =
        json_string_length(text) >= strlen(mark) ? hpt_name_fold(json_string_value(text)) : NULL;
    return folded && strstr(folded, mark);
}

bool hpt_is_wrapper(const char *key, const json_t *value)
{
    return json_is_object(value) && hpt_name_among(key, HPT_WORDS_WRAPPER);
}

static json_t *field_with(json_t *value, const char *mark)
{
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        json_t *found =
            json_is_string(member) || hpt_is_wrapper(key, member) ? field_with(member, mark) : NULL;
        if (found)
            return found;
    }
    return text_carries(value, mark) ? value : NULL;
}

json_t *hpt_marked_field(const json_t *value, const char *run)
{
    /* A run's namespaces differ in their last letter. */
    g_autofree char *mark = hpt_name_fold(run);
    if (strlen(mark) <= strlen("hpt") + 1)
        return NULL;
    mark[strlen(mark) - 1] = '\0';
    return field_with((json_t *)value, mark);
}

bool hpt_carries_namespace(const json_t *value, const char *run)
{
    return hpt_marked_field(value, run);
}

hpt_route *hpt_entry_route(hpt_client *client, const json_t *entry, const char *pointer)
{
    hpt_service *service = hpt_client_service(client, hpt_json_text(entry, "/service"));
    const char *name = hpt_json_text(entry, pointer);
    return service && *name ? hpt_route_named(service, name) : NULL;
}

char *hpt_entry_describe(const json_t *entry)
{
    json_auto_t *values = json_copy(json_object_get(entry, "params"));
    json_object_set(values, "body", json_object_get(entry, "body"));
    json_object_set(values, "named", hpt_json_at(entry, "/find/name"));
    json_object_set(values, "named", json_object_get(entry, "named"));
    /* With no name, two lost creates would have the same line. */
    if (!json_object_get(values, "named"))
        json_object_set(values, "attempt", hpt_json_at(entry, "/find/attempt"));
    g_autofree char *shown = hpt_json_dump(values);
    return g_strdup_printf(
        "%s: %s %s", hpt_json_text(entry, "/service"),
        hpt_json_text(entry, json_object_get(entry, "operation") ? "/operation" : "/resource"),
        shown);
}
