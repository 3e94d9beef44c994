#include "machines/stateless/strategy.h"

#include "clients/http/route.h"
#include "resources/ownership/safety.h"

json_t *hpt_example_observation(hpt_example example)
{
    json_t *observation = json_copy((json_t *)example.response);
    json_object_update_new(observation,
                           json_pack("{s:O*, s:b, s:b}", "sent", example.sent, "retried",
                                     example.retried, "followed", example.followed));
    return observation;
}

hpt_example hpt_example_of(const json_t *observation)
{
    return (hpt_example){observation, json_object_get(observation, "sent"),
                         json_is_true(json_object_get(observation, "retried")),
                         json_is_true(json_object_get(observation, "followed"))};
}

bool hpt_is_auth_sensitive(const hpt_route *route)
{
    /* The catalog labels all that are. */
    return hpt_route_in_catalog(route)
               ? hpt_operation_is_marked(route->operation, "x-hpt-auth-sensitive")
               : hpt_operation_is_auth_sensitive(route->operation);
}

void hpt_setup_skip(hpt_setup *setup, const char *format, ...)
{
    HPT_FORMATTED(reason, format);
    if (!setup->skip)
        setup->skip = g_steal_pointer(&reason);
}

void hpt_setup_needs_disposable(hpt_setup *setup, const char *reason)
{
    if (!setup->route->service->client->settings.disposable)
        hpt_setup_skip(setup, "%s; pass --disposable", reason);
}

void hpt_setup_needs_route(hpt_setup *setup, const hpt_route *route)
{
    if (hpt_route_is_excluded(route))
        hpt_setup_skip(setup, "it needs %s, which is excluded", route->live.label);
}

bool hpt_setup_is_diverted(const hpt_setup *setup, const json_t *response)
{
    int status = hpt_status(response);
    return status / 100 == 3 && !hpt_operation_aims_at_redirect(setup->route->operation, status);
}

void hpt_explain_response(hpt_target *target, const char *what, const json_t *response)
{
    /* After a 202, it is the task that says why. */
    json_auto_t *telling = json_copy((json_t *)response);
    json_object_set(telling, "body", hpt_result_of(response).task);
    hpt_target_explain(target, telling, "%s", what);
}

void hpt_note_refusal(hpt_target *target, const char *what, const json_t *response)
{
    int status = hpt_status(response);
    if (target->doubt && (status == 404 || status == 405))
        hpt_give_up(target, hpt_skip("%s", target->doubt));
    hpt_explain_response(target, what, response);
}

json_t *hpt_give_up_refused(hpt_target *target, const char *what, const json_t *response)
{
    hpt_note_refusal(target, what, response);
    return hpt_give_up(target, hpt_refused());
}
