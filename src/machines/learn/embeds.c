/*
 * Which fields of a part are copies of its whole's. The whole is changed, and the part read again.
 *
 * A copy that follows is checked from then on. So is one that stays, if it has the whole's id or is
 * described as current. One that is named or described as a snapshot is accepted, and any other
 * raises the question `snapshot`.
 */
#include "machines/learn/dependencies.h"
#include "machines/learn/lag.h"
#include "openapi/generate/sample.h"
#include "resources/description/derived.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

/* Of the sample that the whole's fields get, which no other experiment sends. */
#define SAMPLE 17

typedef struct study {
    hpt_link *link;
    const char *part;
    json_t *source, *item; /* the whole and the part, as they were last read */
    json_t *copies;        /* by the part's field: the whole's field, or an array of them */
} study;

/* The object in a field that stands for the whole, or NULL. */
static const json_t *object_in(const json_t *value)
{
    const json_t *one = json_is_array(value) ? json_array_get(value, 0) : value;
    return json_is_object(one) ? one : NULL;
}

/* Whether a field is called after the link, as category_name is after category_id. */
static bool is_named_for_link(const hpt_link *link, const char *field, const char *of)
{
    g_autofree char *snake = hpt_name_snake(field), *end = hpt_name_snake(of);
    if (*of && g_str_has_suffix(snake, end))
        snake[strlen(snake) - strlen(end)] = '\0';
    else if (*of)
        return false;
    return hpt_field_shows_reference(snake, *link->by ? link->by : link->whole->name);
}

static bool is_telling(const hpt_link *link, const json_t *value)
{
    return json_is_string(value) && hpt_namespace_within(value, link->learner->scope.of_arguments);
}

/* The new values (new) for those of the whole's fields that an update can change freely. */
static json_t *changes_for(const study *self, const hpt_attempt *update)
{
    json_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(&update->part);
    HPT_EACH_INPUT (inputs, input) {
        json_auto_t *sample = hpt_sample(input->schema, input->name, SAMPLE);
        bool is_text = json_is_string(sample) && hpt_namespace_within(sample, HPT_NAMESPACE);
        if (input->is_field &&
            hpt_input_is_free(self->link->learner->resources, &update->part, input) &&
            (is_text || hpt_input_is_numeric(input)) &&
            json_object_get(self->source, input->name) &&
            !hpt_name_has(input->name, HPT_WORDS_REVISION " " HPT_WORDS_COUNTER))
            json_object_set(values, input->name, sample);
    }
    return values;
}

static void find_copies(study *self, json_t *changes)
{
    const hpt_link *link = self->link;
    const char *field, *name;
    json_t *value, *change;
    json_object_foreach (self->item, field, value) {
        const json_t *object = object_in(value);
        json_auto_t *shared = json_array();
        bool is_told = is_named_for_link(link, field, "");
        /* A reference may be written as an id, and read as an object. */
        if (!hpt_is_servers_own(link->learner, link->part, field) &&
            !(object && g_str_equal(field, link->by)))
            continue;
        json_object_foreach (changes, name, change) {
            const json_t *its = json_object_get(self->source, name);
            if (!hpt_json_equal(its, object ? json_object_get(object, name) : value))
                continue;
            is_told |= is_telling(link, its);
            if (object)
                json_array_append_new(shared, json_string(name));
            else if (is_telling(link, its) || is_named_for_link(link, field, name))
                hpt_set_text(self->copies, field, name);
        }
        if (is_told && json_array_size(shared))
            json_object_set(self->copies, field, shared);
    }
}

static json_t *names_in(json_t *copy)
{
    return json_is_array(copy) ? json_incref(copy) : json_pack("[O]", copy);
}

/* Those of a copy's fields (new array) that the whole has changed, and that have followed or not.
 */
static json_t *fields_that(const study *self, const json_t *before, const char *field, bool follow)
{
    json_t *copy = json_object_get(self->copies, field), *chosen = json_array();
    json_auto_t *names = names_in(copy);
    const json_t *value = json_object_get(self->item, field);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const json_t *now = json_object_get(self->source, name),
                     *old = json_object_get(before, name),
                     *shown = json_is_array(copy) ? json_object_get(object_in(value), name) : value;
        /* A summary may leave a field empty, whatever the source has. */
        if (now && !hpt_json_equal(now, old) && hpt_json_equal(shown, follow ? now : old) &&
            (follow || !hpt_is_empty(old)))
            json_array_append(chosen, json_array_get(names, i));
    }
    return chosen;
}

/* An object with the id of an instance claims to be that instance, and a description may say so. */
static bool is_promised(const study *self, const char *field)
{
    const hpt_link *link = self->link;
    const json_t *object = object_in(json_object_get(self->item, field));
    return !hpt_field_is_described_as(link->part, field, HPT_SNAPSHOT_PATTERN) &&
           (hpt_same_id(hpt_id_within(object, link->whole),
                        hpt_specimen_id(link->learner, link->label)) ||
            hpt_field_is_described_as(link->part, field, HPT_CURRENT_PATTERN));
}

typedef struct watch {
    study *study;
    const json_t *before;
} watch;

static bool has_followed(void *data)
{
    const watch *self = data;
    study *all = self->study;
    json_decref(all->source);
    json_decref(all->item);
    all->source = hpt_specimen_item(all->link->learner, all->link->label);
    all->item = hpt_specimen_item(all->link->learner, all->part);
    const char *field;
    json_t *copy;
    bool has_changed = !hpt_json_equal(all->source, self->before);
    json_object_foreach (all->copies, field, copy) {
        json_auto_t *stale = fields_that(all, self->before, field, false);
        if (json_array_size(stale) && (all->link->part->lag || is_promised(all, field)))
            return false;
    }
    return has_changed || !all->link->whole->lag;
}

/* A copy may be frozen once the part is in another state, as an invoice's is when it is issued. */
static json_t *states_of(const study *self)
{
    const hpt_link *link = self->link;
    json_auto_t *fields = hpt_all_fields(link->part, self->item);
    json_t *states = json_object(), *value;
    const char *name;
    json_object_foreach (fields, name, value) {
        bool is_own = hpt_is_servers_own(link->learner, link->part, name) &&
                      (json_is_boolean(value) || hpt_name_has(name, HPT_WORDS_MOMENT)) &&
                      !hpt_name_has(name, HPT_WORDS_TIMESTAMP);
        if (hpt_is_switch(link->part, name, value) &&
            (is_own || hpt_name_has(name, HPT_WORDS_PHASE)))
            json_object_set_new(states, name, json_pack("[O]", value));
    }
    return states;
}

static void conclude(const study *self, const json_t *before, const char *field, json_t *copy)
{
    hpt_link *link = self->link;
    json_auto_t *fresh = fields_that(self, before, field, true),
                *stale = fields_that(self, before, field, false), *states = states_of(self);
    bool is_object = json_is_array(copy), follows = json_array_size(fresh),
         is_claimed = is_promised(self, field);
    if (!follows &&
        (!json_array_size(stale) ||
         hpt_field_is_described_as(link->part, field, HPT_SNAPSHOT_PATTERN) ||
         !(is_claimed || is_named_for_link(link, field, is_object ? "" : json_string_value(copy)))))
        return;
    hpt_proposal proposal = {link->part, "embeds", field,
                             hpt_link_entry(link, link->whole, self->item)};
    json_array_extend(fresh, stale);
    json_object_set(proposal.entry, is_object ? "fields" : "field", is_object ? fresh : copy);
    json_object_set(proposal.entry, "while", json_object_size(states) ? states : NULL);
    if (!follows && !is_claimed) {
        proposal.doubt = "snapshot";
        proposal.message =
            "A field that is copied from another instance is not updated when the original changes";
        proposal.otherwise = json_false();
    }
    hpt_propose(link->notes, proposal, "it %s an update of its %s",
                follows ? "followed" : "did not follow", link->whole->name);
}

void hpt_learn_embeds(hpt_link *link, const char *first)
{
    hpt_learner *learner = link->learner;
    const hpt_attempt *update = hpt_working_update(learner, link->whole);
    if (!update)
        return;
    json_auto_t *copies = json_object(), *values = json_object();
    study self = {link, first, hpt_specimen_item(learner, link->label),
                  hpt_specimen_item(learner, first), copies};
    json_auto_t *before = json_incref(self.source), *changes = changes_for(&self, update);
    find_copies(&self, changes);
    const char *field;
    json_t *copy, *name;
    size_t i;
    json_object_foreach (copies, field, copy) {
        json_auto_t *names = names_in(copy);
        json_array_foreach (names, i, name)
            json_object_set(values, json_string_value(name),
                            json_object_get(changes, json_string_value(name)));
    }
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with_fields(update, values);
    g_auto(hpt_trial) trial = json_object_size(values)
                                  ? hpt_try_among(learner, link->cast, attempt, link->label)
                                  : (hpt_trial){0};
    if (trial.reception == HPT_ACCEPTED)
        hpt_eventually(learner, link->part, HPT_FOR_UPDATE, has_followed, &(watch){&self, before});
    json_object_foreach (trial.reception == HPT_ACCEPTED ? copies : NULL, field, copy)
        conclude(&self, before, field, copy);
    json_decref(self.source);
    json_decref(self.item);
}
