/*
 * What the experiments of learning share, and how one of them is sent. They run on one thread, on
 * instances of their own, through the resource client.
 */
#ifndef HPT_MACHINES_LEARN_LEARNER_H
#define HPT_MACHINES_LEARN_LEARNER_H

#include "engine/choices/random.h"
#include "machines/learn/attempt.h"
#include "resources/client.h"
#include "resources/description/selection.h"

/* How far the search for a request that an operation accepts has got. */
typedef struct hpt_progress {
    hpt_attempt *best; /* NULL while the first one is being sent */
    hpt_reception reception;
    char *gist; /* of the refusal, while none has been accepted */
    bool is_under_way, is_studied;
    int waiting;         /* requests of it whose fixtures are being made */
    bool is_stuck;       /* of a create: what it made could not be deleted, so no more is made */
    json_t *tried_after; /* the steps that have been tried before it */
    unsigned serial;     /* of its names. An update's moves on when an instance has kept one */
} hpt_progress;

/* The views in which a write may be slow to show. */
typedef enum hpt_wait_for {
    HPT_FOR_CREATE,
    HPT_FOR_LIST,
    HPT_FOR_UPDATE,
    HPT_FOR_DELETE,
    HPT_WAITS,
} hpt_wait_for;

typedef struct hpt_learner {
    hpt_session *session;
    hpt_service *service;
    const hpt_selection *selection;
    hpt_resources *resources; /* revised as it learns */
    const json_t *values;     /* for hpt_draw_options */
    bool disposable;
    bool is_for_operations; /* it learns of every operation and parameter, not only resources' */
    bool is_for_laws; /* it learns what fields and deletes do, and not only what is accepted */
    double until;     /* the session's seconds at which it stops, or 0 */
    bool was_cut_short;

    struct hpt_lessons *lessons;
    GHashTable *progress; /* by operation */
    json_t *headers;      /* by place: the recipe for a header, which holds for every operation */
    json_t *listings;     /* by operation: the items of its first page */
    bool waited_in_vain[HPT_WAITS];
    hpt_random *random;

    /* Finds a request that an operation accepts, the first time that one is needed. */
    void (*work_out)(struct hpt_learner *learner, const hpt_operation *operation);
    int depth; /* how many operations are being worked out, each for the one before */

    hpt_scope scope; /* of the experiments under way */
    json_t
        *fixtures; /* in the order made: for each of fixtures.h's labels, the one it is bound to */
    unsigned labels;
    bool has_stranded; /* one of them is known to have left an instance that cannot be deleted */

    json_t *proposals; /* see proposals.h */
} hpt_learner;

/* Begins a namespace for experiments, and ends it by deleting what they made. */
void hpt_experiments_begin(hpt_learner *self);
void hpt_experiments_end(hpt_learner *self);

/* Whether the session has been stopped, or learning's time is up. */
bool hpt_learner_is_over(hpt_learner *self);

/* Whether an operation may be sent on a guess: it is selected, safe here, and not billed. */
bool hpt_may_experiment(const hpt_learner *self, const hpt_operation *operation);

hpt_progress *hpt_progress_of(hpt_learner *self, const hpt_operation *operation);

/* The simplest request (new) that the document and the recipe allow. */
hpt_attempt *hpt_first_attempt(const hpt_learner *self, const hpt_operation *operation);

/* Whether the settings have the operation's recipe, so that nothing is learned of it. */
bool hpt_is_settled(const hpt_learner *self, const hpt_operation *operation);

/* Makes an accepted attempt (borrowed) the operation's working request, and learns its recipe. */
void hpt_keep_working(hpt_learner *self, const hpt_attempt *attempt);

/* Quotes a refusal in the comment on an operation's recipe, after `before`. */
void hpt_quote_refusal(hpt_learner *self, const hpt_operation *operation, const char *before,
                       const json_t *response);

/* A request (borrowed) that the operation (may be NULL) has accepted, or NULL if there is none. */
const hpt_attempt *hpt_working(hpt_learner *self, const hpt_operation *operation);

/* The label that a fixture is bound to, once it has been made; or NULL. */
const char *hpt_fixture_label(hpt_learner *self, const char *name);

/* Has the next request that needs this fixture get a new one, and so for all that came after it. */
void hpt_fixture_drop(hpt_learner *self, const char *name);

/* Makes an instance the fixture of its resource. */
void hpt_fixture_adopt(hpt_learner *self, const hpt_resource *resource, const char *label);

/* A fixture's field (new), or for "" its id; NULL if it has none or cannot be made. */
json_t *hpt_fixture_value(hpt_learner *self, const char *name, const char *field);

/* Sends an attempt, after its fixtures. A create gets new names, unless it is to be a `twin`. */
hpt_trial hpt_try(hpt_learner *self, const hpt_attempt *attempt);
hpt_trial hpt_try_twin(hpt_learner *self, const hpt_attempt *attempt);

/* A copy of a create with the new names that hpt_try() would give it. */
hpt_attempt *hpt_attempt_renamed(hpt_learner *self, const hpt_attempt *attempt);

/* Takes over what a create made, now that its resource's description says how to. */
void hpt_trial_reread(hpt_learner *self, const hpt_attempt *attempt, hpt_trial *trial);

/* The response (new) to a read of an instance, or of a singleton under it; or NULL. */
json_t *hpt_read_instance(hpt_learner *self, const hpt_resource *resource, const char *label);

/* The observation (new) of a resource's list, under the fixture of its parent; or NULL. */
json_t *hpt_list_instances(hpt_learner *self, const hpt_resource *resource);

/* The response (new) to any request that only reads, with nothing filled in; or NULL. */
json_t *hpt_read_plainly(hpt_learner *self, const hpt_operation *operation, json_t *arguments);

#endif
