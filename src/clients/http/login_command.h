/* Getting a token from a program that prints one. */
#ifndef HPT_CLIENTS_HTTP_LOGIN_COMMAND_H
#define HPT_CLIENTS_HTTP_LOGIN_COMMAND_H

#include "clients/http/user.h"

/* The user's `renewing` is held. */
hpt_grant hpt_login_by_command(hpt_user *user);

#endif
