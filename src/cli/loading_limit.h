/*
 * Holds loading to --max-time. Reading a document has no step at which it could stop, but nothing
 * has been created yet either, so a thread that watches the clock may end the process.
 */
#ifndef HPT_CLI_LOADING_LIMIT_H
#define HPT_CLI_LOADING_LIMIT_H

#include "engine/run/session.h"

/* The watching thread, or NULL if there is no limit. */
GThread *hpt_loading_limit_start(hpt_session *session);

/* Ends that thread (taken, or NULL). Call it before the session is freed. */
void hpt_loading_limit_end(hpt_session *session, GThread *watcher);

#endif
