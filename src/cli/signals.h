/* SIGINT, SIGTERM, SIGHUP and SIGPIPE stop a session so that it can clean up. */
#ifndef HPT_CLI_SIGNALS_H
#define HPT_CLI_SIGNALS_H

#include "engine/run/session.h"

void hpt_signals_catch(hpt_session *session);

/* Puts the earlier handlers back, if they were replaced. */
void hpt_signals_release(void);

/* The signal that stopped the session, or 0. */
int hpt_signal_caught(void);

#endif
