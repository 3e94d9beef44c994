#include "resources/cleanup.h"

#include "clients/http/route.h"
#include "resources/address.h"
#include "resources/paging.h"
#include "resources/polling.h"
#include "resources/send.h"

/* Rounds of requests, each with its own retries, before a failing delete is called a leak. */
#define ROUNDS 4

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
    return hpt_succeeded(response) || hpt_not_found(response);
}

/* An instance that is still being made or changed refuses for a while. */
static bool is_not_busy(const json_t *response, HPT_UNUSED void *data)
{
    return hpt_status(response) != 409 && hpt_status(response) != 423;
}

static json_t *delete_known(hpt_target *target, const json_t *entry)
{
    hpt_route *route = route_of(target, entry, "/operation");
    if (!route)
        return NULL;
    json_auto_t *arguments = hpt_flat_arguments(target, route, json_object_get(entry, "params"),
                                                json_object_get(entry, "body"));
    hpt_call call = {route, arguments};
    json_auto_t *response = hpt_client_call(target, &call);
    return is_not_busy(response, NULL) ? json_incref(response)
                                       : hpt_await(target, "cleanup", &call, is_not_busy, NULL);
}

/* Returns the last response. */
static json_t *find_and_delete(hpt_target *target, const json_t *entry)
{
    const json_t *find = json_object_get(entry, "find"),
                 *params = json_object_get(find, "list_params");
    if (!json_object_get(find, "list"))
        return hpt_give_up(target, hpt_skip("its id is not known"));
    hpt_route *route = route_of(target, entry, "/find/list");
    if (!route)
        return NULL;
    const char *id_at = hpt_json_text(find, "/id_at");
    json_auto_t *arguments =
        hpt_flat_arguments(target, route, params ? params : json_object_get(entry, "params"), NULL);
    json_auto_t *listed = hpt_walk_pages(target, &(hpt_pager){{route, arguments},
                                                              json_object_get(find, "pages"),
                                                              .id_field = id_at + (*id_at == '/'),
                                                              .searches = true});
    json_t *item, *response = json_incref(listed);
    size_t i;
    json_array_foreach (hpt_result_of(listed).items, i, item) {
        if (!is_gone(response) ||
            !hpt_json_equal(hpt_json_at(item, hpt_json_text(find, "/name_at")),
                            json_object_get(find, "name")))
            continue;
        json_auto_t *known = hpt_entry_with_id(entry, hpt_json_at(item, id_at));
        json_decref(response);
        response = delete_known(target, known);
    }
    return response;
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
        if (is_gone(response) && !target.gave_up)
            return true;
    }
    g_autofree char *what = hpt_entry_describe(entry);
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
