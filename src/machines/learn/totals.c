/*
 * Which of a whole's numbers are counts or sums of its parts. Two parts are made. The second is
 * then changed in one way at a time, and the whole is read after each write.
 */
#include "models/store/totals.h"
#include "machines/learn/dependencies.h"
#include "machines/learn/lag.h"
#include "models/store/compare.h"
#include "resources/description/derived.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

#include <math.h>

#define MOST_SWITCHES 8
#define MOST_ACTIONS 4

typedef struct study {
    hpt_link *link;
    json_t *candidates; /* by name, the whole's own numbers that were 0 without parts */
    json_t *first;      /* the first part, and the whole with only that */
    json_t *alone;
    const char *second;
    json_t *sights; /* [whole, second part] after its create and after each change */
    json_t *after;  /* the whole before and after a part's delete, or NULL */
    json_t *latest; /* the whole as it was last read */
} study;

static double amount_in(const json_t *item, const char *field)
{
    const json_t *value = json_object_get(item, field);
    return json_is_null(value) ? 0 : hpt_amount_of(value);
}

/* Whether each word of a name is a word for counting, or for the part, or is among `more`. */
static bool says_only(const char *field, const hpt_resource *part, const char *more)
{
    g_autofree char *snake = hpt_name_snake(field), *nouns = g_strdup(part->name);
    g_autofree char *known =
        g_strjoin(" ", HPT_WORDS_TALLY, g_strdelimit(nouns, "_", ' '), more, NULL);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        if (!hpt_name_among(singular, known) && !hpt_name_among(*word, known))
            return false;
    }
    return *words;
}

static bool names_part(const char *field, const hpt_resource *part)
{
    g_autofree char *folded = hpt_name_fold(field), *singular = hpt_name_singular(field);
    const char *noun = strrchr(part->name, '_') ? strrchr(part->name, '_') + 1 : part->name;
    return strstr(folded, noun) || g_str_has_suffix(singular, noun);
}

static bool has_any_moved(const study *self, const json_t *from)
{
    const char *field;
    json_t *value;
    json_object_foreach (json_is_object(self->latest) ? self->candidates : NULL, field, value)
        if (!hpt_same_amount(amount_in(self->latest, field), amount_in(from, field)))
            return true;
    return false;
}

typedef struct watch {
    study *study;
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
static bool read_whole(study *self, bool patience)
{
    json_auto_t *from = json_incref(self->latest);
    watch each = {self, from};
    return patience ? hpt_eventually(self->link->learner, self->link->whole, HPT_FOR_CREATE, moves,
                                     &each)
                    : moves(&each);
}

static bool lags(const study *self)
{
    const hpt_link *link = self->link;
    return link->whole->lag || link->part->lag || hpt_resource_defers(link->part);
}

static void take_sight(study *self, bool patience)
{
    hpt_link *link = self->link;
    read_whole(self, patience);
    json_auto_t *part = hpt_specimen_item(link->learner, self->second);
    if (json_is_object(part) && json_is_object(self->latest) &&
        (!*link->by || hpt_link_names(link, part, hpt_specimen_id(link->learner, link->label))))
        json_array_append_new(self->sights, json_pack("[O, O]", self->latest, part));
}

static void update_second(study *self, const hpt_attempt *update, const json_t *values)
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
static void turn_switches(study *self, const hpt_attempt *update)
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
    json_object_update_new(back, hpt_sample_numbers(self->link->learner, &update->part, 0, 2));
    if (json_object_size(back))
        update_second(self, update, back);
}

static void take_actions(study *self)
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

static void delete_part(study *self, const char *label)
{
    hpt_link *link = self->link;
    const hpt_attempt *delete = hpt_working_write(link->learner, link->part, HPT_ROLE_DELETE);
    json_auto_t *before = json_incref(self->latest);
    g_auto(hpt_trial) trial =
        delete ? hpt_try_among(link->learner, link->cast, delete, label) : (hpt_trial){0};
    if (trial.reception != HPT_ACCEPTED)
        return;
    read_whole(self, lags(self));
    self->after = json_pack("[O, O]", before, self->latest);
}

/* The fields (new array) whose product explains what both parts added; NULL if none or several do.
 */
static json_t *factors_of(const study *self, const char *field)
{
    const json_t *second = hpt_json_at(self->sights, "/0/1");
    double one = amount_in(self->alone, field),
           other = amount_in(hpt_json_at(self->sights, "/0/0"), field) - one;
    if (one == other && (one == 1 || one == 0))
        return json_array();
    json_auto_t *fitting = json_array(), *singles = json_array();
    const char *a, *b;
    json_t *x, *y;
    json_object_foreach (one != other && one > 0 ? self->first : NULL, a, x) {
        json_object_foreach (self->first, b, y) {
            int order = strcmp(a, b);
            json_auto_t *sum = order ? json_pack("[s, s]", a, b) : json_pack("[s]", a);
            if (order <= 0 && hpt_same_amount(hpt_share_of(self->first, sum), one) &&
                hpt_same_amount(hpt_share_of(second, sum), other))
                json_array_append(order ? fitting : singles, sum);
        }
    }
    /* Two fields that agree so far may part later, and then only the name can tell. */
    for (size_t i = 0; json_array_size(singles) > 1 && i < json_array_size(singles); i++)
        if (g_str_equal(hpt_json_text(json_array_get(singles, i), "/0"), field))
            return json_incref(json_array_get(singles, i));
    const json_t *best = json_array_size(singles) ? singles : fitting;
    return json_array_size(best) == 1 ? json_incref(json_array_get(best, 0)) : NULL;
}

/* One total that is being fitted to the sights. */
typedef struct fit {
    const study *study;
    const char *field;
    json_t *sum;
    json_t *counted, *uncounted; /* arrays of parts */
    bool is_plain;               /* its name claims all parts, whatever their fields */
    bool has_fallen;
    bool is_explained; /* its name claims no more than a state or a flag that was tried */
} fit;

static void sort_sights(fit *self)
{
    double base = amount_in(self->study->alone, self->field), last = base;
    json_t *sight;
    size_t i;
    json_array_append(base ? self->counted : self->uncounted, self->study->first);
    json_array_foreach (self->study->sights, i, sight) {
        json_t *part = json_array_get(sight, 1);
        double now = amount_in(json_array_get(sight, 0), self->field);
        if (hpt_same_amount(now, base))
            json_array_append(self->uncounted, part);
        else if (hpt_same_amount(now, base + hpt_share_of(part, self->sum)))
            json_array_append(self->counted, part);
        self->has_fallen |= now < last;
        last = now;
    }
    const json_t *after = self->study->after;
    self->has_fallen |= amount_in(json_array_get(after, 1), self->field) <
                        amount_in(json_array_get(after, 0), self->field);
}

/* Whether a part's field may decide if it counts. */
static bool may_decide(const fit *self, const char *name, const json_t *value)
{
    const hpt_link *link = self->study->link;
    json_auto_t *text = json_string(name);
    if (hpt_field_shows_reference(name, *link->by ? link->by : link->whole->name) ||
        hpt_json_contains(self->sum, text))
        return false;
    if (hpt_is_switch(link->part, name, value))
        return true;
    if (hpt_is_servers_own(link->learner, link->part, name) ||
        json_object_get(link->part->references, name) ||
        hpt_namespace_within(value, link->learner->scope.of_arguments))
        return false;
    /* A number that could not be varied may be a discount. */
    if (json_array_size(self->sum))
        return !isnan(hpt_amount_of(value)) &&
               hpt_json_equal(value,
                              json_object_get(hpt_json_at(self->study->sights, "/0/1"), name));
    return !self->is_explained && !hpt_text_is(value, "", "") &&
           !g_str_equal(name, link->part->id.shown_as);
}

static const json_t *or_null(const json_t *value)
{
    return value ? value : json_null();
}

/* For each field that may decide, the values (new) of the parts that counted. */
static json_t *conditions_of(const fit *self)
{
    const hpt_link *link = self->study->link;
    json_auto_t *fields = hpt_all_fields(link->part, self->study->first);
    json_t *when = json_object(), *value, *part;
    const char *name;
    size_t i;
    json_object_foreach (fields, name, value) {
        json_auto_t *values = json_array();
        bool repeats = true;
        json_array_foreach (self->counted, i, part) {
            const json_t *its = or_null(json_object_get(part, name));
            hpt_add_once(values, hpt_json_ref(its));
            /* A time of closing or a name is another in each part. */
            repeats &= !(hpt_is_servers_own(link->learner, link->part, name) &&
                         (hpt_looks_generated(its) || json_is_object(its))) &&
                       !hpt_namespace_within(its, link->learner->scope.of_arguments);
        }
        if (repeats && may_decide(self, name, value))
            json_object_set(when, name, values);
    }
    return when;
}

/* The values (new) that were each all that set a part which did not count apart. */
static json_t *exceptions_of(const fit *self, json_t *when)
{
    json_t *unless = json_object(), *part, *values;
    const char *name;
    size_t i;
    json_array_foreach (self->uncounted, i, part) {
        json_auto_t *states = json_object();
        json_object_foreach (when, name, values) {
            const json_t *its = or_null(json_object_get(part, name));
            if (hpt_json_contains(values, its))
                continue;
            if (json_is_boolean(its) || (json_is_string(its) && !hpt_looks_generated(its)))
                json_object_set(states, name, (json_t *)its);
        }
        /* The time at which a state was reached comes with it. */
        json_object_foreach (json_object_size(states) == 1 ? states : NULL, name, values)
            hpt_add_once(hpt_array_under(unless, name), json_incref(values));
    }
    return unless;
}

/* The whole's own switches and numbers (new), such as a discount, with which a sum was seen. */
static json_t *circumstances_of(const study *self, bool with_numbers)
{
    const hpt_link *link = self->link;
    json_auto_t *fields = hpt_all_fields(link->whole, self->alone);
    json_t *conditions = json_object(), *value;
    const char *name;
    json_object_foreach (fields, name, value) {
        bool is_number = !isnan(hpt_amount_of(value)) &&
                         !hpt_is_servers_own(link->learner, link->whole, name) &&
                         !json_object_get(link->whole->references, name) &&
                         !g_str_equal(name, link->whole->id.shown_as);
        if (!json_object_get(self->candidates, name) &&
            (is_number ? with_numbers : hpt_is_switch(link->whole, name, value)))
            json_object_set_new(conditions, name, json_pack("[O]", value));
    }
    return conditions;
}

/* Whether a sum goes on growing by each part's share once the whole's own numbers are others. */
static bool ignores_own_numbers(const study *self, const char *field, const json_t *sum)
{
    hpt_link *link = self->link;
    const hpt_attempt *update = hpt_working_update(link->learner, link->whole);
    json_auto_t *numbers = update ? hpt_sample_numbers(link->learner, &update->part, 6, 3) : NULL;
    if (!json_object_size(numbers) || lags(self))
        return false;
    json_auto_t *before = hpt_specimen_item(link->learner, link->label);
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with_fields(update, numbers);
    g_auto(hpt_trial) trial = hpt_try_among(link->learner, link->cast, attempt, link->label);
    json_auto_t *part = trial.reception == HPT_ACCEPTED
                            ? hpt_specimen_item(link->learner, hpt_link_add_part(link, 3, 2))
                            : NULL,
                *after = part ? hpt_specimen_item(link->learner, link->label) : NULL;
    return hpt_same_amount(amount_in(after, field),
                           amount_in(before, field) + hpt_share_of(part, sum));
}

/* The words (new) of the states that the counted parts had, and of their flags' names. */
static char *words_of_switches(const fit *self)
{
    g_autoptr(GString) all = g_string_new("not");
    json_t *part, *value;
    const char *name;
    size_t i;
    json_array_foreach (self->counted, i, part)
        json_object_foreach (part, name, value)
            if (hpt_is_switch(self->study->link->part, name, value))
                g_string_append_printf(all, " %s",
                                       json_is_boolean(value) ? name : hpt_json_text(value, ""));
    return g_strdelimit(hpt_name_snake(all->str), "_", ' ');
}

static void put_unless_empty(json_t *entry, const char *key, json_t *taken)
{
    json_auto_t *value = taken;
    if (!hpt_is_empty(value))
        json_object_set(entry, key, value);
}

static void conclude(const study *self, const char *field)
{
    hpt_link *link = self->link;
    hpt_proposal proposal = {link->whole, "totals", field};
    json_auto_t *sum = factors_of(self, field), *counted = json_array(), *uncounted = json_array();
    g_autofree char *factors = sum ? hpt_json_dump(sum) : g_strdup(""),
                    *words = g_strdelimit(hpt_name_snake(factors), "_", ' ');
    fit each = {self, field, sum, counted, uncounted, says_only(field, link->part, words)};
    if (sum)
        sort_sights(&each);
    if (sum && !json_array_size(counted))
        return;
    /* One that nothing lowers may count all that there ever were, unless its name rules that out.
     */
    bool follows =
        each.has_fallen ||
        (each.is_plain && !hpt_field_is_described_as(link->whole, field, HPT_EVER_PATTERN));
    bool is_doubted = self->after && amount_in(self->alone, field) &&
                      (names_part(field, link->part) || hpt_name_has(field, HPT_WORDS_COUNT)) &&
                      !hpt_field_is_described_as(link->whole, field, HPT_EVER_PATTERN);
    if (!sum || !(follows || is_doubted)) {
        hpt_propose(link->notes, proposal, "it moved with each %s", link->part->name);
        return;
    }
    g_autofree char *switches = words_of_switches(&each);
    each.is_explained = says_only(field, link->part, switches);
    json_t *when = conditions_of(&each);
    proposal.entry = hpt_link_entry(link, link->part, self->first);
    put_unless_empty(proposal.entry, "sum", json_incref(sum));
    json_t *unless = exceptions_of(&each, when);
    put_unless_empty(proposal.entry, "when", when);
    put_unless_empty(proposal.entry, "unless", unless);
    if (json_array_size(sum))
        put_unless_empty(proposal.entry, "while",
                         circumstances_of(self, !ignores_own_numbers(self, field, sum)));
    if (!follows) {
        proposal.doubt = "cumulative";
        proposal.message = "A count or a sum keeps what has been deleted";
        proposal.otherwise = json_false();
    }
    hpt_propose(link->notes, proposal, "it rose with each %s%s", link->part->name,
                each.has_fallen ? ", and fell again"
                : follows       ? ""
                                : ", and did not fall with a delete");
}

static json_t *candidates_in(const hpt_link *link, const json_t *empty)
{
    json_t *candidates = json_object(), *value;
    const char *field;
    json_object_foreach ((json_t *)empty, field, value) {
        const hpt_schema *schema =
            hpt_shape_member(hpt_object_shape(hpt_resource_shown(link->whole)), field);
        if (amount_in(empty, field) == 0 && hpt_is_servers_own(link->learner, link->whole, field) &&
            (!json_is_null(value) || hpt_schema_means(schema, HPT_TYPE_NUMBER)))
            json_object_set(candidates, field, value);
    }
    return candidates;
}

void hpt_learn_totals(hpt_link *link, const json_t *empty, const char *first)
{
    json_auto_t *candidates = candidates_in(link, empty), *sights = json_array();
    study self = {link, candidates, .sights = sights, .latest = hpt_json_ref(empty)};
    bool is_named = false, is_promised = false;
    const char *field;
    json_t *value;
    json_object_foreach (candidates, field, value) {
        is_named |= names_part(field, link->part);
        is_promised |= names_part(field, link->part) && says_only(field, link->part, "");
    }
    bool has_moved = json_object_size(candidates) && read_whole(&self, is_promised);
    json_auto_t *alone = self.alone = json_incref(self.latest),
                *item = self.first =
                    has_moved || is_named ? hpt_specimen_item(link->learner, first) : NULL;
    self.second = json_is_object(item) ? hpt_link_add_part(link, 2, 4) : NULL;
    if (self.second)
        take_sight(&self, has_moved && lags(&self));
    const hpt_attempt *update = hpt_working_update(link->learner, link->part);
    if (json_array_size(sights) && !lags(&self)) {
        if (update)
            turn_switches(&self, update);
        take_actions(&self);
    }
    /* The second may be in a state in which it does not count, so a third is there to be deleted.
     */
    const char *spare = json_array_size(sights) && has_moved ? hpt_link_add_part(link, 1, 2) : NULL;
    if (spare) {
        read_whole(&self, lags(&self));
        delete_part(&self, spare);
    }
    json_object_foreach (json_array_size(sights) ? candidates : NULL, field, value)
        conclude(&self, field);
    json_decref(self.latest);
    json_decref(self.after);
}
