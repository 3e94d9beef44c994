/* One command's worth of testing: its options, its surroundings and its results. */
#ifndef HPT_ENGINE_RUN_SESSION_H
#define HPT_ENGINE_RUN_SESSION_H

#include "engine/run/claims.h"
#include "util/redact.h"

typedef struct hpt_options {
    uint64_t seed;
    unsigned runs;           /* of each machine */
    unsigned expensive_runs; /* of a stateless machine whose rule is expensive */
    unsigned steps;          /* drawn in each run; read-backs come on top */
    unsigned workers;
    bool fail_fast;           /* no run begins once there is a finding */
    unsigned shard, shards;   /* play only this part, from 1, of the runs; 0 shards is all */
    double race_share;        /* of the runs that end in races */
    double max_seconds;       /* of exploring; 0 is no limit */
    const char *out;          /* the folder for traces; NULL saves none */
    const char *trace_folder; /* inside it; NULL is "traces" */
    const json_t *deadlines;  /* seconds by view; "default" is for the views that it lacks */
    bool limits_creates;      /* see budget.h */
    unsigned max_creates;
    double lease_seconds; /* after which no run on leases begins; 0 is no limit */
} hpt_options;

/* Microseconds. */
typedef struct hpt_clock {
    int64_t (*now)(void *data);
    void (*sleep)(void *data, int64_t duration);
    void *data;
} hpt_clock;

/* What the transport does for the engine. Each function may be NULL. */
typedef struct hpt_backend {
    void (*clean_up)(void *data, hpt_target *target);           /* delete what the run created */
    json_t *(*reproducers)(void *data, const json_t *requests); /* shell lines that repeat them */
    void *data;
    /* A refusal that has a response, in words (new). Sets `fix` (new) if it knows of one. */
    char *(*explain)(void *data, const hpt_refusal *refusal, char **fix);
} hpt_backend;

/* How the engine tells of progress. Each function may be NULL, and is called from any worker. */
typedef struct hpt_hooks {
    void (*ran)(void *data, const hpt_rulebook *book);
    void (*shrinking)(void *data, const hpt_finding *finding); /* first met, and each gain */
    void (*found)(void *data, const hpt_finding *finding);
    void *data;
    void (*waiting)(void *data, const char *view, double seconds, double deadline); /* each poll */
    void (*time_up)(void *data, double shrink_seconds); /* once; shrinking may take so long yet */
} hpt_hooks;

struct hpt_run;
struct hpt_record;

/* Judges runs in place of their models, as `compare` does. Each function may be NULL. */
typedef struct hpt_referee {
    /* Calls a step, by hpt_play_attempt(), and gives its verdict. */
    hpt_verdict (*play)(void *data, struct hpt_run *run, hpt_target *target, const hpt_step *step,
                        struct hpt_record *record);
    /* After cleanup. It may give the run a failure, of all its steps or of the first ones. */
    void (*end)(void *data, struct hpt_run *run);
    void *data;
} hpt_referee;

typedef struct hpt_session {
    hpt_options options;
    hpt_clock clock;
    hpt_backend backend;
    hpt_hooks hooks;
    hpt_referee referee;
    struct hpt_session *partner; /* which stops when this one does; or NULL */
    hpt_results *results;
    GPtrArray *books; /* the machines that it has run; findings point into them */
    int64_t began;

    int stopped;      /* see hpt_session_stop() */
    int loaded;       /* atomic: something may have been sent that needs cleaning up */
    int told_time_up; /* atomic */
    GMutex lock;      /* for the rest */
    hpt_redactor *secrets;
    GHashTable *lags;          /* view to hpt_lag */
    struct hpt_leases *leases; /* see leases.h; NULL until they are first needed */
    unsigned creations[2];     /* while exploring, and while shrinking: see budget.h */
} hpt_session;

/* A session on the real clock. What the options point to is borrowed. */
hpt_session *hpt_session_new(const hpt_options *options);
void hpt_session_free(hpt_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_session, hpt_session_free)

/* The session's rulebook for a machine (borrowed), made on first use. */
hpt_rulebook *hpt_session_book(hpt_session *session, const hpt_machine *machine, GError **error);

/* Ends exploring and shrinking at the next step; cleanup still runs. Safe in a signal handler. */
void hpt_session_stop(hpt_session *session);
bool hpt_session_stopped(hpt_session *session);

int64_t hpt_session_now(const hpt_session *session);
double hpt_session_seconds(const hpt_session *session);

/* What a piece of work is for, which decides how --max-time bounds it. */
typedef enum hpt_phase {
    HPT_PHASE_EXPLORING, /* ends then */
    HPT_PHASE_SHRINKING, /* ends hpt_session_shrink_seconds() later */
    HPT_PHASE_CLEANING,  /* goes on, even when the session is stopped */
} hpt_phase;

/* How long one finding may be shrunk, and all of them together once --max-time has passed. */
double hpt_session_shrink_seconds(const hpt_session *session);

/* Whether --max-time has ended a phase. The first call after exploring has ended tells the hooks.
 */
bool hpt_session_time_is_up(hpt_session *session, hpt_phase phase);

/* Sleeps. False if the phase ended first, by its time or because the session was stopped. */
bool hpt_session_sleep_in(hpt_session *session, int64_t duration, hpt_phase phase);

/* What the waits for one view have shown so far, in microseconds. */
typedef struct hpt_lag {
    int64_t usual; /* when a first poll is likely to be the only one */
    int64_t longest;
    unsigned hits; /* the latest waits in a row whose first poll was the only one */
} hpt_lag;
hpt_lag hpt_session_lag(hpt_session *session, const char *view);

/* Tells of a wait that has ended. Its first poll was due after `first`. */
void hpt_session_note_lag(hpt_session *session, const char *view, int64_t first, int64_t waited,
                          unsigned polls);

/* From now on a secret of the user's is shown as `stand_in`. */
void hpt_session_hide(hpt_session *session, const char *secret, const char *stand_in);

/* The same for one that a server showed: see hpt_redactor_add(). */
void hpt_session_notice(hpt_session *session, const char *secret, const char *stand_in,
                        hpt_reach reach);

/* The value or text (new) without the session's secrets. */
json_t *hpt_session_redact(hpt_session *session, const json_t *value);
char *hpt_session_redact_text(hpt_session *session, const char *text);

/* The same for a request, which keeps what only equals a short secret; and for a response. */
json_t *hpt_session_redact_sent(hpt_session *session, const json_t *value);
json_t *hpt_session_redact_theirs(hpt_session *session, const json_t *value);

/*
 * The same for a report, a trace or a part of one. Our own keys and names stay whole, since a short
 * value of -H such as "test" or "step" can be a part of one. Drawn arguments lose only a
 * secret of the user's that cannot be there by chance, so that the trace still replays.
 */
json_t *hpt_session_redact_ours(hpt_session *session, const json_t *part);

/* A refusal in words (new). Sets `fix` (new) if one is known. Call it once the workers are done. */
char *hpt_session_explain(hpt_session *session, const hpt_refusal *refusal, char **fix);

/* Adds a warning to the results, redacted. */
void hpt_session_warn(hpt_session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
