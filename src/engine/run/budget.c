#include "engine/run/budget.h"

#define SPENT(session, phase) ((session)->creations[(phase) != HPT_PHASE_EXPLORING])

bool hpt_budget_is_limited(const hpt_session *session)
{
    return session->options.limits_creates;
}

bool hpt_budget_take(hpt_session *session, hpt_phase phase)
{
    HPT_LOCKED(session);
    bool is_left =
        !hpt_budget_is_limited(session) || SPENT(session, phase) < session->options.max_creates;
    SPENT(session, phase) += is_left;
    return is_left;
}

void hpt_budget_refund(hpt_session *session, hpt_phase phase)
{
    HPT_LOCKED(session);
    SPENT(session, phase)--;
}

unsigned hpt_budget_spent(hpt_session *session, hpt_phase phase)
{
    HPT_LOCKED(session);
    return SPENT(session, phase);
}

unsigned hpt_budget_left(hpt_session *session, hpt_phase phase)
{
    return hpt_budget_is_limited(session)
               ? session->options.max_creates - hpt_budget_spent(session, phase)
               : G_MAXINT;
}
