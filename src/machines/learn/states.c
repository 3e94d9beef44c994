#include "machines/learn/states.h"

#include "machines/learn/complaints.h"
#include "machines/learn/lessons.h"
#include "machines/learn/repair.h"
#include "machines/learn/undo.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define MOST_STEPS 12
#define REPAIRS 8

static void add_step(json_t *steps, const hpt_operation *operation, json_t *values)
{
    json_array_append_new(steps,
                          json_pack("{s:s, s:o*}", "send", operation->label, "values", values));
}

/* An update that sets a state, or a flag that hides or locks. */
static void add_updates(json_t *steps, const hpt_attempt *update)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&update->part);
    json_auto_t *flags = json_pack("[b, b]", true, false);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *values = hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN)
                                   ? flags
                                   : hpt_shape_of(input->schema)->choices;
        bool is_state = hpt_name_has(input->name, HPT_WORDS_STATE " " HPT_WORDS_HIDING);
        for (size_t i = 0; input->is_field && is_state && i < json_array_size(values); i++)
            add_step(steps, update->part.operation,
                     json_pack("{s:O}", input->place, json_array_get(values, i)));
    }
}

/* The steps (new) that are accepted for an instance of a resource, likeliest first. */
static json_t *steps_for(hpt_learner *self, const hpt_resource *owner, const hpt_operation *wanted)
{
    json_t *steps = json_array();
    for (guint i = 0; i < owner->actions->len; i++) {
        const hpt_operation *action = owner->actions->pdata[i];
        const hpt_attempt *working = action == wanted ? NULL : hpt_working(self, action);
        /* Cleanup sends the steps before a delete with these values alone. */
        json_t *body = working ? json_object_get(working->arguments, "body") : NULL;
        if (working)
            add_step(steps, action,
                     body && wanted == owner->operations[HPT_ROLE_DELETE]
                         ? json_pack("{s:O}", "/body", body)
                         : NULL);
    }
    for (const hpt_resource *child = self->resources->at;
         child < self->resources->at + self->resources->count; child++) {
        const hpt_operation *create = child->operations[HPT_ROLE_CREATE];
        if (child->parent == owner && create != wanted &&
            wanted != owner->operations[HPT_ROLE_DELETE] && hpt_working(self, create))
            add_step(steps, create, NULL);
    }
    const hpt_operation *update = owner->operations[HPT_ROLE_PATCH]
                                      ? owner->operations[HPT_ROLE_PATCH]
                                      : owner->operations[HPT_ROLE_REPLACE];
    if (update != wanted && hpt_working(self, update))
        add_updates(steps, hpt_working(self, update));
    return steps;
}

/* A step (new array) after those that it needs itself. */
static json_t *way_through(hpt_learner *self, json_t *step)
{
    const hpt_attempt *working =
        hpt_working(self, hpt_described(self->resources->document, step, "send"));
    json_t *way = json_array();
    json_array_extend(way, hpt_recipe_get(working->recipe, HPT_RECIPE_AFTER));
    json_array_append(way, step);
    return way;
}

static bool works_after(hpt_learner *self, const hpt_operation *operation, json_t *step)
{
    const hpt_progress *progress = hpt_progress_of(self, operation);
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(progress->best);
    json_object_set_new(attempt->recipe, hpt_recipe_keys[HPT_RECIPE_AFTER],
                        way_through(self, step));
    g_auto(hpt_trial) trial = hpt_try(self, attempt);
    g_autofree char *gist = hpt_complaint_gist(trial.sent, trial.response);
    bool works =
        hpt_repair(self, &attempt, &trial, g_str_equal(gist, progress->gist) ? 0 : REPAIRS, NULL);
    /* The instance is no longer in its first state. One that nothing deletes must not be left. */
    if (works || attempt->part.role != HPT_ROLE_DELETE)
        hpt_fixture_drop(self, attempt->part.owner->name);
    if (works) {
        hpt_note_on(self->lessons, operation, "It was accepted only after the steps in `after`.");
        hpt_keep_working(self, attempt);
        hpt_learn_undo(self, attempt, &trial);
    }
    return works;
}

bool hpt_learn_state(hpt_learner *self, const hpt_operation *operation)
{
    hpt_progress *progress = hpt_progress_of(self, operation);
    const hpt_resource *owner = hpt_resources_part(self->resources, operation).owner;
    if (progress->reception != HPT_DECLINED || !owner)
        return false;
    json_auto_t *steps = steps_for(self, owner, operation);
    progress->tried_after = progress->tried_after ? progress->tried_after : json_array();
    for (size_t i = 0;
         i < json_array_size(steps) && json_array_size(progress->tried_after) < MOST_STEPS; i++) {
        json_t *step = json_array_get(steps, i);
        if (hpt_json_contains(progress->tried_after, step))
            continue;
        json_array_append(progress->tried_after, step);
        if (works_after(self, operation, step))
            return true;
    }
    return false;
}
