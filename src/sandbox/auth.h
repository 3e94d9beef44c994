/* Credentials: API keys with scopes, the admin token, and Django's sessions. */
#ifndef HPT_SANDBOX_AUTH_H
#define HPT_SANDBOX_AUTH_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

/* Checks the credential that an operation declares, or refuses the call with 401 or 403. */
bool hpt_sb_authorise(hpt_sb_call *call, const hpt_operation *operation, unsigned needs);

/* Sets a fresh `csrftoken` cookie, or the session's own if the call has one. */
void hpt_sb_offer_csrf_token(hpt_sb_call *call);

/* Checks that the X-CSRFToken header repeats the cookie, or refuses the call. */
bool hpt_sb_check_csrf_token(hpt_sb_call *call);

/* Sets the cookies of a new session. */
void hpt_sb_start_session(hpt_sb_call *call);

#endif
