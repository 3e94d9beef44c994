/* Marqo Cloud's three services, as the HTTP client is told of them. */
#ifndef HPT_CLIENTS_MARQO_SERVICES_H
#define HPT_CLIENTS_MARQO_SERVICES_H

#include "clients/http/service.h"

/* It ends with a NULL name. */
extern const hpt_service_kind hpt_marqo_services[];

/* Seconds by view (new), from how long the services' pages say that their work can take. */
json_t *hpt_marqo_deadlines(void);

/* HIPPOTHESIS_SYSTEM_ACCOUNT_ID and HIPPOTHESIS_INDEX_NAME, as presets that are required. */
const char *hpt_account_id(hpt_target *target);
const char *hpt_existing_index(hpt_target *target);

#endif
