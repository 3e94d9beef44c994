/* Which texts must be unique. New instances repeat some of the fields of a first one. */
#include "machines/learn/complaints.h"
#include "machines/learn/dependencies.h"
#include "machines/learn/lessons.h"
#include "openapi/generate/sample.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

#define SAMPLE 20
#define MOST_CREATES 12

typedef struct study {
    hpt_learner *learner;
    const hpt_attempt *create;
    json_t *original; /* the fields of the first instance */
    json_t *keys;
    int creates;
} study;

/* The create (new) with a value in each optional text that a read shows. */
static hpt_attempt *with_texts(const hpt_learner *self, const hpt_attempt *create)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(create->part.resource));
    json_auto_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(&create->part);
    HPT_EACH_INPUT (inputs, input) {
        json_auto_t *sample = hpt_sample(input->schema, input->name, SAMPLE);
        if (input->is_field && !hpt_json_at(create->arguments, input->place) &&
            hpt_input_is_free(self->resources, &create->part, input) && json_is_string(sample) &&
            hpt_namespace_within(sample, HPT_NAMESPACE) &&
            (!shown->field_count || hpt_shape_field(shown, input->name)))
            json_object_set(values, input->place, sample);
    }
    return hpt_attempt_with(create, values);
}

/* Sends a create with new names, but for the first instance's values in `fields`. */
static hpt_trial repeat(study *self, const hpt_attempt *create, const json_t *fields)
{
    g_autoptr(hpt_attempt) attempt = hpt_attempt_renamed(self->learner, create);
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        hpt_json_put(attempt->arguments, hpt_part_place(&create->part, field),
                     json_deep_copy(json_object_get(self->original, field)));
    }
    return self->creates++ < MOST_CREATES ? hpt_try_twin(self->learner, attempt) : (hpt_trial){0};
}

/* Gives every other input another value, and returns their names (new): they may be of the key. */
static json_t *vary_the_rest(const study *self, hpt_attempt *attempt)
{
    const hpt_part *part = &attempt->part;
    json_auto_t *references = hpt_part_references(part);
    json_t *names = json_array(), *referent;
    const char *place;
    json_object_foreach (references, place, referent) {
        json_array_append_new(names, json_string(hpt_part_input(part, place).name));
        if (!*hpt_referent_of(referent).field)
            hpt_recipe_set(attempt->recipe, HPT_RECIPE_IDS, place,
                           json_sprintf("%s#8", hpt_referent_of(referent).resource));
    }
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *value = hpt_json_at(attempt->arguments, input->place);
        json_auto_t *other = hpt_sample(input->schema, input->name, 1);
        if (!input->is_field || !hpt_input_is_free(self->learner->resources, part, input) ||
            hpt_namespace_within(value, HPT_NAMESPACE) || json_is_boolean(other) ||
            json_is_object(other) || json_is_array(other) || !other ||
            hpt_recipe_at(part->recipe, HPT_RECIPE_UNIQUE, input->place))
            continue;
        json_array_append_new(names, json_string(input->name));
        hpt_json_put(attempt->arguments, input->place,
                     hpt_json_equal(other, value) ? hpt_sample(input->schema, input->name, 2)
                                                  : json_incref(other));
    }
    return names;
}

/* An optional reference, such as a folder, may be the scope too. */
static json_t *optional_references(const hpt_part *part, json_t *names)
{
    json_t *places = hpt_part_optional_references(part);
    for (size_t i = 0; i < json_array_size(places); i++)
        hpt_add_once(
            names,
            json_string(hpt_part_at(part, json_string_value(json_array_get(places, i))).name));
    return places;
}

/* A field alone is the key if it is refused alike beside other values of all the rest. */
static void add_key(study *self, json_t *field, const hpt_trial *refused)
{
    g_autoptr(hpt_attempt) other = hpt_attempt_copy(self->create);
    json_auto_t *key = json_pack("[O]", field), *rest = vary_the_rest(self, other),
                *with = optional_references(&other->part, rest);
    other->part.with = with;
    hpt_remove_text(rest, json_string_value(field));
    g_auto(hpt_trial) trial = json_array_size(rest) ? repeat(self, other, key) : (hpt_trial){0};
    g_autofree char *first = hpt_complaint_gist(refused->sent, refused->response),
                    *second = trial.reception == HPT_DECLINED
                                  ? hpt_complaint_gist(trial.sent, trial.response)
                                  : NULL;
    if (!json_array_size(rest) || !g_strcmp0(first, second)) {
        json_array_append(self->keys, field);
        return;
    }
    /* Most often the scope is what it has to name. */
    json_auto_t *references = hpt_part_references(&other->part), *scope = json_array();
    const char *place;
    json_t *referent;
    json_object_foreach (references, place, referent)
        hpt_add_once(scope, json_string(hpt_part_input(&other->part, place).name));
    if (json_array_size(scope) && json_array_size(scope) < json_array_size(rest)) {
        g_autoptr(hpt_attempt) near =
            hpt_attempt_new(self->create->part, json_deep_copy(other->arguments));
        g_auto(hpt_trial) third = repeat(self, near, key);
        g_autofree char *gist =
            third.reception == HPT_DECLINED ? hpt_complaint_gist(third.sent, third.response) : NULL;
        if (!g_strcmp0(first, gist)) {
            json_array_clear(rest);
            json_array_extend(rest, scope);
        }
    }
    json_array_extend(key, rest);
    json_array_append(self->keys, key);
}

/* Halves a set of fields that is refused, until it has each field that is refused alone. */
static void narrow(study *self, const json_t *fields, const hpt_trial *refused)
{
    size_t count = json_array_size(fields);
    if (count == 1)
        add_key(self, json_array_get(fields, 0), refused);
    for (size_t half = 0; count > 1 && half < 2; half++) {
        json_auto_t *some = json_array();
        for (size_t i = half * (count / 2); i < (half ? count : count / 2); i++)
            json_array_append(some, json_array_get(fields, i));
        g_auto(hpt_trial) trial = repeat(self, self->create, some);
        if (trial.reception == HPT_DECLINED)
            narrow(self, some, &trial);
    }
}

/* The fields (new array) that get another value in each create. */
static json_t *renamed_fields(const study *self)
{
    g_autoptr(hpt_attempt) next = hpt_attempt_renamed(self->learner, self->create);
    json_t *fields = json_array(), *value;
    const char *field;
    json_object_foreach (self->original, field, value)
        if (hpt_json_is_id(value) &&
            !hpt_json_equal(value,
                            json_object_get(hpt_part_body(&next->part, next->arguments), field)))
            json_array_append_new(fields, json_string(field));
    return fields;
}

void hpt_learn_unique(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_attempt *plain = hpt_working_write(self, resource, HPT_ROLE_CREATE);
    if (!plain || resource->upserts || resource->task.read || hpt_resource_defers(resource))
        return;
    g_autoptr(hpt_attempt) create = with_texts(self, plain);
    g_auto(hpt_trial) first = hpt_try(self, create);
    if (first.reception == HPT_DECLINED) {
        hpt_attempt_free(create);
        hpt_trial_clear(&first);
        create = hpt_attempt_copy(plain);
        first = hpt_try(self, create);
    }
    json_auto_t *keys = json_array();
    study each = {self, create, hpt_part_body(&create->part, first.drawn), keys};
    json_auto_t *fields = first.reception == HPT_ACCEPTED ? renamed_fields(&each) : NULL;
    g_auto(hpt_trial) twin =
        json_array_size(fields) ? repeat(&each, create, fields) : (hpt_trial){0};
    if (twin.reception != HPT_DECLINED)
        return;
    /* A quota would refuse any second instance. */
    g_auto(hpt_trial) control = repeat(&each, create, NULL);
    if (control.reception == HPT_ACCEPTED)
        narrow(&each, fields, &twin);
    if (json_array_size(keys))
        hpt_learn_key(self->lessons, self->resources, resource, "unique", json_incref(keys),
                      "A create that repeated one of these got %d, and one with new values was "
                      "accepted.",
                      hpt_status(twin.response));
}
