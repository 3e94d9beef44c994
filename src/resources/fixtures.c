#include "resources/fixtures.h"
#include "resources/draw.h"
#include "resources/ownership/safety.h"

static void add_needs(const hpt_resources *resources, const hpt_part *part, GPtrArray *met,
                      GPtrArray *creates);

static void add_need(const hpt_resources *resources, const hpt_resource *resource, GPtrArray *met,
                     GPtrArray *creates)
{
    const hpt_operation *create = resource ? resource->operations[HPT_ROLE_CREATE] : NULL;
    if (!create || g_ptr_array_find(met, resource, NULL))
        return;
    g_ptr_array_add(met, (void *)resource);
    hpt_part part = hpt_resources_part(resources, create);
    add_needs(resources, &part, met, creates);
    g_ptr_array_add(creates, g_memdup2(&part, sizeof part));
}

static void add_needs(const hpt_resources *resources, const hpt_part *part, GPtrArray *met,
                      GPtrArray *creates)
{
    json_auto_t *references = hpt_part_references(part);
    const char *field;
    json_t *name;
    add_need(resources, part->owner, met, creates);
    json_object_foreach (references, field, name)
        add_need(resources, hpt_resources_find(resources, json_string_value(name)), met, creates);
}

/* The hpt_part of each create, after those that it needs itself. */
static GPtrArray *creates_for(const hpt_resources *resources, const hpt_part *part)
{
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    GPtrArray *creates = g_ptr_array_new_with_free_func(g_free);
    add_needs(resources, part, met, creates);
    return creates;
}

char *hpt_fixtures_unsafe(const hpt_resources *resources, const hpt_operation *operation)
{
    hpt_part part = hpt_resources_part(resources, operation);
    g_autoptr(GPtrArray) creates = creates_for(resources, &part);
    for (guint i = 0; i < creates->len; i++) {
        const hpt_part *create = creates->pdata[i];
        g_autofree char *reason = hpt_part_unsafe(create);
        if (reason)
            return g_strdup_printf("it needs %s first, and %s", create->operation->label, reason);
    }
    return hpt_part_unsafe(&part);
}

json_t *hpt_fixtures_draw(hpt_choices *choices, const hpt_resources *resources,
                          const hpt_operation *operation, const json_t *values, bool disposable)
{
    hpt_part part = hpt_resources_part(resources, operation);
    g_autoptr(GPtrArray) creates = creates_for(resources, &part);
    json_t *fixtures = json_object();
    for (guint i = 0; i < creates->len; i++) {
        const hpt_part *create = creates->pdata[i];
        json_t *arguments = hpt_part_draw(choices, create, values, true);
        if (!disposable)
            hpt_part_make_safe(create, arguments);
        json_object_set_new(fixtures, create->resource->name, arguments);
    }
    return fixtures;
}

json_t *hpt_fixtures_arguments(hpt_target *target, hpt_service *service, const hpt_part *part,
                               const json_t *drawn)
{
    json_auto_t *references = hpt_part_references(part);
    hpt_resource_request request = {service, part, part->owner ? part->owner->name : NULL,
                                    references};
    return hpt_instance_arguments(target, &request, drawn);
}

static json_t *send_as(hpt_target *target, hpt_service *service, const hpt_part *part,
                       hpt_call call, const char *makes)
{
    json_auto_t *references = hpt_part_references(part);
    hpt_resource_request request = {service, part, part->owner ? part->owner->name : NULL,
                                    references, makes};
    return hpt_instance_send(target, &request, call);
}

json_t *hpt_fixtures_send(hpt_target *target, hpt_service *service, const hpt_part *part,
                          hpt_call call)
{
    return send_as(target, service, part, call, "the result");
}

char *hpt_fixtures_create(hpt_target *target, hpt_service *service, const hpt_resources *resources,
                          const json_t *fixtures)
{
    const char *name;
    json_t *drawn;
    json_object_foreach ((json_t *)fixtures, name, drawn) {
        const hpt_resource *resource = hpt_resources_find(resources, name);
        if (!resource || !resource->operations[HPT_ROLE_CREATE])
            return g_strdup_printf("nothing creates a %s", name);
        hpt_part part = hpt_resources_part(resources, resource->operations[HPT_ROLE_CREATE]);
        json_auto_t *arguments = hpt_fixtures_arguments(target, service, &part, drawn);
        json_auto_t *response = send_as(target, service, &part, (hpt_call){NULL, arguments}, name);
        if (response && !hpt_succeeded(response))
            hpt_target_explain(target, response, "it needs a %s, and %s", name,
                               part.operation->label);
        if (!hpt_result_of(response).address)
            return g_strdup_printf("it needs a %s, and %s answered %d%s", name,
                                   part.operation->label, hpt_status(response),
                                   hpt_result_of(response).existed ? " with one that existed"
                                   : hpt_succeeded(response)       ? " without an id"
                                                                   : "");
    }
    return NULL;
}
