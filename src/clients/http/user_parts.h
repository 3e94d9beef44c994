/* Where in a request a user's token or session goes. */
#ifndef HPT_CLIENTS_HTTP_USER_PARTS_H
#define HPT_CLIENTS_HTTP_USER_PARTS_H

#include "clients/http/auth_part.h"
#include "clients/http/user.h"

/*
 * Appends those of the user's parts that `parts` lacks. `credential` is as in hpt_request. The
 * operation (may be NULL) has a say only if the service has no document.
 */
void hpt_user_add_parts(hpt_user *user, const hpt_operation *operation, const char *credential,
                        GPtrArray *parts);

/* The same for these cookies, with the header that repeats one of them against CSRF. */
void hpt_user_add_cookies(const hpt_user *user, const json_t *cookies, const char *credential,
                          GPtrArray *parts);

/* The header (borrowed) that repeats a cookie against CSRF, or NULL for any other cookie. */
const char *hpt_user_csrf_header(const hpt_user *user, const char *cookie);

/* Whether -H or the settings' `headers` give the header that the token would go in. */
bool hpt_user_is_overridden(const hpt_user *user);

/* What to try (new) when the service refuses all that the logins give. */
char *hpt_user_advice(hpt_user *user);

#endif
