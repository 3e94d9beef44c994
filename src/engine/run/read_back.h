/* Following writes with the reads that would show their effects: the rules with `probe` set. */
#ifndef HPT_ENGINE_RUN_READ_BACK_H
#define HPT_ENGINE_RUN_READ_BACK_H

#include "engine/run/run.h"

/* Reads back what the steps from `first` on touched; or every instance. */
void hpt_run_read_back_since(hpt_run *run, int first);
void hpt_run_read_back_all(hpt_run *run);

/* Plays the read-backs of the one instance that a step made. */
void hpt_run_read_back_instance(hpt_run *run, int instance);

/* As hpt_run_read_back_since() for the latest step, on every live instance besides its own. */
void hpt_run_read_back_widely(hpt_run *run);

/*
 * Plays a rule on each instance of its bundle, but no failure ends the run: each is added to
 * `failures`. Deadlines are hurried, so a slow one of them proves nothing by itself.
 */
void hpt_run_try_on_each(hpt_run *run, hpt_entry *entry, GPtrArray *failures);

#endif
