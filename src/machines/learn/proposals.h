/* Entries for the keys of resources/description/derived.h, gathered until all experiments are over.
 */
#ifndef HPT_MACHINES_LEARN_PROPOSALS_H
#define HPT_MACHINES_LEARN_PROPOSALS_H

#include "machines/learn/learner.h"

/*
 * Notes an entry (taken) for a key of a resource, with a sentence of evidence. With a `doubt`, the
 * entry is only what the user may insist on: `otherwise` (taken) is learned, and a question asked.
 */
typedef struct hpt_proposal {
    const hpt_resource *resource;
    const char *key, *name;
    json_t *entry;
    const char *doubt, *message; /* the question's cause, and that in a sentence */
    json_t *otherwise;
} hpt_proposal;
void hpt_propose(json_t *notes, hpt_proposal proposal, const char *evidence, ...)
    G_GNUC_PRINTF(3, 4);

/* Learns all that was proposed, but for a name with two proposals or one with no entry, and asks
 * the questions. */
void hpt_adopt_proposals(hpt_learner *self, json_t *notes);

/* Whether a key of a resource is still to be learned. */
bool hpt_key_is_open(const hpt_resource *resource, const char *key);

#endif
