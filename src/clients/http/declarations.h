/* What the catalog and the live document declare of a route's messages, and where they differ. */
#ifndef HPT_CLIENTS_HTTP_DECLARATIONS_H
#define HPT_CLIENTS_HTTP_DECLARATIONS_H

#include "clients/http/route.h"
#include "clients/http/translation.h"

/*
 * The route's translation with both documents read into it; NULL unless it is the catalog's. Once
 * the service has been met, its requests have the form that the live document declares, unless the
 * route is documented.
 */
hpt_translation *hpt_translation_of(const hpt_route *route);

/*
 * Keeps how the route's answers spell fields, as a first guess at how the service's requests do.
 * The service's lock must be held.
 */
void hpt_note_spellings(const hpt_route *route);

/*
 * Whether the shape of its answers is open to learning. What is documented of a documented route's
 * answer is what the catalog requires of it.
 */
bool hpt_answer_is_guess(const hpt_route *route);

/* Whether the settings or the live document spell the fields of its body in another way. */
bool hpt_route_is_respelled(const hpt_route *route);

/*
 * The place (borrowed) of a required field that the live document declares as `declared`
 * (borrowed), and that the service has turned out to want as the catalog has it; or NULL.
 */
const char *hpt_route_misdeclared(const hpt_route *route, const char **declared);

/* Arguments (new) as the live document spells them. */
json_t *hpt_route_declared_arguments(const hpt_route *route, const json_t *arguments);

/* The place (new) at which a map of places has a part, also if only its holder has moved. */
char *hpt_live_place(const json_t *places, const char *place);

#endif
