/* A toy system of counters with a machine for it, and the ways in which it can misbehave. */
#ifndef HPT_TESTS_ENGINE_COUNTERS_H
#define HPT_TESTS_ENGINE_COUNTERS_H

#include "engine/run/run.h"
#include "support/clock.h"
#include "support/test.h"

typedef struct counter_faults {
    int64_t lag;             /* before an add shows in a read */
    unsigned unknown_one_in; /* one add in so many gets no response, and half of those happen */
    bool loses_third_add;
    bool adds_twice_at_two; /* add(2) adds 4 */
    bool unlocked;          /* an add reads, pauses and writes */
} counter_faults;

/* Set these before a run. */
extern counter_faults faults;
extern hpt_machine counters;

/* Every call so far, as text. */
extern GString *calls;

/* Runs a campaign of `counters`, and returns its session. */
hpt_session *counters_campaign(hpt_options options);

/* Plays the steps of a trace, written with ' for ". The run has ended. */
hpt_run *counters_play(hpt_session *session, const char *steps);

/* The first finding; it fails the test unless there are exactly `count`. */
const hpt_finding *first_of(const hpt_session *session, unsigned count);

#endif
