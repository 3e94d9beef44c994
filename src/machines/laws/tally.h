/* Which laws a campaign put to the test, and how often. */
#ifndef HPT_MACHINES_LAWS_TALLY_H
#define HPT_MACHINES_LAWS_TALLY_H

#include "engine/run/session.h"

/* The report's `laws` (new), once the workers are done; NULL if no inferred machine was played. */
json_t *hpt_laws_tally(const hpt_session *session);

#endif
