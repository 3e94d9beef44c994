#include "resources/cleanup.h"

#include "clients/http/route.h"
#include "engine/run/lag.h"
#include "resources/listing.h"

/* Rounds of requests, each with its own retries, before a failing delete is called a leak. */
#define ROUNDS 4

json_t *hpt_cleanup_entry(hpt_target *target, const hpt_call *call)
{
    hpt_client *client = hpt_client_of(target);
    const hpt_route *route = hpt_client_route(client, hpt_json_text(call->undo, "/operation"));
    const hpt_service *service = route ? route->service : call->route->service;
    json_t *entry = json_pack("{s:s, s:s?, s:s}", "service", service->name, "url", service->url,
                              "run", target->scope->of_instances);
    json_object_update(entry, (json_t *)call->undo);
    return entry;
}

bool hpt_cleanup_open(hpt_target *target, const json_t *entry)
{
    hpt_client *client = hpt_client_of(target);
    g_autoptr(GError) error = NULL;
    if (hpt_ledger_open(client->ledger, entry, &error))
        return true;
    hpt_results_append(client->session->results, client->session->results->errors,
                       json_string(error->message));
    hpt_session_stop(client->session);
    return hpt_give_up(target, hpt_inconclusive("%s", error->message));
}

static json_t *with_id(const json_t *entry, json_t *id)
{
    json_t *known = json_deep_copy(entry);
    json_object_set(json_object_get(known, "params"), hpt_json_text(entry, "/find/id_param"), id);
    json_object_del(known, "find");
    return known;
}

/*
 * A concurrent step in a race may create the same name just as this call is refused it or deletes
 * it. No one else has the run's names, so deleting one twice does no harm, and its entry stays.
 */
static void close_entry(hpt_target *target, const json_t *entry)
{
    g_autofree char *name = target->racing ? hpt_cleanup_describe(entry) : NULL;
    const hpt_scope *scope = target->scope;
    if (!name || json_object_get(entry, "find") ||
        !(strstr(name, scope->of_instances) || strstr(name, scope->of_arguments)))
        hpt_ledger_close(hpt_client_of(target)->ledger, entry);
}

void hpt_cleanup_created(hpt_target *target, const json_t *entry, const json_t *response,
                         bool certain)
{
    hpt_ledger *ledger = hpt_client_of(target)->ledger;
    int status = hpt_status(response);
    json_t *id =
        json_object_get(entry, "find") && !hpt_json_at(entry, "/find/later") && status / 100 == 2
            ? hpt_json_at(json_object_get(response, "body"), hpt_json_text(entry, "/find/id_at"))
            : NULL;
    json_auto_t *known = id ? with_id(entry, id) : NULL;
    /* After a lost response there may be a twin, which only a search by name will find. */
    if ((known ? hpt_ledger_open(ledger, known, NULL) : status / 100 == 4) && certain)
        close_entry(target, entry);
}

/* Gives up if there is none. */
static hpt_route *route_of(hpt_target *target, const json_t *entry, const char *pointer)
{
    hpt_service *service =
        hpt_client_service(hpt_client_of(target), hpt_json_text(entry, "/service"));
    hpt_route *route = service ? hpt_route_named(service, hpt_json_text(entry, pointer)) : NULL;
    if (!route)
        hpt_give_up(target,
                    hpt_skip("there is no operation \"%s\"", hpt_json_text(entry, pointer)));
    return route;
}

static bool is_gone(const json_t *response)
{
    return hpt_status(response) / 100 == 2 || hpt_status(response) == 404 ||
           hpt_status(response) == 410;
}

/* A server may give a deleted instance's id to someone else's, so the entry must not outlive it. */
void hpt_cleanup_deleted(hpt_target *target, const hpt_call *call, const json_t *response)
{
    hpt_client *client = hpt_client_of(target);
    json_auto_t *entries =
        is_gone(response) ? hpt_ledger_entries(client->ledger, target->scope->of_instances) : NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i), *body = json_object_get(entry, "body");
        if (json_object_get(entry, "find") ||
            !g_str_equal(hpt_json_text(entry, "/operation"), call->route->name))
            continue;
        json_auto_t *arguments =
            hpt_client_arguments(target, call->route, json_object_get(entry, "params"), body);
        if (hpt_json_equal(json_object_get(arguments, "path"),
                           json_object_get(call->arguments, "path")) &&
            (!body || hpt_json_equal(body, json_object_get(call->arguments, "body"))))
            close_entry(target, entry);
    }
}

static json_t *send_delete(hpt_target *target, const json_t *entry)
{
    hpt_route *route = route_of(target, entry, "/operation");
    if (!route)
        return NULL;
    json_auto_t *arguments = hpt_client_arguments(target, route, json_object_get(entry, "params"),
                                                  json_object_get(entry, "body"));
    return hpt_client_call(target, &(hpt_call){route, arguments});
}

/* An instance that is still being made or changed refuses for a while. */
static json_t *delete_known(hpt_target *target, const json_t *entry)
{
    json_t *response = send_delete(target, entry);
    for (hpt_wait wait = {"cleanup"};
         (hpt_status(response) == 409 || hpt_status(response) == 423) && hpt_poll(target, &wait);) {
        json_decref(response);
        response = send_delete(target, entry);
    }
    return response;
}

/* Returns the last response. */
static json_t *find_and_delete(hpt_target *target, const json_t *entry)
{
    const json_t *find = json_object_get(entry, "find");
    if (!json_object_get(find, "list"))
        return hpt_give_up(target, hpt_skip("its id is not known"));
    hpt_route *list = route_of(target, entry, "/find/list");
    const json_t *params = json_object_get(find, "list_params");
    json_auto_t *items = json_array();
    json_t *item,
        *response =
            list ? hpt_list_named(target, list, params ? params : json_object_get(entry, "params"),
                                  hpt_json_text(find, "/name_at"), items)
                 : NULL;
    size_t i;
    json_array_foreach (items, i, item) {
        if (!is_gone(response) ||
            !hpt_json_equal(hpt_json_at(item, hpt_json_text(find, "/name_at")),
                            json_object_get(find, "name")))
            continue;
        json_auto_t *known = with_id(entry, hpt_json_at(item, hpt_json_text(find, "/id_at")));
        json_decref(response);
        response = delete_known(target, known);
    }
    return response;
}

char *hpt_cleanup_describe(const json_t *entry)
{
    json_auto_t *values = json_copy(json_object_get(entry, "params"));
    json_object_set(values, "body", json_object_get(entry, "body"));
    json_object_set(values, "named", hpt_json_at(entry, "/find/name"));
    g_autofree char *shown = hpt_json_dump(values);
    return g_strdup_printf("%s: %s %s", hpt_json_text(entry, "/service"),
                           hpt_json_text(entry, "/operation"), shown);
}

bool hpt_cleanup_delete(hpt_scope *scope, const json_t *entry)
{
    g_autofree char *cause = NULL;
    bool final = false;
    for (int round = 0; round < ROUNDS && !final; round++) {
        hpt_target target = {scope, .cleaning_up = true};
        json_auto_t *response = json_object_get(entry, "find") ? find_and_delete(&target, entry)
                                                               : delete_known(&target, entry);
        g_free(cause);
        cause = target.gave_up ? g_strdup(hpt_json_text(target.verdict.detail, "/message"))
                               : g_strdup_printf("it answered %d", hpt_status(response));
        final = !target.gave_up || target.verdict.outcome == HPT_SKIP ||
                target.verdict.check == HPT_CHECK_TIMEOUT;
        hpt_target_clear(&target);
        if (is_gone(response))
            return true;
    }
    g_autofree char *what = hpt_cleanup_describe(entry);
    json_auto_t *leak = json_sprintf("%s: %s", what, cause);
    hpt_results_append(scope->session->results, scope->session->results->leaks,
                       hpt_scope_redact(scope, leak));
    return false;
}

void hpt_cleanup_run(void *client, hpt_target *target)
{
    hpt_ledger *ledger = ((hpt_client *)client)->ledger;
    json_auto_t *entries = hpt_ledger_entries(ledger, target->scope->of_instances);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (hpt_cleanup_delete(target->scope, json_array_get(entries, i)))
            hpt_ledger_close(ledger, json_array_get(entries, i));
}
