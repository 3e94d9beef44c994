/* What a write may have to carry that no draw can give: a current tag, and a key that is new. */
#ifndef HPT_RESOURCES_REQUESTS_PRECONDITIONS_H
#define HPT_RESOURCES_REQUESTS_PRECONDITIONS_H

#include "clients/http/client.h"
#include "resources/description/description.h"

/* Where a read's response usually has the tag of what it shows. */
#define HPT_TAG_IN_HEADER "/headers/etag"
#define HPT_TAG_IN_BODY "/body/etag"

/* The declaration of an operation's (or NULL's) header of this name, or NULL. */
const hpt_parameter *hpt_header_of(const hpt_operation *operation, const char *name);

/* The header for a part's idempotency key, by its declaration or its resource's settings; or "". */
const char *hpt_idempotency_header(const hpt_part *part);

/* That header (a new object), with a key that has never been sent. */
json_t *hpt_idempotency_key_for(const hpt_part *part);

/*
 * As hpt_client_call(). Unless the call has them in `headers`, it gets the current tag as If-Match
 * where that is required or a 428 asks for it, and a new idempotency key in place of a drawn one.
 */
json_t *hpt_send_write(hpt_target *target, const hpt_call *call);

#endif
