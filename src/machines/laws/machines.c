/* From resources to machines: which rules there are, and what they are called. */
#include "clients/http/route.h"
#include "machines/laws/rules.h"
#include "models/store/store.h"
#include "openapi/document/path.h"
#include "resources/export.h"
#include "resources/polling.h"
#include "resources/safety.h"
#include "util/names.h"

/* Seconds. Most stores show a write at once; one that says 202 has asked for patience. */
#define PROMPT_DEADLINE 0.25
#define PATIENT_DEADLINE 10.0
#define TASK_DEADLINE 60.0

/* A machine with all that it owns. */
typedef struct inferred {
    hpt_machine machine; /* first, so that a pointer to one is a pointer to the other */
    hpt_inference inference;
    json_t *kinds;
    GArray *rules;
    GPtrArray *rule_data;
    GStringChunk *strings;
    bool keeps_unsafe;
    const hpt_resource *focus; /* NULL in the machine of a trace, which has every resource */
} inferred;

/* In the order that shrunk steps are put in. */
static const struct {
    hpt_role role;
    const char *verb;
    unsigned weight;
    hpt_aim aim;
} plans[] = {
    {HPT_ROLE_CREATE, "create", 20},
    {HPT_ROLE_PATCH, "patch", 14},
    {HPT_ROLE_REPLACE, "replace", 10},
    {HPT_ROLE_COPY, NULL, 18},
    {HPT_ROLE_ACTION, NULL, 2},
    {HPT_ROLE_DELETE, "delete", 7},
    {HPT_ROLE_PATCH, "patch_deleted", 6, HPT_AIM_DELETED},
    {HPT_ROLE_PATCH, "patch", 4, HPT_AIM_ELSEWHERE},
    {HPT_ROLE_DELETE, "delete", 4, HPT_AIM_ELSEWHERE},
    {HPT_ROLE_READ, "read", 6},
    {HPT_ROLE_LIST, "list", 12},
    {HPT_ROLE_READ, "read", 8, HPT_AIM_ELSEWHERE},
};

static void free_rule_data(void *data)
{
    json_decref(((hpt_rule_data *)data)->references);
    g_free(data);
}

static void free_inferred(void *data)
{
    inferred *self = data;
    json_decref(self->kinds);
    g_array_unref(self->rules);
    g_ptr_array_unref(self->rule_data);
    g_string_chunk_free(self->strings);
    g_free(self);
}

/* Takes the text. */
static const char *keep(inferred *self, char *text)
{
    g_autofree char *owned = text;
    return g_string_chunk_insert(self->strings, text);
}

static bool has_rule(const inferred *self, const char *name, const char *bundle)
{
    for (guint i = 0; i < self->rules->len; i++) {
        const hpt_rule *rule = &g_array_index(self->rules, hpt_rule, i);
        if (name ? g_str_equal(rule->name, name) : !g_strcmp0(rule->produces, bundle))
            return true;
    }
    return false;
}

/* It depends on the operation alone, so that a trace finds its rules among any others. */
static char *name_of(const hpt_part *part, const char *verb, bool strays)
{
    const char *noun = part->resource->name;
    if (verb)
        return g_strconcat(part->resource->singleton && part->role == HPT_ROLE_DELETE ? "reset"
                                                                                      : verb,
                           "_", noun, strays ? "_elsewhere" : "", NULL);
    g_autofree char *shape = hpt_path_shape(part->operation->path),
                    *own = hpt_path_shape(part->resource->path);
    g_autofree char *rest =
        g_strconcat(g_str_equal(part->operation->method, "POST") ? "" : part->operation->method,
                    "/", shape + (g_str_has_prefix(shape, own) ? strlen(own) : 0), NULL);
    g_autofree char *words = hpt_name_snake(rest);
    return g_strconcat(noun, "_", *words ? words : "post", NULL);
}

/* The bundles that a rule uses (new), or NULL if no rule so far produces one of them. */
static char *uses_of(const inferred *self, const hpt_rule_data *data)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(HPT_MAX_USES, NULL, TRUE);
    const char *field;
    json_t *name;
    if (data->part.owner)
        g_ptr_array_add(names, (void *)data->part.owner->name);
    json_object_foreach (data->references, field, name)
        g_ptr_array_add(names, (void *)json_string_value(name));
    if (data->aim == HPT_AIM_ELSEWHERE)
        g_ptr_array_add(names, (void *)data->part.resource->parent->name);
    for (guint i = 0; i < names->len; i++)
        if (i == HPT_MAX_USES || !has_rule(self, NULL, names->pdata[i]))
            return NULL;
    return g_strjoinv(" ", (char **)names->pdata);
}

/* The read-backs worth a request straight after a write. The others wait for the end of the run. */
static char *touches_of(const inferred *self, const hpt_part *part)
{
    const hpt_resources *resources = self->inference.resources;
    GString *names = g_string_new(NULL);
    g_string_printf(names, "read_%s", part->resource->name);
    if (hpt_part_makes(part) || part->role == HPT_ROLE_DELETE ||
        !part->resource->operations[HPT_ROLE_READ])
        g_string_append_printf(names, " list_%s", part->resource->name);
    for (const hpt_resource *child = resources->at; child < resources->at + resources->count;
         child++)
        if (child->parent == part->resource &&
            (part->role == HPT_ROLE_COPY || part->role == HPT_ROLE_DELETE ||
             (part->role == HPT_ROLE_CREATE && child->singleton)))
            g_string_append_printf(names, " %s_%s", child->singleton ? "read" : "list",
                                   child->name);
    return g_string_free(names, FALSE);
}

static void set_deadline(const inferred *self, const char *view, double seconds)
{
    json_t *deadlines = self->inference.deadlines;
    if (!json_object_get(deadlines, view) && !json_object_get(deadlines, "default"))
        json_object_set_new(deadlines, view, json_real(seconds));
}

static bool defers(const hpt_resource *resource)
{
    for (hpt_role role = 0; resource && !resource->task.read && role < HPT_ROLE_COPY; role++) {
        const hpt_operation *operation = resource->operations[role];
        const hpt_response *response = operation ? hpt_operation_response(operation, 202) : NULL;
        if (response && g_str_equal(response->status, "202"))
            return true;
    }
    return resource && defers(resource->parent);
}

static const char *view_of(const inferred *self, const hpt_resource *resource)
{
    /* Not the bare name, which may be that of another view, such as "task". */
    g_autofree char *name = g_strconcat("reads of ", resource->name, NULL);
    const char *view = g_intern_string(name);
    if (resource->lag > 0)
        json_object_set_new(self->inference.deadlines, view, json_real(resource->lag));
    else if (defers(resource))
        set_deadline(self, view, PATIENT_DEADLINE);
    return json_object_get(self->inference.deadlines, view) ? view : "reads";
}

static void skip(const inferred *self, const hpt_operation *operation, const char *reason)
{
    hpt_service *service = self->inference.service;
    hpt_results_skip(service->client->session->results,
                     hpt_route_tally(hpt_route_of(service, operation)), reason);
}

static bool is_in_focus(const inferred *self, const hpt_resource *resource)
{
    return resource == self->focus || (resource->singleton && resource->parent == self->focus);
}

/* The other resources have machines of their own, and are here for what they do to the focus. */
static unsigned weight_of(const inferred *self, size_t plan, const hpt_resource *resource)
{
    unsigned weight = plans[plan].weight;
    bool creates = plans[plan].role == HPT_ROLE_CREATE;
    if (!self->focus || is_in_focus(self, resource))
        return weight;
    /* The focus needs a parent, and is copied and deleted with it. */
    if (resource == self->focus->parent && (creates || plans[plan].role == HPT_ROLE_COPY))
        return weight;
    if (resource == self->focus->parent && plans[plan].role == HPT_ROLE_DELETE && !plans[plan].aim)
        return weight / 2;
    return MAX(1, weight / (creates ? 2 : resource->parent == self->focus ? 3 : 7));
}

static bool is_expensive(const inferred *self, const hpt_part *part)
{
    return json_is_true(json_object_get(part->operation->raw, "x-hpt-expensive")) ||
           (self->inference.service->kind->billed && hpt_part_makes(part) &&
            hpt_name_has(part->resource->name, self->inference.service->kind->billed));
}

static void add_rule(inferred *self, size_t plan, const hpt_resource *resource,
                     const hpt_operation *operation)
{
    hpt_role role = plans[plan].role;
    hpt_rule_data *data = g_new(hpt_rule_data, 1);
    *data = (hpt_rule_data){self->inference, self->kinds,
                            hpt_resource_part(resource, role, operation), .aim = plans[plan].aim};
    data->references = hpt_part_references(&data->part);
    g_ptr_array_add(self->rule_data, data);
    const char *name =
        keep(self, name_of(&data->part, plans[plan].verb, data->aim == HPT_AIM_ELSEWHERE));
    g_autofree char *uses = uses_of(self, data),
                    *unsafe = self->keeps_unsafe ? NULL : hpt_part_unsafe(&data->part);
    if (!uses || unsafe || has_rule(self, name, NULL))
        return;

    bool reads = role == HPT_ROLE_READ || role == HPT_ROLE_LIST;
    bool consumes = role == HPT_ROLE_DELETE && !resource->singleton && !strchr(uses, ' ');

    const char *used = *uses ? keep(self, g_steal_pointer(&uses)) : NULL;
    hpt_rule rule = {
        name,
        hpt_inferred_draw,
        hpt_inferred_call,
        hpt_inferred_check,
        hpt_inferred_applies,
        .produces = hpt_part_makes(&data->part) ? resource->name : NULL,
        .suits = reads || data->aim ? NULL : hpt_inferred_suits,
        .uses = consumes ? NULL : used,
        .consumes = consumes ? used : NULL,
        .weight = weight_of(self, plan, resource),
        .reads = reads,
        .probe = reads && data->aim != HPT_AIM_ELSEWHERE && !json_object_size(data->references),
        .touches = reads ? NULL : keep(self, touches_of(self, &data->part)),
        .alone = data->aim || role == HPT_ROLE_ACTION || resource->task.read || defers(resource),
        .expensive = is_expensive(self, &data->part),
        .view = view_of(self, resource),
        .data = data,
    };
    g_array_append_val(self->rules, rule);
}

static void add_rules(inferred *self, size_t plan, const hpt_resource *resource)
{
    hpt_role role = plans[plan].role;
    bool is_nested =
        json_is_true(json_object_get(json_object_get(self->kinds, resource->name), "nested"));
    if ((plans[plan].aim && resource->singleton) ||
        (plans[plan].aim == HPT_AIM_ELSEWHERE && !is_nested))
        return;
    if (role < HPT_ROLE_COPY && resource->operations[role])
        add_rule(self, plan, resource, resource->operations[role]);
    const GPtrArray *several = role == HPT_ROLE_COPY ? resource->copies : resource->actions;
    for (guint i = 0; role >= HPT_ROLE_COPY && i < several->len; i++)
        add_rule(self, plan, resource, several->pdata[i]);
}

static json_t *new_model(HPT_UNUSED const hpt_machine *machine)
{
    return hpt_store_new();
}

static json_t *definition(const hpt_machine *machine, const json_t *rule_names)
{
    const inferred *self = machine->data;
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    for (size_t i = 0; i < machine->rule_count; i++) {
        json_auto_t *name = json_string(machine->rules[i].name);
        if (hpt_json_contains(rule_names, name))
            g_ptr_array_add(
                operations,
                (void *)((const hpt_rule_data *)machine->rules[i].data)->part.operation);
    }
    json_t *carried =
        hpt_resources_export(self->inference.resources,
                             (const hpt_operation *const *)operations->pdata, operations->len);
    if (!hpt_service_is_api(self->inference.service))
        json_object_set_new(carried, "service", json_string(self->inference.service->name));
    return carried;
}

static void mark_needed(const hpt_resources *resources, const hpt_resource *resource, bool *needed)
{
    if (!resource || needed[resource - resources->at])
        return;
    needed[resource - resources->at] = true;
    mark_needed(resources, resource->parent, needed);
    const char *field;
    json_t *name;
    json_object_foreach (resource->references, field, name)
        mark_needed(resources, hpt_resources_find(resources, json_string_value(name)), needed);
}

/* Which resources a machine has (new): its focus, the children of that, and what they all need. */
static bool *members_of(const hpt_resources *resources, const hpt_resource *focus)
{
    bool *members = g_new0(bool, resources->count + 1);
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count; each++)
        if (!focus || each == focus || each->parent == focus)
            mark_needed(resources, each, members);
    return members;
}

static inferred *build(const hpt_inference *inference, json_t *kinds, const char *name,
                       const hpt_resource *focus)
{
    const hpt_resources *resources = inference->resources;
    inferred *self = g_new(inferred, 1);
    *self = (inferred){.inference = *inference,
                       .kinds = json_incref(kinds),
                       .rules = g_array_new(FALSE, FALSE, sizeof(hpt_rule)),
                       .rule_data = g_ptr_array_new_with_free_func(free_rule_data),
                       .strings = g_string_chunk_new(256),
                       .keeps_unsafe = !focus || inference->service->client->settings.disposable,
                       .focus = focus};
    g_autofree bool *members = members_of(resources, focus);
    for (size_t plan = 0; plan < G_N_ELEMENTS(plans); plan++) {
        /* A create may wait for one that comes later. */
        guint before;
        do {
            before = self->rules->len;
            for (size_t i = 0; i < resources->count; i++)
                if (members[i])
                    add_rules(self, plan, &resources->at[i]);
        } while (plans[plan].role == HPT_ROLE_CREATE && self->rules->len > before);
    }
    set_deadline(self, HPT_TASK_VIEW, TASK_DEADLINE);
    set_deadline(self, "reads", PROMPT_DEADLINE);
    self->machine = (hpt_machine){
        keep(self, g_strconcat(HPT_INFERRED_PREFIX, name, NULL)),
        "the laws of a store, on resources inferred from the document",
        (const hpt_rule *)(void *)self->rules->data,
        self->rules->len,
        .new_model = new_model,
        .definition = definition,
        .uses_deleted = true,
        .data = self,
    };
    return self;
}

static bool has_rule_for(const inferred *self, const hpt_operation *operation)
{
    for (guint i = 0; i < self->rules->len; i++)
        if (((const hpt_rule_data *)g_array_index(self->rules, hpt_rule, i).data)->part.operation ==
            operation)
            return true;
    return false;
}

/* Notes why each rule of the focus that got no rule did not. False if it cannot be written to. */
static bool account_for(const inferred *self)
{
    bool writes = false;
    for (guint i = 0; i < self->rules->len; i++) {
        const hpt_rule *rule = &g_array_index(self->rules, hpt_rule, i);
        writes |= !rule->reads && ((const hpt_rule_data *)rule->data)->part.resource == self->focus;
    }
    for (guint i = 0; i < self->rule_data->len; i++) {
        const hpt_part *part = &((const hpt_rule_data *)self->rule_data->pdata[i])->part;
        g_autofree char *unsafe = self->keeps_unsafe ? NULL : hpt_part_unsafe(part);
        g_autofree char *reason =
            unsafe ? g_strconcat(unsafe, "; pass --disposable to allow it", NULL)
                   : g_strdup("no rule creates what it needs; see `list resources`");
        if (is_in_focus(self, part->resource) && (!writes || !has_rule_for(self, part->operation)))
            skip(self, part->operation, reason);
    }
    return writes;
}

GPtrArray *hpt_inferred_machines(const hpt_inference *inference)
{
    const hpt_resources *resources = inference->resources;
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_inferred);
    json_auto_t *kinds = hpt_kinds_of(resources);

    for (size_t i = 0; i < resources->count; i++) {
        if (resources->at[i].singleton && resources->at[i].parent)
            continue;
        g_autofree char *name =
            hpt_service_is_api(inference->service)
                ? g_strdup(resources->at[i].name)
                : g_strjoin("-", inference->service->name, resources->at[i].name, NULL);
        inferred *self = build(inference, kinds, name, &resources->at[i]);
        if (account_for(self))
            g_ptr_array_add(machines, self);
        else
            free_inferred(self);
    }
    return machines;
}

GPtrArray *hpt_inferred_machine_named(const hpt_inference *inference, const char *name)
{
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_inferred);
    json_auto_t *kinds = hpt_kinds_of(inference->resources);
    g_ptr_array_add(machines, build(inference, kinds, name, NULL));
    return machines;
}
