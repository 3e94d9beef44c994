/* A machine made ready to run: loans gathered, bundle names resolved, and a tally for each rule. */
#ifndef HPT_ENGINE_RUN_RULEBOOK_H
#define HPT_ENGINE_RUN_RULEBOOK_H

#include "util/error.h"

#include <hippothesis/machine.h>

#define HPT_NONE (-1)

/* Why a step was refused. It holds no secret. */
typedef struct hpt_refusal {
    json_t *what;          /* a string: the whole reason, or else what got the response */
    json_t *response;      /* for the backend to put into words; or NULL */
    const char *operation; /* of the step's last request (borrowed); or NULL */
    const char *resource;  /* that it wrote to (interned); or NULL */
} hpt_refusal;

void hpt_refusal_free(hpt_refusal *refusal); /* accepts NULL */

/* One rule in a rulebook. Bundles are positions in the rulebook's list. */
typedef struct hpt_entry {
    const hpt_rule *rule;
    int rank; /* its position: lower is simpler */
    int produces;
    int uses[HPT_MAX_USES];
    int use_count;
    bool reads;
    bool creates;  /* something expensive */
    bool leasable; /* and its machine can reset that */
    GStrv touches;

    /* Shared between workers: use atomic operations. */
    gsize ran, succeeded, discards;
    char *skipped;         /* the reason, once the rule is known to be untestable here */
    hpt_refusal *refusal;  /* the first, or NULL */
    int race_microseconds; /* what its call took in the latest race */
    int only_looked;       /* it passed with no request that writes, whatever its rule says */
} hpt_entry;

struct hpt_failure;
struct hpt_run;
struct hpt_session;

typedef struct hpt_rulebook {
    const hpt_machine *machine;
    hpt_entry *entries;
    int count;
    GPtrArray *bundles; /* names */

    bool in_campaign;
    bool budgeted;       /* it has a rule that creates, and the session limits those */
    bool opens_simplest; /* its first run draws the simplest arguments, which are known to work */
    bool consumes_all;   /* each run ends by consuming its live instances, and reading them back */
    const char *lost_view; /* atomic: a finding has waited out this view's deadline */

    /* Takes a failure, and returns the one to investigate in its place, or none. May be NULL. */
    struct hpt_failure *(*confirm)(struct hpt_session *session, struct hpt_failure *failure);

    /*
     * Plays the steps of the run of this number, or returns false to leave that to the usual random
     * choice. May be NULL.
     */
    bool (*direct)(struct hpt_run *run, unsigned number);

    /* The tally. `states` (name to count) needs the results' lock, the rest atomic operations. */
    gsize runs, steps, races, inconclusive, draws, discards;
    gsize writes, creates; /* the steps that the system accepted, and those that made something */
    json_t *states;
} hpt_rulebook;

/* Fails if the machine (borrowed) is ill-formed, naming the rule. */
hpt_rulebook *hpt_rulebook_new(const hpt_machine *machine, GError **error);
void hpt_rulebook_free(hpt_rulebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_rulebook, hpt_rulebook_free)

hpt_entry *hpt_rulebook_find(const hpt_rulebook *book, const char *name);

/* The rules' names, joined by commas (new). */
char *hpt_rulebook_names(const hpt_rulebook *book);

/* A new model in its first state. */
json_t *hpt_rulebook_model(const hpt_rulebook *book);

/* Whether nearly all of its draws were discarded, so that few kinds of value were tested. */
bool hpt_rulebook_is_starved(const hpt_rulebook *book);

/* The rule whose instances of this bundle can be leased, or NULL. */
hpt_entry *hpt_rulebook_leasable(const hpt_rulebook *book, int bundle);

/* Whether a run on leases must do without it: it is expensive itself, or would use a lease up. */
bool hpt_entry_is_costly(const hpt_rulebook *book, const hpt_entry *entry);

/* Whether its machine names it among the `main_rules`. */
bool hpt_entry_is_main(const hpt_rulebook *book, const hpt_entry *entry);

/* Marks a rule as untestable here. The first reason stands. */
void hpt_entry_skip(hpt_entry *entry, const char *reason);

/* Counts one try of a rule. */
void hpt_entry_count(hpt_entry *entry, bool succeeded);

/* Checks arguments against the rule's `takes`. */
bool hpt_entry_accepts(const hpt_entry *entry, const json_t *args, GError **error);

#endif
