#include "machines/laws/isolation_reads.h"

#include "clients/http/route.h"
#include "machines/laws/sharing.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/validate.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/ownership/look.h"
#include "resources/requests/address.h"
#include "util/names.h"
#include "util/words.h"

#define MOST_FILTERS 16
#define MOST_CHOICES 3

/*
 * The keys of a step's notes: what of ours the other user was shown; where in the request or the
 * response that came about; whether every route shows it; whether the step could tell anything.
 */
#define SHOWN "shown"
#define PLACE "place"
#define OPEN "open"
#define BLIND "blind"

static json_t *noted(const json_t *response, const json_t *shown, const char *place, bool is_open)
{
    return hpt_with_notes(response, HPT_ISOLATION,
                          json_pack("{s:O*, s:s, s:b}", SHOWN, shown, PLACE, place, OPEN, is_open));
}

static json_t *blind(const json_t *response)
{
    return hpt_with_notes(response, HPT_ISOLATION, json_pack("{s:b}", BLIND, true));
}

static bool is_open(hpt_target *target, hpt_instance which, const json_t *ours)
{
    return hpt_other_users_view(target, which, ours) == HPT_VIEW_SHOWN &&
           !hpt_list_hides(target, which);
}

/* The first user goes first, to fill any cache that does not know whose the instance is. */
json_t *hpt_read_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    json_auto_t *ours = hpt_instance_now(target, which);
    target->as_other_user = true;
    json_auto_t *response = hpt_instance_send(target, request, (hpt_call){NULL, arguments});
    target->as_other_user = false;
    hpt_view view = ours ? hpt_view_in(target, which, ours, response) : HPT_VIEW_UNKNOWN;
    if (view == HPT_VIEW_UNKNOWN)
        return blind(response);
    bool is_shown = view == HPT_VIEW_SHOWN;
    return noted(response, is_shown ? hpt_item_read(which.resource, response) : NULL, "/shown",
                 is_shown && !hpt_list_hides(target, which));
}

static void add_filter(json_t *filters, const hpt_parameter *parameter, const json_t *value)
{
    bool is_list = hpt_schema_means(parameter->schema, HPT_TYPE_ARRAY);
    g_autofree char *text = value && !json_is_null(value) ? hpt_json_scalar_text(value) : NULL;
    json_auto_t *typed = text && !json_is_object(value) && !json_is_array(value)
                             ? hpt_parameter_parse(parameter, text)
                         : is_list && json_array_size(value) ? hpt_json_ref(value)
                                                             : NULL;
    if (typed && json_array_size(filters) < MOST_FILTERS &&
        hpt_schema_accepts(parameter->schema, typed, HPT_AS_REQUEST | HPT_ASSERT_FORMATS))
        json_array_append_new(filters, json_pack("{s:O}", parameter->name, typed));
}

/* The field (borrowed) that a parameter is named for, as `project` and `ids` are; or NULL. */
static const json_t *field_for(const char *parameter, const json_t *item)
{
    g_autofree char *wanted = hpt_name_singular(parameter),
                    *as_id = g_strconcat(wanted, "_id", NULL);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)item, name, value) {
        g_autofree char *own = hpt_name_singular(name), *own_id = g_strconcat(own, "_id", NULL),
                        *inside = g_strconcat("_", own, NULL);
        if (json_is_object(value) && (g_str_equal(wanted, own) || g_str_equal(wanted, own_id)))
            return json_object_get(value, "id");
        if (g_str_equal(wanted, own) || g_str_equal(as_id, own) ||
            (g_str_has_prefix(wanted, "filter_") && g_str_has_suffix(wanted, inside)))
            return value;
    }
    return NULL;
}

/* Queries (a new array) of one optional parameter each, which should let our item through. */
static json_t *filters_for(const hpt_target *target, const hpt_resource *resource,
                           const json_t *item)
{
    const hpt_parameters *parameters = &resource->operations[HPT_ROLE_LIST]->parameters;
    json_t *filters = json_array();
    for (const hpt_parameter *each = parameters->at; each < parameters->at + parameters->count;
         each++) {
        if (each->in != HPT_IN_QUERY || each->required ||
            g_str_equal(each->name, resource->pages.param) ||
            g_str_equal(each->name, resource->pages.size))
            continue;
        const hpt_shape *text = hpt_shape_as(hpt_schema_means(each->schema, HPT_TYPE_ARRAY)
                                                 ? hpt_schema_at(each->schema, "/0")
                                                 : each->schema,
                                             HPT_TYPE_STRING);
        const json_t *choices = text ? text->choices : NULL, *field = field_for(each->name, item);
        g_autofree char *singular = hpt_name_singular(each->name);
        if (field)
            add_filter(filters, each, field);
        else if (hpt_schema_means(each->schema, HPT_TYPE_BOOLEAN))
            add_filter(filters, each,
                       json_boolean(!json_is_true(hpt_shape_of(each->schema)->default_value)));
        else if (hpt_name_has(singular, HPT_WORDS_ID))
            add_filter(filters, each, hpt_json_at(item, resource->id_at));
        else if (!choices)
            add_filter(filters, each, hpt_marked_field(item, target->scope->of_instances));
        for (size_t i = 0; !field && i < MIN(json_array_size(choices), MOST_CHOICES); i++)
            add_filter(filters, each, json_array_get(choices, json_array_size(choices) - 1 - i));
    }
    return filters;
}

typedef struct lister {
    hpt_target *target;
    hpt_resource_request request;
    json_t *arguments, *entry;
} lister;

static json_t *walk(const lister *self, const json_t *filter, bool as_other_user)
{
    json_auto_t *arguments = json_deep_copy(self->arguments);
    json_object_update(hpt_object_under(arguments, "query"), (json_t *)filter);
    self->target->as_other_user = as_other_user;
    json_t *listed = hpt_instance_list(self->target, &self->request, arguments, 0);
    self->target->as_other_user = false;
    return listed;
}

static const json_t *item_in(const lister *self, const json_t *listed)
{
    return hpt_listed_item(self->entry, hpt_result_of(listed).items,
                           hpt_json_at(self->entry, "/look/id"));
}

static bool total_is_too_high(const json_t *listed)
{
    hpt_result list = hpt_result_of(listed);
    return list.whole && json_integer_value(list.total) > (json_int_t)json_array_size(list.items);
}

json_t *hpt_list_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    hpt_part part = hpt_resource_part(which.resource, HPT_ROLE_LIST, request->part->operation);
    json_auto_t *entry = hpt_instance_entry(target, which.label),
                *path = hpt_flat_arguments(target, hpt_route_of(which.service, part.operation),
                                           hpt_json_at(entry, "/look/list_params"), NULL);
    json_object_set(arguments, "path", json_object_get(path, "path"));
    lister self = {target, {which.service, &part}, arguments, entry};
    json_auto_t *own = walk(&self, NULL, false), *plain = walk(&self, NULL, true),
                *ours = item_in(&self, own) ? hpt_json_ref(item_in(&self, own))
                                            : hpt_instance_now(target, which);
    if (!ours || !hpt_succeeded(own))
        return blind(plain);
    if (hpt_is_same_instance(target, ours, item_in(&self, plain)))
        return noted(plain, item_in(&self, plain), "/shown",
                     hpt_other_users_view(target, which, ours) != HPT_VIEW_HIDDEN);
    if (which.resource->shared >= HPT_SHARED_READ)
        return noted(plain, NULL, "", false);
    if (total_is_too_high(plain) && !total_is_too_high(own))
        return noted(plain, hpt_result_of(plain).total, "/total", false);

    json_auto_t *filters = hpt_succeeded(plain) ? filters_for(target, which.resource, ours) : NULL;
    json_t *filter;
    size_t i;
    json_array_foreach (filters, i, filter) {
        json_auto_t *listed = walk(&self, filter, true);
        g_autofree char *place =
            hpt_pointer_to("query", json_object_iter_key(json_object_iter(filter)));
        if (hpt_is_same_instance(target, ours, item_in(&self, listed)))
            return noted(listed, item_in(&self, listed), place,
                         hpt_other_users_view(target, which, ours) == HPT_VIEW_SHOWN);
    }
    return noted(plain, NULL, "", false);
}

/* An object (borrowed) at any depth of a value that has the id and the name of our item. */
static const json_t *found_in(const json_t *value, const char *id_field, const json_t *ours,
                              const json_t *name)
{
    const json_t *found = NULL;
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        found = found ? found : found_in(member, id_field, ours, name);
    bool has_name = false;
    json_object_foreach ((json_t *)value, key, member) {
        found = found ? found : found_in(member, id_field, ours, name);
        has_name |= hpt_json_equal(member, name);
    }
    return has_name &&
                   hpt_same_id(json_object_get(value, id_field), json_object_get(ours, id_field))
               ? value
               : found;
}

/* A search is asked for the start of the run's names, so that an echo of it is no hit. */
static void ask_for_our_names(const hpt_target *target, const hpt_operation *operation,
                              json_t *arguments)
{
    json_auto_t *start = json_stringn(target->scope->of_arguments, strlen(HPT_NAMESPACE) - 1);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *each = &operation->parameters.at[i];
        if (each->in == HPT_IN_QUERY && hpt_schema_means(each->schema, HPT_TYPE_STRING) &&
            (each->required || hpt_name_among(each->name, HPT_ENDINGS_QUERY)) &&
            hpt_schema_accepts(each->schema, start, HPT_AS_REQUEST | HPT_ASSERT_FORMATS))
            hpt_arguments_put(arguments, each, json_incref(start));
    }
}

static json_t *get(hpt_target *target, const hpt_resource_request *request, json_t *arguments,
                   bool as_other_user)
{
    hpt_part part = *request->part;
    part.role = HPT_ROLE_NONE;
    target->as_other_user = as_other_user;
    json_t *response = hpt_instance_send(target, &(hpt_resource_request){request->service, &part},
                                         (hpt_call){NULL, arguments});
    target->as_other_user = false;
    return response;
}

/* Whether the other user is refused an id that nothing has. If not, a 2xx shows nothing by itself.
 */
static bool knows_ids(hpt_target *target, const hpt_resource_request *request,
                      const json_t *arguments)
{
    const hpt_operation *operation = request->part->operation;
    const hpt_parameter *id =
        &operation->parameters.at[hpt_path_parameter_count(operation->path) - 1];
    json_auto_t *drawn = hpt_unused_id(id->schema), *other = json_deep_copy(arguments);
    if (!drawn)
        return false;
    hpt_arguments_put(other, id, hpt_scope_outbound(target->scope, drawn));
    hpt_aside before = hpt_aside_begin(target);
    json_auto_t *response = get(target, request, other, true);
    hpt_aside_end(target, before);
    return hpt_status(response) / 100 == 4;
}

json_t *hpt_get_as_other(hpt_target *target, const hpt_step *step,
                         const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    bool is_beneath = hpt_path_parameter_count(request->part->operation->path);
    if (!is_beneath)
        ask_for_our_names(target, request->part->operation, arguments);
    json_auto_t *ours = hpt_instance_now(target, which),
                *own = get(target, request, arguments, false),
                *theirs = get(target, request, arguments, true);
    if (!ours || !hpt_succeeded(own))
        return blind(theirs);
    if (!hpt_succeeded(theirs))
        return noted(theirs, NULL, "", false);
    const json_t *name = hpt_marked_field(ours, target->scope->of_instances),
                 *body = json_object_get(theirs, "body"),
                 *shown = name ? found_in(body, which.resource->id.shown_as, ours, name) : NULL;
    json_auto_t *summary = hpt_response_summary(theirs), *own_summary = hpt_response_summary(own);
    g_autofree char *text = hpt_json_dump(summary), *sent = hpt_json_dump(arguments);
    bool has_name =
        name && strstr(text, json_string_value(name)) && !strstr(sent, json_string_value(name));
    /* In a collection's text, the name may be that of another instance, which is shared. */
    if (!shown && has_name &&
        (is_beneath || (!body && hpt_id_is_unique(hpt_json_at(ours, which.resource->id_at)) &&
                        strstr(text, hpt_json_text(ours, which.resource->id_at)))))
        shown = summary;
    if (!shown && is_beneath && hpt_json_equal(summary, own_summary) &&
        hpt_other_users_view(target, which, ours) == HPT_VIEW_HIDDEN &&
        knows_ids(target, request, arguments))
        shown = summary;
    return noted(theirs, shown, "/shown", shown && is_open(target, which, ours));
}

hpt_verdict hpt_check_what_other_saw(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    const json_t *notes = hpt_notes_in(seen, HPT_ISOLATION), *shown = json_object_get(notes, SHOWN);
    const char *place = hpt_json_text(notes, "/" PLACE), *label = step->uses[0];
    bool is_everywhere = json_is_true(json_object_get(notes, OPEN));
    if (!shown)
        return hpt_refused_if(!notes || json_object_get(notes, BLIND), hpt_pass());
    if (resource->shared >= HPT_SHARED_READ)
        return hpt_ask_if_shared(NULL, resource, resource->shared);
    if (is_everywhere && !resource->shared)
        return hpt_ask_if_shared(NULL, resource, HPT_SHARED_READ);
    if (hpt_may_be_shared(store, label, is_everywhere))
        return hpt_warn(
            "%s: the other user could see an instance after an action, or a write to a flag or a "
            "choice. That may be intended, as with publishing, so it is no finding",
            resource->name);
    g_autofree char *whose = hpt_step_label(step);
    if (g_str_equal(place, "/total"))
        return hpt_not_yet_if(
            true, hpt_breach(resource, HPT_SHARED_READ, place, shown,
                             "gets a list whose total counts items that this user cannot see"));
    return hpt_breach(resource, HPT_SHARED_READ, place, shown, "is shown %s%s%s", whose,
                      g_str_has_prefix(place, "/query/") ? " by the parameter " : "",
                      g_str_has_prefix(place, "/query/") ? place + strlen("/query/") : "");
}
