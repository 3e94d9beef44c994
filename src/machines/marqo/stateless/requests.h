/*
 * What Marqo demands of a request beyond the catalog's schemas, and what must not be asked of it.
 * It is put in when a request is sent, so that it holds for a saved trace too.
 */
#ifndef HPT_MACHINES_MARQO_STATELESS_REQUESTS_H
#define HPT_MACHINES_MARQO_STATELESS_REQUESTS_H

#include "clients/http/client.h"

/* The column of --values that has images. */
#define HPT_IMAGE_COLUMN "variantimageurl"

/* The place of the images that an operation has the service fetch, or NULL. */
const char *hpt_image_place(const char *id);

/* Completes an operation's arguments. `hpt_image_url()` replaces each image that is made up. */
void hpt_complete_request(const hpt_client *client, const char *id, json_t *arguments);

/* The arguments (new) with that image in the documents that a negative test has added since. */
json_t *hpt_with_images(const hpt_client *client, const char *id, const json_t *arguments);

/* Whether a change at this pointer could make the operation ask for more than the smallest size. */
bool hpt_bears_on_size(const char *id, const char *pointer);

/* Whether the arguments state the smallest size in full, or the operation takes no size. */
bool hpt_states_smallest(const char *id, const json_t *arguments);

/* A value as a query parameter holds it (new). */
json_t *hpt_base64_of(const json_t *value);

#endif
