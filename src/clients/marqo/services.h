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

/* What is drawn for an image. It is sent only where the settings give no other. */
#define HPT_NO_IMAGE "https://img.invalid/a.png"

/* The image (borrowed) that documents point at. A real stack must be able to fetch it. */
const char *hpt_image_url(const hpt_client *client);

#endif
