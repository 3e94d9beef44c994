#include "resources/send.h"

#include "openapi/document/path.h"
#include "resources/ownership/record_made.h"
#include "resources/requests/address.h"
#include "resources/requests/result.h"

/*
 * A concurrent step in a race may create the same name just as this call is refused it or deletes
 * it. No one else has the run's names, so deleting one twice does no harm, and its entry stays.
 */
static void close_entry(hpt_target *target, const json_t *entry)
{
    g_autofree char *name = target->racing ? hpt_entry_describe(entry) : NULL;
    const hpt_scope *scope = target->scope;
    if (!name || json_object_get(entry, "find") ||
        !(strstr(name, scope->of_instances) || strstr(name, scope->of_arguments)))
        hpt_ledger_close(hpt_client_of(target)->ledger, entry);
}

void hpt_after_create_response(hpt_target *target, const json_t *entry, const json_t *response,
                               bool certain)
{
    json_t *id =
        hpt_entry_is_search(entry) && hpt_succeeded(response)
            ? hpt_json_at(json_object_get(response, "body"), hpt_json_text(entry, "/find/id_at"))
            : NULL;
    json_auto_t *known = hpt_json_is_id(id) ? hpt_entry_with_id(entry, id) : NULL;
    /* On a full disk, cleanup still has to know of it. */
    if (known && !hpt_write_down(target, known))
        hpt_holdings_add(target, hpt_holding_new(known, HPT_HOLD_OURS));
    int status = hpt_status(response);
    /* These redirects ask for the request again elsewhere. Others may follow a create. */
    bool refused = status / 100 == 4 || status == 301 || status == 307 || status == 308;
    /* After a lost response there may be a second instance, which only a search by name will find.
     */
    if ((known || refused) && certain)
        close_entry(target, entry);
}

/* The open entries (new) that a call may have carried out: those with its id, if it has one. */
static json_t *entries_near(hpt_target *target, const hpt_call *call)
{
    hpt_ledger *ledger = hpt_client_of(target)->ledger;
    const char *run = target->scope->of_instances;
    json_auto_t *names = hpt_path_parameters(call->route->operation->path);
    const char *name = json_string_value(json_array_get(names, json_array_size(names) - 1));
    /* An entry may leave a preset out. */
    const json_t *id = name && !hpt_service_preset(call->route->service, name)
                           ? json_object_get(json_object_get(call->arguments, "path"), name)
                           : NULL;
    return id ? hpt_ledger_entries_with(ledger, run, id) : hpt_ledger_entries(ledger, run);
}

/* A server may give a deleted instance's id to someone else's, so the entry must not outlive it. */
static void strike_deleted(hpt_target *target, const hpt_call *call, const json_t *response)
{
    json_auto_t *entries =
        hpt_succeeded(response) || hpt_not_found(response) ? entries_near(target, call) : NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i), *body = json_object_get(entry, "body");
        if (json_object_get(entry, "find") ||
            !g_str_equal(hpt_json_text(entry, "/operation"), call->route->name))
            continue;
        /* One user may be told that another's instance is gone while it is still there. */
        if (hpt_entry_is_other_users(entry) != target->as_other_user &&
            (!hpt_succeeded(response) || hpt_entry_is_unique(entry)))
            continue;
        json_auto_t *arguments =
            hpt_flat_arguments(target, call->route, json_object_get(entry, "params"), body);
        if (hpt_json_equal(json_object_get(arguments, "path"),
                           json_object_get(call->arguments, "path")) &&
            (!body || hpt_json_equal(body, json_object_get(call->arguments, "body"))))
            close_entry(target, entry);
    }
}

static void record(hpt_target *target, const json_t *entry, const json_t *response)
{
    const char *id_at = json_string_value(hpt_json_at(entry, "/find/id_at"));
    json_t *id = id_at && hpt_succeeded(response)
                     ? hpt_json_at(json_object_get(response, "body"), id_at)
                     : NULL;
    hpt_record_made(target, target->recorded, entry, hpt_json_is_id(id) ? id : NULL, id_at);
}

json_t *hpt_send_call(hpt_target *target, const hpt_call *call, const json_t *entry)
{
    hpt_ledger *ledger = hpt_client_of(target)->ledger;
    if (!hpt_client_ready(target, call))
        return NULL;
    bool was_open = entry && hpt_ledger_has(ledger, entry);
    if (entry && !hpt_may_create(target, entry))
        return NULL;
    unsigned uncertain = target->uncertain;
    json_auto_t *before = json_incref(target->recorded);
    json_t *response = hpt_client_call(target, call);
    if (entry && target->recorded != before)
        record(target, entry, response);
    bool certain = !was_open && target->uncertain == uncertain;
    if (entry && !response && certain)
        hpt_ledger_close(ledger, entry);
    else if (entry && response)
        hpt_after_create_response(target, entry, response, certain);
    else if (!hpt_method_is_safe(call->route->live.method))
        strike_deleted(target, call, response);
    return response;
}

/* How a request's body is to be sent (interned), or NULL for as it is declared. */
static const char *media_type_of(const hpt_operation *operation, const hpt_request *request)
{
    const char *name;
    json_t *value;
    json_object_foreach (request->headers, name, value)
        if (g_ascii_strcasecmp(name, "Content-Type") == 0)
            return g_intern_string(json_string_value(value));
    bool is_multipart =
        operation->body && hpt_media_of(operation->body->media_type) == HPT_MEDIA_MULTIPART;
    return request->form && !is_multipart ? "application/x-www-form-urlencoded" : NULL;
}

hpt_call hpt_call_of(hpt_target *target, hpt_request request)
{
    json_auto_t *params = request.params, *body = request.body, *headers = request.headers,
                *query = request.query, *form = request.form;
    hpt_client *client = hpt_client_of(target);
    hpt_route *route = client ? hpt_client_route(client, request.operation) : NULL;
    if (!route) {
        hpt_give_up(target,
                    hpt_skip("\"%s\" is neither METHOD /path nor a known id", request.operation));
        return (hpt_call){0};
    }
    const char *media_type = media_type_of(route->operation, &request);
    if (body && form)
        hpt_give_up(target, hpt_skip("%s was given both a body and a form", request.operation));
    if (media_type && !hpt_fits_a_header(media_type))
        hpt_give_up(target,
                    hpt_skip("the Content-Type for %s has a control character", request.operation));
    json_t *arguments = hpt_flat_arguments(target, route, params, form ? form : body);
    if (headers)
        json_object_update(hpt_object_under(arguments, "header"), headers);
    if (query)
        json_object_update(hpt_object_under(arguments, "query"), query);
    return (hpt_call){route, arguments, request.credential, .media_type = media_type};
}

json_t *hpt_send(hpt_target *target, hpt_request request)
{
    target->as_other_user = request.other_user;
    hpt_call call = hpt_call_of(target, request);
    json_auto_t *arguments = call.arguments,
                *entry = hpt_entry_for_undo(target, call.route, request.undo);
    json_auto_t *response = arguments ? hpt_send_call(target, &call, entry) : NULL;
    target->as_other_user = false;

    /* A model would take the missing body for a wrong one. */
    if (response && json_object_get(response, "beyond_us"))
        return hpt_give_up(target, hpt_inconclusive("the JSON from %s cannot be held: %s",
                                                    call.route->live.label,
                                                    hpt_json_text(response, "/beyond_us")));
    return json_incref(response);
}

json_t *hpt_http(hpt_target *target, const char *operation, json_t *params, json_t *body)
{
    return hpt_send(target, (hpt_request){operation, params, body});
}

json_t *hpt_await_request(hpt_target *target, const char *view, hpt_request request,
                          hpt_has_ended *ended, void *data)
{
    hpt_call call = hpt_call_of(target, request);
    json_auto_t *arguments = call.arguments;
    return arguments ? hpt_await(target, view, &call, ended, data) : NULL;
}
