#include "machines/learn/deletion.h"

#include "machines/learn/lag.h"
#include "machines/learn/lessons.h"
#include "machines/learn/states.h"
#include "models/store/compare.h"
#include "resources/ownership/holdings.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/tombstone.h"
#include "util/words.h"

typedef struct deletion {
    hpt_learner *learner;
    const hpt_resource *resource;
    const char *label;
    const json_t *before; /* the instance */
    json_t *after;        /* the response to a read */
} deletion;

static json_t *item_of(const hpt_resource *resource, const json_t *response)
{
    return hpt_succeeded(response)
               ? hpt_json_at(json_object_get(response, "body"), resource->item_at)
               : NULL;
}

/* Any write may move a time, a revision or a counter. */
static bool could_be_a_mark(const char *pointer, const json_t *before, const json_t *after)
{
    const char *name = strrchr(pointer, '/') + 1;
    if (hpt_json_equal(before, after) ||
        hpt_name_has(name, HPT_WORDS_REVISION " " HPT_WORDS_COUNTER " " HPT_WORDS_TIMESTAMP))
        return false;
    if (json_is_number(after))
        return hpt_name_has(name, HPT_WORDS_STATE " " HPT_WORDS_HIDING);
    return hpt_is_empty(before)
               ? !hpt_is_empty(after) || (json_is_false(after) && !before)
               : !hpt_looks_generated(after) && !hpt_is_time(after) && !json_is_null(after);
}

/* The `marked` key (new) for what the delete has changed; empty if that was nothing. */
static json_t *marks_of(const deletion *self)
{
    json_auto_t *leaves = hpt_json_leaves(item_of(self->resource, self->after), "");
    json_t *marks = json_object(), *value;
    const char *pointer;
    json_object_foreach (leaves, pointer, value)
        if (*pointer && could_be_a_mark(pointer, hpt_json_at(self->before, pointer), value) &&
            !json_object_size(marks))
            json_object_set(marks, pointer,
                            hpt_is_time(value) || hpt_looks_generated(value) ? json_null() : value);
    return marks;
}

static bool has_gone(void *data)
{
    deletion *self = data;
    json_decref(self->after);
    self->after = hpt_read_instance(self->learner, self->resource, self->label);
    json_auto_t *marks = marks_of(self);
    return !hpt_succeeded(self->after) || hpt_shows_nothing(self->after, self->resource->item_at) ||
           json_object_size(marks);
}

static void conclude(const deletion *self)
{
    hpt_learner *learner = self->learner;
    const hpt_resource *resource = self->resource;
    int status = hpt_status(self->after);
    json_auto_t *marks = marks_of(self);
    if (status == 400 || status == 403 || status == 422)
        hpt_learn_key(learner->lessons, learner->resources, resource, "absent",
                      json_integer(status), "A read of a deleted instance answered %d.", status);
    else if (hpt_shows_nothing(self->after, resource->item_at))
        hpt_learn_key(learner->lessons, learner->resources, resource, "absent",
                      json_string("empty"),
                      "A read of a deleted instance answered %d with nothing in it.", status);
    else if (json_object_size(marks) && !hpt_is_tombstone(item_of(resource, self->after), NULL))
        hpt_learn_key(learner->lessons, learner->resources, resource, "marked", json_incref(marks),
                      "A delete left the instance in sight, and changed this.");
}

bool hpt_learn_deletion(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_operation *delete = resource->operations[HPT_ROLE_DELETE];
    const char *label = hpt_fixture_label(self, resource->name);
    json_auto_t *before = hpt_read_instance(self, resource, label);
    bool is_plain = hpt_working(self, delete), works = is_plain || hpt_learn_state(self, delete);
    deletion seen = {self, resource, label, item_of(resource, before)};
    /* Steps before the delete have changed the instance too, so only its absence tells anything. */
    if (works && seen.before && !hpt_is_settled(self, delete) &&
        hpt_eventually(self, resource, HPT_FOR_DELETE, has_gone, &seen) &&
        (is_plain || !hpt_succeeded(seen.after)))
        conclude(&seen);
    json_decref(seen.after);
    hpt_target target = {&self->scope};
    hpt_holdings_refresh(&target, self->service, resource);
    hpt_target_clear(&target);
    return works;
}

static bool is_there(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    json_auto_t *response = hpt_read_instance(self, resource, label);
    const json_t *item = hpt_not_found(response) ? NULL : item_of(resource, response);
    return item && !hpt_is_tombstone(item, resource->marked);
}

/* An update that answers with the instance says that it is there, which is for the laws to judge.
 */
static void update_what_is_gone(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    const hpt_operation *patch = resource->operations[HPT_ROLE_PATCH];
    const hpt_attempt *update =
        hpt_working(self, patch ? patch : resource->operations[HPT_ROLE_REPLACE]);
    if (!update || resource->marked || is_there(self, resource, label))
        return;
    hpt_fixture_adopt(self, resource, label);
    g_auto(hpt_trial) trial = hpt_try(self, update);
    hpt_fixture_drop(self, resource->name);
    const json_t *answer = item_of(resource, trial.response);
    if (trial.reception == HPT_ACCEPTED && !json_object_get(answer, resource->id.shown_as) &&
        !is_there(self, resource, label))
        hpt_learn_key(self->lessons, self->resources, resource, "ignores_missing", json_true(),
                      "An update of a deleted instance answered %d, and did nothing.",
                      hpt_status(trial.response));
}

void hpt_learn_aftermath(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_attempt *delete = hpt_working(self, resource->operations[HPT_ROLE_DELETE]);
    if (!delete || resource->singleton || !resource->operations[HPT_ROLE_READ])
        return;
    json_auto_t *children = json_object();
    for (const hpt_resource *each = self->resources->at;
         each < self->resources->at + self->resources->count; each++)
        if (each->parent == resource && !each->nested && !each->singleton && !each->orphans &&
            !resource->marked)
            hpt_set_text(children, each->name, hpt_fixture_label(self, each->name));
    g_auto(hpt_trial) trial = hpt_try(self, delete);
    const char *name;
    json_t *label;
    json_object_foreach (children, name, label) {
        const hpt_resource *child = hpt_resources_find(self->resources, name);
        if (trial.reception == HPT_CRASHED)
            hpt_lessons_add_lead(self->lessons, (hpt_lead){{{child->operations[HPT_ROLE_CREATE]},
                                                            {delete->part.operation}}});
        if (trial.reception == HPT_ACCEPTED && !child->lag &&
            is_there(self, child, json_string_value(label)))
            hpt_lessons_ask(self->lessons, child, (hpt_case){resource->name, HPT_OUTLIVES},
                            (hpt_lead){{{child->operations[HPT_ROLE_CREATE]},
                                        {delete->part.operation},
                                        {child->operations[HPT_ROLE_READ]}}});
    }
    if (trial.reception == HPT_ACCEPTED)
        update_what_is_gone(self, resource, trial.label);
}

void hpt_learn_from_leak(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_operation *const *operations = resource->operations;
    const hpt_operation *update =
        operations[operations[HPT_ROLE_PATCH] ? HPT_ROLE_PATCH : HPT_ROLE_REPLACE];
    hpt_progress *create =
        operations[HPT_ROLE_CREATE] ? hpt_progress_of(self, operations[HPT_ROLE_CREATE]) : NULL;
    if (!create || !operations[HPT_ROLE_DELETE] || self->disposable)
        return;
    create->is_stuck = true;
    const hpt_attempt *write = update ? hpt_progress_of(self, update)->best : NULL;
    hpt_lessons_add_lead(
        self->lessons,
        (hpt_lead){{{write ? update : operations[HPT_ROLE_CREATE],
                     write ? json_deep_copy(write->arguments) : NULL},
                    {operations[HPT_ROLE_DELETE]},
                    {operations[operations[HPT_ROLE_READ] ? HPT_ROLE_READ : HPT_ROLE_LIST]}}});
}
