/* Which read-backs fail after some of a failure's steps, in its own machine and in others. */
#ifndef HPT_ENGINE_FINDINGS_READ_BACKS_H
#define HPT_ENGINE_FINDINGS_READ_BACKS_H

#include "engine/shrink/shrinker.h"

/* Whether there are the time and the creations for that. */
bool hpt_may_read_back(hpt_shrinker *shrinker);

/*
 * The failures (a new array) of these steps or else, in order, of their machine's read-backs. Where
 * it takes a write to see the damage, such as a name that stays taken, a finding's last step
 * follows.
 */
GPtrArray *hpt_failing_read_backs(hpt_shrinker *shrinker, const hpt_sequence *steps);

/*
 * The best's first `count` steps as those of other machines (a new array of hpt_sequence), where
 * these have a further read-back that could show a finding or a muted signature. With `in_part`,
 * such a machine may lack some of their rules, which are left out.
 */
GPtrArray *hpt_steps_for_other_machines(hpt_shrinker *shrinker, int count, bool in_part);

/* Whether some finding ends in a write that the best has too, and has this read-back, or any. */
bool hpt_has_related_finding(hpt_shrinker *shrinker, const hpt_rule *read_back);

#endif
