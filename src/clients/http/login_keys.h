/* The form of the settings' `auth`, as docs/logins.md describes it. */
#ifndef HPT_CLIENTS_HTTP_LOGIN_KEYS_H
#define HPT_CLIENTS_HTTP_LOGIN_KEYS_H

#include "util/json.h"

/* Refuses keys that are unknown, mistyped or at odds. Values that may hold variables are left. */
bool hpt_login_keys_check(const json_t *auth, GError **error);

#endif
