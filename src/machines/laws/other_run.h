/* A short run of the other user's own within one step, with all that the step's write needs. */
#ifndef HPT_MACHINES_LAWS_OTHER_RUN_H
#define HPT_MACHINES_LAWS_OTHER_RUN_H

#include "machines/laws/law.h"

typedef struct hpt_other_run {
    hpt_target *target, *theirs;
    const hpt_rule_data *data;
    json_t *arguments; /* the step's, with the other user's own names and ids */
} hpt_other_run;

/* Creates what the write needs, and returns whether that worked. It must be ended either way. */
bool hpt_other_run_begin(hpt_other_run *self, hpt_target *target, const hpt_step *step);

/* The observation (new) of the step's operation, or NULL. `headers` may be NULL. */
json_t *hpt_other_run_send(const hpt_other_run *self, json_t *arguments, const json_t *headers);

/* Deletes what it made. Its last request, and any fault that it met, become the step's own. */
void hpt_other_run_end(hpt_other_run *self);

#endif
