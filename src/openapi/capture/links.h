/* Creates whose instance is then read at another path, as /orgs/{org}/teams and /teams/{id}. */
#ifndef HPT_OPENAPI_CAPTURE_LINKS_H
#define HPT_OPENAPI_CAPTURE_LINKS_H

#include "openapi/capture/calls.h"

/* Gives the 201 of each such create in `paths` an OpenAPI link to that read. */
void hpt_link_creates(const GPtrArray *calls, json_t *paths);

#endif
