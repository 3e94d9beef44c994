/* The plainest cases of the derived laws and of isolation, which random runs are slow to meet. */
#ifndef HPT_MACHINES_LEARN_OPENINGS_H
#define HPT_MACHINES_LEARN_OPENINGS_H

#include "engine/run/session.h"

/* Plays each once, on these inferred machines. */
void hpt_play_openings(hpt_session *session, const GPtrArray *books);

#endif
