#include "clients/http/call.h"

#include "clients/http/answers.h"
#include "clients/http/forms.h"
#include "clients/http/listener.h"
#include "clients/http/other_user.h"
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
    json_object_update_new(wire->headers, service->kind->headers(call->route, call->arguments));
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
        hpt_target_doubt(target, "the route %s is %s in the catalog, and has only ever answered %d",
                         route->live.label, hpt_route_evidence(route), status);

    if (!hpt_service_is_api(service) || call->credential || target->as_other_user)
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
    const char *lack =
        !unusable && target->as_other_user ? hpt_other_user_unready(call->route->service) : NULL;
    if (lack)
        hpt_give_up(target, hpt_skip("%s", lack));
    /* It may be a key that a server handed out. */
    if (!unusable && call->credential && !hpt_fits_a_header(call->credential))
        hpt_give_up(target, hpt_inconclusive("the credential for %s has a control character",
                                             call->route->live.label));
    return !target->gave_up;
}

/* The request (new), with the call's own headers and media type. */
static hpt_wire *wire_of(const hpt_call *call, const json_t *arguments, GError **error)
{
    hpt_operation operation = call->route->live;
    hpt_content content = {call->media_type};
    const hpt_content *declared =
        call->media_type ? hpt_contents_find(&operation.bodies, call->media_type) : NULL;
    if (declared)
        content = (hpt_content){call->media_type, declared->schema, .encoding = declared->encoding,
                                .xml_root = declared->xml_root};
    if (call->media_type)
        operation.body = &content;
    if (!json_object_size(call->headers))
        return hpt_wire_new(&operation, arguments, error);
    json_auto_t *all = arguments ? json_deep_copy(arguments) : json_object();
    json_t *headers = hpt_object_under(all, "header"), *value;
    const char *name;
    json_object_foreach ((json_t *)call->headers, name, value) {
        const hpt_parameter *own = hpt_parameters_find(&operation.parameters, HPT_IN_HEADER, name);
        json_object_set(headers, own ? own->name : name, value);
    }
    return hpt_wire_new(&operation, all, error);
}

/* The response (new) as the service spells it, or NULL. */
static json_t *send_in_form(hpt_target *target, const hpt_call *call, const hpt_form *form)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *arguments = hpt_form_apply(call->route, form, call->arguments);
    g_autoptr(hpt_wire) wire = wire_of(call, arguments, &error);
    if (!wire)
        return hpt_give_up(target, hpt_inconclusive("%s", error->message));
    add_kinds_headers(call, wire);
    json_t *response = hpt_send_until_it_counts(target, call, wire);
    if (!response)
        return NULL;
    hpt_reproducer_note_response(target, json_object_get(response, "body"));
    learn(target, call, hpt_status(response));
    return response;
}

static bool got_past_validation(const json_t *response)
{
    int status = hpt_status(response);
    return hpt_is_2xx(status) || status == 404 || status == 409;
}

/*
 * Sends a refused request again in other forms. Returns the response (new) to the one that is not
 * refused, which replaces `form`. If there is none, it is as if only the first had been sent.
 */
static json_t *try_other_forms(hpt_target *target, const hpt_call *call, hpt_form *form,
                               const json_t *first)
{
    hpt_aside before = {target->tally, target->status, json_copy(target->requests),
                        target->last_was_write};
    g_auto(hpt_form) refused = hpt_form_copy(form);
    json_auto_t *refusal = hpt_json_ref(first);
    bool has_tried = false;
    for (hpt_ground ground = 0; ground < HPT_GROUNDS && !target->gave_up; ground++) {
        g_auto(hpt_form) other = {0};
        if (!hpt_form_propose(call, ground, &refused, refusal, &other))
            continue;
        json_auto_t *response = send_in_form(target, call, &other);
        has_tried = true;
        if (got_past_validation(response)) {
            hpt_form_conclude(call->route, &other, ground);
            hpt_form_clear(form);
            *form = hpt_form_copy(&other);
            json_decref(before.requests);
            return json_incref(response);
        }
        /* With its names mended, a request may be refused for its words. */
        if (ground == HPT_GROUND_NAMES &&
            !hpt_json_equal(json_object_get(response, "body"), json_object_get(refusal, "body"))) {
            hpt_form_clear(&refused);
            refused = hpt_form_copy(&other);
            json_decref(refusal);
            refusal = json_incref(response);
        }
    }
    if (has_tried)
        hpt_form_conclude(call->route, NULL, HPT_GROUNDS);
    hpt_aside_end(target, before);
    return target->gave_up ? NULL : hpt_json_ref(first);
}

static bool can_be_repeated(const hpt_call *call)
{
    const char *method = call->route->live.method;
    return call->only_reads || hpt_method_is_safe(method) || g_str_equal(method, "PUT") ||
           g_str_equal(method, "PATCH");
}

/* Where it gives up after a success it still returns the response, so that the ledger learns of it.
 */
json_t *hpt_client_call(hpt_target *target, const hpt_call *call)
{
    if (!hpt_client_ready(target, call))
        return NULL;
    if (call->via)
        return call->via(target, call);
    g_auto(hpt_form) form = hpt_form_of(call->route);
    json_auto_t *first = send_in_form(target, call, &form),
                *theirs = hpt_form_is_in_doubt(call, first)
                              ? try_other_forms(target, call, &form, first)
                              : json_incref(first);
    if (target->listener)
        target->listener->answered(target->listener, target, call, theirs);
    if (!theirs)
        return NULL;
    g_autofree char *stray = NULL;
    json_auto_t *ours = hpt_route_response(call->route, theirs, &stray);
    const char *label = call->route->live.label;
    if (stray && !target->cleaning_up)
        hpt_give_up(target,
                    hpt_as(HPT_CHECK_SCHEMA, hpt_expect("/body", json_string("one shape"),
                                                        hpt_response_summary(theirs),
                                                        "%s returned %s in another place than its "
                                                        "earlier responses or the settings have it",
                                                        label, stray)));
    if (stray || !hpt_form_was_misunderstood(call, &form, ours))
        return json_incref(ours);
    if (can_be_repeated(call))
        return hpt_client_call(target, call);
    hpt_give_up(target, hpt_inconclusive("%s ignored fields that it spells differently; they are "
                                         "sent in its spelling from now on",
                                         label));
    return json_incref(ours);
}
