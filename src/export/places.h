/* Finding a value in the recorded responses, in a way that will find it in other runs' too. */
#ifndef HPT_EXPORT_PLACES_H
#define HPT_EXPORT_PLACES_H

#include "export/script.h"

/* One part of a response. */
typedef struct hpt_occurrence {
    hpt_traced *request;
    const char *pointer; /* from "/body", "/headers", or for a walk's items "/items" */
    const char *key;     /* the last in the pointer that is no position */
    const json_t *value;
    int depth;
} hpt_occurrence;

/* A new array of a response's parts, outermost first. */
GArray *hpt_places_in(hpt_script *script, hpt_traced *request);
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `each` */
#define HPT_EACH_PLACE(places, each)                                \
    for (const hpt_occurrence *each = (const void *)(places)->data; \
         each < (const hpt_occurrence *)(const void *)(places)->data + (places)->len; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* As hpt_term_in(), but an item of a list is found by its id or its name, and not by position. */
const hpt_term *hpt_term_reach(hpt_script *script, const hpt_traced *request, const char *pointer);

/* The variable for an id that the server chose; NULL if it did not, or no response has it. */
hpt_variable *hpt_made_variable(hpt_script *script, hpt_made *made);

/* The latest instance with this id that was made before a place, or NULL. */
hpt_made *hpt_made_with(const hpt_script *script, const json_t *id, const char *key, int before);

/* The variable for a value that a response before `request` has, or NULL. `key` is its name. */
hpt_variable *hpt_variable_for(hpt_script *script, const hpt_traced *request, const json_t *value,
                               const char *key);

/* A constant, with variables for the ids and the names in it. `key` (may be "") is its name. */
const hpt_term *hpt_term_constant(hpt_script *script, const json_t *value, const char *key);

/* Whether a word is the label of an instance that requests call by the namespace and that label. */
bool hpt_names_instance(hpt_script *script, const char *label);

/* Whether a request's path has the id of something that the trace made. */
bool hpt_lies_under_ours(const hpt_script *script, const hpt_traced *request);

/* Whether a field is named like an id. */
bool hpt_is_id_key(const char *key);

/* Whether a request of the trace's has this value in its body. */
bool hpt_was_sent(const hpt_script *script, const json_t *value);

/* Whether a value will be another in the next run, and no variable can stand for it. */
bool hpt_is_volatile(const hpt_script *script, const json_t *value, const char *key);

/* A value (borrowed) without its volatile members; NULL if it is volatile itself. */
const json_t *hpt_steady_part(hpt_script *script, const json_t *value, const char *key);

/* The members (borrowed) that tell an item from others: our id and our name. It may be empty. */
json_t *hpt_identity_of(hpt_script *script, const json_t *item);

#endif
