/* The shrinker's candidates that have other choices behind their arguments. */
#include "engine/run/worlds.h"
#include "engine/shrink/shrinker.h"
#include "util/json.h"

/* Checks are pure, so the models come from the saved observations without a request. */
static const json_t *model_before(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    if (!shrinker->models)
        shrinker->models = json_pack("[o]", hpt_rulebook_model(best->book));
    for (size_t i = json_array_size(shrinker->models) - 1; i < (size_t)at; i++) {
        json_t *model = json_deep_copy(json_array_get(shrinker->models, i));
        hpt_step step = hpt_sequence_step(best, (int)i);
        hpt_model_advance(model, &step, best->steps[i].seen);
        json_array_append_new(shrinker->models, model);
    }
    return json_array_get(shrinker->models, (size_t)at);
}

static bool draw(hpt_shrinker *shrinker, hpt_sequence *sequence, const hpt_edit *edit)
{
    g_autoptr(hpt_choices) choices = hpt_choices_scripted(edit->script);
    hpt_choices_fence(choices, &edit->fence);
    hpt_step step = hpt_sequence_step(sequence, edit->step);
    const json_t *model = model_before(shrinker, edit->step);
    step.args = NULL;
    return (!step.rule->when || step.rule->when(model, &step)) &&
           hpt_sequence_draw(sequence, edit->step, choices, model);
}

hpt_choice_sequence *hpt_shrinker_redraw(hpt_shrinker *shrinker, hpt_edit edit)
{
    g_autoptr(hpt_choice_sequence) script G_GNUC_UNUSED = edit.script;
    if (edit.step >= HPT_BEST(shrinker)->count || hpt_shrinker_spent(shrinker))
        return NULL;
    g_autoptr(hpt_sequence) copy = hpt_sequence_copy(HPT_BEST(shrinker), edit.step + 1);
    return draw(shrinker, copy, &edit) ? hpt_choice_sequence_ref(copy->steps[edit.step].chosen)
                                       : NULL;
}

/*
 * A later step may have drawn its arguments from what an edited step put in the model. If its
 * choice sequence still gives its arguments, it is drawn again as the candidate runs, and so
 * follows the edit.
 */
static void let_later_steps_follow(hpt_shrinker *shrinker, hpt_sequence *candidate, int first_edit)
{
    g_autoptr(hpt_sequence) redrawn = hpt_sequence_copy(candidate, candidate->count);
    for (int i = first_edit + 1; i < candidate->count; i++) {
        hpt_record *record = &candidate->steps[i];
        record->redraw = record->chosen && record->entry->rule->draw &&
                         draw(shrinker, redrawn, &(hpt_edit){i, record->chosen, HPT_NO_FENCE}) &&
                         hpt_json_equal(redrawn->steps[i].args, record->args);
    }
}

bool hpt_shrinker_try_edits(hpt_shrinker *shrinker, hpt_edit *edits, int count)
{
    g_autoptr(hpt_sequence) candidate = hpt_shrinker_copy_best(shrinker);
    bool drawn = count > 0 && !hpt_shrinker_spent(shrinker);
    for (int i = 0; i < count; i++) {
        /* A pass may still hold a step that an earlier gain has cut off. */
        drawn = drawn && edits[i].step < candidate->count && draw(shrinker, candidate, &edits[i]);
        hpt_choice_sequence_unref(edits[i].script);
    }
    if (!drawn)
        return false;
    let_later_steps_follow(shrinker, candidate, edits[0].step);
    return hpt_shrinker_try(shrinker, g_steal_pointer(&candidate));
}

bool hpt_shrinker_try_rule(hpt_shrinker *shrinker, int step, hpt_entry *entry)
{
    g_autoptr(hpt_sequence) candidate = hpt_shrinker_copy_best(shrinker);
    candidate->steps[step].entry = entry;
    return draw(shrinker, candidate, &(hpt_edit){step, NULL, HPT_NO_FENCE}) &&
           hpt_shrinker_try(shrinker, g_steal_pointer(&candidate));
}
