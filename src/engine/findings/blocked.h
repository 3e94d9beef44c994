/* Repeating a failure that has left something behind which blocks its own steps. */
#ifndef HPT_ENGINE_FINDINGS_BLOCKED_H
#define HPT_ENGINE_FINDINGS_BLOCKED_H

#include "engine/shrink/shrinker.h"

/*
 * As hpt_shrinker_repeat(). If a write that was accepted is refused now, it finds out which of its
 * values is taken, and from then on each run of the shrinker has a fresh one.
 */
bool hpt_repeat_unblocked(hpt_shrinker *shrinker);

#endif
