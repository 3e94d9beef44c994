/* What the files behind inferred.h share. */
#ifndef HPT_MACHINES_LAWS_RULES_H
#define HPT_MACHINES_LAWS_RULES_H

#include "machines/laws/machines.h"

/* What a rule sends its request to. */
typedef enum hpt_aim {
    HPT_AIM_ANY,
    HPT_AIM_DELETED,
    HPT_AIM_ELSEWHERE, /* the instance under a wrong parent, which comes last in `uses` */
} hpt_aim;

/* The `data` of a rule. */
typedef struct hpt_rule_data {
    hpt_inference inference;
    const json_t *kinds; /* as models/store/store.h has them */
    hpt_part part;
    json_t *references; /* hpt_part_references(); their instances follow the owner in `uses` */
    hpt_aim aim;
} hpt_rule_data;

/* The `kinds` of these resources (new). */
json_t *hpt_kinds_of(const hpt_resources *resources);

/* Whether a resource is one value, such as a list of words, and no object with fields. */
bool hpt_resource_is_value(const hpt_resource *resource);

/* The field that the model knows such a value as. */
#define HPT_WHOLE_VALUE "value"

/* The parts of every rule. A write's arguments may name one field of the body as "invalid". */
json_t *hpt_inferred_draw(hpt_choices *choices, const json_t *model, const hpt_step *step);
json_t *hpt_inferred_call(hpt_target *target, const hpt_step *step);
hpt_verdict hpt_inferred_check(json_t *model, const hpt_step *step, const json_t *seen);
bool hpt_inferred_suits(const json_t *model, const hpt_step *step);
bool hpt_inferred_applies(const json_t *model, const hpt_step *step);

#endif
