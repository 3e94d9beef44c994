/* Putting a failed verdict into words that can be saved and shown. */
#ifndef HPT_ENGINE_RUN_DIVERGENCE_H
#define HPT_ENGINE_RUN_DIVERGENCE_H

#include "engine/run/target.h"

/* True in a verdict's detail if chance could explain it, so that it counts only if it repeats. */
#define HPT_IF_STEADY "if_steady"

/*
 * The `divergence` of an hpt_failure (new), from the verdict on a call of `rule`. Where a race was
 * played, a disagreement with the model is the race's, and names its rules.
 */
json_t *hpt_divergence_new(hpt_target *target, const hpt_sequence *played, const hpt_rule *rule,
                           const hpt_verdict *verdict);

#endif
