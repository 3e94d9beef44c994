/* What a session has found and counted. Workers share it; read its fields once they are done. */
#ifndef HPT_ENGINE_RUN_RESULTS_H
#define HPT_ENGINE_RUN_RESULTS_H

#include "engine/run/sequence.h"
#include "util/macros.h"

/* Stands for the rule in a divergence that showed only as the run was torn down. */
#define HPT_TEAR_DOWN "tear_down"

/* A sequence whose last step diverged. */
typedef struct hpt_failure {
    hpt_sequence *sequence; /* NULL in a finding that took no steps: see hpt_finding_state() */
    /*
     * signature, check, operation, message; perhaps path, field, expected, observed and invariant;
     * and `requests`, the reproducers of the last step's writes and of its last request. No
     * secrets.
     */
    json_t *divergence;
    const char *expired_view; /* the view whose deadline it waited out, if any (interned) */
    bool was_hurried; /* and that deadline was cut short, so it counts only if it shows again */
} hpt_failure;

void hpt_failure_free(hpt_failure *failure); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_failure, hpt_failure_free)
hpt_failure *hpt_failure_copy(const hpt_failure *failure);
const char *hpt_failure_signature(const hpt_failure *failure);
bool hpt_failure_is(const hpt_failure *failure, hpt_check check);

/* Whether both divergences have this key, with one value. */
bool hpt_failures_agree_on(const hpt_failure *a, const hpt_failure *b, const char *key);

/* Whether `other` is the same bug: it has this signature, or is a race of these rules and more. */
bool hpt_failure_explains(const hpt_failure *failure, const hpt_failure *other);

/* Whether their signatures differ at most in the write that a variant blames for one field. */
bool hpt_failure_is_same_damage(const hpt_failure *a, const hpt_failure *b);

/* Whether it showed only as the run was torn down, so that its last step is like any other. */
bool hpt_failure_is_at_end(const hpt_failure *failure);

/* Whether it took a deadline or a timeout to show. */
bool hpt_failure_is_slow(const hpt_failure *failure);

typedef struct hpt_finding {
    hpt_failure *failure;
    int first_steps; /* before shrinking */
    uint64_t requests_to_find, shrink_requests, shrink_steps, shrink_runs;
    unsigned creations_to_find, shrink_creations;
    unsigned reproduced, attempts;
    char *trace; /* relative to the output folder; NULL if it was not saved */
} hpt_finding;

void hpt_finding_free(hpt_finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_finding, hpt_finding_free)

/* The questions of one cause: see questions.h. */
typedef struct hpt_asked {
    char *cause, *message;
    json_t *cases; /* subject to "subject: evidence" */
    json_t *accept, *reject;
    uint64_t count;       /* how often it was raised */
    hpt_failure *waiting; /* the shortest steps that raised it, until they are shrunk; or NULL */
    bool shrinking;
    hpt_finding *example; /* NULL until some steps were */
} hpt_asked;

typedef struct hpt_tally {
    char *operation;                  /* "METHOD /path" */
    char *service, *family, *skipped; /* each may be NULL */
    uint64_t requests, succeeded;
    int64_t microseconds, slowest;
    const hpt_entry *exerciser; /* if it has one, that alone decides its status */
} hpt_tally;

typedef struct hpt_results {
    GMutex lock;
    uint64_t requests;
    GPtrArray *tallies;     /* hpt_tally, in the order first met */
    GHashTable *by_name;    /* the same, by service and operation */
    GPtrArray *findings;    /* hpt_finding */
    GPtrArray *replaced;    /* the same: see hpt_results_withdraw(). Others may read them */
    GPtrArray *side_faults; /* hpt_failure: see side_faults.h */
    GPtrArray *questions;   /* hpt_asked */
    json_t *signatures;     /* every one met: null, or the signature that it is a symptom of */
    json_t *warnings;       /* message to count */
    json_t *diagnostics;    /* signature to divergence: the warnings that have one */
    json_t *occurrences;    /* signature to count */
    json_t *baseline;       /* muted signature to its first divergence, empty until then; or NULL */
    GPtrArray *mutes;       /* hpt_mute; or NULL. With them there is a baseline, if an empty one */
    json_t *matched;        /* as `baseline`, for the signatures that only a mute has matched */
    GPtrArray *muted_races; /* hpt_finding: those that shrank to a muted signature */
    json_t *resightings; /* of a symptom that may yet be a fault of its own: signature to count */
    json_t *leaks;       /* what could not be deleted */
    json_t *errors;      /* the tester's own troubles, such as a trace that could not be saved */
} hpt_results;

hpt_results *hpt_results_new(void);
void hpt_results_free(hpt_results *results);

/* The tally of an operation, made on first use. It lasts as long as the results. */
hpt_tally *hpt_results_tally(hpt_results *results, const char *service, const char *operation,
                             const char *family);
void hpt_results_count(hpt_results *results, hpt_tally *tally, bool succeeded,
                       int64_t microseconds);
void hpt_results_skip(hpt_results *results, hpt_tally *tally, const char *reason);
uint64_t hpt_results_requests(hpt_results *results);
bool hpt_results_have_findings(hpt_results *results);
bool hpt_results_have_leaks(hpt_results *results);

/* A new array of the findings' failures so far, which last as long as the results. */
GPtrArray *hpt_results_failures(hpt_results *results);

/* Takes a race that showed again and is muted. It is no finding, but explains as one does. */
void hpt_results_add_muted_race(hpt_results *results, hpt_finding *finding);

/* Whether a finding explains this failure. */
bool hpt_results_explain(hpt_results *results, const hpt_failure *failure);

/*
 * The finding (borrowed) that explains this failure, if it seldom or never showed again; or NULL.
 * It may have been a passing fault, with the signature of a steady one.
 */
const hpt_finding *hpt_results_unsteady(hpt_results *results, const hpt_failure *failure);

/* A finding (borrowed) that this failure explains, or NULL. */
const hpt_finding *hpt_results_explained_by(hpt_results *results, const hpt_failure *failure);

/* Takes a finding out, and its claim back. True for the first caller. */
bool hpt_results_withdraw(hpt_results *results, const hpt_finding *finding);

void hpt_results_add_finding(hpt_results *results, hpt_finding *finding);

void hpt_results_warn(hpt_results *results, const char *message);

/* Appends `item` (taken) to `leaks` or `errors`. */
void hpt_results_append(hpt_results *results, json_t *list, json_t *item);

/* Adds one to each count in `counts` that the array `names` names. */
void hpt_results_count_names(hpt_results *results, json_t *counts, const json_t *names);

#endif
