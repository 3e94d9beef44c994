/*
 * Learning: finding out by experiment how an API's operations and resources work, before any is
 * judged. docs/learning.md describes it.
 */
#ifndef HPT_MACHINES_LEARN_LEARN_H
#define HPT_MACHINES_LEARN_LEARN_H

#include "machines/learn/lessons.h"
#include "resources/description/selection.h"

/* Everything is borrowed. */
typedef struct hpt_learning {
    hpt_service *service;
    const hpt_selection *selection;
    const json_t *values; /* for hpt_draw_options; may be NULL */
    bool for_operations;  /* every selected operation is to be sent, with its parameters */
    bool for_laws;        /* the resources are to be held to the laws */
    bool for_audit;       /* which must know the fields that a shared schema declares in vain */
    char **resources;     /* the names of the only ones wanted, which end with NULL; or NULL */
    double share;         /* of --max-time, that it may take */
} hpt_learning;

/* Runs the experiments, and deletes what they made. It fails only on bad settings. */
hpt_lessons *hpt_learn(const hpt_learning *learning, GError **error);

#endif
