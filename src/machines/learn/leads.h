/* Playing what learning met again, on the machines that judge it. */
#ifndef HPT_MACHINES_LEARN_LEADS_H
#define HPT_MACHINES_LEARN_LEADS_H

#include "engine/run/session.h"
#include "machines/learn/lessons.h"
#include "machines/stateless/setup.h"

/* Asks the questions that the experiments raised. They have no trace yet. */
void hpt_ask_cases(hpt_session *session, const hpt_lessons *lessons);

/* Follows the lead of a failed request, on the exerciser of its operation. */
void hpt_follow_fault(hpt_session *session, const hpt_lead *lead, hpt_rulebook *exerciser,
                      const hpt_setup *setup);

/* Follows the other leads, each on the smallest of these inferred machines that has its steps. */
void hpt_follow_leads(hpt_session *session, const hpt_lessons *lessons, const GPtrArray *books);

#endif
