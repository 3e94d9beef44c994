/* From a difference to a failure that can be shrunk, shown and replayed. */
#ifndef HPT_MACHINES_COMPARE_REGRESSION_H
#define HPT_MACHINES_COMPARE_REGRESSION_H

#include "engine/run/run_state.h"
#include "machines/compare/difference.h"

/* The key of a divergence that holds the reference's transcript. */
#define HPT_REFERENCE_KEY "reference"

/* A run of the target, and what it is held against. Everything is borrowed. */
typedef struct hpt_compared_run {
    hpt_run *run;
    const hpt_transcript *reference, *target;
    hpt_session *reference_session; /* NULL if that transcript is a trace's */
} hpt_compared_run;

/* The failure (new) of the run's steps up to a difference. It has no secret of either side. */
hpt_failure *hpt_regression_of(const hpt_compared_run *compared, const hpt_difference *difference);

/* Enough of its divergence (new) for a baseline to know it by, and to list it as muted. */
json_t *hpt_regression_brief(const hpt_compared_run *compared, const hpt_difference *difference);

/* Whether its two values are the same but for a secret of each side's. */
bool hpt_differs_in_secrets(const hpt_compared_run *compared, const hpt_difference *difference);

#endif
