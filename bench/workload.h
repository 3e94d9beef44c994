/* What the benchmark and the shrinker's tests run. peer.py has the same for Hypothesis. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <hippothesis/hippothesis.h>

#define WORKLOAD_STEPS 50

typedef struct workload {
    hpt_machine machine;
    const char *minimum; /* its story, with "; " between the steps and ' for " */
} workload;

/* Each list ends with a machine that has no name. */
extern const workload store_bugs[], value_challenges[];

/* The store without a bug. */
extern const hpt_machine sound_store;

/* The workload of that name, or NULL. */
const workload *workload_named(const char *name);

/* Finds and shrinks. Returns a new object of found, reported, minimal, cost, story and flaky. */
json_t *workload_shrink(const workload *which, uint64_t seed);

/* For the code under test. The cost is the first call that fails and every call after it. */
bool workload_count(bool passed);

/* A toss of the coin that the seed decides. */
bool workload_toss(void);

#endif
