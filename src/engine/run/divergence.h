/* Putting a failed verdict into words that can be saved and shown. */
#ifndef HPT_ENGINE_RUN_DIVERGENCE_H
#define HPT_ENGINE_RUN_DIVERGENCE_H

#include "engine/run/target.h"

/*
 * The `divergence` of an hpt_failure (new), from the verdict on a call of `rule`. Where a race was
 * played, a disagreement with the model is the race's, and names its rules.
 */
json_t *hpt_divergence_new(hpt_target *target, const hpt_sequence *played, const hpt_rule *rule,
                           const hpt_verdict *verdict);

#endif
