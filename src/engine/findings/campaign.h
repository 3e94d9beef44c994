/* A campaign: many runs of some machines, and a finding for each divergence. */
#ifndef HPT_ENGINE_FINDINGS_CAMPAIGN_H
#define HPT_ENGINE_FINDINGS_CAMPAIGN_H

#include "engine/run/session.h"

/*
 * Runs the machines of these rulebooks in turn, as the session's options say. Run n of a machine
 * depends only on the seed, the machine's name and n.
 */
void hpt_campaign(hpt_session *session, hpt_rulebook *const *books, size_t count);

#endif
