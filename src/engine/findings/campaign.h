/* A campaign: many runs of some machines, and a finding for each divergence. */
#ifndef HPT_ENGINE_FINDINGS_CAMPAIGN_H
#define HPT_ENGINE_FINDINGS_CAMPAIGN_H

#include "engine/findings/turns.h"

/*
 * Runs the machines of these rulebooks in turn, as the session's options say. Run n of a machine
 * depends only on the seed, the machine's name and n. A budgeted machine plays its costly rules in
 * planned runs, and its other runs on leases, which the caller ends with hpt_leases_end().
 */
void hpt_campaign(hpt_session *session, hpt_rulebook *const *books, size_t count);

/* Plays run n of one machine, for a caller that hands out the turns itself. */
void hpt_campaign_run(hpt_session *session, hpt_rulebook *book, unsigned number);

/*
 * Plays known steps once, in the time for shrinking; one without arguments draws the simplest. Its
 * failure, side faults and questions are investigated. The rules' tallies do not count it.
 */
void hpt_follow_lead(hpt_session *session, const hpt_sequence *sequence);

/*
 * The same before hpt_campaign(). If time is short, what it finds is investigated at the end of
 * that, in the time for shrinking.
 */
void hpt_open_campaign_with(hpt_session *session, const hpt_sequence *sequence);

#endif
