/* OAuth2's client credentials, password and refresh token grants (RFC 6749). */
#ifndef HPT_CLIENTS_HTTP_LOGIN_OAUTH2_H
#define HPT_CLIENTS_HTTP_LOGIN_OAUTH2_H

#include "clients/http/user.h"

/* The user's `renewing` is held. */
hpt_grant hpt_login_by_oauth2(hpt_user *user);

#endif
