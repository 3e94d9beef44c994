/* An HTTP Archive, as Chromium, Firefox and other recorders write one. */
#ifndef HPT_OPENAPI_CAPTURE_HAR_H
#define HPT_OPENAPI_CAPTURE_HAR_H

#include "openapi/capture/har_body.h"

/* One request and its response. No member is NULL. */
typedef struct hpt_har_entry {
    char *method;        /* in capitals */
    char *origin;        /* as hpt_origin_of() gives it */
    char *path;          /* escaped, as it was sent */
    char *url;           /* whole, with any credentials */
    char *resource_type; /* what the browser wanted, such as "fetch" or "image"; or "" */
    int status;          /* 0 if there was no response */
    json_t *query;       /* as hpt_har_pairs() gives it */
    json_t *cookies;     /* the values of those that were sent or set */

    /* By their names in lower case. A header that is repeated has a line for each value. */
    json_t *headers, *response_headers;
    hpt_har_body request, response;
} hpt_har_entry;

/*
 * Appends the HTTP entries of an archive to an array that frees them with hpt_har_entry_free(). It
 * may change `text`. An error quotes nothing of it.
 */
bool hpt_har_read(char *text, GPtrArray *entries, GError **error);
void hpt_har_entry_free(void *entry);

/* A header's value, or "". */
const char *hpt_har_header(const json_t *headers, const char *name);

/* The scheme, host and port (new) of a URL in one spelling, and its path (new). NULL if no HTTP. */
char *hpt_origin_of(const char *url, char **path);

#endif
