/* A request to where the settings say that one logs in. */
#ifndef HPT_CLIENTS_HTTP_LOGIN_REQUEST_H
#define HPT_CLIENTS_HTTP_LOGIN_REQUEST_H

#include "clients/http/auth_part.h"
#include "clients/http/user.h"

/* Everything is borrowed. */
typedef struct hpt_login_request {
    const char *method, *url;
    const json_t *body;         /* or NULL */
    const hpt_content *content; /* how to write it; NULL is JSON */
    GPtrArray *parts;           /* those of -H are added, if the URL is the service's own */
} hpt_login_request;

extern const hpt_content hpt_login_form;

/* It is counted and retried, and follows no redirect. */
hpt_reply hpt_login_send(hpt_user *user, const hpt_login_request *request);

/* A reply's body (new) if it is JSON, whatever its media type; or NULL. */
json_t *hpt_login_body(const hpt_reply *reply);

/* The failure for a reply that is no success. Of its body it quotes only a named error. */
hpt_grant hpt_login_refused(hpt_user *user, const hpt_login_request *request,
                            const hpt_reply *reply);

#endif
