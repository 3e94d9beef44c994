#include "machines/learn/undo.h"

#include "machines/learn/lessons.h"
#include "resources/cleanup/cleanup.h"
#include "resources/ownership/holdings.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define MOST_UNDOING 8

/* Adds steps to those that cleanup tries on a resource's instances. */
static void add_undoing(hpt_learner *self, const hpt_attempt *delete, const json_t *steps)
{
    g_autoptr(hpt_attempt) revised = hpt_attempt_copy(delete);
    for (size_t i = 0; i < json_array_size(steps); i++)
        hpt_add_once(hpt_array_under(revised->recipe, hpt_recipe_keys[HPT_RECIPE_UNDO]),
                     json_incref(json_array_get(steps, i)));
    hpt_keep_working(self, revised);
    hpt_target target = {&self->scope};
    hpt_holdings_refresh(&target, self->service, revised->part.resource);
}

/* Sends an operation's best request to the fixture as it is. Returns it as a step (new) if
 * accepted. */
static json_t *send_as_it_is(hpt_learner *self, const hpt_operation *operation)
{
    const hpt_attempt *best = hpt_progress_of(self, operation)->best;
    g_autoptr(hpt_attempt) attempt =
        best ? hpt_attempt_copy(best) : hpt_first_attempt(self, operation);
    json_object_del(attempt->recipe, hpt_recipe_keys[HPT_RECIPE_AFTER]);
    g_auto(hpt_trial) trial = hpt_try_twin(self, attempt);
    json_t *body = json_object_get(attempt->arguments, "body");
    return trial.reception == HPT_ACCEPTED
               ? json_pack("{s:s, s:o*}", "send", operation->label, "values",
                           body ? json_pack("{s:O}", "/body", body) : NULL)
               : NULL;
}

/* The steps (new) after which the fixture could be deleted; NULL if there were none. */
static json_t *find_undoing(hpt_learner *self, const hpt_resource *resource,
                            const hpt_operation *done)
{
    json_auto_t *steps = json_array(),
                *deleted = send_as_it_is(self, resource->operations[HPT_ROLE_DELETE]);
    int sent = 0;
    for (int sounds_so = 1; sounds_so >= 0; sounds_so--) {
        for (guint i = 0; !deleted && i < resource->actions->len && sent < MOST_UNDOING; i++) {
            const hpt_operation *action = resource->actions->pdata[i];
            if (action == done || hpt_name_has(action->path, HPT_WORDS_UNDOING) != sounds_so ||
                !hpt_may_experiment(self, action))
                continue;
            sent++;
            if (json_array_append_new(steps, send_as_it_is(self, action)) == 0)
                deleted = send_as_it_is(self, resource->operations[HPT_ROLE_DELETE]);
        }
    }
    return deleted ? json_incref(steps) : NULL;
}

void hpt_learn_undo(hpt_learner *self, const hpt_attempt *action, const hpt_trial *trial)
{
    const hpt_resource *resource = action->part.resource;
    const hpt_operation *operation =
        action->part.role == HPT_ROLE_ACTION ? resource->operations[HPT_ROLE_DELETE] : NULL;
    const hpt_attempt *delete =
        operation && hpt_progress_of(self, operation)->reception == HPT_ACCEPTED
            ? hpt_working(self, operation)
            : NULL;
    if (!delete || resource->singleton)
        return;
    hpt_fixture_adopt(self, resource, trial->label);
    /* A delete is also refused while there are children. */
    hpt_target target = {&self->scope};
    hpt_cleanup_latest(&self->scope, hpt_instance_place(&target, trial->label) + 1);
    json_auto_t *steps = find_undoing(self, resource, action->part.operation);
    json_auto_t *read = steps ? NULL : hpt_read_instance(self, resource, trial->label);
    hpt_fixture_drop(self, resource->name);
    if (json_array_size(steps)) {
        hpt_note_on(self->lessons, operation, "After %s it was refused, until the steps in `undo`.",
                    action->part.operation->label);
        add_undoing(self, hpt_working(self, operation), steps);
    } else if (hpt_succeeded(read) && !hpt_learner_is_over(self)) {
        g_autoptr(hpt_attempt) revised = hpt_attempt_copy(action);
        json_object_set_new(revised->recipe, hpt_recipe_keys[HPT_RECIPE_STRANDS], json_true());
        hpt_note_on(self->lessons, action->part.operation,
                    "Nothing could delete the instance after it.");
        hpt_keep_working(self, revised);
        self->has_stranded = true;
    }
}

void hpt_learn_unlocking(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_operation *patch = resource->operations[HPT_ROLE_PATCH],
                        *delete = resource->operations[HPT_ROLE_DELETE];
    if (!hpt_may_experiment(self, patch) || !delete ||
        hpt_progress_of(self, delete)->reception != HPT_ACCEPTED)
        return;
    hpt_part part = hpt_resources_part(self->resources, patch);
    g_autoptr(GArray) inputs = hpt_part_inputs(&part);
    json_auto_t *values = json_object();
    HPT_EACH_INPUT (inputs, input)
        if (input->is_field && hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN) &&
            hpt_name_has(input->name, HPT_WORDS_LOCK))
            json_object_set_new(values, input->place, json_false());
    json_auto_t *steps = json_pack("[{s:s, s:O}]", "send", patch->label, "values", values);
    if (json_object_size(values))
        add_undoing(self, hpt_working(self, delete), steps);
}
