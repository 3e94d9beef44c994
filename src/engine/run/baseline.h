/*
 * How often each signature is met, and the baseline: signatures that are known already. A muted
 * signature is counted, and never investigated.
 */
#ifndef HPT_ENGINE_RUN_BASELINE_H
#define HPT_ENGINE_RUN_BASELINE_H

#include "engine/run/results.h"

/* Mutes an array of signatures. Call before any worker starts. */
void hpt_baseline_set(hpt_results *results, const json_t *signatures);

/* Then adds the mutes of the settings: see mutes.h. */
void hpt_baseline_add_mutes(hpt_results *results, const json_t *mutes, const char *today);

/* A signature without a variant mutes each of its variants too. */
bool hpt_baseline_mutes(hpt_results *results, const json_t *divergence);

/* Whether it mutes any signature of this check. */
bool hpt_baseline_has(const hpt_results *results, hpt_check check);

/* Counts one occurrence of a divergence. False if it is muted. */
bool hpt_baseline_meet(hpt_results *results, const json_t *divergence);

/* How often a divergence's signature was met, once the workers are done; at least once. */
json_int_t hpt_baseline_count(const hpt_results *results, const json_t *divergence);

#endif
