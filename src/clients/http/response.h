/* A response as JSON. */
#ifndef HPT_CLIENTS_HTTP_RESPONSE_H
#define HPT_CLIENTS_HTTP_RESPONSE_H

#include "clients/http/transport.h"

#include <hippothesis/http.h>

/* As values, JSON can take 20 times the memory of its text. */
#define HPT_MAX_JSON_BYTES ((size_t)8 << 20)

/*
 * The response as rules see it (new): see hpt_send(). Beside "text" there may be "fault" (why it is
 * not the JSON that it claims to be), "beyond_us" (why legal JSON could not be held) or "binary".
 */
json_t *hpt_reply_json(const hpt_reply *reply);

/* A response without its headers (new), to show as observed. */
json_t *hpt_response_summary(const json_t *response);

/* The class of exception (new) that the body names first, such as "KeyError"; or NULL. */
json_t *hpt_reply_exception(const hpt_reply *reply);

/* The status or the fault, as text (new). */
char *hpt_reply_outcome(const hpt_reply *reply);

/* Whether it is a 2xx. hpt_succeeded() also asks how the task behind a 202 ended. */
bool hpt_is_2xx(int status);

/* Whether it is a 401 or a 403. */
bool hpt_is_denial(int status);

/* Whether it is a denial or a redirect, which may lead to a login page. */
bool hpt_turns_away(int status);

/* Whether it is a 429, or the 403 with a Retry-After that some rate limiters send in its place. */
bool hpt_reply_is_throttled(const hpt_reply *reply);

/* Whether a gateway sends it for a service that is away: 502 to 504, and a CDN's 521 to 523. */
bool hpt_is_unavailable(int status);

/* Whether a reply is that, with a Retry-After. */
bool hpt_reply_asks_for_pause(const hpt_reply *reply);

/* Whether it has such a status, or the connection was refused or dropped. */
bool hpt_reply_is_away(const hpt_reply *reply);

#endif
