#include "machines/learn/lifecycle.h"

#include "machines/business/write_names.h"
#include "machines/laws/law.h"
#include "machines/learn/lessons.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_TRIES 48
#define MOST_WALKS 6
/* A field with more values than these is no state. */
#define MOST_STATES 10

/* What one action did in one state. States are borrowed from `states`. */
typedef struct move {
    const hpt_attempt *action;
    const json_t *from, *to; /* `to` is NULL unless it was accepted */
    bool refused;
} move;

typedef struct explorer {
    hpt_learner *learner;
    const hpt_resource *resource;
    GPtrArray *actions; /* hpt_attempt, without the steps that lead to its state */
    json_t *children;   /* the names of the resources that those steps make an instance of */
    const char *field;  /* interned; NULL until an action has changed one */
    json_t *states;     /* in the order met. Until `field` is known, the first is null */
    GArray *moves;
    bool drifts; /* a state changed with no accepted action, or may have after a 202 */

    const char *label; /* of the instance at hand */
    json_t *item;
    const json_t *state;
} explorer;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `each` */
#define EACH_MOVE(self, each)                      \
    for (move *each = (void *)(self)->moves->data; \
         each && each < (move *)(void *)(self)->moves->data + (self)->moves->len; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

static const json_t *choices_of(const explorer *self, const char *field)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(self->resource));
    return hpt_shape_of(hpt_shape_member(shown, field))->choices;
}

static bool is_word(const json_t *value)
{
    return hpt_text_matches("^\\pL[\\pL_ -]{0,30}\\z", hpt_json_text(value, ""));
}

/* The field that a change from one item to the other most likely shows the state in, or NULL. */
static const char *changed_state(const explorer *self, const json_t *after, const json_t *sent)
{
    const char *best = NULL, *name;
    json_t *value;
    int best_rank = 0;
    json_object_foreach ((json_t *)after, name, value) {
        const json_t *before = json_object_get(self->item, name);
        bool is_plain = is_word(before) && is_word(value) && !json_object_get(sent, name);
        int rank = choices_of(self, name) ? 2 : is_plain;
        rank += rank && hpt_name_has(name, HPT_WORDS_STATE) ? 2 : 0;
        if (rank > best_rank && before && !hpt_json_equal(before, value)) {
            best = name;
            best_rank = rank;
        }
    }
    return g_intern_string(best);
}

/* The one in `states` that an item is in. */
static const json_t *state_of(explorer *self, const json_t *item)
{
    const json_t *value = self->field ? json_object_get(item, self->field) : NULL;
    hpt_add_once(self->states, value ? hpt_json_ref(value) : json_null());
    for (size_t i = 0;; i++)
        if (hpt_json_equal(json_array_get(self->states, i), value ? value : json_null()))
            return json_array_get(self->states, i);
}

/* All that was tried so far was tried in the first state, which now has a name. */
static void take_field(explorer *self, const char *field)
{
    self->field = field;
    json_array_clear(self->states);
    self->state = state_of(self, self->item);
    EACH_MOVE (self, each) {
        each->from = self->state;
        each->to = each->to ? self->state : NULL;
    }
}

static json_t *read_item(const explorer *self)
{
    json_auto_t *response = hpt_read_instance(self->learner, self->resource, self->label);
    return hpt_item_in(self->resource, response);
}

/* Sends an action to the instance at hand. Its item is NULL afterwards if the walk cannot go on. */
static move act(explorer *self, const hpt_attempt *action)
{
    g_auto(hpt_trial) trial = hpt_try_twin(self->learner, action);
    bool accepted = trial.reception == HPT_ACCEPTED;
    json_t *after = trial.reception == HPT_UNSENT ? NULL : read_item(self);
    const char *field =
        self->field || !accepted
            ? NULL
            : changed_state(self, after, json_object_get(action->arguments, "body"));
    if (field)
        take_field(self, field);
    const json_t *from = self->state;
    json_decref(self->item);
    self->item = after;
    self->state = after ? state_of(self, after) : NULL;
    self->drifts |= (after && !accepted && self->state != from) ||
                    (hpt_status(trial.response) == 202 && !hpt_result_of(trial.response).task);
    return (move){action, from, accepted ? self->state : NULL, trial.reception == HPT_DECLINED};
}

static const hpt_attempt *untried_in(const explorer *self, const json_t *state)
{
    for (guint i = 0; i < self->actions->len; i++) {
        bool was_tried = false;
        EACH_MOVE (self, each)
            was_tried |= each->from == state && each->action == self->actions->pdata[i];
        if (!was_tried)
            return self->actions->pdata[i];
    }
    return NULL;
}

/* The first move on the way from a state to one with an untried action, in at most so many. */
static const move *way_on(const explorer *self, const json_t *state, size_t most)
{
    EACH_MOVE (self, each)
        if (each->from == state && each->to && each->to != state &&
            (untried_in(self, each->to) || (most > 1 && way_on(self, each->to, most - 1))))
            return each;
    return NULL;
}

static const move *shortest_way_on(const explorer *self, const json_t *state)
{
    const move *first = NULL;
    for (size_t most = 1; !first && most < MIN(json_array_size(self->states), 5); most++)
        first = way_on(self, state, most);
    return first;
}

/* Takes a new instance as far as there is something to try. */
static void walk(explorer *self, int *tries)
{
    hpt_learner *learner = self->learner;
    json_t *name;
    size_t i;
    self->label = hpt_fixture_label(learner, self->resource->name);
    json_array_foreach (self->label ? self->children : NULL, i, name)
        hpt_fixture_label(learner, json_string_value(name));
    json_decref(self->item);
    self->item = self->label ? read_item(self) : NULL;
    self->state = self->item ? state_of(self, self->item) : NULL;
    while (self->item && (*tries)++ < MOST_TRIES && json_array_size(self->states) <= MOST_STATES) {
        const hpt_attempt *untried = untried_in(self, self->state);
        const move *known = untried ? NULL : shortest_way_on(self, self->state);
        if (!untried && !known)
            return;
        move made = act(self, untried ? untried : known->action);
        if (untried)
            g_array_append_val(self->moves, made);
        else if (made.to != known->to)
            return;
    }
}

static void add_action(explorer *self, const hpt_attempt *working)
{
    hpt_learner *learner = self->learner;
    hpt_attempt *action = hpt_attempt_copy(working);
    json_t *step;
    size_t i;
    json_array_foreach (hpt_recipe_get(action->recipe, HPT_RECIPE_AFTER), i, step) {
        hpt_part part = hpt_resources_part(
            learner->resources, hpt_described(learner->resources->document, step, "send"));
        if (part.role == HPT_ROLE_CREATE)
            hpt_add_once(self->children, json_string(part.resource->name));
    }
    json_object_del(action->recipe, hpt_recipe_keys[HPT_RECIPE_AFTER]);
    g_ptr_array_add(self->actions, action);
}

/* The report's `transitions` (new). */
static json_t *transitions_of(const explorer *self)
{
    json_t *transitions = json_array();
    EACH_MOVE (self, each) {
        g_autofree char *name = hpt_name_of_write(self->learner->resources, self->resource,
                                                  each->action->part.operation);
        if (each->to)
            json_array_append_new(transitions, json_pack("{s:s, s:O, s:O}", "action", name, "from",
                                                         each->from, "to", each->to));
    }
    return transitions;
}

/* Some states (new) in the order in which they were met. */
static json_t *in_order(const explorer *self, const json_t *some)
{
    json_t *ordered = json_array(), *state;
    size_t i;
    json_array_foreach (self->states, i, state)
        if (hpt_json_contains(some, state))
            json_array_append(ordered, state);
    return ordered;
}

/*
 * An action's entry (new) in the settings, or NULL if it is not bound by a state. Only one request
 * was tried, so an input may change where it leads, and a choice also where it is allowed.
 */
static json_t *entry_of(const explorer *self, const hpt_attempt *action)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&action->part);
    bool has_inputs = false, has_choice = false, moves = false, was_refused = false;
    HPT_EACH_INPUT (inputs, input) {
        has_inputs |= !g_str_has_prefix(input->place, "/header/");
        has_choice |= hpt_shape_of(input->schema)->choices ||
                      hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN) ||
                      g_str_equal(input->name, self->field);
    }
    json_auto_t *from = json_array(), *to = json_array(), *tried = json_array(),
                *known = json_copy(self->states), *untried = json_array();
    EACH_MOVE (self, each) {
        if (each->action != action)
            continue;
        if (each->to) {
            hpt_add_once(from, hpt_json_ref(each->from));
            hpt_add_once(to, hpt_json_ref(each->to));
        }
        if (each->to || (each->refused && !has_choice))
            hpt_add_once(tried, hpt_json_ref(each->from));
        moves |= each->to && each->to != each->from;
        was_refused |= each->refused;
    }
    json_array_extend(known, (json_t *)choices_of(self, self->field));
    for (size_t i = 0; i < json_array_size(known); i++)
        if (!hpt_json_contains(tried, json_array_get(known, i)))
            hpt_add_once(untried, json_incref(json_array_get(known, i)));
    if (!json_array_size(from) || !(moves || was_refused))
        return NULL;
    return json_pack("{s:o, s:o*, s:O*}", "from", in_order(self, from), "to",
                     moves && !has_inputs ? in_order(self, to) : NULL, "untried",
                     json_array_size(untried) ? untried : NULL);
}

/* The `lifecycle` key (new), or NULL if a run could not be held to it. */
static json_t *settings_of(const explorer *self)
{
    const json_t *declared = choices_of(self, self->field);
    json_auto_t *actions = json_object();
    for (size_t i = 0; declared && i < json_array_size(self->states); i++)
        if (!hpt_json_contains(declared, json_array_get(self->states, i)))
            return NULL;
    for (guint i = 0; i < self->actions->len; i++) {
        const hpt_attempt *action = self->actions->pdata[i];
        g_autofree char *name =
            hpt_name_of_write(self->learner->resources, self->resource, action->part.operation);
        json_object_set_new(actions, name, entry_of(self, action));
    }
    return self->drifts || !json_object_size(actions)
               ? NULL
               : json_pack("{s:s, s:O}", "field", self->field, "actions", actions);
}

/* Whether each time that an action was accepted, it led to a state in which it was refused. */
static bool is_never_repeated(const explorer *self, const hpt_attempt *action)
{
    bool was_accepted = false;
    EACH_MOVE (self, each) {
        if (each->action != action || !each->to)
            continue;
        bool is_then_refused = false;
        EACH_MOVE (self, next)
            is_then_refused |= next->action == action && next->from == each->to && next->refused;
        if (!is_then_refused)
            return false;
        was_accepted = true;
    }
    return was_accepted;
}

static void learn_once(const explorer *self)
{
    json_auto_t *labels = json_array();
    for (guint i = 0; self->field && !self->drifts && i < self->actions->len; i++) {
        const hpt_attempt *action = self->actions->pdata[i];
        if (is_never_repeated(self, action))
            json_array_append_new(labels, json_string(action->part.operation->label));
    }
    if (json_array_size(labels))
        hpt_learn_key(self->learner->lessons, self->learner->resources, self->resource, "once",
                      json_incref(labels), "Each led to a state in which its repeat was refused.");
}

static void explore(explorer *self)
{
    hpt_learner *learner = self->learner;
    const json_t *leaks = learner->session->results->leaks;
    size_t leaks_before = json_array_size(leaks);
    for (int walks = 0, tries = 0; walks < MOST_WALKS && tries < MOST_TRIES; walks++) {
        /* Each walk is cleaned up at once, so that a state that nothing deletes is met only once.
         */
        hpt_experiments_end(learner);
        hpt_experiments_begin(learner);
        const json_t *first = json_array_get(self->states, 0);
        if (json_array_size(leaks) > leaks_before || hpt_learner_is_over(learner) ||
            (walks && (!first || (!untried_in(self, first) && !shortest_way_on(self, first)))))
            return;
        walk(self, &tries);
    }
}

void hpt_learn_lifecycle(hpt_learner *self, const hpt_resource *resource,
                         HPT_UNUSED const GPtrArray *operations)
{
    if (!resource || resource->is_learned || resource->singleton || resource->lag > 0 ||
        !resource->operations[HPT_ROLE_READ])
        return;
    g_autoptr(GPtrArray) actions = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_attempt_free);
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(move));
    json_auto_t *children = json_array(), *states = json_array();
    explorer seen = {self, resource, actions, children, .states = states, .moves = moves};
    for (guint i = 0; i < resource->actions->len; i++) {
        const hpt_operation *action = resource->actions->pdata[i];
        const hpt_attempt *working =
            hpt_may_experiment(self, action) ? hpt_working(self, action) : NULL;
        if (working)
            add_action(&seen, working);
    }
    if (actions->len)
        explore(&seen);
    json_decref(seen.item);
    learn_once(&seen);
    if (seen.field && json_array_size(states) <= MOST_STATES)
        json_array_append_new(self->lessons->lifecycles,
                              json_pack("{s:s, s:s, s:O, s:o, s:o*}", "resource", resource->name,
                                        "field", seen.field, "states", states, "transitions",
                                        transitions_of(&seen), "settings",
                                        resource->lifecycle ? NULL : settings_of(&seen)));
}
