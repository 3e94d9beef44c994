/*
 * The billed instances that a command's exercisers or auditors share. A run borrows one, or makes
 * one and adds it, and has it to itself until the run ends.
 *
 * Runs that explore share only while the pool is open, so a replay makes its own. Runs that shrink
 * share other instances, among the runs for one finding.
 */
#ifndef HPT_MACHINES_STATELESS_POOL_H
#define HPT_MACHINES_STATELESS_POOL_H

#include "engine/run/target.h"

typedef struct hpt_pool hpt_pool;

/* Only the run that holds an instance may use it. */
typedef struct hpt_shared {
    json_t *given;   /* the values that stand for it, such as its name */
    unsigned traits; /* bits that the strategy defines; see hpt_pool_mark() */
} hpt_shared;

/* Traits to choose by. Among those preferred or avoided, a higher bit outweighs all lower ones. */
typedef struct hpt_wish {
    unsigned must, must_not, prefers, avoids;
} hpt_wish;

hpt_pool *hpt_pool_new(void);
void hpt_pool_free(hpt_pool *pool);

/* Lets exploring runs share, and make `most` creations in all. Call it before they start. */
void hpt_pool_open(hpt_pool *pool, unsigned most);

/* Deletes all that runs have left in it. Call it once they have ended. */
void hpt_pool_clean_up(hpt_pool *pool);

/* Deletes the instances that this thread has shrunk on, so that its next run makes a fresh one. */
void hpt_pool_start_afresh(hpt_pool *pool);

/* Hands those to the exploring runs instead, which prefer them to older ones of the same traits. */
void hpt_pool_promote(hpt_pool *pool);

/* The rest is for a target whose machine's set-up returned the pool. */

/* hpt_charge(), within the pool's own limit too. */
bool hpt_pool_charge(hpt_target *target);

/* The instance that the run holds, or NULL. */
hpt_shared *hpt_pool_held(hpt_target *target);

/* That one, or else the best for the wish, which it waits for. NULL if none will do. */
hpt_shared *hpt_pool_borrow(hpt_target *target, hpt_wish wish);

/* Adds an instance that the run has made, and now holds. Takes `given`, and keeps as below. */
hpt_shared *hpt_pool_add(hpt_target *target, json_t *given, unsigned traits);

/* Makes all that the run creates a part of its instance, to be deleted with that. */
void hpt_pool_keep(hpt_target *target);

/* Changes the traits of the run's instance, if it holds one. */
void hpt_pool_mark(hpt_target *target, unsigned set, unsigned cleared);

/*
 * A finding's curl lines start with the writes that made its fixtures. The first saves the target's
 * writes so far with the run's instance; the second starts a later run's lines with them.
 */
void hpt_pool_save_writes(hpt_target *target, const char *state);
void hpt_pool_recall_writes(hpt_target *target, const char *state);

/* Ends the run's hold. It is the machine's tear-down, and so comes before the run's cleanup. */
void hpt_pool_give_back(hpt_target *target);

#endif
