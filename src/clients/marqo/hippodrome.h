/* Hippodrome's status page. */
#ifndef HPT_CLIENTS_MARQO_HIPPODROME_H
#define HPT_CLIENTS_MARQO_HIPPODROME_H

#include "clients/http/client.h"

#define HPT_HIPPODROME_VARIABLE "HIPPOTHESIS_STATUS_URL"

/* Waits until the page lists every service as running. The error names those that are not. */
bool hpt_hippodrome_wait(hpt_client *client, double seconds, GError **error);

#endif
