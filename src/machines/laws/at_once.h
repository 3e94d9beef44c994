/* One write, sent twice at the same moment within one step. */
#ifndef HPT_MACHINES_LAWS_AT_ONCE_H
#define HPT_MACHINES_LAWS_AT_ONCE_H

#include "resources/client.h"

/*
 * Gives the two observations (new; each may be NULL), an accepted one first. The target takes on
 * what either call met.
 */
void hpt_send_at_once(hpt_target *target, const hpt_resource_request *request, hpt_call call,
                      json_t **first, json_t **second);

#endif
