/* The functions of every inferred rule. Its `data` is an hpt_rule_data. */
#ifndef HPT_MACHINES_LAWS_RULES_H
#define HPT_MACHINES_LAWS_RULES_H

#include <hippothesis/machine.h>

json_t *hpt_inferred_draw(hpt_choices *choices, const json_t *model, const hpt_step *step);
json_t *hpt_inferred_call(hpt_target *target, const hpt_step *step);
hpt_verdict hpt_inferred_check(json_t *model, const hpt_step *step, const json_t *seen);
bool hpt_inferred_when(const json_t *model, const hpt_step *step);
bool hpt_inferred_suits(const json_t *model, const hpt_step *step);

#endif
