/*
 * Who a program's requests go as: a base URL and credentials, all from the environment.
 *
 * An exchange's `credentials` are lines like "X-Key: $HIPPOTHESIS_HEADER_X_KEY", "Cookie: a=$..."
 * or "?key=$...". The line "login" stands for a session, and some exchange's `login` says how to
 * get it: by a GET of `csrf_from` and a POST of `body` to `path`, unless `cookie` or `token` is
 * set.
 */
#ifndef HPT_EXPORT_CALLERS_H
#define HPT_EXPORT_CALLERS_H

#include "export/script.h"

/* The one that a request goes as unless it says otherwise. */
#define HPT_USUAL_CALLER "user"

typedef struct hpt_credential {
    const char *in;            /* "header", "cookie" or "query" */
    const char *name, *prefix; /* without variables, the prefix is all of its value */
    const char *variables[2];  /* the first that is set; each may be NULL */
} hpt_credential;

typedef struct hpt_caller {
    const char *name, *url_variable;
    const char *headers_from; /* each variable that starts so is a header; "" for none */
    GArray *credentials;
    const json_t *login; /* or NULL */
    const json_t *key;   /* what tells it from others */
} hpt_caller;

/* A new array of hpt_caller, and the name of a request's caller, which is added if it is new. */
GArray *hpt_callers_new(void);
const char *hpt_caller_of(hpt_script *script, GArray *callers, const json_t *request);

/* A new array of the names of the variables that a program with these callers needs. */
json_t *hpt_callers_variables(const GArray *callers);

#endif
