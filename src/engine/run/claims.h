/*
 * Who looks into which signature. A signature is free, or claimed by the one worker that makes a
 * finding of it, or folded into the signature of its cause.
 */
#ifndef HPT_ENGINE_RUN_CLAIMS_H
#define HPT_ENGINE_RUN_CLAIMS_H

#include "engine/run/results.h"

/* Whether it is claimed or folded. */
bool hpt_results_knows(hpt_results *results, const char *signature);

/* The signature (new) that it is folded into, or its own if it is claimed; NULL if it is free. */
char *hpt_results_cause_of(hpt_results *results, const char *signature);

/* True for the first caller with this signature, who then investigates it. */
bool hpt_results_claim(hpt_results *results, const char *signature);

/* Takes a claim back, when it led to no finding. */
void hpt_results_release(hpt_results *results, const char *signature);

/*
 * Notes that a signature, with its own symptoms, is a symptom of another, or of that one's cause.
 * False if that would make it its own cause.
 */
bool hpt_results_fold(hpt_results *results, const char *symptom, const char *cause);

/* Frees a signature for a claim again, if it is a symptom of this cause or, with NULL, of any. */
void hpt_results_unfold(hpt_results *results, const char *symptom, const char *cause);

/* As hpt_results_fold(), where another fault could show with the same signature. */
bool hpt_results_fold_for_now(hpt_results *results, const char *symptom, const char *cause);

/* Counts a further sight of such a symptom, and returns the count; 0 for any other signature. */
unsigned hpt_results_resight(hpt_results *results, const char *signature);

#endif
