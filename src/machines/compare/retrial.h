/*
 * Finding out whether a difference between two runs is one between the deployments, by playing the
 * steps again on each. The reference must answer alike every time.
 */
#ifndef HPT_MACHINES_COMPARE_RETRIAL_H
#define HPT_MACHINES_COMPARE_RETRIAL_H

#include "machines/compare/controls.h"
#include "machines/compare/memory.h"

/* The trials of one run. Fill in the fields up to `memory`, which are borrowed. */
typedef struct hpt_retrial {
    hpt_play_of reference, target;
    const hpt_run *run; /* the target's */
    hpt_memory *memory;

    /* The second play of the whole run on each side, which all its differences share. */
    hpt_transcript *again[2];
    hpt_contrast noise, second;
} hpt_retrial;

void hpt_retrial_clear(hpt_retrial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_retrial, hpt_retrial_clear)

hpt_explanation hpt_try_difference(hpt_retrial *trial, const hpt_difference *difference);

/* Whether the sides need not be given time to catch up, or have had it. */
bool hpt_cannot_be_lag(const hpt_difference *difference, const hpt_transcript *reference,
                       const hpt_transcript *target);

#endif
