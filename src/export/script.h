/*
 * A trace on its way to being a program: its requests in order, the instances that they make, and
 * the values that one response hands to a later request. The script owns all that it points to.
 */
#ifndef HPT_EXPORT_SCRIPT_H
#define HPT_EXPORT_SCRIPT_H

#include "export/evidence.h"
#include "util/json.h"

/* An expression in both languages, and what it comes to with the recorded responses. */
typedef struct hpt_term {
    const char *jq, *python;
    const json_t *value; /* NULL where a response has nothing */
    int looseness;       /* 0, or from 1 for ==, `and` and `or`, which may need parentheses */
} hpt_term;

typedef struct hpt_traced {
    int place;        /* among the script's */
    const char *name; /* of its response, in the program */
    const json_t *exchange, *step;
    size_t step_at;
    const char *method, *path;
    int status;
    int branch;   /* from 1 if it is sent at the same time as others */
    bool in_race; /* of steps, and not within one step */
    bool writes, is_aside, is_walk, is_polled;
    json_t *response; /* as a program sees it: status, ok, headers, body, text and items */
    GArray *places;   /* see places.h; NULL until they are asked for */

    bool is_needed;       /* a term looks at it */
    bool is_inspected;    /* the point does */
    bool status_is_point; /* so that a success and a refusal will both do, */
    bool may_fail;        /* and a 5xx or no response at all, */
    bool may_be_denied;   /* and a 401 or a 403 */
} hpt_traced;

typedef struct hpt_variable {
    const char *name;
    const hpt_term *term; /* NULL if the program's own part sets it */
    const json_t *value;
    const hpt_traced *source; /* after which it is known; NULL if from the start */
    bool is_plain;            /* letters and digits, which need no escaping */
    bool is_ours;             /* it names something that the program made */
    bool must_be_new;         /* the response must have the program's namespace too */
    bool is_needed;
} hpt_variable;

typedef struct hpt_made {
    const char *label, *resource; /* the second may be "" */
    const json_t *id;             /* NULL if the server gave none */
    const json_t *undo, *unlock;  /* each may be NULL */
    const char *id_at;            /* NULL if the client chose the id */
    hpt_traced *by;
    hpt_variable *variable; /* for an id that the server chose, once that is asked for */
} hpt_made;

typedef struct hpt_script {
    const json_t *trace, *divergence;
    hpt_evidence evidence;
    GPtrArray *requests, *instances, *variables;
    size_t last_from; /* the first request of the last step, or of the race that ends the trace */
    json_t *presets;  /* the values that the user gave, by their variables */
    const char *mark; /* a word that the trace lacks: see template.h */
    GPtrArray *owned;
    json_t *values;
} hpt_script;

/* Checks a trace's exchanges, and reads them. The trace is borrowed. */
hpt_script *hpt_script_new(const json_t *trace, hpt_evidence evidence, GError **error);
void hpt_script_free(hpt_script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_script, hpt_script_free)

/* Each hands something to the script, and returns it. The first is freed with g_free(). */
void *hpt_script_own(hpt_script *script, void *memory);
json_t *hpt_script_keep(hpt_script *script, json_t *value);
const char *hpt_script_printf(hpt_script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare `each` */
#define HPT_EACH_OF(type, array, from, each)                                \
    for (type *each = NULL, **each##_at = (type **)(array)->pdata + (from); \
         each##_at < (type **)(array)->pdata + (array)->len && (each = *each##_at); each##_at++)
#define HPT_EACH_SENT(script, each) HPT_EACH_OF(hpt_traced, (script)->requests, 0, each)
#define HPT_EACH_LAST_SENT(script, each) \
    HPT_EACH_OF(hpt_traced, (script)->requests, (script)->last_from, each)
#define HPT_EACH_MADE(script, each) HPT_EACH_OF(hpt_made, (script)->instances, 0, each)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The request at a place; NULL past either end. */
hpt_traced *hpt_script_at(const hpt_script *script, int place);

/* Whether a request's `user` is this one; "" is the usual one. */
bool hpt_sent_by(const hpt_traced *request, const char *user);

/* A path (borrowed from the script) without its query. */
const char *hpt_without_query(hpt_script *script, const char *path);

#endif
