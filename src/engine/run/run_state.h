/* How far a run has got. run.h drives it, through play.h and race.h. */
#ifndef HPT_ENGINE_RUN_RUN_STATE_H
#define HPT_ENGINE_RUN_RUN_STATE_H

#include "engine/choices/random.h"
#include "engine/run/target.h"

typedef enum hpt_instance_state {
    HPT_INSTANCE_NONE, /* the step produced nothing */
    HPT_INSTANCE_LIVE,
    HPT_INSTANCE_DELETED,
} hpt_instance_state;

/* How a run of a budgeted machine comes by its expensive instances. */
typedef enum hpt_means {
    HPT_MEANS_OWN,    /* it makes them all, outside the budget, as a replay does */
    HPT_MEANS_FRESH,  /* it makes them all, within the budget */
    HPT_MEANS_LEASES, /* it leases those that can be leased, and makes the others */
    HPT_MEANS_FRUGAL, /* it leases a few, and plays no costly rule */
} hpt_means;

typedef struct hpt_run {
    hpt_scope scope;
    hpt_sequence *sequence; /* the steps played so far */
    GArray *instances;      /* an hpt_instance_state for each of them */
    json_t *worlds;
    hpt_random *random; /* borrowed. Set while exploring, which is when the rules are tallied */
    const char *sought; /* borrowed: the signature that a run of known steps is to show, or NULL */
    bool draws_simplest;
    struct hpt_fresh_values *fresh; /* borrowed: see fresh_values.h; or NULL */
    json_t *renewed;                /* what that has replaced in this run */
    hpt_means means;
    GPtrArray *leases;  /* see leases.h; NULL while it has none */
    unsigned creations; /* that it has taken from the budget */
    bool was_short;     /* a step was left out for lack of them */
    bool gathers; /* it puts its side faults and questions by: it explores, or follows a lead */

    bool is_unjudged; /* it is played for its requests alone, on something that only stands in */
    json_t *set_up;   /* the exchanges of the machine's set-up, until the first step has them */

    void *notes; /* the referee's */
    bool unsure; /* some write had an unknown outcome */
    bool over;
    hpt_failure *failure; /* why it is over, if a step diverged; steal it before hpt_run_free() */
    uint64_t requests_at_failure;
    char *undecided; /* why it is over, if it was inconclusive */
    bool quietly;    /* and that needs no warning */
} hpt_run;

#define HPT_INSTANCE(run, step) g_array_index((run)->instances, hpt_instance_state, step)

#endif
