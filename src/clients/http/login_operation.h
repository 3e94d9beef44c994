/* Logging in by a request of the service's own, for a token or a session. */
#ifndef HPT_CLIENTS_HTTP_LOGIN_OPERATION_H
#define HPT_CLIENTS_HTTP_LOGIN_OPERATION_H

#include "clients/http/user.h"

/* The user's `renewing` is held. */
hpt_grant hpt_login_by_operation(hpt_user *user);

#endif
