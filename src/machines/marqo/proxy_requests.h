/* What the machines' requests to search_proxy need besides a step's arguments. */
#ifndef HPT_MACHINES_MARQO_PROXY_REQUESTS_H
#define HPT_MACHINES_MARQO_PROXY_REQUESTS_H

#include <hippothesis/http.h>

/* Each document gets the settings' image, and a parent of its own so that none is collapsed. */
json_t *hpt_add_documents(hpt_target *target, const char *index, const json_t *documents);

/* A response (new; it takes the old) with that image as it was drawn. */
json_t *hpt_with_drawn_image(hpt_target *target, json_t *response);

/*
 * These differ from every earlier request if answers are cached. A search without `q` is refused,
 * so it gets one that no config or view has.
 */
json_t *hpt_send_search(hpt_target *target, const char *index, const json_t *request);
json_t *hpt_send_browse(hpt_target *target, const char *index, const json_t *request);
json_t *hpt_get_drawn_documents(hpt_target *target, const char *index);

#endif
