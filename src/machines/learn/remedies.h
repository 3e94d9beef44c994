/* Finding the remedies for a refused input. */
#ifndef HPT_MACHINES_LEARN_REMEDIES_H
#define HPT_MACHINES_LEARN_REMEDIES_H

#include "machines/learn/remedy.h"

/* What remedies are wanted for. Everything is borrowed. */
typedef struct hpt_ailment {
    const hpt_attempt *attempt;
    const char *place, *complaint;
    bool must_stay; /* the point is to get this input accepted, so leaving it out is no remedy */
} hpt_ailment;

/*
 * A new array of remedies from one source, or NULL past the last. The likelier and cheaper sources
 * come first, and some send requests.
 */
json_t *hpt_remedies_for(hpt_learner *self, const hpt_ailment *ailment, size_t source);

#endif
