/* The steps that a run could play next, and what its model says that each would show. No I/O. */
#ifndef HPT_ENGINE_RUN_PROSPECTS_H
#define HPT_ENGINE_RUN_PROSPECTS_H

#include "engine/run/run_state.h"

/* A step with its arguments drawn. */
typedef struct hpt_prospect {
    hpt_record record;
    json_t *features; /* an array: its rule with each state of each of its instances */

    /* Set by hpt_prospect_foresee(). */
    json_t *after; /* the model */
    bool changes;
    bool loses;      /* some instance is no longer in one of its states */
    json_t *gainers; /* a set: the labels of those that are in a further one */
} hpt_prospect;

/*
 * A new array of hpt_prospect, in random order: each rule but the read-backs, with each choice of
 * instances. With `instance`, only those that use it; otherwise that is HPT_NONE.
 */
GPtrArray *hpt_prospects(hpt_run *run, int instance);

/* Plays it against a copy of the model, once. False if the machine does not permit it. */
bool hpt_prospect_foresee(hpt_run *run, hpt_prospect *prospect);

/* Whether a rule, which cannot be played now, could be after a prospect that was foreseen. */
bool hpt_prospect_opens(hpt_run *run, const hpt_prospect *prospect, const hpt_entry *entry);

#endif
