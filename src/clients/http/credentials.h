/* Reading the credentials that the user gives: -H, and the settings' `headers` and `security`. */
#ifndef HPT_CLIENTS_HTTP_CREDENTIALS_H
#define HPT_CLIENTS_HTTP_CREDENTIALS_H

#include "clients/http/service.h"

/* Reads -H and the settings' `headers` into the service. */
bool hpt_auth_read_headers(hpt_service *service, GError **error);

/* The same for any user: "Name: value" lines, then the `headers` of a section (may be NULL). */
bool hpt_auth_read_headers_into(hpt_service *service, GPtrArray *headers, char **given,
                                const json_t *section, GError **error);

/* Fills the security schemes of a document (may be NULL) from the settings' `security`. */
bool hpt_auth_read_security(hpt_service *service, const hpt_document *document, GError **error);

#endif
