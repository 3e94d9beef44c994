/*
 * One corrupted state shows in many ways: in a read, in a list, after a further write, after a
 * race, to another machine. Such a failure is a symptom if its steps already fail a read-back. That
 * is found out by running them, so two faults that only look alike stay two findings.
 */
#ifndef HPT_ENGINE_FINDINGS_CAUSES_H
#define HPT_ENGINE_FINDINGS_CAUSES_H

#include "engine/shrink/shrinker.h"

/* The further a failure has shrunk, the less it takes to call it a symptom. */
typedef enum hpt_stage {
    HPT_AS_FIRST_SEEN,
    HPT_WITH_FEW_STEPS,
    HPT_FULLY_SHRUNK,
} hpt_stage;

/*
 * If the best is a symptom, goes on with its cause. False if that is known already, or muted, so
 * that there is nothing to go on with.
 */
bool hpt_look_for_cause(hpt_shrinker *shrinker, hpt_stage stage);

/* The same for a race that fails without racing too. */
bool hpt_rule_out_plain_bug(hpt_shrinker *shrinker);

/* Runs the best with its races' branches one after another. Returns a failure (new) or NULL. */
hpt_failure *hpt_failure_without_races(hpt_shrinker *shrinker);

#endif
