/* One request to a service that is not under test, such as a webhook. */
#ifndef HPT_CLIENTS_HTTP_NOTIFY_H
#define HPT_CLIENTS_HTTP_NOTIFY_H

#include "util/error.h"

typedef struct hpt_notice {
    const char *name; /* stands for the URL in errors, since that is a secret */
    const char *method, *url, *media_type, *body;
} hpt_notice;

/*
 * True on a 2xx. It sends none of the target's headers or certificates and follows no redirect.
 * After a 429 with a short Retry-After it waits, and tries again.
 */
bool hpt_notify(const hpt_notice *notice, GError **error);

#endif
