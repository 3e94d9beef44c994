#include "machines/learn/repair.h"

#include "machines/learn/complaints.h"
#include "machines/learn/examples.h"
#include "machines/learn/lessons.h"
#include "machines/learn/referents.h"
#include "machines/learn/remedies.h"
#include "machines/learn/rounds.h"
#include "models/store/compare.h"
#include "openapi/generate/sample.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

/* Remedies for a place that a refusal blames, before others get a turn; and for any other. */
#define FIRST_TURN 8
#define OTHER_TURN 2
#define MOST_SUSPECTS 4
#define MOST_QUOTES 4
#define MOST_TIMES 10

typedef struct repair {
    hpt_learner *learner;
    const char *within;
    int budget;
    json_t *gists;   /* a set: the refusals that have been met */
    json_t *tried;   /* a set of remedies and attempts */
    json_t *applied; /* the places of the remedies in the attempt that is being made, by remedy */
    json_t *blamed;  /* a set: the inputs that refusals have named */
    hpt_attempt *accepted;
    hpt_trial trial;  /* of that */
    json_t *evidence; /* the refusals on the way to it */
} repair;

/* A refused request that the search goes on from. */
typedef struct state {
    const hpt_attempt *attempt;
    const hpt_trial *trial;
    const char *gist, *complaint;
    bool has_guessed; /* it has inputs that no refusal asked for */
} state;

static bool is_done(const repair *self)
{
    return self->accepted || self->budget <= 0 || hpt_learner_is_over(self->learner);
}

static bool is_new(json_t *set, const char *key)
{
    return !json_object_get(set, key) && json_object_set_new(set, key, json_true()) == 0;
}

/* A number that is right by chance, as when two resources have reached one id, is so only once. */
static bool holds_again(repair *self, const state *from, const hpt_attempt *attempt,
                        const hpt_trial *trial)
{
    const char *place;
    json_t *referent;
    bool is_doubtful = false;
    json_object_foreach (hpt_recipe_get(attempt->recipe, HPT_RECIPE_IDS), place, referent) {
        json_auto_t *likely = hpt_likely_referents(self->learner, &attempt->part, place, "");
        if (!json_is_integer(hpt_json_at(trial->sent, place)) ||
            hpt_json_contains(likely, referent) ||
            json_equal(referent, hpt_recipe_at(from->attempt->recipe, HPT_RECIPE_IDS, place)))
            continue;
        hpt_fixture_drop(self->learner, hpt_referent_of(referent).label);
        is_doubtful = true;
    }
    if (!is_doubtful)
        return true;
    g_auto(hpt_trial) again = hpt_try(self->learner, attempt);
    g_autofree char *gist = hpt_complaint_gist(again.sent, again.response);
    return again.reception == HPT_ACCEPTED || !g_str_equal(gist, from->gist);
}

static void go_on(repair *self, const hpt_attempt *attempt, const hpt_trial *trial,
                  const state *before, bool guesses);

/* A remedy whose place is no longer blamed may serve again, should this attempt lead nowhere. */
static void spare_what_helped(repair *self, json_t *applied, const hpt_attempt *attempt,
                              const hpt_trial *trial)
{
    g_autoptr(GArray) blames = hpt_blames_of(&attempt->part, trial->sent, trial->response);
    const char *remedy;
    json_t *place;
    json_object_foreach (json_object_size(applied) > 1 && trial->response ? applied : NULL, remedy,
                         place) {
        bool is_blamed = false;
        for (guint i = 0; i < blames->len; i++)
            is_blamed |= hpt_text_is(place, "", g_array_index(blames, hpt_blame, i).place);
        if (!is_blamed)
            json_object_del(self->tried, remedy);
    }
}

/* Sends a changed attempt (taken), and goes on from it if it is refused for a new reason. */
static void step(repair *self, const state *from, hpt_attempt *taken, bool guesses)
{
    g_autoptr(hpt_attempt) attempt = taken;
    json_auto_t *applied = json_copy(self->applied);
    json_object_clear(self->applied);
    if (is_done(self) || (hpt_json_equal(attempt->arguments, from->attempt->arguments) &&
                          hpt_json_equal(attempt->recipe, from->attempt->recipe)))
        return;
    json_auto_t *whole = json_pack("[O, O]", attempt->arguments, attempt->recipe);
    g_autofree char *text = hpt_json_dump(whole);
    if (!is_new(self->tried, text))
        return;
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    self->budget -= trial.reception != HPT_UNSENT;
    spare_what_helped(self, applied, attempt, &trial);
    g_autofree char *gist = hpt_complaint_gist(trial.sent, trial.response);
    bool is_progress = trial.reception == HPT_ACCEPTED ||
                       (trial.reception != HPT_UNSENT && !json_object_get(self->gists, gist));
    if (!is_progress || !holds_again(self, from, attempt, &trial))
        return;
    if (trial.reception == HPT_ACCEPTED) {
        self->accepted = g_steal_pointer(&attempt);
        self->trial = trial;
        trial = (hpt_trial){0};
    } else {
        go_on(self, attempt, &trial, from, guesses);
    }
    if (self->accepted)
        json_array_insert(self->evidence, 0, from->trial->response);
}

/* Applies the next remedy for a place. One that no refusal called for may be tried again later. */
static bool treat(repair *self, const state *from, hpt_attempt *attempt, const hpt_blame *blame)
{
    hpt_ailment ailment = {from->attempt, blame->place, blame->text, self->within};
    if (self->within && !hpt_json_pointer_within(blame->place, self->within))
        return false;
    for (size_t source = 0;; source++) {
        json_auto_t *remedies = hpt_remedies_for(self->learner, &ailment, source);
        if (!remedies)
            return false;
        for (size_t i = 0; i < json_array_size(remedies); i++) {
            g_autofree char *text = hpt_json_dump(json_array_get(remedies, i)),
                            *here = g_strconcat(text, from->gist, NULL);
            if (json_object_get(self->tried, text) || !is_new(self->tried, here))
                continue;
            if (blame->is_first) {
                is_new(self->tried, text);
                json_object_set_new(self->applied, text, json_string(blame->place));
                is_new(self->blamed, hpt_part_input(&attempt->part, blame->place).place);
            }
            hpt_remedy_apply(self->learner, attempt, json_array_get(remedies, i));
            return true;
        }
    }
}

/* Treats all that the refusal clearly blames at once, at most so many times. */
static void treat_blamed(repair *self, const state *from, const GArray *blames, int turns)
{
    for (bool changed = true; changed && turns-- > 0 && !is_done(self);) {
        hpt_attempt *attempt = hpt_attempt_copy(from->attempt);
        changed = false;
        for (guint i = 0; i < blames->len && g_array_index(blames, hpt_blame, i).is_first; i++)
            changed |= treat(self, from, attempt, &g_array_index(blames, hpt_blame, i));
        step(self, from, attempt, false);
    }
}

static void treat_suspect(repair *self, const state *from, hpt_blame blame, int turns)
{
    for (bool changed = true; changed && turns-- > 0 && !is_done(self);) {
        hpt_attempt *attempt = hpt_attempt_copy(from->attempt);
        changed = treat(self, from, attempt, &blame);
        step(self, from, attempt, false);
    }
}

static void apply_taken(repair *self, hpt_attempt *attempt, json_t *taken)
{
    json_auto_t *remedy = taken;
    if (remedy)
        hpt_remedy_apply(self->learner, attempt, remedy);
}

/* Gives each place that is sent, or is inside one, the instance that its name suggests. */
static void refer_by_names(repair *self, hpt_attempt *attempt)
{
    json_auto_t *leaves = hpt_json_leaves(attempt->arguments, "");
    const char *place;
    json_t *value;
    json_object_foreach (leaves, place, value) {
        if (!*place)
            continue;
        g_autofree char *inner = g_strconcat(place, json_is_array(value) ? "/0" : "", NULL);
        hpt_input at = hpt_part_at(&attempt->part, inner);
        bool is_new_name = hpt_part_makes(&attempt->part) && !g_str_has_prefix(place, "/query/") &&
                           !hpt_may_be_an_id(self->learner->resources, at.name, at.schema);
        json_auto_t *likely = is_new_name || hpt_shape_of(at.schema)->choices ||
                                      !hpt_shape_as(at.schema, HPT_TYPE_STRING | HPT_TYPE_NUMBER)
                                  ? NULL
                                  : hpt_likely_referents(self->learner, &attempt->part, inner, "");
        apply_taken(self, attempt,
                    hpt_remedy_new(inner, HPT_RECIPE_IDS, json_incref(json_array_get(likely, 0)),
                                   HPT_MADE_UP));
    }
}

static void fill_what_is_empty(repair *self, hpt_attempt *attempt)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *value = hpt_json_at(attempt->arguments, input->place);
        json_auto_t *filled = value ? hpt_filled(input->schema, input->name, value, 0) : NULL;
        if (!hpt_json_equal(filled, value) && !hpt_recipe_pins(attempt->recipe, input->place))
            apply_taken(self, attempt,
                        hpt_remedy_new(input->place, HPT_RECIPE_NOT_EMPTY, json_incref(filled),
                                       HPT_MADE_UP));
    }
}

/* Adds every optional field. The recipe does not have them until they are seen to be needed. */
static void add_all_fields(repair *self, hpt_attempt *attempt)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input)
        if ((input->is_field || !attempt->part.operation->body) &&
            !g_str_has_prefix(input->place, "/header/") &&
            !hpt_json_at(attempt->arguments, input->place) &&
            !hpt_input_is_reserved(&attempt->part, input) &&
            !hpt_recipe_at(attempt->recipe, HPT_RECIPE_SELDOM, input->place))
            hpt_json_put(attempt->arguments, input->place,
                         hpt_round_value(HPT_ROUND_ORDINARY, self->learner->resources,
                                         &attempt->part, input, self->learner->random));
}

static void follow_example(repair *self, hpt_attempt *attempt)
{
    json_auto_t *examples = hpt_examples_at(&attempt->part, "/body"),
                *example = json_pack("{s:o*}", "body", json_deep_copy(json_array_get(examples, 0)));
    hpt_disarm_ids(&attempt->part, example);
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input) {
        json_t *given = hpt_json_at(example, input->place);
        /* A person's own words would leave the instance with no sign that it is ours. */
        json_auto_t *value = hpt_operation_is_observed(attempt->part.operation) &&
                                     hpt_name_among(input->name, HPT_WORDS_FREE_TEXT)
                                 ? hpt_with_namespace(input->schema, given)
                                 : json_incref(given);
        if (value && !hpt_input_is_reserved(&attempt->part, input) &&
            !(hpt_part_makes(&attempt->part) && json_is_string(value) &&
              hpt_name_among(input->name, HPT_WORDS_NAME " " HPT_WORDS_TITLE)))
            apply_taken(self, attempt,
                        hpt_remedy_new(input->place, HPT_RECIPE_VALUES, json_pack("[O]", value),
                                       HPT_MADE_UP));
    }
}

/* An update is likely to need what its resource's create does. */
static void follow_create(repair *self, hpt_attempt *attempt)
{
    const hpt_part *part = &attempt->part;
    const hpt_operation *operation = part->role == HPT_ROLE_PATCH || part->role == HPT_ROLE_REPLACE
                                         ? part->resource->operations[HPT_ROLE_CREATE]
                                         : NULL;
    const hpt_attempt *create =
        operation != part->operation ? hpt_working(self->learner, operation) : NULL;
    json_auto_t *references = create ? hpt_part_references(&create->part) : NULL;
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input) {
        hpt_input its = create && input->is_field
                            ? hpt_part_at(&create->part, hpt_part_place(&create->part, input->name))
                            : (hpt_input){0};
        if (!its.required || its.place != input->place ||
            g_str_equal(input->name, hpt_part_id_field(&create->part)))
            continue;
        hpt_recipe_copy(attempt->recipe, create->recipe, its.place);
        hpt_recipe_set(attempt->recipe, HPT_RECIPE_IDS, its.place,
                       json_incref(json_object_get(references, its.place)));
        hpt_recipe_set(attempt->recipe, HPT_RECIPE_REQUIRED, its.place,
                       input->required ? json_incref(hpt_recipe_at(part->recipe,
                                                                   HPT_RECIPE_REQUIRED, its.place))
                                       : json_true());
        json_auto_t *value = hpt_namespace_extend(hpt_json_at(create->arguments, its.place), "zz");
        hpt_json_put(attempt->arguments, its.place, json_deep_copy(value));
    }
}

/* Puts the times into the future, each later than the one before it in the document. */
static void order_times(repair *self, hpt_attempt *attempt)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    json_auto_t *remedies = json_array();
    HPT_EACH_INPUT (inputs, input) {
        bool is_end = hpt_name_has(input->name, HPT_WORDS_ENDING);
        if (hpt_is_time(hpt_json_at(attempt->arguments, input->place)) &&
            !hpt_recipe_pins(attempt->recipe, input->place))
            json_array_append_new(
                remedies,
                hpt_remedy_new(input->place, HPT_RECIPE_VALUES,
                               json_pack("[o]", hpt_sample(input->schema, input->name,
                                                           json_array_size(remedies) +
                                                               (is_end ? MOST_TIMES : 0))),
                               HPT_MADE_UP));
    }
    for (size_t i = 0; json_array_size(remedies) > 1 && i < json_array_size(remedies); i++)
        hpt_remedy_apply(self->learner, attempt, json_array_get(remedies, i));
}

static void guess_with(repair *self, const state *from,
                       void (*change)(repair *self, hpt_attempt *attempt))
{
    if (is_done(self))
        return;
    hpt_attempt *attempt = hpt_attempt_copy(from->attempt);
    change(self, attempt);
    step(self, from, attempt, change == add_all_fields);
}

/* What to try when a refusal names nothing, or nothing that helps. */
static void guess(repair *self, const state *from)
{
    static void (*const guesses[])(repair * self, hpt_attempt * attempt) = {
        order_times, refer_by_names, fill_what_is_empty, follow_example, add_all_fields};
    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++)
        guess_with(self, from, guesses[i]);
    g_autoptr(GArray) inputs = hpt_part_inputs(&from->attempt->part);
    bool is_lost = hpt_not_found(from->trial->response);
    for (int is_sent = 1; is_sent >= 0 && !from->has_guessed; is_sent--)
        HPT_EACH_INPUT (inputs, input)
            if (!!hpt_json_at(from->attempt->arguments, input->place) == is_sent &&
                (is_sent || !is_lost))
                treat_suspect(self, from,
                              (hpt_blame){input->place, is_lost ? "not found" : from->complaint},
                              is_sent ? 2 * OTHER_TURN : 1);
}

/* Whether the refusal is of the very change that led to it, which may then be one for the worse. */
static bool blames_change(const state *before, const hpt_attempt *attempt, const GArray *blames)
{
    const char *place = blames->len ? g_array_index(blames, hpt_blame, 0).place : NULL;
    const json_t *old = before && place ? hpt_json_at(before->attempt->arguments, place) : NULL;
    return !hpt_is_empty(old) && !hpt_json_equal(old, hpt_json_at(attempt->arguments, place));
}

static void go_on(repair *self, const hpt_attempt *attempt, const hpt_trial *trial,
                  const state *before, bool guesses)
{
    g_autofree char *gist = hpt_complaint_gist(trial->sent, trial->response),
                    *complaint = hpt_complaint_text(trial->response);
    g_autoptr(GArray) blames = hpt_blames_of(&attempt->part, trial->sent, trial->response);
    state from = {attempt, trial, gist, complaint, guesses || (before && before->has_guessed)};
    is_new(self->gists, gist);
    if (!before && !self->within) {
        for (guint i = 0; i < blames->len; i++)
            if (g_array_index(blames, hpt_blame, i).score >= HPT_BLAME_SURE)
                is_new(self->blamed,
                       hpt_part_input(&attempt->part, g_array_index(blames, hpt_blame, i).place)
                           .place);
        guess_with(self, &from, follow_create);
    }
    if (blames_change(before, attempt, blames)) {
        if (hpt_json_at(attempt->arguments, g_array_index(blames, hpt_blame, 0).place))
            treat_blamed(self, &from, blames, OTHER_TURN);
        return;
    }
    if (!self->within &&
        (!blames->len || g_array_index(blames, hpt_blame, 0).score < HPT_BLAME_NAMED)) {
        guess_with(self, &from, order_times);
        guess_with(self, &from, fill_what_is_empty);
    }
    treat_blamed(self, &from, blames, FIRST_TURN);
    for (guint i = 0; i < MIN(blames->len, MOST_SUSPECTS); i++)
        if (!g_array_index(blames, hpt_blame, i).is_first)
            treat_suspect(self, &from, g_array_index(blames, hpt_blame, i), OTHER_TURN);
    if (self->within)
        treat_suspect(self, &from, (hpt_blame){self->within, complaint, .is_first = true},
                      FIRST_TURN);
    else
        guess(self, &from);
    treat_blamed(self, &from, blames, FIRST_TURN);
}

/* Of the places from `first` to before `last`, takes out those that the request works without. */
static void trim(repair *self, const json_t *places, size_t first, size_t last)
{
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(self->accepted);
    for (size_t i = first; i < last; i++) {
        hpt_json_put(attempt->arguments, hpt_json_text(json_array_get(places, i), ""), NULL);
        hpt_recipe_forget(attempt->recipe, hpt_json_text(json_array_get(places, i), ""));
    }
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    if (trial.reception == HPT_ACCEPTED) {
        hpt_attempt_free(self->accepted);
        self->accepted = g_steal_pointer(&attempt);
    } else if (last - first > 1) {
        trim(self, places, (first + last) / 2, last);
        trim(self, places, first, (first + last) / 2);
    } else {
        const char *place = hpt_json_text(json_array_get(places, first), "");
        const json_t *value = hpt_json_at(self->accepted->arguments, place);
        if (hpt_recipe_at(self->accepted->recipe, HPT_RECIPE_REQUIRED, place))
            return;
        hpt_recipe_set(self->accepted->recipe, HPT_RECIPE_REQUIRED, place, json_true());
        hpt_recipe_set(self->accepted->recipe,
                       json_is_boolean(value) ? HPT_RECIPE_VALUES : HPT_RECIPE_NOT_EMPTY, place,
                       json_is_boolean(value) ? json_pack("[O]", value) : json_true());
    }
}

static void trim_guesses(repair *self, const hpt_attempt *first)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->accepted->part);
    json_auto_t *guessed = json_array();
    HPT_EACH_INPUT (inputs, input)
        if (!json_object_get(self->blamed, input->place) &&
            !hpt_part_at(&first->part, input->place).required &&
            hpt_json_at(self->accepted->arguments, input->place) &&
            !hpt_json_at(first->arguments, input->place))
            json_array_append_new(guessed, json_string(input->place));
    if (json_array_size(guessed))
        trim(self, guessed, 0, json_array_size(guessed));
}

/* A captured request is followed as a whole, though few of its values may have been needed. */
static void free_needless_values(repair *self)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->accepted->part);
    HPT_EACH_INPUT (inputs, input) {
        if (!hpt_json_pointer_within(input->place, "/body") ||
            !hpt_recipe_at(self->accepted->recipe, HPT_RECIPE_VALUES, input->place) ||
            json_object_get(self->blamed, input->place) || hpt_learner_is_over(self->learner))
            continue;
        g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(self->accepted);
        hpt_json_put(attempt->arguments, input->place, hpt_sample(input->schema, input->name, 0));
        hpt_recipe_set(attempt->recipe, HPT_RECIPE_VALUES, input->place, NULL);
        g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
        if (trial.reception == HPT_ACCEPTED) {
            hpt_attempt_free(self->accepted);
            self->accepted = g_steal_pointer(&attempt);
        }
    }
}

/* Where a later refusal spoke of one choice alone, the rest of the request is made for that one. */
static void narrow_choices(repair *self)
{
    const char *place;
    json_t *values;
    json_object_foreach (hpt_recipe_get(self->accepted->recipe, HPT_RECIPE_VALUES), place, values) {
        for (size_t i = 0;
             json_string_length(json_array_get(values, 1)) && i < json_array_size(self->evidence);
             i++) {
            g_autofree char *text = hpt_complaint_text(json_array_get(self->evidence, i)),
                            *first = hpt_name_fold(hpt_json_text(values, "/0")),
                            *second = hpt_name_fold(hpt_json_text(values, "/1"));
            while (hpt_name_has(text, first) && !hpt_name_has(text, second) &&
                   json_array_remove(values, 1) == 0)
                continue;
        }
    }
}

bool hpt_repair(hpt_learner *self, hpt_attempt **attempt, hpt_trial *trial, int budget,
                const char *within)
{
    json_auto_t *gists = json_object(), *tried = json_object(), *applied = json_object(),
                *blamed = json_object(), *evidence = json_array();
    repair search = {self, within, budget, gists, tried, applied, blamed, .evidence = evidence};
    if (trial->reception == HPT_DECLINED || trial->reception == HPT_CRASHED)
        go_on(&search, *attempt, trial, NULL, false);
    if (!search.accepted)
        return trial->reception == HPT_ACCEPTED;
    trim_guesses(&search, *attempt);
    if (!within && hpt_operation_is_observed((*attempt)->part.operation))
        free_needless_values(&search);
    narrow_choices(&search);
    for (size_t i = 0; i < MIN(json_array_size(evidence), MOST_QUOTES); i++)
        hpt_quote_refusal(self, (*attempt)->part.operation, "", json_array_get(evidence, i));
    hpt_attempt_free(*attempt);
    hpt_trial_clear(trial);
    *attempt = search.accepted;
    *trial = search.trial;
    return true;
}
