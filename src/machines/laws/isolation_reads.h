/* The calls and the check of the steps in which the other user looks for our instances. */
#ifndef HPT_MACHINES_LAWS_ISOLATION_READS_H
#define HPT_MACHINES_LAWS_ISOLATION_READS_H

#include "machines/laws/law.h"

/* By its read; in its list, also under each filter; by a GET that belongs to no resource. */
json_t *hpt_read_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments);
json_t *hpt_list_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments);
json_t *hpt_get_as_other(hpt_target *target, const hpt_step *step,
                         const hpt_resource_request *request, json_t *arguments);

hpt_verdict hpt_check_what_other_saw(hpt_store store, const hpt_step *step, const json_t *seen);

#endif
