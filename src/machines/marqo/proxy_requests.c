#include "machines/marqo/proxy_requests.h"

#include "clients/marqo/search_proxy.h"
#include "clients/marqo/services.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"

json_t *hpt_add_documents(hpt_target *target, const char *index, const json_t *documents)
{
    json_auto_t *shared =
                    hpt_json_replace(documents, HPT_NO_IMAGE, hpt_image_url(hpt_client_of(target))),
                *whole = json_deep_copy(shared);
    json_t *document;
    size_t i;
    json_array_foreach (whole, i, document) {
        g_autofree char *parent =
            g_compute_checksum_for_string(G_CHECKSUM_MD5, hpt_json_text(document, "/_id"), -1);
        json_object_update_missing_new(document, json_pack("{s:s}", "parentProductId", parent));
    }
    return hpt_proxy_add_documents(target, index, whole);
}

json_t *hpt_with_drawn_image(hpt_target *target, json_t *response)
{
    json_auto_t *taken = response;
    return taken ? hpt_json_replace(taken, hpt_image_url(hpt_client_of(target)), HPT_NO_IMAGE)
                 : NULL;
}

/* A text (new) that no other request has; NULL where nothing is cached. */
static json_t *nonce(const hpt_target *target)
{
    return hpt_model_assumed(hpt_premises_of(target), HPT_CACHE_SECONDS)
               ? json_sprintf("hpt-%08x%08x", g_random_int(), g_random_int())
               : NULL;
}

static json_t *varied(const hpt_target *target, const json_t *request)
{
    json_t *copy = json_copy((json_t *)request);
    json_object_set_new(copy, "sessionId", nonce(target));
    return copy;
}

json_t *hpt_send_search(hpt_target *target, const char *index, const json_t *request)
{
    json_auto_t *whole = varied(target, request);
    json_object_update_missing_new(whole, json_pack("{s:s}", "q", "product"));
    return hpt_proxy_search(target, index, whole, NULL);
}

json_t *hpt_send_browse(hpt_target *target, const char *index, const json_t *request)
{
    json_auto_t *whole = varied(target, request);
    return hpt_proxy_browse(target, index, whole);
}

json_t *hpt_get_drawn_documents(hpt_target *target, const char *index)
{
    json_auto_t *ids = hpt_all_document_ids();
    json_array_append_new(ids, nonce(target));
    return hpt_with_drawn_image(target, hpt_proxy_get_documents(target, index, ids));
}
