#include "machines/marqo/stateless/writes.h"

#include "clients/http/route.h"
#include "clients/http/route_check.h"
#include "clients/marqo/services.h"
#include "machines/marqo/stateless/requests.h"
#include "machines/stateless/pool.h"
#include "resources/billing.h"
#include "resources/requests/result.h"
#include "resources/send.h"

static const hpt_recipe_undo documents = {"delete_documents"};
static const hpt_recipe_undo collection = {"delete_collection", "id"};
static const hpt_recipe_undo an_index = {"delete_index", "index_name"};
static const hpt_recipe_undo webhook = {"delete_webhook", "webhook_id", "/webhookId",
                                        "list_webhooks", "/webhookUrl"};
static const hpt_recipe_undo key = {"delete_api_key", "key_id", "/id", "list_api_keys", "/name"};
static const hpt_recipe_undo config = {"delete_query_config", "config_id", "/id",
                                       "list_query_configs", "/query"};

static const hpt_catalog_write writes[] = {
    {"add_documents", "/body/documents/*/_id", &documents},
    {"patch_documents", "/body/documents/*/_id"},
    {"delete_documents", "/body/ids/*"},
    {"create_collection", "/body/id", &collection},
    {"create_store_index", "/body/indexName", &an_index},
    {"create_webhook", "/body/webhookUrl", &webhook},
    {"create_index", "/path/index_name", &an_index},
    {"create_legacy_index", "/path/index_name", &an_index},
    {"create_api_key", "/body/name", &key},
    {"save_view", "/body/trigger"},
    {"create_query_config", "/body/query", &config},
    {"batch_create_query_configs", "/body/items/*/query", &config},
    {"update_query_config", "/body/query"},
    {"create_fork", "/body/target_index_name", &an_index},
    {"add_write_target", "/body/targetIndexId"},
    {"set_read_target", "/body/targetIndexId"},
    {"save_profile", "/path/profile_id"},
    {"import_all", "/body/data/queries/query_configs/*/query"},
};

hpt_catalog_write hpt_catalog_write_of(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++)
        if (g_str_equal(writes[i].id, id))
            return writes[i];
    return (hpt_catalog_write){0};
}

static hpt_undo undo_of(const hpt_recipe_undo *how, const json_t *arguments, json_t *names,
                        size_t at)
{
    json_t *name = json_array_get(names, at);
    json_t *params = json_pack("{s:O*}", "index_name", hpt_json_at(arguments, "/path/index_name"));
    if (!how->param)
        return (hpt_undo){how->operation, params, json_pack("{s:O}", "ids", names)};
    if (how->id_at)
        return (hpt_undo){how->operation, params,    NULL,         how->param,
                          how->id_at,     how->list, how->name_at, json_string_value(name)};
    json_object_set(params, how->param, name);
    return (hpt_undo){how->operation, params};
}

/* Each item of a batch gets its own id, and so its own entry in the ledger. */
static json_t *send_batch(hpt_target *target, hpt_call call, const hpt_recipe_undo *how,
                          json_t *names)
{
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(names) && !target->gave_up; i++) {
        json_array_append_new(entries, hpt_entry_for_undo(target, call.route,
                                                          undo_of(how, call.arguments, names, i)));
        hpt_may_create(target, json_array_get(entries, i));
    }
    unsigned uncertain = target->uncertain;
    json_t *response = hpt_send_call(target, &call, NULL), *entry;
    size_t i;
    json_array_foreach (entries, i, entry) {
        const json_t *result = json_array_get(hpt_json_at(response, "/body/results"), i);
        json_auto_t *own =
            json_pack("{s:O*, s:O*}", "status",
                      json_object_get(hpt_succeeded(response) ? result : response, "status"),
                      "body", json_object_get(result, "item"));
        hpt_after_create_response(target, entry, own, target->uncertain == uncertain);
    }
    return response;
}

/* Nothing is created unless the operation that deletes it is there to be called. */
static bool can_undo(hpt_target *target, const hpt_recipe_undo *how)
{
    hpt_route *route = hpt_client_route(hpt_client_of(target), how->operation);
    g_autofree char *reason = hpt_route_unusable(route);
    if (reason)
        return hpt_give_up(target, hpt_skip("%s", reason));
    if (g_atomic_int_get(&route->proven) || !hpt_route_is_guess(route) ||
        hpt_route_check(route) != HPT_ROUTE_ABSENT)
        return true;
    return hpt_give_up(target, hpt_skip("%s has no route %s to undo it; see `hippothesis hello`",
                                        route->service->name, route->live.label));
}

static bool is_id_of_shared_index(hpt_target *target, const json_t *name)
{
    const hpt_shared *held = hpt_pool_held(target);
    json_auto_t *id = held ? json_sprintf("%s-%s", hpt_account_id(target),
                                          hpt_json_text(held->given, "/index_name"))
                           : NULL;
    return json_equal(id, name);
}

static bool are_own(hpt_target *target, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!hpt_carries_namespace(json_array_get(names, i), target->scope->of_instances) &&
            !is_id_of_shared_index(target, json_array_get(names, i)))
            return false;
    return true;
}

/* However often it is sent, one name is one index. */
static json_t *send_billed(hpt_target *target, const hpt_call *call, const json_t *entry)
{
    if (entry && hpt_ledger_has(hpt_client_of(target)->ledger, entry))
        return hpt_send_call(target, call, entry);
    if (!hpt_pool_charge(target))
        return NULL;
    unsigned uncertain = target->uncertain;
    json_t *response = hpt_send_call(target, call, entry);
    hpt_refund_if_unmade(target, response, uncertain);
    return response;
}

json_t *hpt_recipe_send(hpt_target *target, hpt_call call)
{
    if (!hpt_client_of(target)->settings.allow_expensive &&
        !hpt_states_smallest(call.route->name, call.arguments)) {
        hpt_target_explain(target, NULL, "%s was not sent: it must state the smallest size",
                           call.route->name);
        return hpt_give_up(target, hpt_refused());
    }
    hpt_catalog_write write = hpt_catalog_write_of(call.route->name);
    bool all_named;
    json_auto_t *names = hpt_values_at(call.arguments, write.names, &all_named);
    /* Cleanup could not find an instance that the service names itself. */
    bool safe = are_own(target, names) && (all_named || !write.undo);
    if (!safe && !hpt_client_of(target)->settings.disposable) {
        hpt_target_explain(target, NULL, "%s was not sent: %s must start with " HPT_NAMESPACE,
                           call.route->name, write.names);
        return hpt_give_up(target, hpt_refused());
    }
    bool is_billed = write.undo && hpt_is_billed(call.route->operation);
    if (!write.undo || (!json_array_size(names) && !write.undo->id_at))
        return (is_billed ? send_billed : hpt_send_call)(target, &call, NULL);
    if (!can_undo(target, write.undo))
        return NULL;
    if (write.undo->id_at && strchr(write.names, '*'))
        return send_batch(target, call, write.undo, names);
    json_auto_t *entry =
        hpt_entry_for_undo(target, call.route, undo_of(write.undo, call.arguments, names, 0));
    return (is_billed ? send_billed : hpt_send_call)(target, &call, entry);
}
