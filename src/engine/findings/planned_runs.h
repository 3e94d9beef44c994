/* A campaign's planned runs. They mostly wait, so they go side by side, and beside the others. */
#ifndef HPT_ENGINE_FINDINGS_PLANNED_RUNS_H
#define HPT_ENGINE_FINDINGS_PLANNED_RUNS_H

#include "engine/run/run_state.h"

/* How many planned runs may be under way at once. */
#define HPT_MOST_LANES 8

typedef struct hpt_planned_runs hpt_planned_runs;
typedef void hpt_run_ended(hpt_session *session, hpt_run *run);

/* Starts `runs` (borrowed; hpt_planned_run). After the last, `conclude` gets each, cheapest first.
 */
hpt_planned_runs *hpt_planned_runs_begin(hpt_session *session, const GArray *runs,
                                         hpt_run_ended *conclude);

/* Waits for them, and frees `self`. */
void hpt_planned_runs_end(hpt_planned_runs *self);

#endif
