/* How often a failure shows, and how many runs it takes to know. */
#ifndef HPT_ENGINE_FINDINGS_RATE_H
#define HPT_ENGINE_FINDINGS_RATE_H

#include "engine/shrink/shrinker.h"

/* Each run of a failure that waits out a deadline costs that deadline. */
#define HPT_SLOW_CONFIRMATIONS 2
/* The runs that a flaky failure's rate is taken from. */
#define HPT_RATE_SAMPLE 20

/* The most runs that a candidate gets, unless it is fewer steps of a race. */
#define HPT_MOST_TRIES 16

/* How many runs it takes to see a failure that showed k times of n, missing it this rarely. */
unsigned hpt_runs_to_see(unsigned k, unsigned n, double miss);

/* How many runs in a row make a failure a steady one. */
unsigned hpt_confirmations(const hpt_failure *failure);

/* Runs the best with the full deadlines: a few times, and more once it has proved flaky. */
void hpt_measure_rate(hpt_shrinker *shrinker);

/* How many runs a candidate must get, at the rate that was measured. */
unsigned hpt_tries_needed(const hpt_shrinker *shrinker);

#endif
