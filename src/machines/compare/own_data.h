/* Leaving in an exchange only what any deployment should answer alike. Pure. */
#ifndef HPT_MACHINES_COMPARE_OWN_DATA_H
#define HPT_MACHINES_COMPARE_OWN_DATA_H

#include "machines/compare/transcript.h"

/* What differs between two runs by design. All of it is borrowed, and may be NULL. */
typedef struct hpt_whereabouts {
    const char *url;          /* the service's base URL */
    const json_t *namespaces; /* a set of the run's, each as "hpt-k3x9q2a-" */
    const json_t *borrowed;   /* as in hpt_scope */
} hpt_whereabouts;

/* A deep copy (new) with HPT_NAMESPACE, HPT_ORIGIN and no base path in place of those. */
json_t *hpt_placeless(const json_t *value, const hpt_whereabouts *where);

/* Whether a text, or any text in a value, has HPT_NAMESPACE in some spelling. */
bool hpt_is_marked_text(const char *text);
bool hpt_is_marked(const json_t *value);

/* The id (borrowed) under an object's own key for it, or NULL. */
json_t *hpt_own_id(const json_t *object);

/* The name (borrowed) of the latest of a transcript's `ids` that is this one, or NULL. */
const char *hpt_name_of_id(const json_t *ids, const json_t *id);

/* The same, if the id could be nothing else, or `name` has that instance's noun. */
const char *hpt_name_of_id_in(const json_t *ids, const json_t *id, const char *name);

/*
 * Takes other people's rows out of a placeless exchange, and fills in what it says of its path and
 * its list. `is_walk` says that its items are those of all pages, and `page_length` is set.
 */
void hpt_keep_own_data(hpt_recorded *exchange, const json_t *ids, bool is_walk);

#endif
