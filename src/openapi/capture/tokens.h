/* The cookies, tokens and passwords in a capture, so that none gets into what is made from it. */
#ifndef HPT_OPENAPI_CAPTURE_TOKENS_H
#define HPT_OPENAPI_CAPTURE_TOKENS_H

#include "openapi/capture/har.h"

typedef struct hpt_tokens hpt_tokens;

/* Finds them in every entry, also in those for other hosts. */
hpt_tokens *hpt_tokens_find(const GPtrArray *entries);
void hpt_tokens_free(hpt_tokens *tokens);

/* Whether a text holds what is or may be one, in any spelling, or looks as random as one does. */
bool hpt_tokens_may_be_in(const hpt_tokens *tokens, const char *text);

/* The same for the name of a field or a segment of a path, which a short one may equal by chance.
 */
bool hpt_tokens_are_in_name(const hpt_tokens *tokens, const char *name);

/* Whether a text is certainly one, and no ordinary word. */
bool hpt_tokens_have(const hpt_tokens *tokens, const char *text);

/* All such texts (borrowed), as the keys of an object. */
const json_t *hpt_tokens_certain(const hpt_tokens *tokens);

/* Whether a field or parameter of this name holds a secret when it has this text. */
bool hpt_is_named_as_secret(const char *name, const char *text);

/* Whether a request's header, in lower case, is one that browsers send and that proves nothing. */
bool hpt_is_browser_header(const char *name);

#endif
