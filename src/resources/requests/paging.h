/* Walking a list page by page, in each of the ways that APIs have of it. */
#ifndef HPT_RESOURCES_REQUESTS_PAGING_H
#define HPT_RESOURCES_REQUESTS_PAGING_H

#include "clients/http/client.h"
#include "resources/description/description.h"
#include "resources/requests/result.h"

/* Everything is borrowed. Only the call is required. */
typedef struct hpt_pager {
    hpt_call call; /* for the first page */
    const json_t
        *pages; /* as in a description; NULL follows links, and `next_cursor` as `cursor` */
    const char *items_at;     /* NULL is the first array in a page */
    const char *id_at;        /* a JSON pointer into an item */
    json_int_t size;          /* to ask for, where `pages` says how; 0 is the largest */
    bool searches;            /* for leftovers, which is worth more pages than a check is */
    bool is_short;            /* it is known to fit a page, so one that is not full is the last */
    bool follows_links_alone; /* a link's query takes the place of the last one, as in a browser */
} hpt_pager;

/* A resource's list. The caller gives it arguments. */
hpt_pager hpt_pager_of(hpt_service *service, const hpt_resource *resource);

/*
 * Walks a list to its end. Returns the observation (new) of its first page, which has the items if
 * that succeeded, and the later pages.
 */
json_t *hpt_walk_pages(hpt_target *target, const hpt_pager *list);

/* Whether a page has a flag that says that more follow. */
bool hpt_page_says_more(const json_t *response);

/* The declaration of the parameter that sets the size of a resource's pages, or NULL. */
const hpt_parameter *hpt_page_size(const hpt_resource *resource);

/* The first array (borrowed) at any depth of a page, or better the first that holds objects. */
json_t *hpt_first_array(json_t *value);

#endif
