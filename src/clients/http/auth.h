/* Credentials: those that the user gives, and which of them go with a request. */
#ifndef HPT_CLIENTS_HTTP_AUTH_H
#define HPT_CLIENTS_HTTP_AUTH_H

#include "clients/http/route.h"

/* A header, a cookie or a query parameter that carries a credential, or goes with each request. */
typedef struct hpt_auth_part {
    hpt_location in;
    char *name, *value;
    char *shell; /* stands for the value inside double quotes; NULL if the value is no secret */
} hpt_auth_part;

GPtrArray *hpt_auth_parts_new(void);
void hpt_auth_part_free(void *part);

/* A part (new) with copies of the strings. */
hpt_auth_part *hpt_auth_part_new(hpt_location in, const char *name, const char *value,
                                 const char *shell);

/* A header (new) of `prefix` and then the secret in a variable, which is hidden from now on. */
hpt_auth_part *hpt_auth_header_from(hpt_service *service, const char *name, const char *prefix,
                                    const char *variable);

/* Reads -H and the settings' `headers` into the service. */
bool hpt_auth_read_headers(hpt_service *service, GError **error);

/* Fills the security schemes of a document (may be NULL) from the settings' `security`. */
bool hpt_auth_read_security(hpt_service *service, const hpt_document *document, GError **error);

/* The parts (new) for a request, extra headers included. `credential` is as in hpt_request. */
GPtrArray *hpt_auth_parts(const hpt_route *route, const char *credential);

/* "Name: value" lines (new): for the parts, then for the request's own that they do not replace. */
GPtrArray *hpt_auth_header_lines(const GPtrArray *parts, const hpt_wire *wire);

/* Logs in, or looks for the credential. Returns why there is none (new), or NULL. */
char *hpt_auth_log_in(hpt_service *service, const hpt_login *login);

/* How many logins there have been. */
unsigned hpt_auth_login_count(hpt_service *service);

/* Logs in again, unless another worker has since `count`. False if there is no fresh session. */
bool hpt_auth_log_in_again(hpt_service *service, const hpt_login *login, unsigned count);

#endif
