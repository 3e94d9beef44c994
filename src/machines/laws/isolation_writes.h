/* The calls and the checks of the steps in which the other user writes to our instances. */
#ifndef HPT_MACHINES_LAWS_ISOLATION_WRITES_H
#define HPT_MACHINES_LAWS_ISOLATION_WRITES_H

#include "machines/laws/law.h"

/* An update, a delete or an action, which may go as the item of a batch. */
json_t *hpt_write_as_other(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, json_t *arguments);
hpt_verdict hpt_check_what_other_wrote(hpt_store store, const hpt_step *step, const json_t *seen);

/* A copy of one, or a create beneath one. */
json_t *hpt_make_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments);
hpt_verdict hpt_check_what_other_made(hpt_store store, const hpt_step *step, const json_t *seen);

#endif
