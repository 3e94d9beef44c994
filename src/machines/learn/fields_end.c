/* The end of a field study: the experiments that its readings call for, and its conclusions. */
#include "machines/learn/field_study.h"

#include "machines/learn/fields.h"
#include "machines/learn/readings.h"
#include "models/store/changes.h"
#include "models/store/fields.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/new_id.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

/* Of the writes that try an ignored value beside other values of the other fields. */
#define MOST_SETTINGS 3

static bool was_kept(const hpt_field_study *self, const hpt_reading *ignored)
{
    for (guint i = 0; i < self->readings->len; i++) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        if (each->field == ignored->field && each->role == ignored->role &&
            hpt_json_equal(each->sent, ignored->sent) &&
            hpt_fate_of(each, hpt_study_traits_of(self, each->field)) == HPT_KEPT)
            return true;
    }
    return false;
}

/* The values (new) by place that a role's writes have ignored, and never kept. */
static json_t *ignored_values(const hpt_field_study *self, const hpt_part *part)
{
    json_t *values = json_object();
    for (guint i = 0; i < self->readings->len; i++) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        const hpt_traits *traits = hpt_study_traits_of(self, each->field);
        if (traits && each->role == part->role && hpt_fate_of(each, traits) == HPT_IGNORED &&
            !was_kept(self, each))
            json_object_update_missing_new(values,
                                           json_pack("{s:o}", hpt_part_place(part, each->field),
                                                     hpt_study_as_drawn(self, each->sent)));
    }
    return values;
}

/* A field may count only beside a certain value of another, so each is tried beside all of them. */
static void retry_ignored(hpt_field_study *self, const hpt_attempt *write)
{
    json_auto_t *settings = json_copy(self->fullest[write->part.role]), *tried = json_array();
    for (size_t i = 0; i < json_array_size(settings) && json_array_size(tried) < MOST_SETTINGS;
         i++) {
        json_auto_t *ignored = ignored_values(self, &write->part);
        g_autoptr(hpt_attempt) full =
            hpt_attempt_new(write->part, json_deep_copy(json_array_get(settings, i))),
                               attempt = hpt_attempt_with(full, ignored);
        if (hpt_json_equal(attempt->arguments, full->arguments) ||
            json_object_size(hpt_part_body(&write->part, attempt->arguments)) <=
                json_object_size(ignored))
            continue;
        json_array_append(tried, attempt->arguments);
        hpt_field_study_write(self, attempt);
    }
}

/* Gives the fields that have a default another value, and replaces the instance without them. */
static void try_leaving_out(hpt_field_study *self, const hpt_attempt *replace)
{
    json_auto_t *values = json_object();
    for (guint i = 0; i < self->readings->len; i++) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        const hpt_traits *traits = hpt_study_traits_of(self, each->field);
        const char *place = hpt_part_place(&replace->part, each->field);
        if (traits && traits->resets && each->role == HPT_ROLE_REPLACE &&
            !hpt_json_at(replace->arguments, place) && hpt_fate_of(each, traits) == HPT_KEPT &&
            !hpt_json_equal(each->sent, traits->default_value))
            json_object_update_missing_new(
                values, json_pack("{s:o}", place, hpt_study_as_drawn(self, each->sent)));
    }
    if (!json_object_size(values))
        return;
    g_autoptr(hpt_attempt) full = hpt_attempt_with(replace, values);
    json_auto_t *before = hpt_field_study_write(self, full) ? json_incref(self->instance) : NULL;
    if (!hpt_field_study_write(self, replace))
        return;
    json_auto_t *kept = json_object();
    const char *place;
    json_t *value;
    json_object_foreach (before ? values : NULL, place, value) {
        const char *field = hpt_part_at(&replace->part, place).name;
        if (hpt_json_equal(json_object_get(self->instance, field), json_object_get(before, field)))
            json_object_set(kept, place, value);
    }
    /* A service that resets some of them has forgotten the others. */
    bool is_fault =
        self->resource->replace_resets || json_object_size(kept) < json_object_size(values);
    json_object_foreach (kept, place, value) {
        json_auto_t *one = json_pack("{s:O}", place, value);
        hpt_lead lead = hpt_writes_lead(replace, one, replace);
        if (is_fault)
            hpt_lessons_add_lead(self->learner->lessons, lead);
        else
            hpt_lessons_ask(self->learner->lessons, self->resource,
                            (hpt_case){hpt_part_at(&replace->part, place).name, HPT_KEPT_BY_REPLACE,
                                       NULL, json_incref(value)},
                            lead);
    }
}

/* A document that declares a conflict has promised to refuse a second create with one id. */
static void create_twice(hpt_field_study *self, const hpt_attempt *create)
{
    const hpt_resource *resource = self->resource;
    const hpt_operation *operation = create->part.operation;
    if (!resource->id.by_client || !*resource->id.shown_as ||
        !g_str_equal(operation->method, "POST") || hpt_declares_status(operation, 409) ||
        g_str_equal(hpt_part_envelope(&create->part), "/0"))
        return;
    g_auto(hpt_trial) first = hpt_try(self->learner, create);
    g_autoptr(hpt_attempt) twin = hpt_attempt_new(create->part, json_deep_copy(first.drawn));
    g_auto(hpt_trial) second =
        first.reception == HPT_ACCEPTED ? hpt_try_twin(self->learner, twin) : (hpt_trial){0};
    if (second.reception == HPT_ACCEPTED)
        hpt_lessons_ask(
            self->learner->lessons, resource,
            (hpt_case){g_intern_string(resource->id.shown_as), HPT_REUSED},
            (hpt_lead){
                {{operation},
                 {operation},
                 {resource->operations[resource->operations[HPT_ROLE_READ] ? HPT_ROLE_READ
                                                                           : HPT_ROLE_LIST]}},
                .reads_first = true});
}

/* A list may blank a secret that a read shows. */
static void look_for_secrets(hpt_field_study *self, const hpt_attempt *create)
{
    json_auto_t *listed = NULL;
    const char *field;
    json_t *value;
    json_object_foreach (self->resource->operations[HPT_ROLE_READ] ? self->plain : NULL, field,
                         value) {
        if (!hpt_study_traits_of(self, field) || hpt_is_blank(value) ||
            !hpt_text_matches(HPT_SECRET_NAME_PATTERN "|" HPT_MAYBE_SECRET_NAME_PATTERN, field))
            continue;
        listed = listed ? listed
                        : hpt_study_look_at(
                              self, hpt_fixture_label(self->learner, self->resource->name), true);
        json_t *shown = json_object_get(listed, field);
        if (!shown || !hpt_is_blank(shown))
            continue;
        hpt_lead lead = hpt_write_lead(create, NULL);
        lead.steps[2].operation = self->resource->operations[HPT_ROLE_LIST];
        hpt_lessons_ask(self->learner->lessons, self->resource,
                        (hpt_case){g_intern_string(field), HPT_UNLISTED, json_string("a secret"),
                                   json_incref(shown)},
                        lead);
    }
}

static bool has_all_fields(const hpt_shape *shape, const hpt_shape *of)
{
    bool has_all = of->field_count > 1;
    for (size_t i = 0; i < of->field_count; i++)
        has_all &= hpt_shape_of(of->fields[i].schema)->read_only ||
                   hpt_shape_field(shape, of->fields[i].name);
    return has_all;
}

unsigned hpt_roles_with_shared_schemas(const hpt_resource *resource)
{
    static const hpt_role writes[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_REPLACE};
    const hpt_schema *sent[G_N_ELEMENTS(writes)];
    unsigned shared = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        hpt_part part = hpt_resource_part(resource, writes[i], resource->operations[writes[i]]);
        sent[i] = part.operation ? hpt_part_sent(&part) : NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_shape *own = hpt_object_shape(sent[i]);
        bool is_shared = has_all_fields(own, hpt_object_shape(hpt_resource_shown(resource)));
        for (size_t j = 0; j < G_N_ELEMENTS(writes); j++)
            is_shared |= j != i && own->fields && own->fields == hpt_object_shape(sent[j])->fields;
        shared |= (unsigned)is_shared << writes[i];
    }
    return shared;
}

static void learn_from_readings(hpt_field_study *self, const hpt_traits *traits, unsigned shared)
{
    hpt_learner *learner = self->learner;
    g_autoptr(GArray) conclusions = hpt_conclude(self->readings, traits, shared);
    for (guint i = 0; i < conclusions->len; i++) {
        hpt_conclusion each = g_array_index(conclusions, hpt_conclusion, i);
        const hpt_reading *example = &each.example;
        const hpt_attempt *write = hpt_working(learner, self->resource->operations[example->role]);
        json_auto_t *values = json_pack("{s:o}",
                                        hpt_resource_is_value(self->resource)
                                            ? "/body"
                                            : hpt_part_place(&write->part, example->field),
                                        hpt_study_as_drawn(self, example->sent));
        hpt_lead lead = hpt_write_lead(write, values);
        if (each.behaviour == HPT_EXACT)
            hpt_learn_behaviours(learner->lessons, self->resource, example->field, HPT_EXACT);
        if (each.behaviour && each.behaviour != HPT_EXACT)
            hpt_lessons_ask(learner->lessons, self->resource,
                            (hpt_case){example->field, each.behaviour,
                                       hpt_study_as_drawn(self, example->sent),
                                       hpt_study_as_drawn(self, example->read)},
                            lead);
        else
            hpt_lessons_add_lead(learner->lessons, lead);
    }
}

/* A shared schema promises nothing of a field that no experiment could give another value. */
static void doubt_the_untried(hpt_field_study *self, const hpt_traits *traits, unsigned shared)
{
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++) {
        hpt_part part = hpt_resource_part(self->resource, role, self->resource->operations[role]);
        const char *place = part.operation ? hpt_part_place(&part, traits->name) : NULL;
        /* What was refused in every experiment may count only beside values that none had. */
        if (place && hpt_recipe_at(part.recipe, HPT_RECIPE_SELDOM, place) &&
            hpt_schema_means(hpt_part_at(&part, place).schema, HPT_TYPE_OBJECT))
            hpt_learn_behaviours(self->learner->lessons, self->resource, traits->name,
                                 HPT_CONDITIONAL);
        bool is_told =
            !(shared >> role & 1) || role == HPT_ROLE_CREATE ||
            (json_array_size(self->fullest[role]) && !hpt_recipe_is_choosy(&part, traits->name)) ||
            hpt_recipe_at(part.recipe, HPT_RECIPE_NEVER, place);
        for (guint i = 0; !is_told && i < self->readings->len; i++) {
            const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
            is_told = each->role == role && g_str_equal(each->field, traits->name) &&
                      hpt_fate_of(each, traits) != HPT_UNTOLD;
        }
        if (!is_told)
            hpt_learn_behaviours(self->learner->lessons, self->resource, traits->name,
                                 hpt_ignored_as(role));
    }
}

/* A capture promises nothing of a field that the page only sent back, sent empty, or never sent. */
static void excuse_the_unmeant(hpt_field_study *self, const char *field)
{
    json_auto_t *name = json_string(field);
    /* If it has no bodies of reads, any field may be write-only. */
    bool is_shown = hpt_shape_field(hpt_object_shape(hpt_resource_shown(self->resource)), field);
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++) {
        hpt_part part = hpt_resource_part(self->resource, role, self->resource->operations[role]);
        if (!part.operation || !hpt_operation_is_observed(part.operation) ||
            !hpt_shape_field(hpt_object_shape(hpt_part_sent(&part)), field) ||
            (is_shown &&
             hpt_json_contains(json_object_get(part.operation->raw, HPT_OBSERVED_SETS), name)) ||
            hpt_field_study_stores(self, role, field))
            continue;
        hpt_field_study_forget(self, role, field);
        json_t *settled = json_deep_copy(self->resource->fields);
        settled = settled ? settled : json_object();
        json_object_set_new(settled, field,
                            hpt_behaviour_names(hpt_behaviours_of(json_object_get(settled, field)) |
                                                hpt_ignored_as(role)));
        /* Where the user has written that key, it is left to a question. */
        if (!hpt_learn_key(self->learner->lessons, self->learner->resources, self->resource,
                           "fields", settled, "The capture does not show that these are stored."))
            hpt_learn_behaviours(self->learner->lessons, self->resource, field,
                                 hpt_ignored_as(role));
    }
}

void hpt_field_study_end(hpt_field_study *self)
{
    const hpt_resource *resource = self->resource;
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++) {
        const hpt_attempt *write = json_array_size(self->fullest[role])
                                       ? hpt_working(self->learner, resource->operations[role])
                                       : NULL;
        if (write)
            retry_ignored(self, write);
        if (write && role == HPT_ROLE_REPLACE)
            try_leaving_out(self, write);
    }
    const hpt_attempt *create = hpt_working(self->learner, resource->operations[HPT_ROLE_CREATE]);
    if (create) {
        look_for_secrets(self, create);
        create_twice(self, create);
    }
    unsigned shared = hpt_roles_with_shared_schemas(resource);
    for (size_t i = 0; i < self->kind->field_count; i++)
        if (hpt_study_traits_of(self, self->kind->fields[i].name)) {
            excuse_the_unmeant(self, self->kind->fields[i].name);
            learn_from_readings(self, &self->kind->fields[i], shared);
            doubt_the_untried(self, &self->kind->fields[i], shared);
        }
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++)
        json_decref(self->fullest[role]);
    json_decref(self->plain);
    json_decref(self->instance);
    g_array_unref(self->readings);
    g_array_unref(self->kinds);
    g_free(self);
}
