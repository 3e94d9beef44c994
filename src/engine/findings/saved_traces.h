/* The traces that earlier campaigns left in a folder. */
#ifndef HPT_ENGINE_FINDINGS_SAVED_TRACES_H
#define HPT_ENGINE_FINDINGS_SAVED_TRACES_H

#include "engine/run/session.h"

/* The paths (new) of a folder's traces, sorted. A folder that cannot be read has none. */
GStrv hpt_traces_in(const char *folder);

/*
 * Replays this machine's traces in the session's output folder, and leaves those files as they are.
 * One that cannot be read or played any more is a warning.
 */
void hpt_replay_saved(hpt_session *session, hpt_rulebook *book);

#endif
