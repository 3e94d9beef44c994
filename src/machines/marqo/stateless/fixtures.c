#include "machines/marqo/stateless/fixtures.h"

#include "clients/marqo/search_proxy.h"
#include "clients/marqo/services.h"
#include "machines/marqo/background.h"
#include "machines/marqo/stateless/requests.h"
#include "machines/stateless/strategy.h"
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

void hpt_fixture_require(hpt_target *target, json_t *response)
{
    if (response && !hpt_succeeded(response))
        give_up(target, response);
    json_decref(response);
}

void hpt_fixture_give(hpt_target *target, json_t *given, const char *name, json_t *response,
                      const char *pointer)
{
    if (json_object_set(given, name, hpt_json_at(response, pointer)) != 0 && response)
        give_up(target, response);
    hpt_fixture_require(target, response);
}

json_t *hpt_fixture_create(hpt_target *target, const json_t *given, const char *id, json_t *body)
{
    hpt_route *route = hpt_client_route(hpt_client_of(target), id);
    json_auto_t *taken = body,
                *params = json_pack("{s:O*}", "index_name", json_object_get(given, "index_name")),
                *arguments = hpt_flat_arguments(target, route, params, taken);
    hpt_complete_request(hpt_client_of(target), id, arguments);
    return hpt_recipe_send(target, (hpt_call){route, arguments});
}

void hpt_fixture_insist(hpt_target *target, hpt_verdict verdict)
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

static void add_documents(hpt_target *target, json_t *given, size_t count)
{
    const char *image = hpt_json_text(given, "/image");
    json_t *documents = json_array();
    for (size_t i = 0; i < count; i++) {
        const char *id = hpt_name(target, hpt_document_labels[i]);
        g_autofree char *name = g_strconcat(hpt_document_labels[i], "_id", NULL);
        json_object_set_new(given, name, json_string(id));
        json_array_append_new(documents, json_pack("{s:s, s:s, s:s, s:i}", "_id", id,
                                                   "productTitle", id, "variantImageUrl",
                                                   *image ? image : HPT_NO_IMAGE, "price", 1));
    }
    json_t *response =
        hpt_await_job(target, index_of(given),
                      hpt_fixture_create(target, given, "add_documents",
                                         json_pack("{s:o}", "documents", documents)));
    hpt_fixture_insist(target, hpt_check_job_settled(response));
    json_object_set_new(given, "job_id", json_string(hpt_proxy_job_id(response)));
    hpt_fixture_require(target, response);
}

const char *const hpt_document_labels[HPT_MOST_DOCUMENTS] = {"document", "second", "third"};

static void add_one_document(hpt_target *target, json_t *given)
{
    add_documents(target, given, 1);
}
const hpt_fixture hpt_a_document = {add_one_document, .sends = "add_documents delete_documents"};

static void add_three_documents(hpt_target *target, json_t *given)
{
    add_documents(target, given, HPT_MOST_DOCUMENTS);
}
const hpt_fixture hpt_three_documents = {add_three_documents,
                                         .sends = "add_documents delete_documents"};

static void name_job(hpt_target *target, json_t *given)
{
    if (!json_object_get(given, "job_id"))
        hpt_give_up(target, hpt_skip("add_documents returns no jobId; rebind its fields"));
}
const hpt_fixture hpt_a_job = {name_job, &hpt_a_document};

static void add_config(hpt_target *target, json_t *given)
{
    const char *query = hpt_name(target, json_object_get(given, "config_id") ? "second" : "first");
    hpt_fixture_give(target, given, "config_id",
                     hpt_fixture_create(target, given, "create_query_config",
                                        json_pack("{s:s}", "query", query)),
                     "/body/id");
}
const hpt_fixture hpt_a_config = {add_config, .sends = "create_query_config delete_query_config"};
const hpt_fixture hpt_two_configs = {add_config, &hpt_a_config};

static void add_collection(hpt_target *target, json_t *given)
{
    const char *id = hpt_name(target, "collection");
    json_object_set_new(given, "id", json_string(id));
    hpt_fixture_require(target,
                        hpt_fixture_create(target, given, "create_collection",
                                           json_pack("{s:s, s:s}", "id", id, "displayName", id)));
}
const hpt_fixture hpt_a_collection = {add_collection,
                                      .sends = "create_collection delete_collection"};

static void add_webhook(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s+, s:[s]}", "webhookUrl", "https://hooks.invalid/",
                             hpt_name(target, "webhook"), "metricSets", "jobs");
    hpt_fixture_give(target, given, "webhook_id",
                     hpt_fixture_create(target, given, "create_webhook", body), "/body/webhookId");
}
const hpt_fixture hpt_a_webhook = {add_webhook, .sends = "create_webhook delete_webhook"};

static void add_key(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s, s:s}", "name", hpt_name(target, "key"), "scope", "read");
    hpt_fixture_give(target, given, "key_id",
                     hpt_fixture_create(target, given, "create_api_key", body), "/body/id");
}
const hpt_fixture hpt_a_key = {add_key, .sends = "create_api_key delete_api_key"};
