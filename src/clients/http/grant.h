/* What one login gave: a token, or the cookies of a session, or why it gave nothing. */
#ifndef HPT_CLIENTS_HTTP_GRANT_H
#define HPT_CLIENTS_HTTP_GRANT_H

#include "clients/http/transport.h"
#include "engine/run/session.h"

/* What stands for a token in all output. */
#define HPT_TOKEN_VARIABLE "$HIPPOTHESIS_TOKEN"

typedef struct hpt_grant {
    char *token;         /* NULL for a session */
    char *scheme;        /* the word that came before the token, or NULL */
    char *refresh_token; /* or NULL */
    json_t *cookies;     /* of a session, by name; else NULL */
    double seconds;      /* how long it lasts; 0 if that is unknown */

    char *failure;     /* NULL if the login worked */
    bool is_temporary; /* the failure is that of a server which is away or busy */
} hpt_grant;

void hpt_grant_clear(hpt_grant *grant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_grant, hpt_grant_clear)

hpt_grant hpt_grant_failure(const char *format, ...) G_GNUC_PRINTF(1, 2);

/*
 * The grant of "TOKEN" or "Scheme TOKEN", whose secrets are hidden from now on. `beside` (may be
 * NULL) is the object that held it, with its `expires_in` and `refresh_token`. `source` names where
 * it came from, for a failure.
 */
hpt_grant hpt_grant_of_token(hpt_session *session, const char *text, const json_t *beside,
                             const char *source);

/* The cookies (new) that a reply sets, by name. One that it deletes is left out. */
json_t *hpt_reply_new_cookies(const hpt_reply *reply);

#endif
