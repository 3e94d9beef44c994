#include "machines/stateless/strategy.h"

#include "clients/http/route.h"
#include "resources/safety.h"
#include "util/text.h"

#define LONGEST_REFUSAL 200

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
    return g_str_equal(hpt_route_evidence(route), "live")
               ? hpt_operation_is_auth_sensitive(route->operation)
               : json_is_true(json_object_get(route->operation->raw, "x-hpt-auth-sensitive"));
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

char *hpt_response_text(const json_t *response)
{
    const json_t *body = json_object_get(response, "body");
    return body ? hpt_json_dump(body) : g_strdup(hpt_json_text(response, "/text"));
}

void hpt_note_refusal(hpt_target *target, const char *what, const json_t *response)
{
    int status = hpt_status(response);
    if (target->doubt && (status == 404 || status == 405))
        hpt_give_up(target, hpt_skip("%s", target->doubt));
    const json_t *task = hpt_result_of(response).task;
    bool is_page = strstr(hpt_json_text(response, "/headers/content-type"), "html");
    g_autofree char *text = task      ? hpt_json_dump(task)
                            : is_page ? g_strdup("")
                                      : hpt_response_text(response);
    g_autofree char *start = hpt_printable(g_strstrip(text), LONGEST_REFUSAL);
    hpt_target_explain(target, "%s answered %d%s%s", what, status, *start ? ": " : "", start);
}

json_t *hpt_give_up_refused(hpt_target *target, const char *what, const json_t *response)
{
    hpt_note_refusal(target, what, response);
    return hpt_give_up(target, hpt_refused());
}
