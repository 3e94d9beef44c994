/*
 * HTTP for a rule's call function. The base URL, credentials, time limits, retries and cleanup come
 * from hpt_main()'s command line; docs/requests.md says how they work.
 */
#ifndef HIPPOTHESIS_HTTP_H
#define HIPPOTHESIS_HTTP_H

#include <hippothesis/target.h>

/* How to delete what a request creates. It goes into the ledger before the request is sent. */
typedef struct hpt_undo {
    const char *operation; /* NULL if the request creates nothing that outlives its parent */
    json_t *params, *body; /* taken */

    /* Only where the server chooses the id: */
    const char *id_param; /* the parameter of `operation` that takes it */
    const char *id_at;    /* a JSON pointer to it, in the response's body and in a listed item */
    const char *list;    /* an operation that lists such instances, for when the response is lost */
    const char *name_at; /* a JSON pointer to the part of a listed item that we chose, */
    const char *name;    /* and its value */
} hpt_undo;

typedef struct hpt_request {
    const char *operation; /* "POST /indexes/{uid}/documents", or an id of the built-in catalog */
    json_t *params;        /* taken; each goes where it is declared, and otherwise in the query */
    json_t *body;          /* taken; sent as it is declared, and otherwise as JSON */
    hpt_undo undo;
    const char *credential; /* a key or token to send in place of the usual one; "" sends none */

    json_t *headers; /* taken; by name. A Content-Type among them says how to send the body */
    json_t *query;   /* taken; by name, whatever a parameter of that name is declared as */
    json_t *form;    /* taken; in place of `body`: fields that are sent as a form */
    bool other_user; /* it goes, and is undone, as the user of --other-user */
} hpt_request;

/*
 * Sends a request, and returns the response (new) as {"status": 200, "headers": {lower-case name:
 * value}, "body": JSON}. A body that is not JSON is under "text" instead. A stream that was
 * still open when the time to read it ended has "open": true, and the events or lines that came.
 *
 * It waits out a 429 or a restart, and sends again after a 5xx or a lost response. If the fault
 * persists, the service is missing or the operation is excluded, it gives up for the step (see
 * hpt_give_up()) and returns NULL.
 */
HPT_API json_t *hpt_send(hpt_target *target, hpt_request request);

/* hpt_send(), for a request with nothing to undo. */
HPT_API json_t *hpt_http(hpt_target *target, const char *operation, json_t *params, json_t *body);

/* A response's status; 0 for NULL. */
HPT_API int hpt_status(const json_t *response);

/*
 * Passes if the response has this status, as a refusal if that is 400 or more. Otherwise fails with
 * the message, and shows the body. NULL, the observation of a write of unknown outcome, passes.
 */
HPT_API hpt_verdict hpt_expect_status(const json_t *response, int status, const char *format, ...)
    HPT_PRINTF(3, 4);

#endif
