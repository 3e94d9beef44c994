/*
 * --max-creates: how many expensive instances a session may make while it explores, and as many
 * again while it shrinks. Whoever is about to make one takes it from the budget first.
 */
#ifndef HPT_ENGINE_RUN_BUDGET_H
#define HPT_ENGINE_RUN_BUDGET_H

#include "engine/run/session.h"

/* Whether there is a limit at all. */
bool hpt_budget_is_limited(const hpt_session *session);

/* Counts one creation. False, and it counts none, if the phase has made all that it may. */
bool hpt_budget_take(hpt_session *session, hpt_phase phase);

/* Takes one back, since its create was refused or never sent. */
void hpt_budget_refund(hpt_session *session, hpt_phase phase);

unsigned hpt_budget_spent(hpt_session *session, hpt_phase phase);
unsigned hpt_budget_left(hpt_session *session, hpt_phase phase);

/* Why a rule did not run. */
#define HPT_OVER_BUDGET "it needs a billed resource, and --max-creates is used up"

#endif
