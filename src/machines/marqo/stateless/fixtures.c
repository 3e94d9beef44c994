/* What the catalog's operations need. All of it is in the ledger, or goes with an index that is. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "clients/marqo/services.h"
#include "machines/marqo/background.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"
#include "resources/requests/address.h"

static const char *index_of(const json_t *given)
{
    return hpt_json_text(given, "/index_name");
}

static void give_up(hpt_target *target, const json_t *response)
{
    g_autofree char *what = g_strdup_printf("it needs %s, which", target->tally->operation);
    hpt_give_up_refused(target, what, response);
}

/* Takes the response, and gives up if it is a refusal. */
static void require(hpt_target *target, json_t *response)
{
    if (response && !hpt_succeeded(response))
        give_up(target, response);
    json_decref(response);
}

/* The same, and gives the id at `pointer` as `name`. */
static void give(hpt_target *target, json_t *given, const char *name, json_t *response,
                 const char *pointer)
{
    if (json_object_set(given, name, hpt_json_at(response, pointer)) != 0 && response)
        give_up(target, response);
    require(target, response);
}

/* Sends a create as its exerciser would. Takes the body. */
static json_t *create(hpt_target *target, const json_t *given, const char *id, json_t *body)
{
    hpt_route *route = hpt_client_route(hpt_client_of(target), id);
    json_auto_t *taken = body,
                *params = json_pack("{s:O*}", "index_name", json_object_get(given, "index_name")),
                *arguments = hpt_flat_arguments(target, route, params, taken);
    return hpt_recipe_send(target, (hpt_call){route, arguments});
}

/* Takes the verdict. */
static void insist(hpt_target *target, hpt_verdict verdict)
{
    if (verdict.outcome != HPT_PASS)
        hpt_give_up(target, verdict.check == HPT_CHECK_MODEL ? hpt_as(HPT_CHECK_INVARIANT, verdict)
                                                             : verdict);
}

/* These are looked up and not made, so reads work with a key that can only read. */
static void find_products(hpt_target *target, json_t *given)
{
    json_auto_t *request =
        json_pack("{s:s, s:[s]}", "q", "product", "attributesToRetrieve", "productCollections");
    hpt_aside aside = hpt_aside_begin(target);
    json_auto_t *response = hpt_proxy_search(target, index_of(given), request, NULL);
    hpt_aside_end(target, aside);
    json_t *hit;
    size_t i;
    json_array_foreach (hpt_json_at(response, "/body/hits"), i, hit) {
        g_autofree char *name = g_strdup_printf("product%zu", i + 1);
        json_object_set(given, name, json_object_get(hit, "_id"));
        if (!json_object_get(given, "collection"))
            json_object_set(given, "collection", hpt_json_at(hit, "/productCollections/0"));
    }
}
const hpt_fixture hpt_some_products = {find_products};

static void add_document(hpt_target *target, json_t *given)
{
    const char *id = hpt_name(target, "document");
    json_t *response =
        create(target, given, "add_documents",
               json_pack("{s:[{s:s, s:s, s:s, s:i}]}", "documents", "_id", id, "productTitle", id,
                         "variantImageUrl", "https://images.invalid/a.jpg", "price", 1));
    response = hpt_await_job(target, index_of(given), response);
    insist(target, hpt_check_job_settled(response));
    json_object_set_new(given, "document_id", json_string(id));
    json_object_set_new(given, "job_id", json_string(hpt_proxy_job_id(response)));
    require(target, response);
}
const hpt_fixture hpt_a_document = {add_document, .sends = "add_documents delete_documents"};

static void name_job(hpt_target *target, json_t *given)
{
    if (!json_object_get(given, "job_id"))
        hpt_give_up(target, hpt_skip("add_documents returns no jobId; rebind its fields"));
}
const hpt_fixture hpt_a_job = {name_job, &hpt_a_document};

static void add_config(hpt_target *target, json_t *given)
{
    const char *query = hpt_name(target, json_object_get(given, "config_id") ? "second" : "first");
    give(target, given, "config_id",
         create(target, given, "create_query_config", json_pack("{s:s}", "query", query)),
         "/body/id");
}
const hpt_fixture hpt_a_config = {add_config, .sends = "create_query_config delete_query_config"};
const hpt_fixture hpt_two_configs = {add_config, &hpt_a_config};

static void add_collection(hpt_target *target, json_t *given)
{
    const char *id = hpt_name(target, "collection");
    json_object_set_new(given, "id", json_string(id));
    require(target, create(target, given, "create_collection",
                           json_pack("{s:s, s:s}", "id", id, "displayName", id)));
}
const hpt_fixture hpt_a_collection = {add_collection,
                                      .sends = "create_collection delete_collection"};

static void add_webhook(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s+, s:[s]}", "webhookUrl", "https://hooks.invalid/",
                             hpt_name(target, "webhook"), "metricSets", "jobs");
    give(target, given, "webhook_id", create(target, given, "create_webhook", body),
         "/body/webhookId");
}
const hpt_fixture hpt_a_webhook = {add_webhook, .sends = "create_webhook delete_webhook"};

static void add_key(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s, s:s}", "name", hpt_name(target, "key"), "scope", "read");
    give(target, given, "key_id", create(target, given, "create_api_key", body), "/body/id");
}
const hpt_fixture hpt_a_key = {add_key, .sends = "create_api_key delete_api_key"};

static void add_index(hpt_target *target, json_t *given)
{
    json_object_set_new(given, "index_name", json_string(hpt_name(target, "index")));
    json_t *response = create(target, given, "create_index", json_object());
    response = hpt_await_index(target, index_of(given), hpt_after_create, response);
    insist(target, hpt_check_index_settled(response, hpt_after_create));
    require(target, response);
}
const hpt_fixture hpt_an_index = {add_index, .sends = "create_index delete_index"};

static void add_fork(hpt_target *target, json_t *given)
{
    json_t *response = create(target, given, "create_fork",
                              json_pack("{s:s}", "target_index_name", hpt_name(target, "copy")));
    response = hpt_await_fork(target, index_of(given), "copy", response);
    insist(target, hpt_check_fork_settled(response));
    give(target, given, "fork_id", response, "/body/id");
}
const hpt_fixture hpt_a_fork = {add_fork, &hpt_an_index, "create_fork"};

static void cut_over(hpt_target *target, json_t *given)
{
    require(target, hpt_admin_move_fork(target, hpt_json_text(given, "/fork_id"), "cutover"));
}
const hpt_fixture hpt_a_cutover = {cut_over, &hpt_a_fork, "cutover_fork"};

static void add_write_target(hpt_target *target, json_t *given)
{
    json_object_set_new(given, "target_index_id",
                        json_sprintf("%s-%s", hpt_account_id(target), index_of(given)));
    require(target, hpt_admin_add_write_target(target, index_of(given), index_of(given)));
}
const hpt_fixture hpt_a_write_target = {add_write_target, &hpt_an_index, "add_write_target"};

static void add_profile(hpt_target *target, json_t *given)
{
    json_auto_t *config = json_object();
    give(target, given, "profile_id",
         hpt_admin_save_profile(target, index_of(given), hpt_name(target, "profile"), config),
         "/body/profile_id");
}
const hpt_fixture hpt_a_profile = {add_profile, &hpt_an_index, "save_profile"};

static void add_view(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s}", "trigger", hpt_name(target, "view"));
    give(target, given, "view_id", create(target, given, "save_view", body), "/body/id");
}
const hpt_fixture hpt_a_view = {add_view, &hpt_an_index, "save_view"};
