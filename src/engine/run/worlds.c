#include "engine/run/worlds.h"

#include "engine/run/questions.h"
#include "util/json_edit.h"

void hpt_model_advance(json_t *model, const hpt_step *step, const json_t *seen)
{
    hpt_verdict ignored = step->rule->check(model, step, seen);
    hpt_verdict_clear(&ignored);
}

bool hpt_worlds_split(json_t *worlds, const hpt_step *step)
{
    for (size_t i = 0, count = json_array_size(worlds); i < count; i++) {
        json_t *after = json_deep_copy(json_array_get(worlds, i));
        hpt_model_advance(after, step, NULL);
        hpt_add_once(worlds, after);
    }
    return json_array_size(worlds) <= HPT_MAX_WORLDS;
}

/* A world that explains a value leaves nothing to ask about it. */
static bool is_milder(const hpt_verdict *a, const hpt_verdict *b)
{
    return a->outcome == b->outcome
               ? json_array_size(HPT_QUESTIONS(a)) < json_array_size(HPT_QUESTIONS(b))
               : a->outcome < b->outcome;
}

hpt_verdict hpt_worlds_check(json_t *worlds, const hpt_step *step, const json_t *seen)
{
    hpt_verdict mildest = step->rule->check(json_array_get(worlds, 0), step, seen);
    if (json_array_size(worlds) == 1)
        return mildest;

    json_auto_t *possible = json_array();
    if (mildest.outcome != HPT_FAIL)
        json_array_append(possible, json_array_get(worlds, 0));
    for (size_t i = 1; i < json_array_size(worlds); i++) {
        hpt_verdict verdict = step->rule->check(json_array_get(worlds, i), step, seen);
        if (verdict.outcome != HPT_FAIL)
            hpt_add_once(possible, json_incref(json_array_get(worlds, i)));
        bool milder = is_milder(&verdict, &mildest);
        hpt_verdict_clear(milder ? &mildest : &verdict);
        if (milder)
            mildest = verdict;
    }
    if (!json_array_size(possible))
        json_array_append(possible, json_array_get(worlds, 0));
    json_array_clear(worlds);
    json_array_extend(worlds, possible);
    return mildest;
}

bool hpt_worlds_allow(const json_t *worlds, const hpt_step *step)
{
    for (size_t i = 0; step->rule->when && i < json_array_size(worlds); i++)
        if (!step->rule->when(json_array_get(worlds, i), step))
            return false;
    return true;
}

bool hpt_worlds_permit(const json_t *worlds, const hpt_machine *machine, const hpt_step *step)
{
    for (size_t i = 0; machine->permits && i < json_array_size(worlds); i++)
        if (!machine->permits(json_array_get(worlds, i), step))
            return false;
    return true;
}
