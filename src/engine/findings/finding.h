/* From a failure to a finding: shrink it, measure how often it shows, and save its trace. */
#ifndef HPT_ENGINE_FINDINGS_FINDING_H
#define HPT_ENGINE_FINDINGS_FINDING_H

#include "engine/run/session.h"

/*
 * Adds a finding to the results for `failure` (taken, or NULL), and for each other failure met on
 * the way, unless its signature is known already. `spent` is what the failing run sent after it
 * failed.
 */
void hpt_investigate(hpt_session *session, hpt_failure *failure, uint64_t spent);

/* Saves a finding's trace under its final name, in place of the one that it had. */
void hpt_finding_save(hpt_session *session, hpt_finding *finding);

/* Saves the trace of a finding (taken), adds it to the results and tells the hooks. */
void hpt_finding_conclude(hpt_session *session, hpt_finding *finding);

/* Adds a finding that took no steps, such as a wrong declaration, unless it is known or muted. */
void hpt_finding_state(hpt_session *session, const json_t *divergence);

/* The same for what is only a warning. */
void hpt_finding_diagnostic(hpt_session *session, const json_t *divergence);

#endif
