#include "machines/laws/machines.h"

#include "machines/laws/kinds.h"
#include "resources/description/export.h"

/* A machine with all that it owns. */
typedef struct inferred {
    hpt_machine machine; /* first, so that a pointer to one is a pointer to the other */
    hpt_rule_list list;
} inferred;

static void free_inferred(void *data)
{
    hpt_rule_list_clear(&((inferred *)data)->list);
    g_free(data);
}

static json_t *new_model(HPT_UNUSED const hpt_machine *machine)
{
    return hpt_store_new();
}

static json_t *definition(const hpt_machine *machine, const json_t *rule_names)
{
    const hpt_inference *inference = machine->data;
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    for (size_t i = 0; i < machine->rule_count; i++) {
        json_auto_t *name = json_string(machine->rules[i].name);
        const hpt_part *part = &((const hpt_rule_data *)machine->rules[i].data)->part;
        if (!hpt_json_contains(rule_names, name))
            continue;
        g_ptr_array_add(operations, (void *)part->operation);
        g_ptr_array_add(operations,
                        (void *)((const hpt_rule_data *)machine->rules[i].data)->instead);
        /* An operation that a law brought would not bring its resource along. */
        if (part->role < HPT_ROLE_COPY && part->resource->operations[part->role])
            g_ptr_array_add(operations, (void *)part->resource->operations[part->role]);
    }
    json_t *carried = hpt_resources_export(
        inference->resources, (const hpt_operation *const *)operations->pdata, operations->len);
    if (!hpt_service_is_api(inference->service))
        json_object_set_new(carried, "service", json_string(inference->service->name));
    return carried;
}

static inferred *build(const hpt_inference *inference, GArray *kinds, const char *name,
                       const hpt_resource *focus)
{
    inferred *self = g_new(inferred, 1);
    g_autofree char *whole_name = g_strconcat(HPT_INFERRED_PREFIX, name, NULL);
    hpt_rule_list_init(&self->list, inference, kinds, focus);
    self->machine = (hpt_machine){
        g_string_chunk_insert(self->list.strings, whole_name),
        "the laws of a store, on resources inferred from the document",
        (const hpt_rule *)(void *)self->list.rules->data,
        self->list.rules->len,
        .new_model = new_model,
        .definition = definition,
        .uses_deleted = true,
        .data = &self->list.inference,
    };
    return self;
}

bool hpt_machine_is_inferred(const hpt_machine *machine)
{
    return machine->definition == definition;
}

bool hpt_inferred_machines_send(const GPtrArray *machines, const hpt_operation *operation)
{
    for (guint i = 0; i < machines->len; i++)
        if (hpt_rule_list_sends(&((const inferred *)machines->pdata[i])->list, operation))
            return true;
    return false;
}

GPtrArray *hpt_inferred_machines(const hpt_inference *inference)
{
    const hpt_resources *resources = inference->resources;
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_inferred);
    g_autoptr(GArray) kinds = hpt_kinds_of(resources);

    for (size_t i = 0; i < resources->count; i++) {
        if (resources->at[i].singleton && resources->at[i].parent)
            continue;
        g_autofree char *name =
            hpt_service_is_api(inference->service)
                ? g_strdup(resources->at[i].name)
                : g_strjoin("-", inference->service->name, resources->at[i].name, NULL);
        inferred *self = build(inference, kinds, name, &resources->at[i]);
        if (hpt_rule_list_account(&self->list))
            g_ptr_array_add(machines, self);
        else
            free_inferred(self);
    }
    return machines;
}

GPtrArray *hpt_inferred_machine_named(const hpt_inference *inference, const char *name)
{
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_inferred);
    g_autoptr(GArray) kinds = hpt_kinds_of(inference->resources);
    g_ptr_array_add(machines, build(inference, kinds, name, NULL));
    return machines;
}
