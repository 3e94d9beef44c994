/* One of the three services: its routes, and the way of a request through it. */
#ifndef HPT_SANDBOX_SERVICE_H
#define HPT_SANDBOX_SERVICE_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

#define HPT_SB_SERVICES 3

typedef struct hpt_sb_service hpt_sb_service;

/* Service number `which`, compiled from the catalog. It borrows the stack. */
hpt_sb_service *hpt_sb_service_new(size_t which, hpt_sb_stack *stack);
void hpt_sb_service_free(hpt_sb_service *service);

/* The document that it routes by (borrowed). Its `source` is the service's name. */
const hpt_document *hpt_sb_service_document(const hpt_sb_service *service);

/* Applies one of hpt_sandbox_options.validation to whichever services it concerns. */
bool hpt_sb_set_validation(hpt_sb_service *const services[HPT_SB_SERVICES], const char *setting,
                           GError **error);

/* Routing, weather, auth, validation, then the handler. Only one thread may use the stack. */
void hpt_sb_service_respond(hpt_sb_service *service, const hpt_sb_request *request,
                            hpt_sb_reply *reply);

#endif
