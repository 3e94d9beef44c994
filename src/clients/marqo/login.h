/* Django's session login: a CSRF cookie first, then a sign-in that rotates it. */
#ifndef HPT_CLIENTS_MARQO_LOGIN_H
#define HPT_CLIENTS_MARQO_LOGIN_H

#include "clients/http/kind.h"

extern const hpt_login hpt_django_login;
extern const hpt_key hpt_django_login_keys[];

#endif
