/*
 * The read-back that holds a resource's instances to its `always`, and the instance of the last
 * write to its `after` and its lifecycle. A write to one instance may break a rule of any other, so
 * it uses no instance, and reads them all.
 */
#ifndef HPT_MACHINES_BUSINESS_CHECK_STEP_H
#define HPT_MACHINES_BUSINESS_CHECK_STEP_H

#include <hippothesis/machine.h>

/* The functions of a rule whose `data` is an hpt_business_step. */
bool hpt_rules_check_when(const json_t *model, const hpt_step *step);
json_t *hpt_rules_check_call(hpt_target *target, const hpt_step *step);
hpt_verdict hpt_rules_check(json_t *model, const hpt_step *step, const json_t *seen);

#endif
