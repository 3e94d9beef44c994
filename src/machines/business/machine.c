#include "machines/business/machine.h"

#include "machines/business/check_step.h"
#include "machines/business/filter_step.h"
#include "machines/business/snapshot.h"
#include "machines/business/watch.h"
#include "machines/laws/rule_list.h"
#include "util/names.h"

/* Most business rules are about actions, which the laws alone have little use for. */
#define ACTION_WEIGHT_FACTOR 6
#define MOST_ACTION_WEIGHT 14
#define FILTER_WEIGHT 12
/* Seconds for an action that answers 202 with no task to poll. */
#define DEFERRED_VIEW "reads after a 202"
#define DEFERRED_DEADLINE 10.0

static const hpt_law_step own_plan = {"check", HPT_ROLE_READ, 1, .aimed = true};

typedef struct extended {
    hpt_machine machine; /* first, so that a pointer to one is a pointer to the other */
    const hpt_machine *inferred;
    hpt_business *business;
    GArray *rules;
    GPtrArray *steps; /* hpt_business_step */
} extended;

static void free_step(void *data)
{
    hpt_business_step *step = data;
    hpt_mentions_clear(&step->mentions);
    g_free(step->name);
    g_free(step->touches);
    g_free(step);
}

static hpt_business_step *add_step(extended *self, hpt_rule_data base)
{
    hpt_business_step *step = g_new(hpt_business_step, 1);
    *step = (hpt_business_step){base, self->business, .mentions = hpt_mentions_new()};
    g_ptr_array_add(self->steps, step);
    return step;
}

static const hpt_rule_data *data_of(const extended *self, size_t i)
{
    return self->inferred->rules[i].data;
}

/* A rule of the machine for this resource: one that makes an instance, unless it is a singleton. */
static const hpt_rule *rule_for(const extended *self, const hpt_resource *resource)
{
    for (size_t i = 0; hpt_shown_by(resource) && i < self->inferred->rule_count; i++)
        if (data_of(self, i)->part.resource == resource &&
            (resource->singleton || self->inferred->rules[i].produces))
            return &self->inferred->rules[i];
    return NULL;
}

static bool may_defer(const hpt_rule_data *data)
{
    return hpt_declares_status(data->part.operation, 202) && !data->part.resource->task.read;
}

/* A rule may follow from a write to any resource, so it has the longest deadline of them all. */
static const char *slowest_view(const extended *self, const char *view)
{
    json_t *deadlines = ((const hpt_inference *)self->inferred->data)->deadlines;
    for (size_t i = 0; i < self->inferred->rule_count; i++) {
        const char *other = self->inferred->rules[i].view;
        if (data_of(self, i)->part.role == HPT_ROLE_ACTION && may_defer(data_of(self, i)) &&
            !data_of(self, i)->part.resource->lag && !json_object_get(deadlines, "default")) {
            json_object_update_missing_new(deadlines,
                                           json_pack("{s:f}", DEFERRED_VIEW, DEFERRED_DEADLINE));
            other = DEFERRED_VIEW;
        }
        if (json_number_value(json_object_get(deadlines, other)) >
            json_number_value(json_object_get(deadlines, view)))
            view = other;
    }
    return view;
}

/* The data of a step of our own that sends this operation. */
static hpt_business_step *add_reader(extended *self, const hpt_rule *sibling,
                                     const hpt_operation *operation)
{
    const hpt_rule_data *other = sibling->data;
    const hpt_resource *resource = other->part.resource;
    hpt_role role =
        operation == resource->operations[HPT_ROLE_READ] ? HPT_ROLE_READ : HPT_ROLE_LIST;
    hpt_rule_data data = *other;
    data.law = NULL;
    data.plan = &own_plan;
    data.part = hpt_resource_part(resource, role, operation);
    data.references = NULL;
    return add_step(self, data);
}

static bool needs_check(const extended *self, const hpt_business_rule *rule)
{
    for (size_t i = 0; i < self->inferred->rule_count; i++)
        if (hpt_rule_watches_step(rule, data_of(self, i)))
            return true;
    return rule->kind == HPT_ALWAYS;
}

static void add_check(extended *self, const hpt_rule *sibling, GString *names)
{
    const hpt_resource *resource = ((const hpt_rule_data *)sibling->data)->part.resource;
    hpt_business_step *step = NULL;
    HPT_EACH_BUSINESS_RULE (self->business, rule) {
        if (rule->resource != resource || !needs_check(self, rule))
            continue;
        step = step ? step : add_reader(self, sibling, hpt_shown_by(resource));
        hpt_mentions_add(&step->mentions, &rule->mentions);
    }
    if (!step)
        return;
    step->name = g_strconcat("check_rules_of_", resource->name, NULL);
    hpt_rule rule = {step->name,
                     .call = hpt_rules_check_call,
                     .check = hpt_rules_check,
                     .when = hpt_rules_check_when,
                     .weight = 1,
                     .reads = true,
                     .probe = true,
                     .alone = true,
                     .view = slowest_view(self, sibling->view),
                     .data = step};
    g_array_append_val(self->rules, rule);
    g_string_append_printf(names, " %s", step->name);
}

static bool has_rule(const extended *self, const char *name)
{
    for (guint i = 0; i < self->rules->len; i++)
        if (g_str_equal(g_array_index(self->rules, hpt_rule, i).name, name))
            return true;
    return false;
}

static void add_filter(extended *self, hpt_business_rule *filter)
{
    const hpt_rule *sibling = rule_for(self, filter->resource);
    if (filter->kind != HPT_FILTER || !filter->operation || !sibling || !sibling->produces)
        return;
    hpt_business_step *step = add_reader(self, sibling, filter->operation);
    g_autofree char *words = hpt_name_snake(filter->name);
    GString *name = g_string_new(NULL);
    g_string_printf(name, "check_%s_filter_%s", filter->resource->name, words);
    /* price[<] and price[>] have the same words. */
    while (has_rule(self, name->str))
        g_string_append_c(name, '_');
    step->name = g_string_free(name, FALSE);
    step->filter = filter;
    hpt_rule rule = {step->name,
                     hpt_rule_filter_draw,
                     hpt_rule_filter_call,
                     hpt_rule_filter_check,
                     hpt_rule_filter_when,
                     .uses = sibling->produces,
                     .weight = FILTER_WEIGHT,
                     .reads = true,
                     .alone = true,
                     .view = sibling->view,
                     .data = step};
    g_array_append_val(self->rules, rule);
}

/* `checks` has the names of the read-backs that now follow it. */
static void watch(extended *self, hpt_rule *rule, const hpt_rule *plain, const char *checks)
{
    const hpt_rule_data *data = plain->data;
    const hpt_resource *resource = data->part.resource;
    hpt_business_step *step = add_step(self, *data);
    step->plain = plain;
    /* A write that needs no read-back at all changes nothing. */
    step->touches =
        plain->touches ? g_strconcat(plain->touches, *plain->touches ? checks : "", NULL) : NULL;
    rule->call = hpt_watched_call;
    rule->check = hpt_watched_check;
    rule->touches = step->touches;
    rule->data = step;
    if (data->law || data->part.role != HPT_ROLE_ACTION)
        return;
    rule->weight =
        MAX(plain->weight, MIN(plain->weight * ACTION_WEIGHT_FACTOR, MOST_ACTION_WEIGHT));
    rule->alone &= resource->task.read || hpt_resource_defers(resource) || may_defer(data);
}

/* Checks come before the laws' read-backs, so that a fault is told in the user's own words. */
static void add_rules(extended *self)
{
    const hpt_resources *resources = self->business->resources;
    const hpt_rule *plain = self->inferred->rules;
    size_t count = self->inferred->rule_count, writes = 0;
    g_autoptr(GString) checks = g_string_new(NULL);
    while (writes < count && !plain[writes].probe)
        writes++;
    g_array_append_vals(self->rules, plain, (guint)writes);
    for (size_t i = 0; i < resources->count; i++)
        if (rule_for(self, &resources->at[i]))
            add_check(self, rule_for(self, &resources->at[i]), checks);
    size_t added = self->rules->len - writes;
    g_array_append_vals(self->rules, plain + writes, (guint)(count - writes));
    for (size_t i = 0; added && i < count; i++)
        if (!plain[i].reads)
            watch(self, &g_array_index(self->rules, hpt_rule, i < writes ? i : i + added),
                  &plain[i], checks->str);
    HPT_EACH_BUSINESS_RULE (self->business, rule)
        add_filter(self, rule);
}

hpt_machine *hpt_business_machine(hpt_business *business, const hpt_machine *inferred)
{
    extended *self = g_new(extended, 1);
    *self = (extended){*inferred, inferred, business, g_array_new(FALSE, FALSE, sizeof(hpt_rule)),
                       g_ptr_array_new_with_free_func(free_step)};
    add_rules(self);
    self->machine.rules = (const hpt_rule *)(void *)self->rules->data;
    self->machine.rule_count = self->rules->len;
    if (self->steps->len)
        return &self->machine;
    hpt_business_machine_free(&self->machine);
    return NULL;
}

void hpt_business_machine_free(hpt_machine *machine)
{
    extended *self = (extended *)machine;
    g_array_unref(self->rules);
    g_ptr_array_unref(self->steps);
    g_free(self);
}
