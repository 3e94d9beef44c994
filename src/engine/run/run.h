/* One run: steps played against the system and the model in a fresh namespace, then cleanup. */
#ifndef HPT_ENGINE_RUN_RUN_H
#define HPT_ENGINE_RUN_RUN_H

#include "engine/run/run_state.h"

/* Begins a run with the machine's set-up: one that explores, or one that looks into a failure. */
hpt_run *hpt_run_new(hpt_session *session, hpt_rulebook *book);
hpt_run *hpt_run_new_shrinking(hpt_session *session, hpt_rulebook *book);

/* Tears down and cleans up. After that the scope's count of requests is final. */
void hpt_run_end(hpt_run *run);
void hpt_run_free(hpt_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_run, hpt_run_free)

/*
 * Plays one step, whose references are to this run's steps. A step without arguments draws them:
 * at random while exploring, and otherwise simplest. False if the step could not apply, and so was
 * left out.
 */
bool hpt_run_step(hpt_run *run, const hpt_record *plan);

/* Readies a step of a race as hpt_run_step() would, and leaves it waiting in its branch. */
bool hpt_run_enter(hpt_run *run, const hpt_record *plan);

/* Releases the steps that wait, from `first` on. If they are no race, takes them back instead. */
bool hpt_run_race(hpt_run *run, int first);

/* Forgets the steps from `first` on, which must have changed nothing. */
void hpt_run_take_back(hpt_run *run, int first);

/* Plays a sequence until the run is over. Returns how many of its steps it got through. */
int hpt_run_sequence(hpt_run *run, const hpt_sequence *sequence);

#endif
