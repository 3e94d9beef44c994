/*
 * The states that the system may be in: an array of models. There is one until a write has an
 * unknown outcome, and later observations rule the wrong ones out.
 *
 * A divergence is the last world going. With too many worlds the run is inconclusive. So is a
 * divergence after a write that timed out, since that write may land at any time.
 */
#ifndef HPT_ENGINE_RUN_WORLDS_H
#define HPT_ENGINE_RUN_WORLDS_H

#include <hippothesis/machine.h>

#define HPT_MAX_WORLDS 64

/* Runs a step's check only for what it does to the model. */
void hpt_model_advance(json_t *model, const hpt_step *step, const json_t *seen);

/* Adds a copy of each world in which the step happened. False when there are too many. */
bool hpt_worlds_split(json_t *worlds, const hpt_step *step);

/*
 * Checks an observation in each world, drops the worlds that it fails in, and returns the mildest
 * verdict. If it fails in all of them, one is kept.
 */
hpt_verdict hpt_worlds_check(json_t *worlds, const hpt_step *step, const json_t *seen);

/* Whether the step's precondition holds in every world. */
bool hpt_worlds_allow(const json_t *worlds, const hpt_step *step);

/* The same for the precondition that a machine has for all its rules. */
bool hpt_worlds_permit(const json_t *worlds, const hpt_machine *machine, const hpt_step *step);

#endif
