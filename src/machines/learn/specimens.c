#include "machines/learn/specimens.h"

#include "machines/learn/lag.h"
#include "machines/learn/lessons.h"
#include "models/store/compare.h"
#include "openapi/generate/sample.h"
#include "resources/description/derived.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

/* After a resource's name: the fixture that a link names. No recipe has so many of one resource. */
#define LINKED "#9"
/* The first sample for what a part refers to besides: a stock that lasts, a price that tells. */
#define AMPLE 40

bool hpt_input_is_free(const hpt_resources *resources, const hpt_part *part, const hpt_input *input)
{
    const hpt_resource *resource = part->resource;
    bool is_own = input->is_field && part->role != HPT_ROLE_ACTION;
    return !hpt_input_is_reserved(part, input) && !g_str_has_prefix(input->place, "/path/") &&
           !hpt_recipe_at(part->recipe, HPT_RECIPE_SELDOM, input->place) &&
           !hpt_recipe_pins(part->recipe, input->place) &&
           !(is_own && (json_object_get(resource->fixed, input->name) ||
                        g_str_equal(input->name, resource->id.shown_as) ||
                        g_str_equal(input->name, hpt_part_id_field(part)))) &&
           !(hpt_schema_means(input->schema, HPT_TYPE_INTEGER) &&
             hpt_may_be_an_id(resources, input->name, input->schema));
}

bool hpt_input_is_numeric(const hpt_input *input)
{
    json_auto_t *sample = hpt_sample(input->schema, input->name, 1);
    return !hpt_shape_of(input->schema)->choices &&
           (json_is_number(sample) || hpt_is_decimal_text(sample));
}

json_t *hpt_sample_numbers(const hpt_resources *resources, const hpt_part *part, unsigned first,
                           unsigned step)
{
    json_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input)
        if (input->is_field && hpt_input_is_free(resources, part, input) &&
            hpt_input_is_numeric(input) &&
            !hpt_name_has(input->name, HPT_WORDS_REVISION " " HPT_WORDS_COUNTER))
            json_object_set_new(values, input->name,
                                hpt_sample(input->schema, input->name,
                                           first + step * (unsigned)json_object_size(values)));
    return values;
}

hpt_attempt *hpt_attempt_with_fields(const hpt_attempt *attempt, const json_t *values)
{
    const hpt_shape *sent = hpt_object_shape(hpt_part_sent(&attempt->part));
    json_auto_t *by_place = json_object();
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)values, field, value)
        if (hpt_shape_field(sent, field))
            json_object_set(by_place, hpt_part_place(&attempt->part, field), value);
    return hpt_attempt_with(attempt, by_place);
}

const hpt_attempt *hpt_working_write(hpt_learner *self, const hpt_resource *resource, hpt_role role)
{
    const hpt_operation *operation = resource->operations[role];
    return hpt_may_experiment(self, operation) ? hpt_working(self, operation) : NULL;
}

const hpt_attempt *hpt_working_update(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_attempt *patch = hpt_working_write(self, resource, HPT_ROLE_PATCH);
    return patch ? patch : hpt_working_write(self, resource, HPT_ROLE_REPLACE);
}

hpt_trial hpt_try_among(hpt_learner *self, json_t *cast, const hpt_attempt *attempt,
                        const char *label)
{
    json_object_clear(self->fixtures);
    json_object_update(self->fixtures, cast);
    if (label)
        hpt_set_text(self->fixtures, attempt->part.resource->name, label);
    hpt_trial trial = hpt_try(self, attempt);
    /* What a create has needed serves the next one too. */
    if (!label)
        json_object_update_missing(cast, self->fixtures);
    return trial;
}

static const char *made_by(const hpt_trial *trial)
{
    return trial->reception == HPT_ACCEPTED && hpt_result_of(trial->response).address ? trial->label
                                                                                      : NULL;
}

const char *hpt_make_specimen(hpt_learner *self, json_t *cast, const hpt_resource *resource,
                              unsigned first)
{
    const hpt_attempt *create = hpt_working_write(self, resource, HPT_ROLE_CREATE);
    if (!create)
        return NULL;
    json_auto_t *numbers = hpt_sample_numbers(self->resources, &create->part, first, 3);
    g_autoptr(hpt_attempt) rich = hpt_attempt_with_fields(create, numbers);
    g_auto(hpt_trial) trial = hpt_try_among(self, cast, rich, NULL);
    if (trial.reception != HPT_DECLINED || !json_object_size(numbers))
        return made_by(&trial);
    g_auto(hpt_trial) plain = hpt_try_among(self, cast, create, NULL);
    return made_by(&plain);
}

json_t *hpt_specimen_item(hpt_learner *self, const char *label)
{
    hpt_target target = {&self->scope};
    json_t *item = label ? hpt_look_at(&target, self->service, label) : NULL;
    hpt_target_clear(&target);
    return item;
}

const json_t *hpt_specimen_id(hpt_learner *self, const char *label)
{
    return hpt_relative_of(&(hpt_target){&self->scope}, label).id;
}

bool hpt_is_servers_own(const hpt_learner *self, const hpt_resource *resource, const char *field)
{
    const json_t *learned =
        json_object_get(json_object_get(self->lessons->settings, "resources"), resource->name);
    unsigned behaviours =
        hpt_resource_behaviours(resource, field) |
        hpt_behaviours_of(json_object_get(json_object_get(learned, "asked"), field));
    return !hpt_resource_takes(resource, field) || behaviours & HPT_OWNED;
}

bool hpt_is_switch(const hpt_resource *resource, const char *field, const json_t *value)
{
    const hpt_schema *schema =
        hpt_shape_member(hpt_object_shape(hpt_resource_shown(resource)), field);
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (json_is_boolean(value) || hpt_schema_means(schema, HPT_TYPE_BOOLEAN) ||
        hpt_shape_of(schema)->choices || (text && text->choices) ||
        hpt_name_has(field, HPT_WORDS_PHASE " " HPT_WORDS_SORT_OF))
        return !json_is_object(value) && !json_is_array(value);
    /* That a time or a reference is set may mean as much as a flag. That a text is does not. */
    bool is_prose = schema && text && hpt_schema_means(schema, HPT_TYPE_STRING) && !text->format &&
                    !json_object_get(resource->references, field) &&
                    !hpt_name_has(field, HPT_WORDS_MOMENT);
    return (!value || json_is_null(value)) && !is_prose &&
           !hpt_schema_means(schema, HPT_TYPE_ARRAY);
}

json_t *hpt_all_fields(const hpt_resource *resource, const json_t *item)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    json_t *fields = json_object();
    json_object_update(fields, (json_t *)item);
    for (size_t i = 0; i < shown->field_count; i++)
        if (!json_object_get(fields, shown->fields[i].name))
            json_object_set_new(fields, shown->fields[i].name, json_null());
    return fields;
}

typedef struct sighting {
    hpt_learner *learner;
    const char *label;
} sighting;

static bool is_in_sight(void *data)
{
    const sighting *self = data;
    json_auto_t *item = hpt_specimen_item(self->learner, self->label);
    return json_is_object(item);
}

/* Only a resource that is known to lag is looked for. */
static bool has_come(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    return label &&
           (!(resource->lag || hpt_resource_defers(resource)) ||
            hpt_eventually(self, resource, HPT_FOR_CREATE, is_in_sight, &(sighting){self, label}));
}

bool hpt_link_begin(hpt_link *self)
{
    const hpt_attempt *create = hpt_working_write(self->learner, self->whole, HPT_ROLE_CREATE);
    if (!create || !hpt_working_write(self->learner, self->part, HPT_ROLE_CREATE))
        return false;
    /* Its names must be no other instance's, so that a copy of one tells where it came from. */
    g_autoptr(hpt_attempt) marked = hpt_attempt_copy(create);
    json_object_update_new(marked->arguments, hpt_namespace_extend(marked->arguments, "w"));
    g_auto(hpt_trial) trial = hpt_try_among(self->learner, self->cast, marked, NULL);
    self->label = made_by(&trial);
    g_autofree char *linked = g_strconcat(self->whole->name, LINKED, NULL);
    hpt_set_text(self->cast, linked, self->label);
    for (const hpt_resource *above = self->part->parent; above; above = above->parent)
        if (above == self->whole)
            hpt_set_text(self->cast, above->name, self->label);
    return has_come(self->learner, self->whole, self->label);
}

const char *hpt_link_place(const hpt_link *self, const hpt_attempt *write)
{
    if (!write || !*self->by)
        return NULL;
    hpt_part part = write->part;
    const char *field = hpt_part_place(&part, self->by), *place;
    json_auto_t *with = json_pack("[s]", field);
    part.with = with;
    json_auto_t *references = hpt_part_references(&part);
    json_t *referent;
    json_object_foreach (references, place, referent)
        if (hpt_json_pointer_within(place, field) && hpt_is_whole_input(&part, place))
            return g_intern_string(place);
    return NULL;
}

hpt_trial hpt_link_write(hpt_link *self, const hpt_attempt *write, const char *label,
                         const json_t *values)
{
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with_fields(write, values);
    const char *place = hpt_link_place(self, write);
    json_auto_t *with = json_pack("[s]", hpt_part_place(&write->part, self->by));
    if (place) {
        attempt->part.with = with;
        hpt_recipe_set(attempt->recipe, HPT_RECIPE_IDS, place,
                       json_sprintf("%s" LINKED, self->whole->name));
    }
    return hpt_try_among(self->learner, self->cast, attempt, label);
}

/* Makes what else a part needs: once, or `anew` where no two parts may share it. */
static bool provide(hpt_link *self, const hpt_attempt *create, bool anew)
{
    json_auto_t *references = hpt_part_references(&create->part);
    bool has_made_one = false;
    const char *place;
    json_t *name;
    json_object_foreach (references, place, name) {
        hpt_referent referent = hpt_referent_of(name);
        const hpt_resource *resource =
            hpt_resources_find(self->learner->resources, referent.resource);
        bool is_above = false;
        for (const hpt_resource *above = self->part; above; above = above->parent)
            is_above |= above == resource;
        if (is_above || !g_strcmp0(place, hpt_link_place(self, create)) ||
            (!anew && json_object_get(self->cast, referent.label)))
            continue;
        const char *label =
            hpt_make_specimen(self->learner, self->cast, resource, anew ? AMPLE + 7 : AMPLE);
        has_made_one |= has_come(self->learner, resource, label);
        hpt_set_text(self->cast, referent.label, label);
    }
    return has_made_one;
}

const char *hpt_link_add_part(hpt_link *self, unsigned first, unsigned step)
{
    const hpt_attempt *create = hpt_working_write(self->learner, self->part, HPT_ROLE_CREATE),
                      *update = hpt_working_update(self->learner, self->part);
    bool is_linked_at_once = self->part->parent == self->whole || hpt_link_place(self, create);
    if (!create || (!is_linked_at_once && !hpt_link_place(self, update)))
        return NULL;
    json_auto_t *numbers = hpt_sample_numbers(self->learner->resources, &create->part, first, step);
    provide(self, create, false);
    g_auto(hpt_trial) trial = hpt_link_write(self, create, NULL, numbers);
    if (trial.reception == HPT_DECLINED && provide(self, create, true)) {
        hpt_trial_clear(&trial);
        trial = hpt_link_write(self, create, NULL, numbers);
    }
    if (trial.reception == HPT_DECLINED && json_object_size(numbers)) {
        hpt_trial_clear(&trial);
        trial = hpt_link_write(self, create, NULL, NULL);
    }
    const char *label = made_by(&trial);
    if (!has_come(self->learner, self->part, label))
        return NULL;
    if (is_linked_at_once)
        return label;
    g_auto(hpt_trial) linking = hpt_link_write(self, update, label, numbers);
    return linking.reception == HPT_ACCEPTED ? label : NULL;
}

static bool shows_id(const json_t *item, const char *by, const hpt_resource *whole,
                     const json_t *id)
{
    json_auto_t *ids = hpt_ids_named(item, by, whole);
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (hpt_same_id(json_array_get(ids, i), id))
            return true;
    return false;
}

bool hpt_link_names(const hpt_link *self, const json_t *item, const json_t *id)
{
    return shows_id(item, self->by, self->whole, id);
}

json_t *hpt_link_entry(const hpt_link *self, const hpt_resource *of, const json_t *item)
{
    /* A child with a path of its own may move, and then only the child can say where it is. */
    bool shows_parent =
        !self->part->nested &&
        shows_id(item, self->whole->name, self->whole, hpt_specimen_id(self->learner, self->label));
    return json_pack("{s:s, s:s*}", "of", of->name, "by",
                     *self->by      ? self->by
                     : shows_parent ? self->whole->name
                                    : NULL);
}
