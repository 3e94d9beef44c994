/* Django's session login: a CSRF cookie first, then a sign-in that rotates it. */
#ifndef HPT_CLIENTS_MARQO_LOGIN_H
#define HPT_CLIENTS_MARQO_LOGIN_H

#include "clients/http/service.h"

/* Whether there is an e-mail address and a password, and no ready session to use instead. */
bool hpt_login_possible(const hpt_service *service);

/* Starts a session, or takes the ready one. Returns why it could not (new), or NULL. */
char *hpt_login(hpt_service *service);

/* How many logins there have been: tells one session from the next. */
unsigned hpt_login_count(hpt_service *service);

/* Logs in again, unless another worker has since `count`. False if there is no fresh session. */
bool hpt_login_again(hpt_service *service, unsigned count);

/* The session as the parts of auth.h (new). */
json_t *hpt_login_parts(hpt_service *service);

/* Shell commands (new) that set the variables which those parts name. */
char *hpt_login_commands(hpt_service *service);

#endif
