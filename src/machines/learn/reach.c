#include "machines/learn/reach.h"

#include "machines/learn/complaints.h"
#include "machines/learn/deletion.h"
#include "machines/learn/identity.h"
#include "machines/learn/lessons.h"
#include "machines/learn/listings.h"
#include "machines/learn/repair.h"
#include "machines/learn/undo.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/validate.h"
#include "resources/description/load.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_pointer.h"
#include "util/text.h"
#include "util/words.h"

/* Requests to repair a create, on which much depends; another write; and a read. */
#define CREATE_REPAIRS 40
#define WRITE_REPAIRS 16
#define READ_REPAIRS 8

/* No change to the request mends these. */
static bool is_hopeless(const json_t *response)
{
    int status = hpt_status(response);
    return status == 401 || status == 405 || status == 429 || status == 501;
}

/*
 * The id 1 is most often somebody else's, so a create that refers to it works, and teaches nothing.
 * Returns a copy of the attempt with an unused id in each number that could be one, or NULL.
 */
static hpt_attempt *with_unused_ids(const hpt_attempt *attempt)
{
    json_auto_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input)
        if (json_integer_value(hpt_json_at(attempt->arguments, input->place)) == 1 &&
            !hpt_shape_of(input->schema)->choices &&
            !hpt_recipe_pins(attempt->recipe, input->place))
            json_object_set_new(values, input->place, hpt_unused_id(input->schema));
    return json_object_size(values) && !hpt_part_only_reads(&attempt->part)
               ? hpt_attempt_with(attempt, values)
               : NULL;
}

static hpt_trial try_first(hpt_learner *self, hpt_attempt **attempt)
{
    g_autoptr(hpt_attempt) probe = with_unused_ids(*attempt);
    hpt_trial trial = hpt_try(self, probe ? probe : *attempt);
    g_autofree char *complaint = hpt_complaint_text(trial.response);
    if (!probe || trial.reception == HPT_ACCEPTED)
        return trial;
    if (hpt_text_matches(HPT_DANGLING_PATTERN, complaint) || hpt_not_found(trial.response)) {
        hpt_attempt_free(*attempt);
        *attempt = g_steal_pointer(&probe);
        return trial;
    }
    hpt_trial_clear(&trial);
    return hpt_try(self, *attempt);
}

/* The first key (new) that the list above a path parameter has, if it is ours to write under. */
static json_t *listed_value(hpt_learner *self, const hpt_operation *operation,
                            const hpt_parameter *parameter)
{
    const hpt_operation *list = hpt_listing_of_parameter(operation, parameter->name);
    if (!list || !(self->disposable || hpt_is_catalog(list)))
        return NULL;
    json_auto_t *keys = hpt_listed_keys(self, list, parameter->name, parameter->schema);
    return json_incref(json_array_get(keys, 0));
}

/* Takes the values of the path parameters above a resource from the lists that have them. */
static bool learn_given(hpt_learner *self, const hpt_resource *resource, size_t count)
{
    const hpt_operation *create = resource->operations[HPT_ROLE_CREATE],
                        *first = create ? create : resource->operations[HPT_ROLE_READ];
    json_auto_t *given = json_object();
    if (!first || !count || hpt_resource_layer(resource, "given") != HPT_LAYER_INFERRED)
        return false;
    for (size_t i = 0; i < count; i++) {
        const hpt_parameter *parameter = &first->parameters.at[i];
        json_t *value = listed_value(self, first, parameter),
               *old = json_object_get(resource->given, parameter->name);
        if (json_object_set_new(given, parameter->name, value ? value : json_incref(old)) != 0)
            return false;
    }
    if (hpt_json_equal(given, resource->given))
        return false;
    if (resource->parent &&
        !hpt_resources_revise(self->resources, resource, "parent", json_false()))
        return false;
    return hpt_learn_key(self->lessons, self->resources, resource, "given", json_incref(given),
                         "The run cannot create this, and a list has it.");
}

/* Whether the request's path leads somewhere else now. */
static bool find_place(hpt_learner *self, const hpt_part *part, const hpt_trial *trial)
{
    const hpt_resource *resource = part->resource;
    if (!resource || (trial->reception != HPT_UNSENT && hpt_status(trial->response) / 100 != 4))
        return false;
    if (resource->parent)
        return self->disposable && resource->nested && part->role == HPT_ROLE_CREATE &&
               !hpt_fixture_label(self, resource->parent->name) && !hpt_learner_is_over(self) &&
               learn_given(self, resource, hpt_path_parameter_count(resource->parent->path));
    return (trial->reception == HPT_UNSENT || hpt_not_found(trial->response) ||
            hpt_status(trial->response) == 403) &&
           learn_given(self, resource, json_object_size(resource->given));
}

static void take_on_instance(hpt_learner *self, const hpt_attempt *create, hpt_trial *trial)
{
    const hpt_resource *resource = create->part.resource;
    hpt_learn_identity(self, create, trial);
    bool is_stuck = !hpt_result_of(trial->response).address;
    if (!is_stuck) {
        hpt_fixture_adopt(self, resource, trial->label);
        hpt_learn_list(self, resource, trial->label);
    }
    if (!is_stuck && hpt_may_experiment(self, resource->operations[HPT_ROLE_DELETE]))
        is_stuck = !hpt_learn_deletion(self, resource) && !self->disposable;
    hpt_learn_unlocking(self, resource);
    hpt_progress_of(self, create->part.operation)->is_stuck |= is_stuck;
}

/* A PUT at an unused id may create where the POST never does. */
static void try_other_create(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_operation *put = resource->operations[HPT_ROLE_REPLACE];
    if (!put || put == resource->operations[HPT_ROLE_CREATE] || !g_str_equal(put->method, "PUT") ||
        !hpt_path_parameter_count(put->path) ||
        hpt_resource_layer(resource, "id") == HPT_LAYER_WRITTEN ||
        !hpt_shape_as(put->parameters.at[hpt_path_parameter_count(put->path) - 1].schema,
                      HPT_TYPE_STRING) ||
        (resource->parent && !resource->nested))
        return;
    json_auto_t *create = json_incref(json_object_get(resource->description, "create")),
                *id = json_incref(json_object_get(resource->description, "id"));
    if (!hpt_learn_key(self->lessons, self->resources, resource, "create", json_string(put->label),
                       "%s accepted nothing, and this did.", json_string_value(create)))
        return;
    hpt_learn_key(self->lessons, self->resources, resource, "id",
                  json_pack("{s:s, s:O*}", "chosen_by", "client", "shown_as",
                            json_object_get(id, "shown_as")),
                  "The id is in the path of the create.");
    hpt_progress *progress = hpt_progress_of(self, put);
    g_clear_pointer(&progress->best, hpt_attempt_free);
    hpt_work_out(self, put);
    if (progress->reception == HPT_ACCEPTED)
        return;
    hpt_unlearn_key(self->lessons, self->resources, resource, "create", create);
    hpt_unlearn_key(self->lessons, self->resources, resource, "id", id);
}

static int budget_for(const hpt_part *part)
{
    return hpt_part_only_reads(part)       ? READ_REPAIRS
           : part->role == HPT_ROLE_CREATE ? CREATE_REPAIRS
                                           : WRITE_REPAIRS;
}

/* An action that needs a child must not pass by one that an earlier experiment has left. */
static void start_afresh(hpt_learner *self, const hpt_part *part)
{
    for (size_t i = 0; part->role == HPT_ROLE_ACTION && i < self->resources->count; i++)
        if (self->resources->at[i].parent == part->owner &&
            json_object_get(self->fixtures, self->resources->at[i].name))
            hpt_fixture_drop(self, part->owner->name);
}

static void reach(hpt_learner *self, const hpt_operation *operation, hpt_progress *progress)
{
    g_autoptr(hpt_attempt) attempt = hpt_first_attempt(self, operation);
    start_afresh(self, &attempt->part);
    g_auto(hpt_trial) trial = try_first(self, &attempt);
    if (find_place(self, &attempt->part, &trial)) {
        hpt_attempt_free(attempt);
        hpt_trial_clear(&trial);
        attempt = hpt_first_attempt(self, operation);
        trial = try_first(self, &attempt);
    }
    if (hpt_repair(self, &attempt, &trial,
                   is_hopeless(trial.response) ? 0 : budget_for(&attempt->part), NULL)) {
        hpt_keep_working(self, attempt);
        if (attempt->part.role == HPT_ROLE_CREATE)
            take_on_instance(self, attempt, &trial);
        hpt_learn_undo(self, attempt, &trial);
        return;
    }
    g_free(progress->gist);
    progress->gist = hpt_complaint_gist(trial.sent, trial.response);
    progress->reception = is_hopeless(trial.response) ? HPT_CRASHED : trial.reception;
    /* What it needs may be in the middle of being worked out, so it is asked for again later. */
    if (trial.reception != HPT_UNSENT || self->depth == 1)
        progress->best = hpt_attempt_copy(attempt);
    if (trial.reception == HPT_UNSENT || hpt_learner_is_over(self))
        return;
    hpt_quote_refusal(self, operation, "The simplest request was refused: ", trial.response);
    hpt_learn_recipe(self->lessons, self->resources, operation, attempt->recipe);
    if (attempt->part.role == HPT_ROLE_CREATE)
        try_other_create(self, attempt->part.resource);
}

void hpt_work_out(hpt_learner *self, const hpt_operation *operation)
{
    hpt_progress *progress = hpt_progress_of(self, operation);
    progress->is_under_way = true;
    self->depth++;
    if (hpt_is_settled(self, operation)) {
        g_autoptr(hpt_attempt) attempt = hpt_first_attempt(self, operation);
        hpt_keep_working(self, attempt);
    } else {
        reach(self, operation, progress);
    }
    self->depth--;
    progress->is_under_way = false;
}
