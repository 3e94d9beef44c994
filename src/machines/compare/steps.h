/* Holding one transcript against another: which exchange is which, and how they differ. Pure. */
#ifndef HPT_MACHINES_COMPARE_STEPS_H
#define HPT_MACHINES_COMPARE_STEPS_H

#include "machines/compare/difference.h"

typedef struct hpt_contrast {
    GPtrArray *differences; /* hpt_difference, in the order of the steps */
    int steps;              /* after so many, the two runs are no longer the same run */
    unsigned exchanges;     /* that were compared */
    json_t *lost_headers;   /* a set: those that are not compared, and that only the target lacks */
} hpt_contrast;

/* The differences borrow from the transcripts. */
hpt_contrast hpt_contrast_of(const hpt_transcript *reference, const hpt_transcript *target);
void hpt_contrast_clear(hpt_contrast *contrast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_contrast, hpt_contrast_clear)

/* Its difference (borrowed) at the step and the place of another, or NULL. */
hpt_difference *hpt_contrast_find(const hpt_contrast *contrast, const hpt_difference *like);

#endif
