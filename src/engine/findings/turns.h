/* Sharing out runs among workers. */
#ifndef HPT_ENGINE_FINDINGS_TURNS_H
#define HPT_ENGINE_FINDINGS_TURNS_H

#include "engine/choices/random.h"
#include "engine/run/session.h"

/* Work to share out: each of `count` players gets a turn in each round. */
typedef struct hpt_turns {
    size_t count;
    unsigned rounds, workers;
    void (*take)(void *data, size_t player, unsigned round); /* called from any worker */
    void *data;
} hpt_turns;

/*
 * Hands out the turns until the session is stopped, its time is up, or it fails fast. Every player
 * gets its turn of one round before any gets that of the next, so a time limit is fair to all.
 */
void hpt_take_turns(hpt_session *session, hpt_turns turns);

/* The random source (new) of a machine's run n, whichever worker plays it. */
hpt_random *hpt_random_of_run(const hpt_session *session, const hpt_rulebook *book, guint32 number);

#endif
