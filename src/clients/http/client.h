/* The HTTP client: the way from an operation and its arguments to a response. */
#ifndef HPT_CLIENTS_HTTP_CLIENT_H
#define HPT_CLIENTS_HTTP_CLIENT_H

#include "clients/http/call.h"
#include "clients/http/readiness.h"
#include "clients/http/response.h"

/* Checks the settings and reads the files that they name. Only a --spec URL makes it send. */
hpt_client *hpt_client_new(hpt_session *session, const hpt_settings *settings, GError **error);
void hpt_client_free(hpt_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_client, hpt_client_free)

#endif
