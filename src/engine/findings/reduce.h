/* Shrinking one failure: the order of the passes, and the search for its cause between them. */
#ifndef HPT_ENGINE_FINDINGS_REDUCE_H
#define HPT_ENGINE_FINDINGS_REDUCE_H

#include "engine/shrink/shrinker.h"

/*
 * Shrinks the best and measures its rate. It is taken to be steady until a run shows otherwise,
 * since that costs least. False if it has turned out to be a fault that is known.
 */
bool hpt_reduce(hpt_shrinker *shrinker);

/*
 * Moves the claim to the variant that the best has shrunk to. The first one blamed a write that was
 * not needed, and is free again for damage to another field. False if the new one is known.
 */
bool hpt_follow_variant(hpt_shrinker *shrinker);

#endif
