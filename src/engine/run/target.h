/* The inside of hpt_target, for the engine and the transport. */
#ifndef HPT_ENGINE_RUN_TARGET_H
#define HPT_ENGINE_RUN_TARGET_H

#include "engine/run/session.h"

/* What the calls of one run share. */
typedef struct hpt_scope {
    hpt_session *session;
    const hpt_machine *machine;
    void *system;            /* what set-up returned */
    struct hpt_child *child; /* where the system lives instead, if the machine is forked */

    /*
     * Two namespaces that differ in their last letter: names of instances become labels again in
     * observations, and strings that were drawn with HPT_NAMESPACE get it back.
     */
    char of_instances[sizeof HPT_NAMESPACE], of_arguments[sizeof HPT_NAMESPACE];
    bool named; /* one of them was handed out */

    hpt_phase phase; /* of its calls, except those that clean up */
    bool learning;   /* its requests test nothing, so they count for no operation */

    /* While shrinking, this view's deadline is cut to what its lag has been seen to need. */
    const char *hurried_view;

    GMutex lock; /* for the rest: the calls of a race run at the same time */
    json_t *names, *ids, *old_ids, *secrets;
    json_t *borrowed; /* the name that each leased instance has, to the one that the run gives it */
    json_t *drawn;    /* the arguments of its steps so far, as they were sent */
    uint64_t requests;
    bool in_flight; /* a write timed out, and may still land at any time */
} hpt_scope;

void hpt_scope_init(hpt_scope *scope, hpt_session *session, const hpt_machine *machine);
void hpt_scope_clear(hpt_scope *scope);

/* A value (new) with the run's namespace put in, taken out, or without any secret. */
json_t *hpt_scope_outbound(hpt_scope *scope, const json_t *args);
json_t *hpt_scope_inbound(hpt_scope *scope, const json_t *seen);
json_t *hpt_scope_redact(hpt_scope *scope, const json_t *value);

/* A value (new) without the secrets that this run came by; the session's are left in. */
json_t *hpt_scope_hide_own(hpt_scope *scope, const json_t *value);

struct hpt_target {
    hpt_scope *scope;
    bool cleaning_up;   /* carry on although the session was stopped */
    bool racing;        /* other calls of this run may be under way */
    bool as_other_user; /* its requests go with the second user's credentials */

    bool gave_up, left_out;
    bool wrote; /* a write was accepted */
    bool sent_a_write;
    hpt_verdict verdict;  /* the one that it gave up with */
    unsigned uncertain;   /* attempts at the write that may have happened */
    unsigned successes;   /* requests that succeeded */
    char *doubt;          /* see hpt_target_doubt() */
    hpt_refusal *refusal; /* see hpt_target_explain(); its secrets are still in it */
    const char *resource; /* see hpt_target_writes_to() */
    const char *service;  /* of the last write, or else of the last request */
    GArray *side_faults;  /* see side_faults.h; NULL until there is one */

    struct hpt_listener *listener; /* the transport tells it of each call; may be NULL */

    /* The last request, for the signature; and the writes before it too, for the reproducer. */
    hpt_tally *tally;
    int status;
    json_t *requests;
    bool last_was_write;

    hpt_journal *journal; /* borrowed: its step's; NULL if its requests are aside from the step */
    bool at_once;         /* another target sends for that step at the same time */
    json_t *recorded, *recorded_write; /* its last exchange in a journal, and its last write */

    const char *waiting_view, *expired_view;
    int64_t first_pause, waited;
    unsigned polls;
};

void hpt_target_clear(hpt_target *target);

/*
 * Every pause within a call. If the session is stopped or its time runs out first, the target gives
 * up as inconclusive, naming what was `awaited`, and this returns false.
 */
bool hpt_target_sleep(hpt_target *target, int64_t duration, const char *awaited);

/* Such a pause for a write to show, which an exported program makes too. */
bool hpt_target_let_settle(hpt_target *target, int64_t duration, const char *awaited);

/* A journal (new) for a step of this scope. */
hpt_journal *hpt_scope_journal(hpt_scope *scope, const hpt_rule *rule);

/* The test of hpt_target_sleep() without a pause, for a wait that is no sleep. */
bool hpt_target_may_wait(hpt_target *target, const char *awaited);

/* Tells the session of the latest wait, if it ended before its deadline. */
void hpt_target_end_wait(hpt_target *target);

/* A verdict's message (borrowed), or "". */
#define HPT_MESSAGE(verdict) hpt_json_text((verdict)->detail, "/message")

/* One request and its response, as the transport tells the engine of it. */
typedef struct hpt_exchange {
    hpt_tally *tally; /* NULL for housekeeping, such as a login */
    json_t *request;  /* borrowed; what the backend makes a reproducer of */
    int status;       /* 0 if there was no response */
    bool writes, succeeded;
    int64_t microseconds;
} hpt_exchange;
void hpt_target_note(hpt_target *target, const hpt_exchange *exchange);

/* Says why a divergence in this call would be no finding, but a reason to skip the rule. */
void hpt_target_doubt(hpt_target *target, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Says why this call was refused, in case its rule never succeeds. The first reason stands. With a
 * `response` (borrowed; may be NULL), the text is only what got it, as in "it needs a note, which".
 */
void hpt_target_explain(hpt_target *target, const json_t *response, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Names the resource whose settings bear on a refusal of the next request; NULL for none. */
void hpt_target_writes_to(hpt_target *target, const char *resource);

/* Lets a target that has given up go on. Returns the verdict that it gave up with (new). */
hpt_verdict hpt_target_resume(hpt_target *target);

/* As hpt_id(), but a label without an id does not make the target give up. */
json_t *hpt_target_bound(hpt_target *target, const char *label);

/* Makes this the operation and status of a divergence, whatever request was sent last. */
void hpt_target_blame(hpt_target *target, hpt_tally *tally, int status);

typedef struct hpt_aside {
    hpt_tally *tally;
    int status;
    json_t *requests;
    bool last_was_write;
} hpt_aside;

/* Requests between these two calls are no part of a divergence, unless the target gives up. */
hpt_aside hpt_aside_begin(hpt_target *target);
void hpt_aside_end(hpt_target *target, hpt_aside before);

/* Says that a write timed out: no later divergence in this run can be trusted. */
void hpt_target_in_flight(hpt_target *target);

/* Deletes what the calls in a scope created. */
void hpt_scope_clean_up(hpt_scope *scope);

/* A target in a namespace of its own, as if of another run. Freeing it deletes what it created. */
hpt_target *hpt_scratch_new(const hpt_target *target);
void hpt_scratch_free(hpt_target *scratch, hpt_target *target);

#endif
