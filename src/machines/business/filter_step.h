/*
 * The step that holds a list's parameter to its expression under `filters`. It uses one instance,
 * whose fields give most of the values that are asked for, and judges that and its siblings.
 */
#ifndef HPT_MACHINES_BUSINESS_FILTER_STEP_H
#define HPT_MACHINES_BUSINESS_FILTER_STEP_H

#include <hippothesis/machine.h>

/* The functions of a rule whose `data` is an hpt_business_step. */
bool hpt_rule_filter_when(const json_t *model, const hpt_step *step);
json_t *hpt_rule_filter_draw(hpt_choices *choices, const json_t *model, const hpt_step *step);
json_t *hpt_rule_filter_call(hpt_target *target, const hpt_step *step);
hpt_verdict hpt_rule_filter_check(json_t *model, const hpt_step *step, const json_t *seen);

#endif
