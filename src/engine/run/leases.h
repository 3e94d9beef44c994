/*
 * A lease is an expensive instance that outlives the run which made it. It has a namespace of its
 * own, and is reset before the next run gets it. One thread at a time may use a session's leases.
 *
 * Random runs play on leases the rules that neither make nor use up such an instance. The other
 * rules are played in planned runs: see plan.h.
 */
#ifndef HPT_ENGINE_RUN_LEASES_H
#define HPT_ENGINE_RUN_LEASES_H

#include "engine/run/run_state.h"

/* Waits for that turn, which may be taken again. Threads get it in about the order that they ask.
 */
void hpt_leases_lock(hpt_session *session);
void hpt_leases_unlock(hpt_session *session);

/* How many leases the runs that explore may have made, replacements included. */
void hpt_leases_allow(hpt_session *session, unsigned count);

/* Gets the run a lease for the step that it is about to play: an idle one, or else one to be made.
 */
bool hpt_lease_take(hpt_run *run, const hpt_entry *entry, const char *label);

typedef json_t *hpt_caller(hpt_target *target, const hpt_step *step);

/* In place of that step's call: makes the instance if it is new, and returns what that saw (new).
 */
json_t *hpt_lease_call(hpt_run *run, hpt_target *target, const hpt_step *step, hpt_caller *call);

/* Call with the step's outcome. */
void hpt_lease_conclude(hpt_run *run, hpt_outcome outcome);

/* Hands a run's leases back, after its cleanup. */
void hpt_leases_return(hpt_run *run);

/* Deletes every idle lease, side by side. Call it at the end, and when they cannot be trusted. */
void hpt_leases_retire(hpt_session *session);

/* The same, and frees what the session has of them. */
void hpt_leases_end(hpt_session *session);

#endif
