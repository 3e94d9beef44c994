/* Replaying a regression's trace, which carries what the reference answered. */
#ifndef HPT_MACHINES_COMPARE_RERUN_H
#define HPT_MACHINES_COMPARE_RERUN_H

#include "clients/http/service.h"

typedef struct hpt_rerun hpt_rerun;

bool hpt_trace_is_regression(const json_t *trace);

/* Reads such a trace (borrowed). The error names the place, not the file. */
hpt_rerun *hpt_rerun_new(hpt_client *client, const json_t *trace, GError **error);
void hpt_rerun_free(hpt_rerun *rerun);

/*
 * The session's referee while that trace is replayed. With no reference to measure noise on, a run
 * fails only on the trace's own difference, on the loss of its place, or on another status.
 */
hpt_referee hpt_rerun_referee(hpt_rerun *rerun);

#endif
