/* Reading what --spec and the settings' `spec` name: a document, browser captures, or both. */
#ifndef HPT_CLIENTS_HTTP_SPECS_H
#define HPT_CLIENTS_HTTP_SPECS_H

#include "clients/http/service.h"

/* The files and URLs (new) under a section's `spec`, which is one or a list; NULL if it has none.
 */
GStrv hpt_specs_in(const json_t *section);

/* The base URL (borrowed) of one of the program's own services, or NULL. */
const char *hpt_kind_url(const hpt_settings *settings, const hpt_service_kind *kind, bool is_local);

/* Whether the settings' `spec` are all captures, and have calls to one of these services. */
bool hpt_specs_are_of_kinds(const hpt_settings *settings, const hpt_service_kind *kinds);

/*
 * Sets the document of the API, or the live one of another service. Of several documents the last
 * counts, and captures add to it. A live document at a URL is left for hpt_specs_fetch().
 */
bool hpt_specs_load(hpt_service *service, hpt_fetch fetch, GError **error);

/*
 * Reads the live document from the URL that the settings name, or else from where the service's
 * framework serves one. Only the first must be there.
 */
bool hpt_specs_fetch(hpt_service *service, hpt_fetch fetch, GError **error);

#endif
