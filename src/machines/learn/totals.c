/*
 * Which of a whole's numbers are counts or sums of its parts. Two parts are made. The second is
 * then changed in one way at a time, and the whole is read after each write.
 */
#include "models/store/totals.h"
#include "machines/learn/dependencies.h"
#include "machines/learn/lag.h"
#include "machines/learn/total_fit.h"
#include "util/names.h"
#include "util/words.h"

#define MOST_SWITCHES 8
#define MOST_ACTIONS 4

static bool has_any_moved(const hpt_total_study *self, const json_t *from)
{
    const char *field;
    json_t *value;
    json_object_foreach (json_is_object(self->latest) ? self->candidates : NULL, field, value)
        if (!hpt_same_amount(hpt_amount_in(self->latest, field), hpt_amount_in(from, field)))
            return true;
    return false;
}

typedef struct watch {
    hpt_total_study *study;
    const json_t *from;
} watch;

static bool moves(void *data)
{
    const watch *self = data;
    json_decref(self->study->latest);
    self->study->latest = hpt_specimen_item(self->study->link->learner, self->study->link->label);
    return has_any_moved(self->study, self->from);
}

/* Reads the whole after a write. With `patience`, it waits for one of its numbers to move. */
static bool read_whole(hpt_total_study *self, bool patience)
{
    json_auto_t *from = json_incref(self->latest);
    watch each = {self, from};
    return patience ? hpt_eventually(self->link->learner, self->link->whole, HPT_FOR_CREATE, moves,
                                     &each)
                    : moves(&each);
}

static void take_sight(hpt_total_study *self, bool patience)
{
    hpt_link *link = self->link;
    read_whole(self, patience);
    json_auto_t *part = hpt_specimen_item(link->learner, self->second);
    if (json_is_object(part) && json_is_object(self->latest) &&
        (!*link->by || hpt_link_names(link, part, hpt_specimen_id(link->learner, link->label))))
        json_array_append_new(self->sights, json_pack("[O, O]", self->latest, part));
}

static void update_second(hpt_total_study *self, const hpt_attempt *update, const json_t *values)
{
    g_auto(hpt_trial) trial = hpt_link_write(self->link, update, self->second, values);
    if (trial.reception == HPT_ACCEPTED)
        take_sight(self, false);
}

/* The values (new) that a flag or a state can have. */
static json_t *choices_of(const hpt_part *part, const hpt_input *input)
{
    const hpt_shape *shape = hpt_shape_as(input->schema, HPT_TYPE_STRING);
    const json_t *choices = shape && shape->choices ? shape->choices
                            : hpt_name_has(input->name, HPT_WORDS_PHASE)
                                ? hpt_recipe_at(part->recipe, HPT_RECIPE_VALUES, input->place)
                                : NULL;
    if (!input->is_field || hpt_input_is_reserved(part, input) ||
        json_object_get(part->resource->fixed, input->name))
        return NULL;
    return hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN) ? json_pack("[b, b]", true, false)
                                                             : json_deep_copy(choices);
}

/* Each update sets one switch, and puts the one before it back. */
static void turn_switches(hpt_total_study *self, const hpt_attempt *update)
{
    json_auto_t *start = json_incref(hpt_json_at(self->sights, "/0/1")), *back = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(&update->part);
    int turned = 0;
    HPT_EACH_INPUT (inputs, input) {
        json_auto_t *choices = choices_of(&update->part, input);
        json_t *usual = json_object_get(start, input->name), *choice;
        size_t i;
        json_array_foreach (usual && !json_is_null(usual) ? choices : NULL, i, choice) {
            if (hpt_json_equal(choice, usual) || turned++ >= MOST_SWITCHES)
                continue;
            json_object_set(back, input->name, choice);
            update_second(self, update, back);
            json_object_set(back, input->name, usual);
        }
    }
    json_object_update_new(back,
                           hpt_sample_numbers(self->link->learner->resources, &update->part, 0, 2));
    if (json_object_size(back))
        update_second(self, update, back);
}

static void take_actions(hpt_total_study *self)
{
    hpt_link *link = self->link;
    const GPtrArray *actions = link->part->actions;
    for (guint i = 0; i < MIN(actions->len, MOST_ACTIONS); i++) {
        const hpt_attempt *action = hpt_may_experiment(link->learner, actions->pdata[i])
                                        ? hpt_working(link->learner, actions->pdata[i])
                                        : NULL;
        if (!action || hpt_recipe_get(action->recipe, HPT_RECIPE_AFTER))
            continue;
        g_auto(hpt_trial) trial = hpt_try_among(link->learner, link->cast, action, self->second);
        if (trial.reception == HPT_ACCEPTED)
            take_sight(self, false);
    }
}

static void delete_part(hpt_total_study *self, const char *label)
{
    hpt_link *link = self->link;
    const hpt_attempt *delete = hpt_working_write(link->learner, link->part, HPT_ROLE_DELETE);
    json_auto_t *before = json_incref(self->latest);
    g_auto(hpt_trial) trial =
        delete ? hpt_try_among(link->learner, link->cast, delete, label) : (hpt_trial){0};
    if (trial.reception != HPT_ACCEPTED)
        return;
    read_whole(self, hpt_link_lags(self->link));
    self->after = json_pack("[O, O]", before, self->latest);
}

static json_t *candidates_in(const hpt_link *link, const json_t *empty)
{
    json_t *candidates = json_object(), *value;
    const char *field;
    json_object_foreach ((json_t *)empty, field, value) {
        const hpt_schema *schema =
            hpt_shape_member(hpt_object_shape(hpt_resource_shown(link->whole)), field);
        if (hpt_amount_in(empty, field) == 0 &&
            hpt_is_servers_own(link->learner, link->whole, field) &&
            (!json_is_null(value) || hpt_schema_means(schema, HPT_TYPE_NUMBER)))
            json_object_set(candidates, field, value);
    }
    return candidates;
}

void hpt_learn_totals(hpt_link *link, const json_t *empty, const char *first)
{
    json_auto_t *candidates = candidates_in(link, empty), *sights = json_array();
    hpt_total_study self = {link, candidates, .sights = sights, .latest = hpt_json_ref(empty)};
    bool is_named = false, is_promised = false;
    const char *field;
    json_t *value;
    json_object_foreach (candidates, field, value) {
        is_named |= hpt_name_mentions(field, link->part);
        is_promised |=
            hpt_name_mentions(field, link->part) && hpt_name_says_only(field, link->part, "");
    }
    bool has_moved = json_object_size(candidates) && read_whole(&self, is_promised);
    self.alone = json_incref(self.latest);
    json_auto_t *item = self.first =
        has_moved || is_named ? hpt_specimen_item(link->learner, first) : NULL;
    self.second = json_is_object(item) ? hpt_link_add_part(link, 2, 4) : NULL;
    if (self.second)
        take_sight(&self, has_moved && hpt_link_lags(link));
    const hpt_attempt *update = hpt_working_update(link->learner, link->part);
    if (json_array_size(sights) && !hpt_link_lags(link)) {
        if (update)
            turn_switches(&self, update);
        take_actions(&self);
    }
    /* The second may be in a state in which it does not count, so a third is there to be deleted.
     */
    const char *spare = json_array_size(sights) && has_moved ? hpt_link_add_part(link, 1, 2) : NULL;
    if (spare) {
        read_whole(&self, hpt_link_lags(link));
        delete_part(&self, spare);
    }
    json_object_foreach (json_array_size(sights) ? candidates : NULL, field, value)
        hpt_total_conclude(&self, field);
    json_decref(self.alone);
    json_decref(self.latest);
    json_decref(self.after);
}
