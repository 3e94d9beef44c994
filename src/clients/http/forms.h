/* Finding the form in which a service wants a request, from its refusals and its answers. */
#ifndef HPT_CLIENTS_HTTP_FORMS_H
#define HPT_CLIENTS_HTTP_FORMS_H

#include "clients/http/route.h"
#include "clients/http/translation.h"

/*
 * The form (new) for a route's next request; all NULL unless the route is the catalog's. A service
 * may pass over an optional field that it does not know. So where its answers spell one in another
 * way, and nothing has shown which it reads, that field is sent in both spellings.
 */
hpt_form hpt_form_of(const hpt_route *route);

/* Arguments (new) as the live service wants them, in a form or in that for the next request. */
json_t *hpt_form_apply(const hpt_route *route, const hpt_form *form, const json_t *arguments);
json_t *hpt_route_arguments(const hpt_route *route, const json_t *arguments);

/* Whether a response may be a refusal of the spelling: the request was valid, and was called not.
 */
bool hpt_form_is_in_doubt(const hpt_call *call, const json_t *response);

/* The grounds for another form, in the order in which to try them. */
typedef enum hpt_ground {
    HPT_GROUND_NEWER, /* another call has found one meanwhile */
    HPT_GROUND_NAMES, /* the refusal or the service's answers spell a field in another way */
    HPT_GROUND_WORDS, /* they spell a choice in another way */
    HPT_GROUND_TWINS, /* it had a field in both spellings */
    HPT_GROUND_NONE,  /* snake_case for camelCase, and the reverse */
    HPT_GROUNDS,
} hpt_ground;

/*
 * Sets `other` (new) to a form that is worth sending after `refusal`, if there is one. That is so
 * only if its success would prove it: a service may just pass over an optional field that it does
 * not know.
 */
bool hpt_form_propose(const hpt_call *call, hpt_ground ground, const hpt_form *refused,
                      const json_t *refusal, hpt_form *other);

/* Says which of those got past the service's validation, and its ground; NULL if none did. */
void hpt_form_conclude(const hpt_route *route, const hpt_form *accepted, hpt_ground ground);

/*
 * Learns from a success, whose `answer` is in the catalog's shape. Returns whether it shows that
 * the service passed over fields for their spelling; the next request then has another form.
 */
bool hpt_form_was_misunderstood(const hpt_call *call, const hpt_form *sent, const json_t *answer);

#endif
