#include "resources/fixtures.h"

#include "openapi/generate/sample.h"
#include "resources/billing.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "resources/other_writes.h"
#include "resources/ownership/safety.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

/* One request that must come first. */
typedef struct need {
    const char *key; /* among the fixtures */
    hpt_part part;
    json_t *values; /* by place; null where any value will do */
} need;

typedef struct planner {
    const hpt_resources *resources;
    GArray *needs;   /* each after those that it has itself */
    GHashTable *met; /* each key, to the `values` of its need */
} planner;

static void add_needs(planner *self, const hpt_part *part);

/* Returns its `values`. */
static json_t *add_need(planner *self, const char *key, const hpt_operation *operation)
{
    json_t *values = g_hash_table_lookup(self->met, key);
    if (values || !operation)
        return values;
    need first = {key, hpt_resources_part(self->resources, operation), json_object()};
    g_hash_table_insert(self->met, (void *)key, first.values);
    add_needs(self, &first.part);
    g_array_append_val(self->needs, first);
    return first.values;
}

static void add_referent(planner *self, hpt_referent referent)
{
    const hpt_resource *resource = hpt_resources_find(self->resources, referent.resource);
    const hpt_operation *create = resource ? resource->operations[HPT_ROLE_CREATE] : NULL;
    json_t *values = add_need(self, referent.label, create);
    if (!values || !*referent.field)
        return;
    hpt_part part = hpt_resources_part(self->resources, create);
    if (hpt_shape_field(hpt_object_shape(hpt_part_sent(&part)), referent.field))
        json_object_set_new(values, hpt_part_place(&part, referent.field), json_null());
}

static void add_needs(planner *self, const hpt_part *part)
{
    json_auto_t *references = hpt_part_references(part);
    const char *place;
    json_t *each;
    size_t i;
    if (part->owner)
        add_need(self, part->owner->name, part->owner->operations[HPT_ROLE_CREATE]);
    json_object_foreach (references, place, each)
        add_referent(self, hpt_referent_of(each));
    json_array_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_AFTER), i, each) {
        const hpt_operation *step = hpt_described(self->resources->document, each, "send");
        json_object_update(add_need(self, step->label, step), json_object_get(each, "values"));
    }
}

static void clear_need(void *data)
{
    json_decref(((need *)data)->values);
}

static GArray *needs_of(const hpt_resources *resources, const hpt_part *part)
{
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    planner self = {resources, g_array_new(FALSE, FALSE, sizeof(need)), met};
    g_array_set_clear_func(self.needs, clear_need);
    add_needs(&self, part);
    return self.needs;
}

char *hpt_fixtures_unsafe(const hpt_resources *resources, const hpt_part *part)
{
    g_autoptr(GArray) needs = needs_of(resources, part);
    for (guint i = 0; i < needs->len; i++) {
        const hpt_part *first = &g_array_index(needs, need, i).part;
        g_autofree char *reason = hpt_part_unsafe(first);
        if (reason)
            return g_strdup_printf("it needs %s first, and %s", first->operation->label, reason);
    }
    return hpt_part_unsafe(part);
}

static json_t *draw_need(hpt_choices *choices, const need *each, const json_t *values)
{
    json_auto_t *drawn = hpt_part_draw(choices, &each->part, values, true);
    /* A second instance of a resource must not have the first one's name. */
    const char *number = strchr(each->key, '#');
    json_auto_t *named = hpt_namespace_extend(drawn, number ? number + 1 : "");
    json_t *arguments = json_deep_copy(named), *value;
    const char *place;
    json_object_foreach (each->values, place, value) {
        hpt_input input = hpt_part_at(&each->part, place);
        if (!json_is_null(value))
            hpt_json_put(arguments, place, json_deep_copy(value));
        else if (!hpt_namespace_within(hpt_json_at(arguments, place), HPT_NAMESPACE) &&
                 !hpt_recipe_pins(each->part.recipe, place))
            hpt_json_put(arguments, place, hpt_sample(input.schema, input.name, 0));
    }
    return arguments;
}

json_t *hpt_fixtures_draw(hpt_choices *choices, const hpt_resources *resources,
                          const hpt_part *part, const json_t *values, bool disposable)
{
    g_autoptr(GArray) needs = needs_of(resources, part);
    json_t *fixtures = json_object();
    for (guint i = 0; i < needs->len; i++) {
        const need *each = &g_array_index(needs, need, i);
        json_t *arguments = draw_need(choices, each, values);
        if (!disposable)
            hpt_part_make_safe(&each->part, arguments);
        json_object_set_new(fixtures, each->key, arguments);
    }
    return fixtures;
}

/* The labels (new) of the fixtures that a request refers to, by place. */
static json_t *labels_for(const hpt_part *part)
{
    json_t *labels = hpt_part_references(part), *referent;
    const char *place;
    json_object_foreach (labels, place, referent)
        json_object_set_new(labels, place, json_string(hpt_referent_of(referent).label));
    return labels;
}

json_t *hpt_fixtures_arguments(hpt_target *target, hpt_service *service, const hpt_part *part,
                               const json_t *drawn)
{
    json_auto_t *references = labels_for(part);
    hpt_resource_request request = {service, part, part->owner ? part->owner->name : NULL,
                                    references};
    return hpt_instance_arguments(target, &request, drawn);
}

static json_t *send_part(hpt_target *target, const hpt_resources *resources, const hpt_part *part,
                         hpt_call call, const char *makes)
{
    if (!part->owner && !part->resource)
        return hpt_send_unplanned(target, resources, &call);
    json_auto_t *references = labels_for(part);
    hpt_resource_request request = {call.route->service, part,
                                    part->owner ? part->owner->name : NULL, references,
                                    makes ? makes : "the result"};
    return hpt_instance_send(target, &request, call);
}

json_t *hpt_fixtures_send(hpt_target *target, const hpt_resources *resources, const hpt_part *part,
                          hpt_call call, const char *makes)
{
    if (!hpt_is_billed(part->operation))
        return send_part(target, resources, part, call, makes);
    if (!hpt_charge(target))
        return NULL;
    unsigned uncertain = target->uncertain;
    json_t *response = send_part(target, resources, part, call, makes);
    hpt_refund_if_unmade(target, response, uncertain);
    return response;
}

static const hpt_operation *operation_for(const hpt_resources *resources, const char *key)
{
    json_auto_t *text = json_string(key);
    const hpt_resource *resource = hpt_resources_find(resources, hpt_referent_of(text).resource);
    return resource           ? resource->operations[HPT_ROLE_CREATE]
           : strchr(key, ' ') ? hpt_document_find(resources->document, key)
                              : NULL;
}

char *hpt_fixtures_create(hpt_target *target, hpt_service *service, const hpt_resources *resources,
                          const json_t *fixtures)
{
    const char *key;
    json_t *drawn;
    json_object_foreach ((json_t *)fixtures, key, drawn) {
        const hpt_operation *operation = operation_for(resources, key);
        if (!operation)
            return g_strdup_printf("nothing creates a %s", key);
        hpt_part part = hpt_resources_part(resources, operation);
        bool is_step = strchr(key, ' ');
        g_autofree char *unsafe =
            is_step && !service->client->settings.disposable ? hpt_part_unsafe(&part) : NULL;
        if (unsafe)
            return g_strdup_printf("it needs %s first, and %s", key, unsafe);
        json_auto_t *arguments = hpt_fixtures_arguments(target, service, &part, drawn);
        json_auto_t *response = hpt_fixtures_send(
            target, resources, &part, (hpt_call){hpt_route_of(service, operation), arguments}, key);
        g_autofree char *what = is_step ? g_strdup_printf("it must follow %s, which", key)
                                        : g_strdup_printf("it needs a %s, and %s",
                                                          part.resource->name, operation->label);
        if (response && !hpt_succeeded(response))
            hpt_target_explain(target, response, "%s", what);
        if (is_step ? !hpt_succeeded(response) : !hpt_result_of(response).address)
            return g_strdup_printf("%s answered %d%s", what, hpt_status(response),
                                   hpt_result_of(response).existed ? " with one that existed"
                                   : hpt_succeeded(response)       ? " without an id"
                                                                   : "");
    }
    return NULL;
}
