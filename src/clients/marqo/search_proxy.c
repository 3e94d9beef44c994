#include "clients/marqo/search_proxy.h"

#include "clients/marqo/controller.h"
#include "clients/marqo/lists.h"

#include <glib.h>
#include <hippothesis/json.h>

static json_t *body_with(const char *field, const json_t *value)
{
    return json_pack("{s:o}", field, hpt_json_ref(value));
}

json_t *hpt_proxy_create_index(hpt_target *target, const char *index)
{
    return hpt_send(target,
                    (hpt_request){"create_store_index", NULL,
                                  json_pack("{s:s}", "indexName", index), hpt_index_undo(index)});
}

json_t *hpt_proxy_list_indexes(hpt_target *target)
{
    return hpt_list_whole(target, "list_store_indexes", NULL);
}

json_t *hpt_proxy_search(hpt_target *target, const char *index, const json_t *request,
                         const char *key)
{
    return hpt_send(target, (hpt_request){"search", hpt_index_params(index), hpt_json_ref(request),
                                          .credential = key});
}

json_t *hpt_proxy_browse(hpt_target *target, const char *index, const json_t *request)
{
    return hpt_http(target, "browse_collection", hpt_index_params(index), hpt_json_ref(request));
}

json_t *hpt_proxy_get_documents(hpt_target *target, const char *index, const json_t *ids)
{
    return hpt_http(target, "get_documents", hpt_index_params(index),
                    body_with("documentIds", ids));
}

json_t *hpt_proxy_add_documents(hpt_target *target, const char *index, const json_t *documents)
{
    return hpt_http(target, "add_documents", hpt_index_params(index),
                    body_with("documents", documents));
}

json_t *hpt_proxy_patch_documents(hpt_target *target, const char *index, const json_t *documents)
{
    return hpt_http(target, "patch_documents", hpt_index_params(index),
                    body_with("documents", documents));
}

json_t *hpt_proxy_delete_documents(hpt_target *target, const char *index, const json_t *ids,
                                   const char *key)
{
    return hpt_send(target, (hpt_request){"delete_documents", hpt_index_params(index),
                                          body_with("ids", ids), .credential = key});
}

json_t *hpt_proxy_list_jobs(hpt_target *target, const char *index)
{
    return hpt_list_whole(target, "list_jobs", hpt_index_params(index));
}

const char *hpt_proxy_job_id(const json_t *response)
{
    const json_t *id = hpt_json_at(response, "/body/jobId");
    return json_string_value(id ? id : hpt_json_at(response, "/body/job_id"));
}

const char *hpt_proxy_job_status(const json_t *job)
{
    const char *status =
        hpt_json_text(job, json_object_get(job, "status") ? "/status" : "/jobStatus");
    if (g_str_equal(status, "QUEUED"))
        return "PENDING";
    return g_str_equal(status, "RUNNING") ? "IN_PROGRESS" : status;
}
