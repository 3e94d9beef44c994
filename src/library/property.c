/* A property as a rule. It is judged in the call, since it runs the code under test. */
#include <hippothesis/test.h>

json_t *hpt_property_draw(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          const hpt_step *step)
{
    const hpt_property *property = step->rule->data;
    return property->draw(choices);
}

json_t *hpt_property_call(hpt_target *target, const hpt_step *step)
{
    const hpt_property *property = step->rule->data;
    return hpt_give_up(target, property->holds(step->args));
}

hpt_verdict hpt_property_check(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                               HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}
