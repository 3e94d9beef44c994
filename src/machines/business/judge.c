#include "machines/business/judge.h"

#include "util/json_edit.h"

#include <math.h>

/* jq computes in doubles, which from here on cannot tell one integer from the next. */
#define LARGEST_EXACT 9007199254740992.0

/* A value (new) with only the members that are mentioned, or whole if none is. */
static json_t *pruned(const json_t *value, const json_t *fields)
{
    json_auto_t *kept = json_is_array(value) ? json_array() : json_object();
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(kept, pruned(member, fields));
    json_object_foreach ((json_t *)value, key, member)
        if (json_object_get(fields, key))
            json_object_set_new(kept, key, pruned(member, fields));
    return json_array_size(kept) || json_object_size(kept) ? json_incref(kept)
                                                           : hpt_json_ref(value);
}

/* Adds a variable's members that are among `names`, or else the whole of it. */
static void add_values(json_t *values, const char *spelling, const json_t *variable,
                       const json_t *names, const json_t *fields)
{
    size_t before = json_object_size(values);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)variable, key, member) {
        g_autofree char *path = g_strconcat(spelling, ".", key, NULL);
        if (json_object_get(names, key))
            json_object_set_new(values, path, pruned(member, fields));
    }
    if (json_object_size(values) == before)
        json_object_set(values, *spelling ? spelling : ".", (json_t *)variable);
}

json_t *hpt_business_values(const hpt_business_rule *rule, const json_t *variables)
{
    const hpt_mentions *mentions = &rule->mentions;
    json_t *values = json_object(), *variable;
    const char *name;
    json_object_foreach ((json_t *)variables, name, variable) {
        g_autofree char *spelling = g_strconcat("$", name, NULL);
        bool has_resources = g_str_equal(name, "children") || g_str_equal(name, "all");
        if (g_str_equal(name, "self"))
            add_values(values, "", variable, mentions->fields, mentions->fields);
        else if (json_object_get(mentions->variables, name))
            add_values(values, spelling, variable, has_resources ? variable : mentions->fields,
                       mentions->fields);
    }
    return values;
}

static bool has_inexact_number(const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        if (has_inexact_number(member))
            return true;
    json_object_foreach ((json_t *)value, key, member)
        if (has_inexact_number(member))
            return true;
    return fabs(json_number_value(value)) >= LARGEST_EXACT;
}

static bool is_beyond_jq(const hpt_business_rule *rule, const json_t *variables)
{
    if (!has_inexact_number(variables))
        return false;
    json_auto_t *values = hpt_business_values(rule, variables);
    return has_inexact_number(values);
}

hpt_jq_answer hpt_business_ask(hpt_business_rule *rule, const json_t *variables)
{
    g_autofree char *reason = NULL;
    if (!variables)
        return HPT_JQ_NOTHING;
    if (is_beyond_jq(rule, variables))
        reason = g_strdup("it names a number of 2^53 or more, which jq cannot hold exactly");
    hpt_jq_answer answer = reason ? HPT_JQ_ERROR : hpt_jq_ask(rule->jq, variables, &reason);
    HPT_LOCKED(rule);
    if (answer == HPT_JQ_ENDED)
        g_clear_pointer(&rule->trouble, g_free);
    if (!rule->trouble)
        rule->trouble = g_steal_pointer(&reason);
    rule->has_ended |= answer == HPT_JQ_ENDED;
    rule->checks += answer == HPT_JQ_TRUE || answer == HPT_JQ_FALSE;
    return answer > HPT_JQ_FALSE ? HPT_JQ_NOTHING : answer;
}

void hpt_business_count(hpt_business_rule *rule)
{
    HPT_LOCKED(rule);
    rule->checks++;
}

hpt_verdict hpt_business_broken(const hpt_business_rule *rule, json_t *expected, json_t *observed,
                                const char *format, ...)
{
    HPT_FORMATTED(message, format);
    hpt_verdict verdict = hpt_as(HPT_CHECK_RULE, hpt_fail(rule->path, "%s", message));
    json_object_update_new(verdict.detail, json_pack("{s:o, s:o, s:s}", "expected", expected,
                                                     "observed", observed, "rule", rule->name));
    return verdict;
}

hpt_verdict hpt_business_with_variables(json_t *variables, hpt_verdict verdict)
{
    json_object_set(verdict.detail, "variables", variables);
    return verdict;
}

hpt_verdict hpt_business_join(hpt_verdict first, hpt_verdict second)
{
    if (first.outcome == HPT_PASS)
        return second;
    json_auto_t *paths = hpt_json_pluck(json_object_get(first.detail, "beside"), "/path");
    json_array_append(paths, json_object_get(first.detail, "path"));
    if (second.detail && !hpt_json_contains(paths, json_object_get(second.detail, "path")))
        json_array_append(hpt_array_under(first.detail, "beside"), second.detail);
    hpt_verdict_clear(&second);
    return first;
}

hpt_verdict hpt_business_may_lag(const hpt_business *business, const hpt_resource *resource,
                                 hpt_verdict verdict)
{
    const hpt_service *service = business->service;
    json_object_set_new(
        verdict.detail, "setting",
        hpt_service_is_api(service)
            ? json_sprintf("resources.%s.lag", resource->name)
            : json_sprintf("services.%s.resources.%s.lag", service->name, resource->name));
    return hpt_not_yet_if(true, verdict);
}
