/* What a write may have to carry that no draw can give: a current tag, and a key that is new. */
#ifndef HPT_RESOURCES_REQUESTS_PRECONDITIONS_H
#define HPT_RESOURCES_REQUESTS_PRECONDITIONS_H

#include "clients/http/client.h"
#include "resources/description/inputs.h"

/* Where a read's response usually has the tag of what it shows. */
#define HPT_TAG_IN_HEADER "/headers/etag"
#define HPT_TAG_IN_BODY "/body/etag"

/* The declaration of an operation's (or NULL's) header of this name, or NULL. */
const hpt_parameter *hpt_header_of(const hpt_operation *operation, const char *name);

/* The header for a part's idempotency key, by its declaration or its resource's settings; or "". */
const char *hpt_idempotency_header(const hpt_part *part);

/* That header (a new object), with a key that has never been sent. */
json_t *hpt_idempotency_key_for(const hpt_part *part);

/* Whether a field or a query parameter is such a key. The resource may be NULL. */
bool hpt_is_idempotency_key(const hpt_resource *resource, const char *name);

/* The one that a part has; its place is NULL if there is none. */
hpt_input hpt_idempotency_input(const hpt_part *part);

/* Gives it a key that has never been sent: always, or only in place of a drawn one. */
void hpt_put_new_key(const hpt_part *part, json_t *arguments, bool only_if_drawn);

/*
 * As hpt_client_call(). Unless the call has them in `headers`, it gets the current tag as If-Match
 * where that is required or a 428 asks for it, and a new idempotency key in place of a drawn one.
 */
json_t *hpt_send_write(hpt_target *target, const hpt_call *call);

#endif
