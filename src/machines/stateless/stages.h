/*
 * The order in which operations on shared instances are tested: see hpt_setup.stage. The stages run
 * on a thread of their own, so that no other operation waits for a creation.
 */
#ifndef HPT_MACHINES_STATELESS_STAGES_H
#define HPT_MACHINES_STATELESS_STAGES_H

#include "machines/stateless/setup.h"

/* One exerciser or auditor. */
typedef struct hpt_player {
    const hpt_setup *setup;
    hpt_rulebook *book;
    unsigned rounds;
    void *data;
} hpt_player;

/* Plays one round of a player. It is called from any thread. */
typedef void hpt_turn(hpt_session *session, const hpt_player *player, unsigned round);

/* What a command's shared instances will cost, at most. */
typedef struct hpt_sharing_cost {
    unsigned creations;
    unsigned waits; /* for a creation or the like, one after another */
} hpt_sharing_cost;

/* For an array of hpt_setup. */
hpt_sharing_cost hpt_stages_cost(const hpt_session *session, const GPtrArray *setups);

/* Starts the stages of an array of hpt_player, which it takes. */
typedef struct hpt_stages hpt_stages;
hpt_stages *hpt_stages_begin(hpt_session *session, GArray *players, hpt_turn *turn);

/* Waits for the last of them, and frees them. */
void hpt_stages_end(hpt_stages *stages);

#endif
