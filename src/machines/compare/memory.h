/* What the runs of a comparison have shown so far. Threads share it. */
#ifndef HPT_MACHINES_COMPARE_MEMORY_H
#define HPT_MACHINES_COMPARE_MEMORY_H

#include "machines/compare/difference.h"

/* What a difference has turned out to be. */
typedef enum hpt_explanation {
    HPT_UNEXPLAINED, /* it could not be tried again */
    HPT_IS_REGRESSION,
    HPT_IS_NOISE,  /* the reference differs from itself there */
    HPT_IS_LAG,    /* it goes once both sides are given time */
    HPT_IS_OTHERS, /* it is in something that was there before the run */
    HPT_IS_CHANCE, /* it hardly came again */
} hpt_explanation;

typedef struct hpt_memory hpt_memory;

hpt_memory *hpt_memory_new(void);
void hpt_memory_free(hpt_memory *memory);

void hpt_memory_explain(hpt_memory *memory, const hpt_difference *difference, hpt_explanation as);

/* What was last found at its place, and whether the reference has ever varied there. */
hpt_explanation hpt_memory_recall(hpt_memory *memory, const hpt_difference *difference);
bool hpt_memory_has_noise(hpt_memory *memory, const hpt_difference *difference);

/*
 * Counts a run that has a difference at this place, and says whether to try it. Noise can hide a
 * change, so a place that was excused is tried again each time that its count has doubled.
 */
bool hpt_memory_is_due(hpt_memory *memory, const hpt_difference *difference);

/* Whether a difference with this signature has been found to be a regression. */
bool hpt_memory_has_regression(hpt_memory *memory, const char *signature);

/* Notes which fields each side has shown. */
void hpt_memory_note_fields(hpt_memory *memory, const hpt_transcript *reference,
                            const hpt_transcript *target);

/*
 * Whether a difference is in fields that one side lacks, though it has shown them there before.
 * They are then optional, and their absence is a value like any other.
 */
bool hpt_memory_has_field(hpt_memory *memory, const hpt_difference *difference);

/* The places that were left out (new): an object of each place to why, in a word. */
json_t *hpt_memory_left_out(hpt_memory *memory);

#endif
