#include "machines/learn/fields.h"

#include "machines/learn/field_study.h"
#include "machines/learn/lag.h"
#include "machines/learn/readings.h"
#include "models/store/changes.h"
#include "models/store/fields.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/address.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

json_t *hpt_study_as_drawn(const hpt_field_study *self, const json_t *value)
{
    return value ? hpt_scope_inbound(&self->learner->scope, value) : NULL;
}

const hpt_traits *hpt_study_traits_of(const hpt_field_study *self, const char *field)
{
    for (size_t i = 0; i < self->kind->field_count; i++) {
        const hpt_traits *each = &self->kind->fields[i];
        if (g_str_equal(each->name, field))
            return each->ignored || each->normalised || each->server_kept ? NULL : each;
    }
    return NULL;
}

json_t *hpt_study_look_at(hpt_field_study *self, const char *label, bool in_list)
{
    const hpt_resource *resource = self->resource;
    if (!label && !resource->singleton)
        return NULL;
    json_auto_t *response = in_list ? hpt_list_instances(self->learner, resource)
                                    : hpt_read_instance(self->learner, resource, label);
    if (!in_list)
        return hpt_succeeded(response) && !hpt_not_found(response)
                   ? hpt_as_fields(resource, hpt_json_at(json_object_get(response, "body"),
                                                         resource->item_at))
                   : NULL;
    hpt_target target = {&self->learner->scope};
    const json_t *id = hpt_address_id(hpt_instance_address(&target, label));
    json_t *item;
    size_t i;
    hpt_target_clear(&target);
    json_array_foreach (hpt_result_of(response).items, i, item)
        if (hpt_same_id(hpt_json_at(item, resource->id_at), id))
            return json_incref(item);
    return NULL;
}

static void read_anew(hpt_field_study *self, const char *label)
{
    json_decref(self->instance);
    self->instance = hpt_study_look_at(self, label, !self->resource->operations[HPT_ROLE_READ]);
    self->label = label;
}

hpt_field_study *hpt_field_study_new(hpt_learner *learner, const hpt_resource *resource)
{
    const hpt_resource *home = resource->singleton ? resource->parent : resource;
    const char *label = home ? hpt_fixture_label(learner, home->name) : NULL;
    if ((home && !label) ||
        !(resource->operations[HPT_ROLE_READ] || resource->operations[HPT_ROLE_LIST]))
        return NULL;
    hpt_field_study *self = g_new(hpt_field_study, 1);
    *self =
        (hpt_field_study){learner, resource, hpt_kinds_of(learner->resources), hpt_readings_new()};
    self->kind = &g_array_index(self->kinds, hpt_kind, resource - learner->resources->at);
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++)
        self->fullest[role] = json_array();
    read_anew(self, label);
    self->plain = json_copy(self->instance);
    const hpt_attempt *create = hpt_working(learner, resource->operations[HPT_ROLE_CREATE]);
    const char *field;
    json_t *value;
    json_object_foreach (create ? hpt_part_body(&create->part, create->arguments) : NULL, field,
                         value)
        json_object_del(self->plain, field);
    return self;
}

const json_t *hpt_field_study_instance(const hpt_field_study *self)
{
    return self->instance;
}

bool hpt_field_study_stores(const hpt_field_study *self, hpt_role role, const char *field)
{
    const hpt_traits *traits = hpt_study_traits_of(self, field);
    for (guint i = 0; traits && i < self->readings->len; i++) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        if (each->role == role && g_str_equal(each->field, field) && !hpt_is_empty(each->sent) &&
            hpt_fate_of(each, traits) <= HPT_ADJUSTED)
            return true;
    }
    return !traits;
}

void hpt_field_study_forget(hpt_field_study *self, hpt_role role, const char *field)
{
    for (guint i = self->readings->len; i-- > 0;) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        if (each->role == role && g_str_equal(each->field, field))
            g_array_remove_index(self->readings, i);
    }
}

void hpt_field_study_prepare(hpt_field_study *self, const hpt_attempt *attempt)
{
    const hpt_resource *owner = attempt->part.owner;
    const char *label = owner ? hpt_fixture_label(self->learner, owner->name) : NULL;
    if (!hpt_part_makes(&attempt->part) && (label != self->label || !self->instance) &&
        (label || !owner))
        read_anew(self, label);
}

/* One write that is being read back. */
typedef struct read_back {
    hpt_field_study *study;
    const hpt_trial *trial;
    hpt_role role;
    json_t *sent, *answer, *before;
} read_back;

static hpt_reading reading_of(const read_back *self, const char *field)
{
    return (hpt_reading){g_intern_string(field),
                         self->role,
                         json_object_get(self->sent, field),
                         json_object_get(self->answer, field),
                         json_object_get(self->study->instance, field),
                         json_object_get(self->before, field)};
}

/* A write that shows in no field, though its response does not admit that, may show later. */
static bool has_shown(void *data)
{
    const read_back *self = data;
    read_anew(self->study, self->trial->label);
    if (!self->study->instance || self->role == HPT_ROLE_CREATE)
        return self->study->instance || self->role != HPT_ROLE_CREATE;
    guint awaited = 0;
    const char *field;
    json_t *value;
    json_object_foreach (self->sent, field, value) {
        const hpt_traits *traits = hpt_study_traits_of(self->study, field);
        hpt_reading reading = reading_of(self, field);
        hpt_fate fate = traits ? hpt_fate_of(&reading, traits) : HPT_UNTOLD;
        if (fate != HPT_UNTOLD && !hpt_json_equal(reading.before, reading.read))
            return true;
        awaited += fate == HPT_CONTRADICTED ||
                   (fate == HPT_IGNORED && !reading.answered &&
                    (self->study->resource->lag || json_object_size(self->sent) > 1 ||
                     !json_array_size(self->study->fullest[self->role])));
    }
    return !awaited;
}

static void keep_readings(const read_back *self)
{
    const char *field;
    json_t *value;
    json_object_foreach (self->sent, field, value) {
        hpt_reading each = reading_of(self, field);
        json_t *values[] = {each.sent, each.answered, each.read, each.before};
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
            json_incref(values[i]);
        g_array_append_val(self->study->readings, each);
    }
}

static bool was_written(const hpt_field_study *self, const char *field, const json_t *value)
{
    for (guint i = 0; i < self->readings->len; i++) {
        const hpt_reading *each = &g_array_index(self->readings, hpt_reading, i);
        if (g_str_equal(each->field, field) && hpt_json_equal(each->read, value) &&
            hpt_fate_of(each, hpt_study_traits_of(self, field)) != HPT_UNTOLD)
            return true;
    }
    return false;
}

/* A field that a patch did not name has lost a value of ours. One such lead for a resource will do.
 */
static void look_at_the_rest(hpt_field_study *self, const hpt_attempt *patch, const read_back *back)
{
    const char *field;
    json_t *value;
    json_object_foreach (self->has_lost_one ? NULL : back->before, field, value) {
        if (json_object_get(back->sent, field) || !hpt_study_traits_of(self, field) ||
            hpt_is_empty(value) || hpt_json_equal(json_object_get(self->instance, field), value) ||
            !was_written(self, field, value))
            continue;
        const hpt_attempt *create =
            hpt_field_study_stores(self, HPT_ROLE_CREATE, field)
                ? hpt_working(self->learner, self->resource->operations[HPT_ROLE_CREATE])
                : NULL;
        const hpt_attempt *first =
            create ? create : hpt_working(self->learner, patch->part.operation);
        json_auto_t *values = json_pack("{s:o}", hpt_part_place(&first->part, field),
                                        hpt_study_as_drawn(self, value));
        hpt_lessons_add_lead(self->learner->lessons, hpt_writes_lead(first, values, patch));
        self->has_lost_one = true;
        return;
    }
}

/* Compares an earlier instance with what it was before another was given the same values. */
static void look_at_sibling(hpt_field_study *self, const hpt_attempt *create, const char *label,
                            json_t *earlier)
{
    json_auto_t *now = hpt_study_look_at(self, label, !self->resource->operations[HPT_ROLE_READ]);
    const char *field;
    json_t *value;
    json_object_foreach (now ? earlier : NULL, field, value) {
        json_t *after = json_object_get(now, field);
        hpt_behaviour behaviour =
            json_is_true(value) && json_is_false(after) ? HPT_SOLE
            : json_is_integer(value) && json_integer_value(after) == json_integer_value(value) + 1
                ? HPT_RANKED
                : 0;
        if (!behaviour || !hpt_study_traits_of(self, field) ||
            !hpt_json_equal(json_object_get(self->instance, field), value))
            continue;
        json_auto_t *values = json_pack("{s:O}", hpt_part_place(&create->part, field), value);
        const hpt_attempt *plain = hpt_working(self->learner, create->part.operation);
        g_autoptr(hpt_attempt) second = hpt_attempt_with(plain, values);
        json_object_update_new(second->arguments, hpt_namespace_extend(second->arguments, "b"));
        hpt_lead lead = hpt_writes_lead(plain, values, second);
        hpt_lessons_ask(
            self->learner->lessons, self->resource,
            (hpt_case){g_intern_string(field), behaviour, json_incref(value), json_incref(after)},
            lead);
    }
}

bool hpt_field_study_add(hpt_field_study *self, const hpt_attempt *attempt, const hpt_trial *trial)
{
    const hpt_resource *resource = self->resource;
    hpt_role role = attempt->part.role;
    bool creates = role == HPT_ROLE_CREATE;
    if (creates && !hpt_result_of(trial->response).address)
        return true;
    const char *last = self->label;
    json_t *item = hpt_item_returned(resource, trial->response);
    json_auto_t *earlier = json_incref(self->instance),
                *sent = hpt_as_written(resource, hpt_part_body(&attempt->part, trial->sent)),
                *answer = hpt_status(trial->response) == 202 ? NULL : hpt_as_fields(resource, item);
    read_back back = {self, trial, role, sent, answer, creates ? self->plain : earlier};
    hpt_eventually(self->learner, resource, creates ? HPT_FOR_CREATE : HPT_FOR_UPDATE, has_shown,
                   &back);
    if (!self->instance && !creates && attempt->part.owner) {
        hpt_fixture_drop(self->learner, attempt->part.owner->name);
        hpt_progress_of(self->learner, attempt->part.operation)->serial++;
    }
    if (!self->instance)
        return !self->plain || !resource->operations[HPT_ROLE_READ];
    keep_readings(&back);
    if (role == HPT_ROLE_PATCH)
        look_at_the_rest(self, attempt, &back);
    json_array_append(self->fullest[role], trial->drawn);
    if (creates && attempt->is_repeat && earlier)
        look_at_sibling(self, attempt, last, earlier);
    return true;
}

hpt_lead hpt_write_lead(const hpt_attempt *write, const json_t *values)
{
    const hpt_operation *const *operations = write->part.resource->operations;
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with(write, values);
    return (hpt_lead){{{write->part.operation, json_incref(attempt->arguments)},
                       {operations[operations[HPT_ROLE_READ] ? HPT_ROLE_READ : HPT_ROLE_LIST]}}};
}

hpt_lead hpt_writes_lead(const hpt_attempt *write, const json_t *values, const hpt_attempt *second)
{
    hpt_lead lead = hpt_write_lead(write, values);
    lead.steps[2] = lead.steps[1];
    lead.steps[1].operation = second->part.operation;
    lead.steps[1].arguments = json_deep_copy(second->arguments);
    lead.reads_first = true;
    return lead;
}

bool hpt_field_study_write(hpt_field_study *self, const hpt_attempt *attempt)
{
    hpt_field_study_prepare(self, attempt);
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    if (trial.reception == HPT_ACCEPTED)
        hpt_field_study_add(self, attempt, &trial);
    return trial.reception == HPT_ACCEPTED;
}
