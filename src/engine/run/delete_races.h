/*
 * Runs in which each instance is made, and at once deleted in a race with another write. That race
 * uses its instance up, so an ordinary run has few of them, and a narrow window needs dozens.
 */
#ifndef HPT_ENGINE_RUN_DELETE_RACES_H
#define HPT_ENGINE_RUN_DELETE_RACES_H

#include "engine/run/run.h"

/* Whether a machine has such a pair of rules, and may race them without a budget. */
bool hpt_has_delete_races(const hpt_rulebook *book);

/* Plays a few of them. `random` is borrowed. */
void hpt_play_delete_races(hpt_run *run, hpt_random *random);

#endif
