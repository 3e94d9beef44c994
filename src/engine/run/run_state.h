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

typedef struct hpt_run {
    hpt_scope scope;
    hpt_sequence *sequence; /* the steps played so far */
    GArray *instances;      /* an hpt_instance_state for each of them */
    json_t *worlds;
    hpt_random *random; /* borrowed. Set while exploring, which is when the rules are tallied */
    const char *sought; /* borrowed: the signature that a run of known steps is to show, or NULL */
    bool draws_simplest;
    bool gathers; /* it puts its side faults and questions by: it explores, or follows a lead */

    bool unsure; /* some write had an unknown outcome */
    bool over;
    hpt_failure *failure; /* why it is over, if a step diverged; steal it before hpt_run_free() */
    uint64_t requests_at_failure;
    char *undecided; /* why it is over, if it was inconclusive */
    bool quietly;    /* and that needs no warning */
} hpt_run;

#define HPT_INSTANCE(run, step) g_array_index((run)->instances, hpt_instance_state, step)

#endif
