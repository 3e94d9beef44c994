/* The pieces of a request that carry its credentials. */
#ifndef HPT_CLIENTS_HTTP_AUTH_PART_H
#define HPT_CLIENTS_HTTP_AUTH_PART_H

#include "clients/http/service.h"

/* What a curl line has for a credential that is sent in place of the usual one. */
#define HPT_OTHER_CREDENTIAL "$HIPPOTHESIS_OTHER_CREDENTIAL"

/* A header, a cookie or a query parameter that carries a credential, or goes with each request. */
typedef struct hpt_auth_part {
    hpt_location in;
    char *name, *value;
    char *shell; /* stands for the value inside double quotes; NULL if the value is no secret */
} hpt_auth_part;

GPtrArray *hpt_auth_parts_new(void);
void hpt_auth_part_free(void *part); /* accepts NULL */

/* A part (new) with copies of the strings. */
hpt_auth_part *hpt_auth_part_new(hpt_location in, const char *name, const char *value,
                                 const char *shell);

/* A part (new) of `prefix` and a secret, which is hidden from now on. `variable` stands for it. */
hpt_auth_part *hpt_auth_secret_part(hpt_service *service, hpt_location in, const char *name,
                                    const char *prefix, const char *secret, const char *variable);

/* The same for a header whose secret is in that variable. */
hpt_auth_part *hpt_auth_header_from(hpt_service *service, const char *name, const char *prefix,
                                    const char *variable);

bool hpt_auth_is_cookie_header(const hpt_auth_part *part);

/* Whether one of the parts has this name, or is a Cookie header with a cookie of this name. */
bool hpt_auth_has(const GPtrArray *parts, hpt_location in, const char *name);

#endif
