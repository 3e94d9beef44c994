/* From a live service's answer to the catalog's shape and words, learning what that takes. */
#ifndef HPT_CLIENTS_HTTP_ANSWERS_H
#define HPT_CLIENTS_HTTP_ANSWERS_H

#include "clients/http/route.h"

/*
 * The response (new) as the catalog has it. If it differs, the original is under "live". `stray` is
 * set to the place (new) of a part that an earlier answer, or the settings, had elsewhere.
 */
json_t *hpt_route_response(hpt_route *route, const json_t *response, char **stray);

/*
 * Such a response (new) as it is to be held against the live document: as it came, unless that fits
 * only with some of the translation, since a proxy changes what the document describes.
 */
json_t *hpt_route_declared_response(const hpt_route *route, const json_t *response);

#endif
