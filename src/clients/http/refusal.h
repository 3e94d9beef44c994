/* A refusal in the server's own words, and what a user can do about it. */
#ifndef HPT_CLIENTS_HTTP_REFUSAL_H
#define HPT_CLIENTS_HTTP_REFUSAL_H

#include "clients/http/service.h"

/* The backend's `explain`, whose data is the client. */
char *hpt_refusal_explain(void *client, const hpt_refusal *refusal, char **fix);

#endif
