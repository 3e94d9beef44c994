/*
 * One of the two deployments, and playing steps on it for their transcript. The model only says
 * which steps make sense and what is worth waiting for. It goes on past what it objects to.
 */
#ifndef HPT_MACHINES_COMPARE_SIDE_H
#define HPT_MACHINES_COMPARE_SIDE_H

#include "engine/run/run.h"
#include "machines/compare/difference.h"

/* The key of `deadlines` for how long either side may lag. */
#define HPT_COMPARE_VIEW "compare"

typedef struct hpt_side {
    hpt_client *client;
    GMutex lock;
    GHashTable *waited_out; /* the views in which a wait has been in vain */
    GHashTable *faults;     /* the model's objections so far, by operation, path and law */
} hpt_side;

void hpt_side_init(hpt_side *side, hpt_client *client);
void hpt_side_clear(hpt_side *side);

/* The `play` of a session's referee. */
hpt_verdict hpt_side_play(hpt_side *side, hpt_run *run, hpt_target *target, const hpt_step *step,
                          hpt_record *record);

/* The transcript (new) of a run that has ended; NULL if hpt_side_repeat() is to get it. */
hpt_transcript *hpt_side_take_transcript(hpt_run *run);

/* How to play some steps again. */
typedef struct hpt_repeat {
    const hpt_sequence *sequence; /* of either side's rulebook */
    int steps;
    hpt_means means;
    hpt_phase phase;
    /* If not NULL, the side is given `patience` of its deadline to catch up before this shows. */
    const hpt_difference *awaited;
    double patience;
} hpt_repeat;

/* Plays them in a run of their own, and returns its transcript (new). Steps keep their places. */
hpt_transcript *hpt_side_repeat(hpt_side *side, const hpt_repeat *repeat);

/* The side's rulebook for the machine of this name, or NULL. */
hpt_rulebook *hpt_side_book(const hpt_side *side, const char *machine);

/* Says that the side has been seen to lag, so that every view is waited for in full again. */
void hpt_side_note_lag(hpt_side *side);

/* Gives a read its `control`, unless it has one or cannot be sent. Its run must have ended. */
void hpt_side_control(hpt_side *side, const hpt_transcript *transcript, hpt_recorded *read);

#endif
