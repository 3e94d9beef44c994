#include "machines/business/check_step.h"

#include "machines/business/judge.h"
#include "machines/business/lifecycle.h"
#include "machines/business/snapshot.h"
#include "machines/business/watch.h"

bool hpt_rules_check_when(const json_t *model, const hpt_step *step)
{
    const hpt_business_step *self = step->rule->data;
    const hpt_resource *resource = self->base.part.resource,
                       *held = resource->singleton ? resource->parent : resource;
    hpt_store store = {(json_t *)model, self->base.kinds};
    if (hpt_watched_in(model, resource).address)
        return true;
    if (!json_object_size(resource->always) || !held)
        return json_object_size(resource->always);
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance)
        if (hpt_store_kind(store, instance)->resource == held &&
            hpt_store_state(instance) != HPT_GONE)
            return true;
    return false;
}

json_t *hpt_rules_check_call(hpt_target *target, const hpt_step *step)
{
    const hpt_business_step *self = step->rule->data;
    hpt_await_watched(target, self->business, self->base.part.resource);
    return hpt_snapshot_take(target, self->business, self->base.part.resource, &self->mentions);
}

/* Takes the variables. */
static hpt_verdict evaluate(hpt_business_rule *rule, const char *label, json_t *variables)
{
    json_auto_t *taken = variables;
    if (hpt_business_ask(rule, taken) != HPT_JQ_FALSE)
        return hpt_pass();
    return hpt_business_with_variables(
        taken,
        hpt_business_broken(rule, json_string(rule->expression), hpt_business_values(rule, taken),
                            "%s breaks the rule \"%s\"", label, rule->name));
}

static hpt_verdict check_always(const hpt_scene *scene, hpt_business_rule *rule, const GArray *live)
{
    hpt_verdict verdict = hpt_pass();
    HPT_EACH_SIGHTING (live, each)
        if (verdict.outcome == HPT_PASS)
            verdict = evaluate(rule, each->label, hpt_scene_variables(scene, rule, each));
    return verdict;
}

static hpt_verdict check_after(const hpt_scene *scene, hpt_business_rule *rule,
                               const hpt_watched *write, const hpt_sighting *now)
{
    bool deletes = rule->operation == rule->resource->operations[HPT_ROLE_DELETE];
    if (!write->accepted || write->raced || write->invalid || (!now->item && !deletes))
        return hpt_pass();
    json_t *variables = hpt_scene_variables(scene, rule, now);
    json_object_update_new(variables,
                           json_pack("{s:O?, s:O?, s:O?}", "before", write->before, "request",
                                     write->request, "response", write->response));
    hpt_verdict verdict = evaluate(rule, now->label, variables);
    return json_object_get(rule->mentions.variables, "before")
               ? hpt_if_settled(rule, write, verdict)
               : verdict;
}

static hpt_verdict check_last_write(const hpt_scene *scene, hpt_business_rule *rule)
{
    hpt_watched write = hpt_watched_in(scene->store.model, rule->resource);
    if (!rule->operation || !g_str_equal(rule->operation->label, write.operation))
        return hpt_pass();
    hpt_sighting now = hpt_snapshot_at(scene->snapshot, rule->resource, write.address);
    now.label = hpt_label_at(scene->business, scene->store, rule->resource, write.address);
    if (rule->kind == HPT_AFTER)
        return check_after(scene, rule, &write, &now);
    if (!now.item)
        return hpt_pass();
    return hpt_business_join(
        hpt_check_to(rule, now.label, &write, now.item),
        hpt_if_settled(rule, &write, hpt_check_stays(rule, now.label, &write, now.item)));
}

hpt_verdict hpt_rules_check(json_t *model, const hpt_step *step, const json_t *seen)
{
    const hpt_business_step *self = step->rule->data;
    const hpt_resource *resource = self->base.part.resource;
    hpt_scene scene = {self->business, {model, self->base.kinds}, seen};
    g_autoptr(GArray) live = hpt_scene_live(&scene, resource);
    hpt_verdict verdict = hpt_pass();
    HPT_EACH_BUSINESS_RULE (self->business, rule)
        if (rule->resource == resource && rule->kind != HPT_FILTER)
            verdict = hpt_business_join(verdict, rule->kind == HPT_ALWAYS
                                                     ? check_always(&scene, rule, live)
                                                     : check_last_write(&scene, rule));
    if (verdict.outcome == HPT_PASS)
        hpt_watched_done(model, resource);
    return hpt_business_may_lag(self->business, resource, verdict);
}
