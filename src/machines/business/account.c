#include "machines/business/account.h"

#include "clients/http/route.h"
#include "machines/business/snapshot.h"
#include "util/json_edit.h"

/* So many refusals in one state, and no acceptance, are more than chance. */
#define TELLING_REFUSALS 10

/* As in `order: the rule "it is paid"` (new). */
static char *title_of(const hpt_business_rule *rule)
{
    const char *resource = rule->resource->name;
    return rule->kind == HPT_FILTER ? g_strdup_printf("%s: the filter %s", resource, rule->name)
           : rule->expression       ? g_strdup_printf("%s: the rule \"%s\"", resource, rule->name)
                              : g_strdup_printf("%s: the lifecycle's %s", resource, rule->name);
}

static char *why_never(const hpt_business *business, const hpt_business_rule *rule)
{
    const hpt_operation *read = hpt_shown_by(rule->resource),
                        *needed = rule->kind == HPT_ALWAYS ? read : rule->operation;
    if (rule->trouble)
        return g_strdup(rule->trouble);
    if (!read || !needed)
        return g_strdup("the operation that it needs is missing or not selected");
    const hpt_tally *tally = hpt_route_tally(hpt_route_of(business->service, needed));
    if (!tally->succeeded)
        return g_strdup_printf("%s was never %s", needed->label,
                               tally->requests ? "accepted" : "sent");
    return g_strdup(rule->expression ? "it had no result for any instance that the run made"
                                     : "no instance reached a state that it applies to");
}

static bool has_finding(const hpt_results *results, const hpt_business_rule *rule)
{
    const hpt_operation *read = hpt_shown_by(rule->resource);
    for (guint i = 0; i < results->findings->len; i++) {
        const json_t *divergence =
            ((hpt_finding *)results->findings->pdata[i])->failure->divergence;
        if (hpt_text_is(divergence, "/path", rule->path) &&
            ((read && hpt_text_is(divergence, "/operation", read->label)) ||
             (rule->operation && hpt_text_is(divergence, "/operation", rule->operation->label))))
            return true;
    }
    return false;
}

static void warn_of_refusals(hpt_session *session, const hpt_business_rule *rule, const char *title)
{
    const char *state;
    json_t *count;
    json_object_foreach (rule->refusals, state, count)
        if (json_integer_value(count) >= TELLING_REFUSALS)
            hpt_session_warn(session,
                             "%s is allowed from %s according to the settings, but the service "
                             "refused it there every time",
                             title, state);
}

static json_t *account_for(const hpt_business *business, const hpt_business_rule *rule)
{
    hpt_session *session = business->service->client->session;
    hpt_results *results = session->results;
    g_autofree char *title = title_of(rule),
                    *reason = rule->checks ? NULL : why_never(business, rule);
    bool was_cut_short = hpt_session_stopped(session) ||
                         (session->options.fail_fast && hpt_results_have_findings(results));
    if (rule->has_ended)
        hpt_results_append(
            results, results->errors,
            json_sprintf("%s was not checked any further: %s", title, rule->trouble));
    else if (reason && !business->is_of_trace && !was_cut_short)
        hpt_session_warn(session, "%s never applied%s: %s", title,
                         session->options.shards ? " in this shard" : "", reason);
    else if (rule->trouble)
        hpt_session_warn(session, "%s could not always be evaluated: %s", title, rule->trouble);
    warn_of_refusals(session, rule, title);
    json_t *entry =
        json_pack("{s:s, s:s, s:s, s:I, s:s}", "resource", rule->resource->name, "rule", rule->name,
                  "path", rule->path, "checks", (json_int_t)rule->checks, "status",
                  has_finding(results, rule) ? "failed"
                  : reason                   ? "unreached"
                                             : "passed");
    hpt_set_text(entry, "reason", hpt_text_is(entry, "/status", "unreached") ? reason : NULL);
    return entry;
}

void hpt_business_account(const hpt_business *business, json_t *entries)
{
    HPT_EACH_BUSINESS_RULE (business, rule)
        if (rule->kind != HPT_NO_TRANSITION && (rule->expression || rule->from || rule->to))
            json_array_append_new(entries, account_for(business, rule));
}
