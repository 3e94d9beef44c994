/* Which names a secret goes by: those that a document marks, and those that sound like one. */
#ifndef HPT_CLIENTS_HTTP_SECRET_FIELDS_H
#define HPT_CLIENTS_HTTP_SECRET_FIELDS_H

#include "clients/http/service.h"

typedef enum hpt_secrecy {
    HPT_SECRECY_NONE = 1,
    HPT_SECRECY_IF_LONG, /* "key" is as often the key of a map */
    HPT_SECRECY_ALWAYS,
} hpt_secrecy;

/* Notes the fields that a document (may be NULL) marks, once. The service's lock is held. */
void hpt_secret_fields_read(hpt_service *service, const hpt_document *document);

/* Of a response's whole body, which has no name. */
hpt_secrecy hpt_secrecy_of_body(const hpt_operation *operation, int status);

/* Of a field or header, inside one of secrecy `outer`. The service's lock is held. */
hpt_secrecy hpt_secrecy_of(hpt_service *service, const char *name, hpt_secrecy outer);

#endif
