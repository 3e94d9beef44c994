/*
 * A transcript is what one deployment answered in one run, step by step. It holds no base URL, no
 * namespace and none of other people's rows, so two of them can be held against each other.
 */
#ifndef HPT_MACHINES_COMPARE_TRANSCRIPT_H
#define HPT_MACHINES_COMPARE_TRANSCRIPT_H

#include "clients/http/route.h"

/* What stands for a deployment's scheme, host and port. */
#define HPT_ORIGIN "{url}"

/* One request and its response. A walk through a list's pages is one, with all the items. */
typedef struct hpt_recorded {
    const char *operation; /* "METHOD /path" (interned) */
    json_t *request;       /* path, query, body, and of its headers the conditions */
    json_t *response;      /* status, headers, body */
    json_t *control;       /* what the same read got once the run was cleaned up; or NULL */
    bool as_other_user, writes;
    bool is_shared;            /* it reads at a path that names nothing of the run's */
    bool names_others;         /* its path has only ids that may be somebody else's */
    bool is_list, may_be_cut;  /* the latter: there may be pages that were not read */
    json_int_t others, length; /* a list's items: those that were taken out, and all */
    json_int_t page_length;    /* of its first page */

    /* Not in a transcript that was read from a trace. */
    hpt_route *route;
    json_t *arguments;    /* as they were sent */
    json_t *more_headers; /* a set: the names of those that are not compared */
} hpt_recorded;

void hpt_recorded_free(void *recorded);

typedef struct hpt_recorded_step {
    const char *rule;     /* interned; NULL if the step was left out */
    GPtrArray *exchanges; /* hpt_recorded */
    json_t *fault;        /* the detail of the model's objection, with `operation`; or NULL */
    bool makes, is_leased;
    bool is_unsure;      /* a write may have happened twice or not at all, or the step broke off */
    bool was_waited_out; /* the model waited for a value, for as long as any lag is allowed */

    /* Not in a transcript that was read from a trace. They are as in hpt_target. */
    json_t *requests;
    hpt_tally *tally;
} hpt_recorded_step;

typedef struct hpt_transcript {
    GArray *steps;   /* hpt_recorded_step */
    json_t *ids;     /* of what the run made, by a name such as book1 that each side gives it */
    json_t *secrets; /* as in hpt_scope */
    double began;    /* seconds since 1970 */
} hpt_transcript;

hpt_transcript *hpt_transcript_new(void);
void hpt_transcript_free(hpt_transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_transcript, hpt_transcript_free)

/* Step `at`, which is blank if it is added by this. It stays valid until a later one is added. */
hpt_recorded_step *hpt_transcript_step(hpt_transcript *transcript, int at);
void hpt_recorded_step_clear(void *step);

#define HPT_STEP_AT(transcript, at) (&g_array_index((transcript)->steps, hpt_recorded_step, at))

/* Goes through the exchanges of a step. */
#define HPT_EACH_RECORDED(step, each)                                                  \
    for (guint each##_at = 0; (step)->exchanges && each##_at < (step)->exchanges->len; \
         each##_at++)                                                                  \
        for (hpt_recorded * (each) = (step)->exchanges->pdata[each##_at]; (each); (each) = NULL)

/* Its first `steps` as a trace carries them (new), and the transcript (new) in such a value. */
json_t *hpt_transcript_export(const hpt_transcript *transcript, int steps);
hpt_transcript *hpt_transcript_import(const json_t *saved, GError **error);

#endif
