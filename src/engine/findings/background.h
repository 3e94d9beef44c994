/* A read-back that fails easily would pass for the cause of everything. */
#ifndef HPT_ENGINE_FINDINGS_BACKGROUND_H
#define HPT_ENGINE_FINDINGS_BACKGROUND_H

#include "engine/shrink/shrinker.h"

/*
 * Whether `cause`, which shows after the `steps` that the best needs, also shows without their last
 * write or, `strictly`, without any one of them. `finding` is its finding's signature, or NULL.
 */
bool hpt_is_background(hpt_shrinker *shrinker, const hpt_failure *cause, const char *finding,
                       const hpt_sequence *steps, bool strictly);

#endif
