/*
 * The shrinker keeps the simplest failure seen so far, the best, and tries candidates made from it.
 * Requests are the cost, so it runs a candidate only if that could teach it something.
 */
#ifndef HPT_ENGINE_SHRINK_SHRINKER_H
#define HPT_ENGINE_SHRINK_SHRINKER_H

#include "engine/choices/choices.h"
#include "engine/run/fresh_values.h"

typedef struct hpt_shrinker hpt_shrinker;
struct hpt_shrinker {
    hpt_session *session;
    hpt_finding *finding; /* borrowed: the best, and what shrinking has cost */
    GQueue *others;       /* borrowed: gets the failures with other signatures */
    void (*improved)(hpt_shrinker *shrinker);

    unsigned tries;    /* how many runs must miss before a candidate is given up */
    bool hurried;      /* waits for the view that the best waited out are cut short */
    bool flaky;        /* the same steps were seen to fail and to pass */
    bool settled;      /* the passes have been through once, so most of what is left is needed */
    bool showed_again; /* in a run of this shrinker */
    unsigned gains;    /* how often the best has changed */
    int64_t give_up;   /* the time at which it stops trying */
    uint64_t most_runs, most_requests; /* or the cost at which it does */

    /* Where creations are budgeted. */
    unsigned most_creations; /* for this finding */
    bool is_fresh;           /* its runs lease nothing */
    unsigned costly_edits;   /* candidates that cost a creation, and only had other arguments */
    unsigned lost_leases;    /* runs that had to make a lease */
    unsigned forgone;        /* the steps of the costly candidates since the last that was run */

    hpt_fresh_values *fresh;  /* NULL unless the failure has blocked its own repeat */
    unsigned unblocking_runs; /* spent on finding out which values those must be */
    int blocked;     /* the step that the latest run was refused, unlike the best; or HPT_NONE */
    json_t *refusal; /* what that step saw */

    json_t *claimed;          /* the divergence whose signature the finding has claimed */
    const char *former_cause; /* borrowed: of which that was a symptom until now; or NULL */
    bool may_be_symptom;      /* a read-back failed, but too early in shrinking to tell */
    GHashTable *tried;
    json_t *models; /* the model before each step of the best; made when needed */
};

#define HPT_BEST(shrinker) ((shrinker)->finding->failure->sequence)
hpt_sequence *hpt_shrinker_copy_best(const hpt_shrinker *shrinker);

/* Fill in the fields up to `improved` first. */
void hpt_shrinker_init(hpt_shrinker *shrinker);
void hpt_shrinker_clear(hpt_shrinker *shrinker);

/* Whether the session was stopped or has no time left, so that a run may have been cut short. */
bool hpt_shrinking_has_ended(hpt_session *session);

/* Why the best can no longer be run, now that one of its rules is skipped; or NULL. */
const char *hpt_shrinker_obstacle(const hpt_shrinker *shrinker);

/* Whether either is so, or this finding has had its time, its runs or its requests. */
bool hpt_shrinker_spent(const hpt_shrinker *shrinker);

/* Makes `failure` (taken) the best, whatever it is. With another signature, starts afresh. */
void hpt_shrinker_adopt(hpt_shrinker *shrinker, hpt_failure *failure);

/* Tries a candidate (taken). True if the best changed, which ends all pointers into it. */
bool hpt_shrinker_try(hpt_shrinker *shrinker, hpt_sequence *candidate);

/* Runs the best again. True if it failed as before. */
bool hpt_shrinker_repeat(hpt_shrinker *shrinker);

/* Whether each run of the best costs a creation, and those are budgeted. */
bool hpt_shrinker_is_costly(const hpt_shrinker *shrinker);

/* Whether the finding's creations, and the session's, are enough for a run of the best. */
bool hpt_shrinker_can_repeat(hpt_shrinker *shrinker);

/* A run of a machine that counts towards the finding's cost, once it is given to the second. */
hpt_run *hpt_shrinker_begin_run(hpt_shrinker *shrinker, hpt_rulebook *book);
void hpt_shrinker_end_run(hpt_shrinker *shrinker, hpt_run *run);

/* Whether a failure (may be NULL) is the one that is being shrunk. */
bool hpt_shrinker_owns(const hpt_shrinker *shrinker, const hpt_failure *failure);

/* Lowers the limits to this share of the time that is left and so many more runs, until restored.
 */
typedef struct hpt_shrink_limits {
    int64_t give_up;
    uint64_t most_runs;
} hpt_shrink_limits;
hpt_shrink_limits hpt_shrinker_limit(hpt_shrinker *shrinker, double time_share, unsigned runs);
void hpt_shrinker_restore(hpt_shrinker *shrinker, hpt_shrink_limits limits);

/* New choices for one step of the best. */
typedef struct hpt_edit {
    int step;
    hpt_choice_sequence *script; /* NULL for simplest */
    hpt_fence fence;
} hpt_edit;

#define HPT_NO_FENCE ((hpt_fence){.span = HPT_NONE})

/* Tries the best with these edits, which are in order of step. Takes their scripts. */
bool hpt_shrinker_try_edits(hpt_shrinker *shrinker, hpt_edit *edits, int count);

/* Tries the best with another rule, one that uses no instances, in place of a step. */
bool hpt_shrinker_try_rule(hpt_shrinker *shrinker, int step, hpt_entry *entry);

/* The choices (new) that an edit gives, without a run; NULL if discarded. Takes the script. */
hpt_choice_sequence *hpt_shrinker_redraw(hpt_shrinker *shrinker, hpt_edit edit);

#endif
