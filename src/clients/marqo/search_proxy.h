/* The operations of search_proxy that machines use, in the manner of clients/marqo/controller.h. */
#ifndef HPT_CLIENTS_MARQO_SEARCH_PROXY_H
#define HPT_CLIENTS_MARQO_SEARCH_PROXY_H

#include <hippothesis/http.h>

json_t *hpt_proxy_create_index(hpt_target *target, const char *index);
json_t *hpt_proxy_list_indexes(hpt_target *target);

json_t *hpt_proxy_search(hpt_target *target, const char *index, const json_t *request,
                         const char *key);
json_t *hpt_proxy_browse(hpt_target *target, const char *index, const json_t *request);
json_t *hpt_proxy_get_documents(hpt_target *target, const char *index, const json_t *ids);

json_t *hpt_proxy_add_documents(hpt_target *target, const char *index, const json_t *documents);
json_t *hpt_proxy_patch_documents(hpt_target *target, const char *index, const json_t *documents);
json_t *hpt_proxy_delete_documents(hpt_target *target, const char *index, const json_t *ids,
                                   const char *key);

json_t *hpt_proxy_list_jobs(hpt_target *target, const char *index);

/* The id of the job that a write started (borrowed), in either spelling, or NULL. */
const char *hpt_proxy_job_id(const json_t *response);

/* A job's status (borrowed), in the newer pages' words whichever the service uses. */
const char *hpt_proxy_job_status(const json_t *job);

#endif
