/* A client whose network is a list of responses, on a clock that does not wait. */
#ifndef HPT_TESTS_CLIENTS_SCRIPT_H
#define HPT_TESTS_CLIENTS_SCRIPT_H

#include "clients/http/client.h"
#include "support/clock.h"
#include "support/test.h"

#define SCRIPT_URL "http://api.invalid/v1"

typedef struct script {
    hpt_session *session;
    hpt_client *client;
    hpt_scope scope;
    hpt_target target;
    json_t *file; /* settings that it owns, or NULL */
    json_t *responses;
    json_t *sent; /* "METHOD URL BODY" for each request */
    GPtrArray *last_headers;
} script;

/*
 * A response is a status, [status, body], [status, body, headers], "drop", "timeout" or "refused".
 * The last one repeats.
 */
script *script_new(hpt_settings settings, const char *responses);
void script_free(script *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(script, script_free)

/* Gives the API a document, of these members, and a settings file (may be NULL).
 */
void script_describe(script *self, const char *members, const char *file);

/* A script for SCRIPT_API with the settings' `auth`, and a document of these members (or NULL). */
script *script_with_auth(const char *auth, const char *members, const char *responses);

/*
 * A script for the Marqo services, all at SCRIPT_URL, that needs no response for meeting them.
 * `file` is the settings, and `paths` those of admin_lambda's live document; either may be NULL.
 */
script *script_for_marqo(const char *file, const char *paths, const char *responses);

/* The header lines (new) of the latest request, with "|" between them. */
char *script_headers(const script *self);

/* The status of one call, or 0 if it gave up. The target is as new before it. */
int script_call(script *self, const char *operation, const char *arguments);

/* The settings for one API at SCRIPT_URL. */
#define SCRIPT_API ((hpt_settings){.url = SCRIPT_URL})

#endif
