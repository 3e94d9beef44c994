/* Setting up an operation of any document, from the resources that it suggests. */
#include "machines/stateless/strategy.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "resources/billing.h"
#include "resources/description/export.h"
#include "resources/draw.h"
#include "resources/fixtures.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/requests/address.h"
#include "util/names.h"
#include "util/words.h"

/* How many optional references an example has, on average. */
#define WITH_CHANCE 0.4
#define MISSING_CHANCE 0.1

static const hpt_resources *resources_of(const hpt_setup *setup)
{
    return g_hash_table_lookup(setup->shared->resources, setup->route->operation->document);
}

static hpt_part part_of(const hpt_setup *setup)
{
    return hpt_resources_part(resources_of(setup), setup->route->operation);
}

/* With the optional references that these arguments ask for. */
static hpt_part part_for(const hpt_setup *setup, const json_t *arguments)
{
    hpt_part part = part_of(setup);
    part.with = json_object_get(arguments, "with");
    return part;
}

static const hpt_preset *preset_of(const hpt_setup *setup, const char *path_parameter)
{
    return hpt_service_preset(setup->route->service, path_parameter);
}

/* Whether all that an instance of this resource lies in is created, or given by the settings. */
static bool can_be_placed(const hpt_setup *setup, const hpt_resource *resource)
{
    const char *path_parameter;
    json_t *value;
    if (!resource)
        return true;
    json_object_foreach (resource->given, path_parameter, value)
        if (json_is_null(value) && !preset_of(setup, path_parameter))
            return false;
    return !resource->parent || (resource->parent->operations[HPT_ROLE_CREATE] &&
                                 can_be_placed(setup, resource->parent));
}

static bool has_label(const hpt_part *part, const char *label)
{
    bool found = hpt_operation_is_marked(part->operation, label);
    for (const hpt_resource *above = part->owner; above; above = above->parent) {
        const hpt_operation *create = above->operations[HPT_ROLE_CREATE];
        found |= create && hpt_operation_is_marked(create, label);
    }
    return found;
}

/* Why it may not be sent together with its fixtures unless the target is disposable (new). */
static char *danger_of(const hpt_setup *setup, const hpt_part *part)
{
    const hpt_operation *operation = part->operation;
    if (has_label(part, "x-hpt-outside-effects"))
        return g_strdup("it has effects outside the service");
    for (size_t i = 0; i < hpt_path_parameter_count(operation->path); i++) {
        const hpt_preset *preset = preset_of(setup, operation->parameters.at[i].name);
        if (preset && preset->is_instance && (part->owner || setup->writes))
            return g_strconcat("it writes to ", preset->noun, NULL);
    }
    return hpt_fixtures_unsafe(resources_of(setup), part);
}

/* With a plan, its path names instances that the run makes. Without, it names what it can find. */
static void plan(hpt_setup *setup)
{
    hpt_part part = part_of(setup);
    bool disposable = setup->route->service->client->settings.disposable;
    setup->writes = !hpt_part_only_reads(&part);
    setup->expensive = setup->is_billed = hpt_is_billed(part.operation);
    g_autofree char *danger = danger_of(setup, &part);
    bool can_make =
        part.owner ? part.owner->operations[HPT_ROLE_CREATE] && can_be_placed(setup, part.owner)
        : part.resource ? can_be_placed(setup, part.resource)
                        : hpt_recipe_get(part.recipe, HPT_RECIPE_IDS) != NULL;
    if (can_make && (!danger || disposable)) {
        setup->plan = resources_of(setup);
        setup->expensive = has_label(&part, "x-hpt-expensive");
    } else if (setup->writes || hpt_operation_is_marked(part.operation, "x-hpt-outside-effects")) {
        hpt_setup_needs_disposable(
            setup, danger ? danger : "it writes to something that the run cannot create");
    }
}

/* The GET that lists what the path parameter at this place can name; or NULL. */
static const hpt_operation *listing_for(const hpt_setup *setup, size_t place)
{
    const hpt_operation *operation = setup->route->operation;
    const hpt_operation *list =
        hpt_listing_of_parameter(operation, operation->parameters.at[place].name);
    if (!list || list->skip || setup->writes || setup->plan)
        return NULL;
    hpt_route *route = hpt_route_of(setup->route->service, list);
    bool barred = hpt_route_is_excluded(route) || hpt_is_auth_sensitive(route) ||
                  hpt_operation_is_marked(list, "x-hpt-outside-effects");
    return barred ? NULL : list;
}

static bool is_in_values(const hpt_setup *setup, const char *name)
{
    g_autofree char *column = hpt_name_fold(name);
    return json_object_get(setup->shared->values, column);
}

/* Presets fill the path parameters left out. With "listed", listed ids replace drawn ones. */
static json_t *draw_unplanned(const hpt_setup *setup, hpt_choices *choices)
{
    const hpt_operation *operation = setup->route->operation;
    json_auto_t *fixed = json_object();
    size_t count = hpt_path_parameter_count(operation->path);
    bool listed = false;
    for (size_t i = 0; i < count; i++) {
        const char *path_parameter = operation->parameters.at[i].name;
        g_autofree char *place = g_strconcat("/path/", path_parameter, NULL);
        if (preset_of(setup, path_parameter))
            json_object_set_new(fixed, place, json_null());
        else if (listing_for(setup, i) && !is_in_values(setup, path_parameter) &&
                 !hpt_recipe_pins(part_of(setup).recipe, place))
            listed = true;
    }
    json_t *args = hpt_draw_arguments(
        choices, operation,
        &(hpt_draw_options){setup->shared->values, fixed, setup->writes ? HPT_NAMESPACE : NULL});
    hpt_part part = part_of(setup);
    hpt_follow_recipe(choices, &part, args, false);
    if (listed && !hpt_draw_bool(choices, 0.2))
        json_object_set_new(args, "listed", json_true());
    return args;
}

/* The places (new) of the optional references to send this time. */
static json_t *draw_with(const hpt_setup *setup, hpt_choices *choices)
{
    hpt_part part = part_of(setup);
    json_auto_t *optional = hpt_part_optional_references(&part);
    json_t *with = json_array();
    for (size_t i = 0; i < json_array_size(optional); i++) {
        json_auto_t *one = json_pack("[O]", json_array_get(optional, i));
        part.with = one;
        g_autofree char *unsafe = setup->route->service->client->settings.disposable
                                      ? NULL
                                      : hpt_fixtures_unsafe(setup->plan, &part);
        if (!unsafe && hpt_draw_bool(choices, WITH_CHANCE / (double)json_array_size(optional)))
            json_array_extend(with, one);
    }
    return with;
}

static json_t *draw(const hpt_setup *setup, hpt_choices *choices)
{
    if (!setup->plan)
        return draw_unplanned(setup, choices);
    hpt_part part = part_of(setup);
    json_auto_t *with = draw_with(setup, choices);
    part.with = with;
    const json_t *values = setup->shared->values;
    bool disposable = setup->route->service->client->settings.disposable;
    json_auto_t *fixtures = hpt_fixtures_draw(choices, setup->plan, &part, values, disposable);
    json_t *args = hpt_part_draw(choices, &part, values, hpt_draw_bool(choices, 0.2));
    if (!disposable)
        hpt_part_make_safe(&part, args);
    if (json_object_size(fixtures))
        json_object_set(args, "fixtures", fixtures);
    if (json_array_size(with))
        json_object_set(args, "with", with);
    json_auto_t *missing = hpt_missing_id(&part, disposable);
    if (missing && hpt_draw_bool(choices, MISSING_CHANCE))
        json_object_set(args, "missing", missing);
    return args;
}

static json_t *first_item(json_t *listing)
{
    const char *key;
    json_t *member;
    json_object_foreach (listing, key, member)
        if (json_is_object(json_array_get(member, 0)))
            return json_array_get(member, 0);
    return json_array_get(listing, 0);
}

/* Best is the field with the path parameter's name, then one with a part of that name. */
static json_t *id_for(json_t *item, const char *path_parameter)
{
    g_autofree char *folded = hpt_name_fold(path_parameter);
    json_t *id = json_is_object(item) ? NULL : item, *member;
    const char *key;
    int best = 0;
    json_object_foreach (item, key, member) {
        int rank = hpt_name_among(key, folded)                ? 4
                   : !hpt_name_among(key, HPT_WORDS_ITEM_KEY) ? 0
                   : hpt_name_has(path_parameter, key)        ? 3
                                                       : 1 + hpt_name_among(key, HPT_WORDS_ITEM_ID);
        id = rank > best ? member : id;
        best = MAX(best, rank);
    }
    return hpt_json_is_id(id) ? id : NULL;
}

/* The first id (new) that is listed for the next path parameter of `address`, or NULL. */
static json_t *first_listed(hpt_target *target, const hpt_setup *setup, const json_t *address)
{
    size_t place = json_array_size(address);
    const hpt_operation *list = listing_for(setup, place);
    if (!list)
        return NULL;
    json_auto_t *arguments = hpt_address_arguments(list, address);
    json_auto_t *response =
        hpt_client_call(target, &(hpt_call){hpt_route_of(setup->route->service, list), arguments});
    json_t *item = hpt_succeeded(response) ? first_item(json_object_get(response, "body")) : NULL;
    return json_incref(id_for(item, setup->route->operation->parameters.at[place].name));
}

static json_t *prepare_unplanned(hpt_target *target, const hpt_setup *setup, const json_t *args)
{
    const hpt_operation *operation = setup->route->operation;
    bool listed = json_is_true(json_object_get(args, "listed"));
    json_auto_t *address = json_array();
    for (size_t i = 0; i < hpt_path_parameter_count(operation->path); i++) {
        const char *path_parameter = operation->parameters.at[i].name;
        const hpt_preset *preset = preset_of(setup, path_parameter);
        json_t *value = preset   ? json_string(hpt_preset_required(target, preset))
                        : listed ? first_listed(target, setup, address)
                                 : NULL;
        json_t *drawn = json_object_get(json_object_get(args, "path"), path_parameter);
        json_array_append_new(address, value ? value : drawn ? json_incref(drawn) : json_null());
    }
    json_t *arguments = json_deep_copy(args);
    hpt_address_fill(arguments, operation, address);
    return arguments;
}

static json_t *prepare(hpt_target *target, const hpt_setup *setup, const json_t *args)
{
    if (!setup->plan)
        return prepare_unplanned(target, setup, args);
    hpt_service *service = setup->route->service;
    g_autofree char *refusal =
        hpt_fixtures_create(target, service, setup->plan, json_object_get(args, "fixtures"));
    if (refusal) {
        hpt_target_explain(target, NULL, "%s", refusal);
        return hpt_give_up(target, hpt_refused());
    }
    hpt_part part = part_for(setup, args);
    json_t *arguments = hpt_fixtures_arguments(target, service, &part, args),
           *missing = json_object_get(args, "missing");
    json_auto_t *unused = hpt_missing_id(&part, service->client->settings.disposable);
    if (missing && unused)
        json_object_set(json_object_get(arguments, "path"),
                        part.operation->parameters.at[hpt_part_filled_parameters(&part) - 1].name,
                        missing);
    return arguments;
}

static json_t *send(hpt_target *target, const hpt_setup *setup, hpt_call call)
{
    hpt_part part = setup->plan ? part_for(setup, call.arguments)
                                : (hpt_part){setup->route->operation, HPT_ROLE_NONE};
    json_t *response = hpt_fixtures_send(target, resources_of(setup), &part, call, NULL);
    /* The fixture is new, and a service that lags may not show it yet. */
    double lag = part.owner && !json_object_get(call.arguments, "missing") ? part.owner->lag : 0;
    for (double pause = HPT_FIRST_PAUSE; response && hpt_not_found(response) && pause < lag;
         pause *= 2) {
        if (!hpt_target_sleep(target, (int64_t)(pause * G_USEC_PER_SEC), "a new instance"))
            break;
        json_decref(response);
        response = hpt_fixtures_send(target, resources_of(setup), &part, call, NULL);
    }
    return response;
}

static bool is_field(const hpt_part *part, const char *pointer, const char *name)
{
    g_autoptr(GString) field = g_string_append(g_string_new("/body"), hpt_part_envelope(part));
    g_string_replace(field, "/0", "/[]", 0);
    hpt_json_pointer_append(field, name);
    return *name && hpt_json_pointer_within(pointer, field->str);
}

/* A field that the service never looks at cannot fail to check its value. */
static bool is_ignored(const hpt_part *part, const char *pointer)
{
    const hpt_shape *sent =
        hpt_object_shape(part->role < HPT_ROLE_DELETE ? hpt_part_sent(part) : NULL);
    for (size_t i = 0; i < sent->field_count; i++)
        if (hpt_resource_behaviours(part->resource, sent->fields[i].name) &
                (HPT_OWNED | hpt_ignored_as(part->role)) &&
            is_field(part, pointer, sent->fields[i].name))
            return true;
    return false;
}

/* The id that a create gives is judged when it is sent. */
static bool guards(const hpt_setup *setup, const char *pointer, HPT_UNUSED bool removed)
{
    hpt_part part = part_of(setup);
    bool makes = hpt_part_makes(&part), is_id = is_field(&part, pointer, hpt_part_id_field(&part));
    bool shows_id = part.resource && is_field(&part, pointer, part.resource->id.shown_as);
    if (!makes && part.role < HPT_ROLE_ACTION && (is_id || shows_id))
        return true;
    if (is_ignored(&part, pointer))
        return true;
    bool names_another = g_str_has_prefix(pointer, "/path/") || (shows_id && !is_id);
    json_auto_t *references = hpt_part_references(&part);
    json_object_update(references, hpt_recipe_get(part.recipe, HPT_RECIPE_IDS));
    json_object_update(references, hpt_recipe_get(part.recipe, HPT_RECIPE_SAME));
    const char *place;
    json_t *referent;
    json_object_foreach (references, place, referent) {
        g_autoptr(GString) general = g_string_new(place);
        g_string_replace(general, "/0", "/[]", 0);
        bool is_whole = hpt_is_whole_input(&part, place) && g_str_has_suffix(place, "/0");
        g_string_truncate(general, general->len - (is_whole ? strlen("/[]") : 0));
        names_another |= hpt_json_pointer_within(pointer, general->str);
    }
    return names_another && !setup->route->service->client->settings.disposable;
}

const hpt_strategy hpt_inferred_strategy = {plan, draw, prepare, send, .guards = guards};

json_t *hpt_setup_definition(const hpt_setup *setup)
{
    const hpt_operation *operation = setup->route->operation;
    if (!resources_of(setup))
        return NULL;
    g_autoptr(GPtrArray) sent = g_ptr_array_new();
    g_ptr_array_add(sent, (void *)operation);
    for (size_t i = 0; i < hpt_path_parameter_count(operation->path); i++)
        if (listing_for(setup, i))
            g_ptr_array_add(sent, (void *)listing_for(setup, i));
    json_t *definition = hpt_resources_export(resources_of(setup),
                                              (const hpt_operation *const *)sent->pdata, sent->len);
    json_object_set_new(definition, "service", json_string(setup->route->service->name));
    return definition;
}
