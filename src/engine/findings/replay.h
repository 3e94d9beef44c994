/* Running a saved trace again. */
#ifndef HPT_ENGINE_FINDINGS_REPLAY_H
#define HPT_ENGINE_FINDINGS_REPLAY_H

#include "engine/run/session.h"

typedef struct hpt_replayed {
    bool diverged; /* a finding was added, unless one with its signature was there already */
    bool muted;    /* or unless the baseline has it */
    bool asked;    /* in place of that, the trace's question showed again */
    unsigned runs;
    char *shortfall; /* new: why some step never ran, so that nothing was shown; or NULL */
} hpt_replayed;

/*
 * Plays the steps of `trace`, which `sequence` holds: once, or as often as a failure with the
 * trace's rate needs. With `shrink`, a divergence is shrunk as a campaign's would be.
 */
hpt_replayed hpt_replay(hpt_session *session, const json_t *trace, const hpt_sequence *sequence,
                        bool shrink);

#endif
