/* The lists that the catalog gives whole, and that a service may cut into pages. */
#ifndef HPT_CLIENTS_MARQO_LISTS_H
#define HPT_CLIENTS_MARQO_LISTS_H

#include <hippothesis/http.h>

/* As hpt_http() with no body. The answer (new) has the items of every page. */
json_t *hpt_list_whole(hpt_target *target, const char *operation, json_t *params);

#endif
