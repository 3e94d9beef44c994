/* The bodies and the query of an entry in an HTTP Archive, as JSON values. */
#ifndef HPT_OPENAPI_CAPTURE_HAR_BODY_H
#define HPT_OPENAPI_CAPTURE_HAR_BODY_H

#include "util/json.h"

typedef struct hpt_har_body {
    char *media_type; /* in lower case and without parameters; "" if there is no body */
    json_t *value;    /* its JSON, or a form's fields; NULL if it is neither, or was not saved */
} hpt_har_body;

/*
 * From an entry's `postData` and `content` (each may be NULL) and its Content-Type. The fields of a
 * form are as hpt_har_pairs() gives them, with an empty object for a file.
 */
hpt_har_body hpt_har_request_body(const json_t *post_data, const char *content_type);
hpt_har_body hpt_har_response_body(const json_t *content, const char *content_type);
void hpt_har_body_clear(hpt_har_body *body);

/* A new object for a=1&b=2&b=3: a text by each name, or an array of them where it is repeated. */
json_t *hpt_har_pairs(const char *text);

#endif
