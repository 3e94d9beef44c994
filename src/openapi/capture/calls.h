/* The entries of a capture that are calls to one API. */
#ifndef HPT_OPENAPI_CAPTURE_CALLS_H
#define HPT_OPENAPI_CAPTURE_CALLS_H

#include "openapi/capture/har.h"

typedef struct hpt_api_call {
    const hpt_har_entry *entry;
    GStrv segments; /* of its path below the base URL, unescaped */
    guint count;    /* of those */
    char *ending;   /* what follows the last of them: "", "/", ".json" or a verb such as ":undo" */

    /* Set by templates.h. */
    char *path;         /* its template; NULL if it has none */
    json_t *parameters; /* an array: for each path parameter, what it describes there */
    const char *id;     /* the segment that the last of those stands for, or NULL */
    json_t *sets;       /* set by intents.h */
} hpt_api_call;

/* Whether an entry is a call, and no page, asset, preflight, redirect or request with no response.
 */
bool hpt_entry_is_call(const hpt_har_entry *entry);

/* What follows the base URL in an entry's path (borrowed), or NULL if it is not under that. */
const char *hpt_entry_below(const hpt_har_entry *entry, const char *origin, const char *base_path);

/*
 * A new array of the calls under a base URL, in order. Those that cannot be described are added to
 * `left_out` as reason -> their number.
 */
GPtrArray *hpt_calls_under(const GPtrArray *entries, const char *base_url, json_t *left_out);

bool hpt_call_succeeded(const hpt_api_call *call);

/* Whether its response shows that the service has its route. */
bool hpt_call_was_routed(const hpt_api_call *call);

/* Whether it has one of these methods, as in "put patch". */
bool hpt_call_is(const hpt_api_call *call, const char *methods);

#endif
