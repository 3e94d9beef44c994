/* Ids that the server chose, as shell variables, so that a step's curl lines work a second time. */
#ifndef HPT_CLIENTS_HTTP_CAPTURES_H
#define HPT_CLIENTS_HTTP_CAPTURES_H

#include "util/json.h"

/* Marks the shell's own text inside a word. Neither character can be in a URL or a header. */
#define HPT_SHELL_OPEN "\x01"
#define HPT_SHELL_CLOSE "\x02"

typedef struct hpt_marked_request {
    const json_t *request; /* of reproducer.h */
    char *target, *body;   /* with marked variables for the ids of earlier responses; may be NULL */
    char *variable, *filter; /* for an id that a later request uses: the jq filter that finds it */
} hpt_marked_request;

/* A new array of those, for the requests without their repeats. */
GArray *hpt_with_captures(const json_t *requests);

#endif
