/* Telling which values in a service's traffic are secrets. */
#ifndef HPT_CLIENTS_HTTP_SECRETS_H
#define HPT_CLIENTS_HTTP_SECRETS_H

#include "clients/http/service.h"

/* Notes the fields that a document marks as secret. */
void hpt_secrets_declared(hpt_service *service, const hpt_document *document);

/* Keeps the secrets in a response's body out of traces and reports. */
void hpt_secrets_notice(hpt_target *target, const hpt_service *service, const json_t *body);

#endif
