/*
 * A total or a summary counts other people's data too. Its control is the same read once the run
 * has been cleaned up, so the run's own part of it is the difference between the two.
 */
#ifndef HPT_MACHINES_COMPARE_CONTROLS_H
#define HPT_MACHINES_COMPARE_CONTROLS_H

#include "machines/compare/side.h"
#include "machines/compare/steps.h"

/* A run on one side. Without a side, it is from a trace and has the controls that it needs. */
typedef struct hpt_play_of {
    hpt_side *side;
    const hpt_transcript *transcript;
} hpt_play_of;

/* hpt_contrast_of(), without the differences that other people's data explains. */
hpt_contrast hpt_controlled_contrast(hpt_play_of reference, hpt_play_of target);

#endif
