#include "resources/billing.h"

#include "engine/run/budget.h"

bool hpt_billing_is_allowed(const hpt_client *client)
{
    return client->local || client->settings.allow_expensive;
}

bool hpt_is_billed(const hpt_operation *operation)
{
    return hpt_operation_is_marked(operation, "x-hpt-expensive") &&
           !hpt_method_is_safe(operation->method) && !g_str_equal(operation->method, "DELETE");
}

bool hpt_charge(hpt_target *target)
{
    if (!hpt_billing_is_allowed(hpt_client_of(target)))
        hpt_give_up(target, hpt_skip("it creates billed resources; pass --allow-expensive"));
    if (!target->gave_up && !hpt_budget_take(target->scope->session, target->scope->phase))
        hpt_give_up(target, hpt_skip(HPT_OVER_BUDGET));
    return !target->gave_up;
}

void hpt_refund_if_unmade(hpt_target *target, const json_t *response, unsigned uncertain)
{
    if (target->uncertain == uncertain && (!response || hpt_status(response) / 100 == 4))
        hpt_budget_refund(target->scope->session, target->scope->phase);
}
