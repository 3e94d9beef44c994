/* A session whose clock moves only when it sleeps, so that lag is tested without waiting. */
#ifndef HPT_TESTS_CLOCK_H
#define HPT_TESTS_CLOCK_H

#include "engine/run/session.h"

/* Microseconds; each test is a process of its own, and starts at 0. */
extern _Atomic int64_t test_now;

hpt_session *test_session(hpt_options options);

#endif
