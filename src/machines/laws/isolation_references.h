/* The call and the check of the step in which the other user's own write names our instance. */
#ifndef HPT_MACHINES_LAWS_ISOLATION_REFERENCES_H
#define HPT_MACHINES_LAWS_ISOLATION_REFERENCES_H

#include "machines/laws/law.h"

json_t *hpt_refer_as_other(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, json_t *arguments);
hpt_verdict hpt_check_what_other_named(hpt_store store, const hpt_step *step, const json_t *seen);

#endif
