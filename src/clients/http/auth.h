/*
 * Credentials. Each is sent as a list of parts: {"in": "header", "query" or "cookie", "name",
 * "value", "shell"}, where "shell" stands for the value inside double quotes, and holds no secret.
 */
#ifndef HPT_CLIENTS_HTTP_AUTH_H
#define HPT_CLIENTS_HTTP_AUTH_H

#include "clients/http/service.h"

/* Reads -H and the settings' `headers` into the service. */
bool hpt_auth_read_headers(hpt_service *service, GError **error);

/* Fills the security schemes of a document (may be NULL) from the settings' `security`. */
bool hpt_auth_read_security(hpt_service *service, const hpt_document *document, GError **error);

/* The parts (new) for a request, extra headers included. `operation` and `credential` may be NULL.
 */
json_t *hpt_auth_parts(hpt_service *service, const hpt_operation *operation, hpt_scheme scheme,
                       const char *credential);

/* Appends "Name: value" lines: for the parts, then for those of `own` that they do not replace. */
void hpt_auth_add_headers(const json_t *parts, const json_t *own, GPtrArray *lines);

/* Looks for a credential and tries it on a harmless read. Returns why it is no use (new), or NULL.
 */
char *hpt_auth_try(hpt_service *service, hpt_scheme scheme);

/* Keeps the secrets in a response's body out of traces and reports. */
void hpt_auth_notice_secrets(hpt_target *target, const hpt_service *service, const json_t *body);

#endif
