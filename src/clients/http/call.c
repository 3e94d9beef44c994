#include "clients/http/call.h"

#include "clients/http/readiness.h"
#include "clients/http/reproducer.h"
#include "clients/http/response.h"
#include "clients/http/retry.h"
#include "clients/http/witness.h"

/* They stay out of a request whose point is its credential, since they may be looked at first. */
static void add_kinds_headers(const hpt_call *call, hpt_wire *wire)
{
    const hpt_service *service = call->route->service;
    if (!service->kind->headers || call->credential)
        return;
    if (!wire->headers)
        wire->headers = json_object();
    json_object_update_new(wire->headers, service->kind->headers(service, call->arguments));
}

/* Notes what a response shows of the route and the credential, and whether a check can trust it. */
static void learn(hpt_target *target, const hpt_call *call, int status)
{
    hpt_route *route = call->route;
    hpt_service *service = route->service;
    bool refused = hpt_is_denial(status);
    if (status != 404 && status != 405)
        g_atomic_int_set(&route->proven, true);
    else if (!g_atomic_int_get(&route->proven) && hpt_route_is_guess(route))
        hpt_target_doubt(target, "%s is %s, and has only ever answered %d", route->live.label,
                         hpt_route_evidence(route), status);

    if (!hpt_service_is_api(service) || call->credential)
        return;
    hpt_witness_weigh(route, status);
    if (refused && !g_atomic_int_get(&service->accepted))
        hpt_target_doubt(target, "%s answered %d, and no request has been accepted yet",
                         route->live.label, status);
}

bool hpt_client_ready(hpt_target *target, const hpt_call *call)
{
    bool finishes =
        call->awaits || (target->cleaning_up && !hpt_method_is_safe(call->route->live.method));
    g_autofree char *unusable =
        finishes ? hpt_route_unready(call->route) : hpt_route_unusable(call->route);
    if (unusable) {
        hpt_results_skip(target->scope->session->results, hpt_route_tally(call->route), unusable);
        hpt_give_up(target, hpt_skip("%s", unusable));
    }
    /* It may be a key that a server handed out. */
    if (!unusable && call->credential && !hpt_fits_a_header(call->credential))
        hpt_give_up(target, hpt_inconclusive("the credential for %s has a control character",
                                             call->route->live.label));
    return !target->gave_up;
}

json_t *hpt_client_call(hpt_target *target, const hpt_call *call)
{
    if (!hpt_client_ready(target, call))
        return NULL;
    g_autoptr(GError) error = NULL;
    json_auto_t *arguments = hpt_route_arguments(call->route, call->arguments);
    g_autoptr(hpt_wire) wire = hpt_wire_new(&call->route->live, arguments, &error);
    if (!wire)
        return hpt_give_up(target, hpt_inconclusive("%s", error->message));
    add_kinds_headers(call, wire);
    json_auto_t *theirs = hpt_send_until_it_counts(target, call, wire);
    if (!theirs)
        return NULL;
    hpt_reproducer_note_response(target, json_object_get(theirs, "body"));
    learn(target, call, hpt_status(theirs));
    return hpt_route_response(call->route, theirs);
}
