#include "machines/business/lifecycle.h"

#include "machines/business/judge.h"

/* A service may leave out a state that is null. */
static const json_t *state_of(const hpt_business_rule *rule, const json_t *item)
{
    const json_t *state = hpt_json_at(item, rule->state_at);
    return state ? state : json_null();
}

static bool allows(const hpt_business_rule *rule, const json_t *state)
{
    return !rule->from || hpt_json_contains(rule->from, state);
}

static bool is_untried(const hpt_business_rule *rule, const json_t *item)
{
    return item && hpt_json_contains(rule->untried, state_of(rule, item));
}

/* {"status": value} (new) */
static json_t *as_field(const hpt_business_rule *rule, const json_t *value)
{
    return json_pack("{s:O}", rule->state_at + 1, value);
}

/* It may have other grounds than the state, so a refusal is only counted. */
static void count_outcome(hpt_business_rule *rule, const json_t *state, bool accepted)
{
    g_autofree char *key = hpt_json_scalar_text(state);
    HPT_LOCKED(rule);
    const json_t *refusals = json_object_get(rule->refusals, key);
    if (!json_is_false(refusals))
        json_object_set_new(rule->refusals, key,
                            accepted ? json_false()
                                     : json_integer(json_integer_value(refusals) + 1));
}

hpt_verdict hpt_check_from(hpt_business_rule *rule, const char *label, const hpt_watched *write)
{
    if (!write->before || !rule->from || is_untried(rule, write->before))
        return hpt_pass();
    const json_t *state = state_of(rule, write->before);
    if (write->accepted)
        hpt_business_count(rule);
    if (allows(rule, state) && !write->invalid)
        count_outcome(rule, state, write->accepted);
    if (allows(rule, state) || !write->accepted || write->deferred)
        return hpt_pass();
    g_autofree char *text = hpt_json_dump(state);
    return hpt_business_broken(rule, as_field(rule, rule->from), as_field(rule, state),
                               "%s breaks its lifecycle: %s was accepted while its %s was %s",
                               label, rule->name, rule->state_at + 1, text);
}

static const hpt_business_rule *transition_of(const hpt_business *business,
                                              const hpt_resource *resource, const char *operation)
{
    HPT_EACH_BUSINESS_RULE (business, rule)
        if (rule->kind == HPT_TRANSITION && rule->resource == resource && rule->operation &&
            g_str_equal(rule->operation->label, operation))
            return rule;
    return NULL;
}

hpt_verdict hpt_check_racing(const hpt_business *business, const hpt_business_rule *rule,
                             const char *label, const hpt_watched *write,
                             const hpt_watched *earlier)
{
    const hpt_business_rule *first = transition_of(business, rule->resource, earlier->operation);
    if (!first || !json_array_size(first->to) || !earlier->raced || !earlier->accepted ||
        !write->accepted || earlier->deferred || write->deferred ||
        !hpt_json_equal(earlier->address, write->address))
        return hpt_pass();
    json_t *state;
    size_t i;
    json_array_foreach (first->to, i, state)
        if (allows(rule, state) || hpt_json_contains(rule->untried, state))
            return hpt_pass();
    return hpt_business_broken(rule, as_field(rule, rule->from), as_field(rule, first->to),
                               "%s breaks its lifecycle: %s and %s were both accepted in a race, "
                               "and neither may follow the other",
                               label, first->name, rule->name);
}

/* Whether an action is one that should have had its effect. */
static bool was_carried_out(const hpt_business_rule *rule, const hpt_watched *write)
{
    return write->accepted &&
           !(write->deferred && write->before && !allows(rule, state_of(rule, write->before)));
}

hpt_verdict hpt_check_to(hpt_business_rule *rule, const char *label, const hpt_watched *write,
                         const json_t *item)
{
    if (!rule->to || !was_carried_out(rule, write) || is_untried(rule, write->before) ||
        is_untried(rule, item))
        return hpt_pass();
    const json_t *state = state_of(rule, item);
    hpt_business_count(rule);
    if (hpt_json_contains(rule->to, state))
        return hpt_pass();
    g_autofree char *text = hpt_json_dump(state);
    return hpt_business_broken(rule, as_field(rule, rule->to), as_field(rule, state),
                               "%s breaks its lifecycle: after %s, its %s is %s", label, rule->name,
                               rule->state_at + 1, text);
}

/* Whether an update sets the state itself: by naming it or, as a replace, by leaving it out. */
static bool writes_state(const hpt_business_rule *rule, const hpt_watched *write)
{
    hpt_part replace = {rule->operation, HPT_ROLE_REPLACE, rule->resource};
    const hpt_schema *sent = rule->operation == rule->resource->operations[HPT_ROLE_REPLACE]
                                 ? hpt_schema_at(hpt_part_sent(&replace), rule->state_at)
                                 : NULL;
    return !json_is_object(write->request) || hpt_json_at(write->request, rule->state_at) ||
           (sent && !hpt_shape_of(sent)->read_only);
}

hpt_verdict hpt_check_stays(const hpt_business_rule *rule, const char *label,
                            const hpt_watched *write, const json_t *item)
{
    const json_t *before = state_of(rule, write->before), *state = state_of(rule, item);
    bool is_update = rule->kind == HPT_NO_TRANSITION;
    if (!write->before || hpt_json_equal(before, state) || is_untried(rule, write->before) ||
        (is_update ? writes_state(rule, write)
                   : was_carried_out(rule, write) || !hpt_json_contains(rule->to, state)))
        return hpt_pass();
    return hpt_business_broken(rule, as_field(rule, before), as_field(rule, state),
                               "%s breaks its lifecycle: %s changed its %s, though %s", label,
                               rule->name, rule->state_at + 1,
                               is_update         ? "it is not one of the lifecycle's actions"
                               : write->accepted ? "it is not allowed in that state"
                                                 : "it was refused");
}
