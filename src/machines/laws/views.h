/*
 * GETs that have no role in a resource but may show its instances: a history, a file, a summary. No
 * law says what they answer, so they are only sent where a reference does.
 */
#ifndef HPT_MACHINES_LAWS_VIEWS_H
#define HPT_MACHINES_LAWS_VIEWS_H

#include "machines/laws/law.h"

/* The `fits`, `call` and `check` of such a step. */
bool hpt_is_view(const hpt_part *part);
json_t *hpt_get_view(hpt_target *target, const hpt_step *step, const hpt_resource_request *request,
                     json_t *arguments);
hpt_verdict hpt_accept_view(hpt_store store, const hpt_step *step, const json_t *seen);

#endif
