#include "machines/laws/rule_list.h"

#include "clients/http/route.h"
#include "machines/laws/rules.h"
#include "machines/laws/table.h"
#include "machines/laws/views.h"
#include "openapi/document/path.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "resources/ownership/safety.h"
#include "resources/requests/polling.h"
#include "util/names.h"

/* Seconds. Most stores show a write at once; one that says 202 has asked for patience. */
#define PROMPT_DEADLINE 0.25
#define PATIENT_DEADLINE 10.0
#define TASK_DEADLINE 60.0
/* A rule that sends an optional reference is so many times rarer than the plain one. */
#define WITH_RARITY 6
/* The same where a law checks what follows from that reference. */
#define TIED_RARITY 2

/* The steps that all laws share. */
static const hpt_law_step shared_steps[] = {
    {"create", HPT_ROLE_CREATE, 20},
    {"patch", HPT_ROLE_PATCH, 14},
    {"replace", HPT_ROLE_REPLACE, 10},
    {NULL, HPT_ROLE_ACTION, 2},
    {"delete", HPT_ROLE_DELETE, 7},
    {"read", HPT_ROLE_READ, 6},
    {"list", HPT_ROLE_LIST, 12},
    {NULL, HPT_ROLE_READ, 3, "_to_compare", .aimed = true, .only_in_focus = true, .unclaimed = true,
     .only_to_compare = true, .fits = hpt_is_view, .call = hpt_get_view, .check = hpt_accept_view},
    {0},
};

/* The order of the rules, which shrunk steps are put in. */
static const struct {
    hpt_role role;
    bool aimed;
} order[] = {
    {HPT_ROLE_CREATE},       {HPT_ROLE_PATCH},        {HPT_ROLE_REPLACE},
    {HPT_ROLE_COPY},         {HPT_ROLE_ACTION},       {HPT_ROLE_DELETE},
    {HPT_ROLE_CREATE, true}, {HPT_ROLE_PATCH, true},  {HPT_ROLE_REPLACE, true},
    {HPT_ROLE_COPY, true},   {HPT_ROLE_ACTION, true}, {HPT_ROLE_DELETE, true},
    {HPT_ROLE_READ},         {HPT_ROLE_LIST},         {HPT_ROLE_READ, true},
    {HPT_ROLE_LIST, true},
};

static void free_rule_data(void *data)
{
    json_decref(((hpt_rule_data *)data)->references);
    json_decref((json_t *)((hpt_rule_data *)data)->part.with);
    g_free(data);
}

/* Takes the text. */
static const char *keep(hpt_rule_list *self, char *text)
{
    g_autofree char *owned = text;
    return g_string_chunk_insert(self->strings, owned);
}

static bool has_rule(const hpt_rule_list *self, const char *name, const char *bundle)
{
    for (guint i = 0; i < self->rules->len; i++) {
        const hpt_rule *rule = &g_array_index(self->rules, hpt_rule, i);
        if (name ? g_str_equal(rule->name, name) : !g_strcmp0(rule->produces, bundle))
            return true;
    }
    return false;
}

/* It depends on the operation alone, so that a trace finds its rules among any others. */
static char *name_of(const hpt_part *part, const hpt_law_step *plan)
{
    const char *noun = part->resource->name;
    bool resets = part->resource->singleton && part->role == HPT_ROLE_DELETE;
    if (plan->verb)
        return g_strconcat(resets ? "reset" : plan->verb, "_", noun, plan->suffix, NULL);
    g_autofree char *shape = hpt_path_shape(part->operation->path),
                    *own = hpt_path_shape(part->resource->path);
    g_autofree char *rest =
        g_strconcat(g_str_equal(part->operation->method, "POST") ? "" : part->operation->method,
                    "/", shape + (g_str_has_prefix(shape, own) ? strlen(own) : 0), NULL);
    g_autofree char *words = hpt_name_snake(rest);
    return g_strconcat(noun, "_", *words ? words : "post", plan->suffix, NULL);
}

/* The bundles that a rule uses (new), or NULL if no rule so far produces one of them. */
static char *uses_of(const hpt_rule_list *self, const hpt_rule_data *data)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(HPT_MAX_USES, NULL, TRUE);
    const char *field;
    json_t *name;
    if (data->part.owner)
        g_ptr_array_add(names, (void *)data->part.owner->name);
    json_object_foreach (data->references, field, name)
        g_ptr_array_add(names, (void *)hpt_referent_of(name).resource);
    if (data->plan->uses_other_parent)
        g_ptr_array_add(names, (void *)data->part.resource->parent->name);
    if (data->plan->uses_sibling)
        g_ptr_array_add(names, (void *)data->part.resource->name);
    for (guint i = 0; i < names->len; i++)
        if (i == HPT_MAX_USES || !has_rule(self, NULL, names->pdata[i]))
            return NULL;
    return g_strjoinv(" ", (char **)names->pdata);
}

/* The read-backs worth a request straight after a write. The others wait for the end of the run. */
static char *touches_of(const hpt_rule_list *self, const hpt_part *part)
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

static void set_deadline(const hpt_rule_list *self, const char *view, double seconds)
{
    json_t *deadlines = self->inference.deadlines;
    if (!json_object_get(deadlines, view) && !json_object_get(deadlines, "default"))
        json_object_set_new(deadlines, view, json_real(seconds));
}

static const char *view_of(const hpt_rule_list *self, const hpt_resource *resource)
{
    /* Not the bare name, which may be that of another view, such as "task". */
    g_autofree char *name = g_strconcat("reads of ", resource->name, NULL);
    const char *view = g_intern_string(name);
    if (resource->lag > 0)
        json_object_set_new(self->inference.deadlines, view, json_real(resource->lag));
    else if (hpt_resource_defers(resource))
        set_deadline(self, view, PATIENT_DEADLINE);
    return json_object_get(self->inference.deadlines, view) ? view : "reads";
}

/* Of a resource and those that it relies on, the one whose reads may be latest. */
static const hpt_resource *slowest_of(const hpt_rule_list *self, const hpt_resource *resource)
{
    const hpt_resources *resources = self->inference.resources;
    const hpt_resource *slowest = resource;
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count; each++)
        if (hpt_resource_relies_on(resource, each) &&
            (each->lag > slowest->lag || (!slowest->lag && hpt_resource_defers(each))))
            slowest = each;
    return slowest;
}

/* Whether one of them counts, copies or names the other in a way that a law checks. */
static bool are_tied(const hpt_resource *a, const hpt_resource *b)
{
    return a && b && (hpt_resource_relies_on(a, b) || hpt_resource_relies_on(b, a));
}

static bool is_in_focus(const hpt_rule_list *self, const hpt_resource *resource)
{
    return resource == self->focus || (resource->singleton && resource->parent == self->focus);
}

/* The other resources have machines of their own, and are here for what they do to the focus. */
static unsigned weight_of(const hpt_rule_list *self, const hpt_law_step *plan,
                          const hpt_resource *resource)
{
    unsigned weight = plan->weight;
    bool creates = plan->role == HPT_ROLE_CREATE;
    if (!self->focus || is_in_focus(self, resource))
        return weight;
    /* The focus needs a parent, and is copied and deleted with it. */
    if (resource == self->focus->parent && (creates || plan->role == HPT_ROLE_COPY))
        return weight;
    if (resource == self->focus->parent && plan->role == HPT_ROLE_DELETE && !plan->aimed)
        return weight / 2;
    bool is_near =
        resource->parent == self->focus || (!plan->aimed && are_tied(resource, self->focus));
    return MAX(1, weight / (creates ? 2 : is_near ? 3 : 7));
}

static bool is_expensive(const hpt_rule_list *self, const hpt_part *part)
{
    return hpt_operation_is_marked(part->operation, "x-hpt-expensive") ||
           (self->inference.service->kind->billed && hpt_part_makes(part) &&
            hpt_name_has(part->resource->name, self->inference.service->kind->billed));
}

/* The machine of a trace keeps its unsafe rules, which skip themselves. */
static char *why_unsafe(const hpt_rule_list *self, const hpt_part *part)
{
    return !self->focus || self->inference.service->client->settings.disposable
               ? NULL
               : hpt_part_unsafe(part);
}

static unsigned rarity_of(const hpt_rule_data *data, const char *with)
{
    if (!with)
        return 1;
    const hpt_resource *resource = data->part.resource;
    const json_t *referent =
        json_object_get(resource->references, hpt_part_at(&data->part, with).name);
    return are_tied(resource, hpt_resources_find(data->resources, hpt_json_text(referent, "")))
               ? TIED_RARITY
               : WITH_RARITY;
}

/* `with` is the place of the one optional reference that the rule sends, or NULL. */
static void add_rule_with(hpt_rule_list *self, const hpt_law *law, const hpt_law_step *plan,
                          const hpt_resource *resource, const hpt_operation *operation,
                          const char *with)
{
    hpt_role role = plan->role;
    const hpt_kind *kinds = (const hpt_kind *)(void *)self->kinds->data;
    hpt_rule_data *data = g_new(hpt_rule_data, 1);
    *data = (hpt_rule_data){self->inference.service,
                            self->inference.values,
                            kinds,
                            &kinds[resource - self->inference.resources->at],
                            law,
                            plan,
                            hpt_resource_part(resource, role, operation)};
    data->instead = plan->sends_instead ? plan->sends_instead(resource, role) : NULL;
    data->part.with = with ? json_pack("[s]", with) : NULL;
    data->references = hpt_part_references(&data->part);
    data->resources = self->inference.resources;
    data->in_focus = self->focus && is_in_focus(self, resource);
    if (plan->fits && !plan->fits(&data->part)) {
        free_rule_data(data);
        return;
    }
    g_ptr_array_add(self->rule_data, data);
    g_autofree char *plain = name_of(&data->part, plan),
                    *input = with ? hpt_name_snake(hpt_part_at(&data->part, with).name) : NULL;
    const char *name = keep(self, g_strjoin("_with_", plain, input, NULL));
    g_autofree char *uses = uses_of(self, data), *unsafe = why_unsafe(self, &data->part);
    if (!uses || unsafe || has_rule(self, name, NULL))
        return;

    bool reads = role == HPT_ROLE_READ || role == HPT_ROLE_LIST;
    bool consumes =
        role == HPT_ROLE_DELETE && !plan->aimed && !resource->singleton && !strchr(uses, ' ');

    const char *used = *uses ? keep(self, g_steal_pointer(&uses)) : NULL;
    hpt_rule rule = {
        name,
        hpt_inferred_draw,
        hpt_inferred_call,
        hpt_inferred_check,
        hpt_inferred_when,
        .produces = hpt_part_makes(&data->part) && !plan->in_vain ? resource->name : NULL,
        .suits = (reads || plan->aimed) && !plan->suits ? NULL : hpt_inferred_suits,
        .uses = consumes ? NULL : used,
        .consumes = consumes ? used : NULL,
        .weight = MAX(1, weight_of(self, plan, resource) / rarity_of(data, with)),
        .reads = reads,
        .probe = reads && (!plan->aimed || plan->ends_run) && !json_object_size(data->references),
        .alone = plan->aimed || plan->alone || data->instead || plan->surveys ||
                 (role == HPT_ROLE_ACTION && !plan->races) || resource->task.read ||
                 hpt_resource_defers(resource),
        .touches = reads           ? NULL
                   : plan->in_vain ? ""
                                   : keep(self, touches_of(self, &data->part)),
        .expensive = is_expensive(self, &data->part),
        .view = view_of(self, plan->surveys ? slowest_of(self, resource) : resource),
        .data = data,
    };
    g_array_append_val(self->rules, rule);
}

static void add_rule(hpt_rule_list *self, const hpt_law *law, const hpt_law_step *plan,
                     const hpt_resource *resource, const hpt_operation *operation)
{
    if (plan->sends && !plan->sends(resource, operation))
        return;
    hpt_part part = hpt_resource_part(resource, plan->role, operation);
    bool varies = (!law || plan->with_references) && !hpt_part_only_reads(&part) &&
                  plan->role != HPT_ROLE_DELETE;
    json_auto_t *optional = varies ? hpt_part_optional_references(&part) : NULL;
    add_rule_with(self, law, plan, resource, operation, NULL);
    for (size_t i = 0; i < json_array_size(optional); i++)
        add_rule_with(self, law, plan, resource, operation,
                      json_string_value(json_array_get(optional, i)));
}

bool hpt_inference_tries(const hpt_inference *inference, const hpt_law *law,
                         const hpt_resource *resource)
{
    if (!law->applies(resource) || !hpt_law_is_on(law, resource))
        return false;
    if (law->needs_other_user && inference->selection && !inference->service->other_user)
        return false;
    for (const hpt_law_step *plan = law->steps; inference->selection && plan && plan->weight;
         plan++) {
        const hpt_operation *own = plan->operation ? plan->operation(resource) : NULL;
        if (own && !hpt_selection_has(inference->selection, hpt_route_of(inference->service, own)))
            return false;
    }
    return true;
}

static bool is_selected(const hpt_rule_list *self, const hpt_operation *operation)
{
    const hpt_inference *inference = &self->inference;
    return operation &&
           (!inference->selection ||
            hpt_selection_has(inference->selection, hpt_route_of(inference->service, operation)));
}

static void add_unclaimed(hpt_rule_list *self, const hpt_law *law, const hpt_law_step *plan,
                          const hpt_resource *resource)
{
    const hpt_inference *inference = &self->inference;
    const hpt_document *document = inference->resources->document;
    for (const hpt_operation *each = document->operations;
         each < document->operations + document->operation_count; each++)
        if (!each->skip && !g_hash_table_contains(inference->resources->by_operation, each) &&
            is_selected(self, each))
            add_rule(self, law, plan, resource, each);
}

/* The machine of a trace has every step. */
static bool is_left_out(const hpt_rule_list *self, const hpt_law_step *plan,
                        const hpt_resource *resource)
{
    const hpt_session *session = self->inference.service->client->session;
    return self->focus && ((plan->only_in_focus && !is_in_focus(self, resource)) ||
                           (plan->only_to_compare && !session->referee.play) ||
                           (plan->concurrent && !session->options.race_share));
}

static void add_rules(hpt_rule_list *self, const hpt_law *law, const hpt_law_step *plan,
                      const hpt_resource *resource)
{
    if (law && !hpt_inference_tries(&self->inference, law, resource))
        return;
    if (is_left_out(self, plan, resource))
        return;
    if (plan->sends_instead && !is_selected(self, plan->sends_instead(resource, plan->role)))
        return;
    if (plan->unclaimed) {
        add_unclaimed(self, law, plan, resource);
        return;
    }
    const hpt_operation *one = plan->operation              ? plan->operation(resource)
                               : plan->role < HPT_ROLE_COPY ? resource->operations[plan->role]
                                                            : NULL;
    if (one)
        add_rule(self, law, plan, resource, one);
    const GPtrArray *several = plan->role == HPT_ROLE_COPY ? resource->copies : resource->actions;
    for (guint i = 0; !plan->operation && plan->role >= HPT_ROLE_COPY && i < several->len; i++)
        add_rule(self, law, plan, resource, several->pdata[i]);
}

/* Adds those of a law's steps, or of the shared ones, that belong at one place in `order`. */
static void add_steps(hpt_rule_list *self, const hpt_law *law, size_t place, const bool *members)
{
    const hpt_resources *resources = self->inference.resources;
    for (const hpt_law_step *plan = law ? law->steps : shared_steps; plan && plan->weight; plan++) {
        if (plan->role != order[place].role || plan->aimed != order[place].aimed)
            continue;
        /* A create may wait for one that comes later. */
        guint before;
        do {
            before = self->rules->len;
            for (size_t i = 0; i < resources->count; i++)
                if (members[i])
                    add_rules(self, law, plan, &resources->at[i]);
        } while (plan->role == HPT_ROLE_CREATE && self->rules->len > before);
    }
}

static void mark_needed(const hpt_resources *resources, const hpt_resource *resource, bool *needed);

static void mark_referents(const hpt_resources *resources, const hpt_operation *operation,
                           bool *needed)
{
    const json_t *recipe = operation ? hpt_resources_part(resources, operation).recipe : NULL;
    const char *place;
    json_t *name;
    json_object_foreach (hpt_recipe_get(recipe, HPT_RECIPE_IDS), place, name)
        mark_needed(resources, hpt_resources_find(resources, hpt_referent_of(name).resource),
                    needed);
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
        mark_needed(resources, hpt_resources_find(resources, hpt_referent_of(name).resource),
                    needed);
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++)
        mark_referents(resources, resource->operations[role], needed);
    for (guint i = 0; i < resource->actions->len; i++)
        mark_referents(resources, resource->actions->pdata[i], needed);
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

void hpt_rule_list_init(hpt_rule_list *self, const hpt_inference *inference, GArray *kinds,
                        const hpt_resource *focus)
{
    *self = (hpt_rule_list){.inference = *inference,
                            .focus = focus,
                            .kinds = g_array_ref(kinds),
                            .rules = g_array_new(FALSE, FALSE, sizeof(hpt_rule)),
                            .rule_data = g_ptr_array_new_with_free_func(free_rule_data),
                            .strings = g_string_chunk_new(256)};
    g_autofree bool *members = members_of(inference->resources, focus);
    for (size_t place = 0; place < G_N_ELEMENTS(order); place++) {
        add_steps(self, NULL, place, members);
        HPT_EACH_LAW (law)
            add_steps(self, law, place, members);
    }
    set_deadline(self, HPT_TASK_VIEW, TASK_DEADLINE);
    set_deadline(self, "reads", PROMPT_DEADLINE);
}

void hpt_rule_list_clear(hpt_rule_list *self)
{
    g_array_unref(self->kinds);
    g_array_unref(self->rules);
    g_ptr_array_unref(self->rule_data);
    g_string_chunk_free(self->strings);
}

bool hpt_rule_list_sends(const hpt_rule_list *self, const hpt_operation *operation)
{
    for (guint i = 0; i < self->rules->len; i++) {
        const hpt_rule_data *data = g_array_index(self->rules, hpt_rule, i).data;
        if (data->part.operation == operation || data->instead == operation)
            return true;
    }
    return false;
}

bool hpt_rule_list_account(const hpt_rule_list *self)
{
    hpt_service *service = self->inference.service;
    bool writes = false;
    for (guint i = 0; i < self->rules->len; i++) {
        const hpt_rule *rule = &g_array_index(self->rules, hpt_rule, i);
        writes |= !rule->reads && ((const hpt_rule_data *)rule->data)->part.resource == self->focus;
    }
    for (guint i = 0; i < self->rule_data->len; i++) {
        const hpt_part *part = &((const hpt_rule_data *)self->rule_data->pdata[i])->part;
        g_autofree char *unsafe = why_unsafe(self, part);
        g_autofree char *reason =
            unsafe ? g_strconcat(unsafe, "; pass --disposable to allow it", NULL)
                   : g_strdup("it needs an instance that no operation was found to create; `list "
                              "resources` shows what was inferred");
        if (is_in_focus(self, part->resource) &&
            (!writes || !hpt_rule_list_sends(self, part->operation)))
            hpt_results_skip(service->client->session->results,
                             hpt_route_tally(hpt_route_of(service, part->operation)), reason);
    }
    return writes;
}
