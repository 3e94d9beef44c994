/* Which actions add to a number of their instance. Each is sent twice, with a read after each. */
#include "machines/learn/dependencies.h"
#include "models/store/totals.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/words.h"

#include <math.h>

/* The sample that an instance's numbers start at, and that an action is topped up with. */
#define AMPLE 40
/* Beyond most limits that a designer sets. */
#define LARGE 30000

typedef struct study {
    hpt_learner *learner;
    json_t *cast;
    const hpt_attempt *action;
    hpt_input amount; /* its place is NULL if the action takes none */
    const char *label;
    json_t *item; /* as it was last read */
} study;

/* The simplest request (new), which is what the law's steps send. */
static hpt_attempt *plain_action(hpt_learner *self, const hpt_operation *operation)
{
    hpt_attempt *attempt = hpt_first_attempt(self, operation);
    json_object_del(attempt->recipe, hpt_recipe_keys[HPT_RECIPE_AFTER]);
    return attempt;
}

/* Its one number, or the one that it requires. */
static hpt_input amount_of(const hpt_learner *self, const hpt_part *part)
{
    hpt_input amount = {0};
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input)
        if (hpt_input_is_free(self->resources, part, input) && hpt_input_is_numeric(input) &&
            (!amount.place || (input->required && !amount.required)))
            amount = *input;
    return amount;
}

/* Sends the action with an amount (may be NULL). Returns how each number moved (new), or NULL. */
static json_t *moves_after(study *self, const json_t *amount)
{
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(self->action);
    if (self->amount.place)
        hpt_json_put(attempt->arguments, self->amount.place, json_deep_copy(amount));
    g_auto(hpt_trial) trial = hpt_try_among(self->learner, self->cast, attempt, self->label);
    if (trial.reception != HPT_ACCEPTED)
        return NULL;
    json_auto_t *before = self->item;
    self->item = hpt_specimen_item(self->learner, self->label);
    json_t *moves = json_object(), *value;
    const char *field;
    json_object_foreach (before, field, value) {
        double move = hpt_amount_of(json_object_get(self->item, field)) - hpt_amount_of(value);
        if (isfinite(move) && move != 0 &&
            !hpt_name_has(field, HPT_WORDS_TIMESTAMP " " HPT_WORDS_REVISION " " HPT_WORDS_COUNTER))
            json_object_set_new(moves, field, json_real(move));
    }
    return moves;
}

static json_t *sample(const study *self, unsigned n)
{
    return self->amount.place ? hpt_sample(self->amount.schema, self->amount.name, n) : NULL;
}

/* An amount that is too large may be refused or added. One that is cut would pass for a lost one.
 */
static bool try_limits(study *self, json_t *entry)
{
    const char *field = hpt_json_text(entry, "/field");
    for (int sign = 1; sign >= -1; sign -= 2) {
        json_auto_t *large = json_integer((json_int_t)sign * LARGE);
        json_auto_t *moves = hpt_schema_accepts(self->amount.schema, large, HPT_AS_REQUEST)
                                 ? moves_after(self, large)
                                 : NULL;
        double expected = hpt_amount_of(json_object_get(entry, "adds")) * sign * LARGE;
        if (moves && hpt_same_amount(hpt_amount_of(json_object_get(moves, field)), expected))
            continue;
        if (moves && hpt_amount_of(json_object_get(self->item, field)) != 0)
            return false;
        /* Where no large amount could be sent, it may stop there all the same. */
        if (moves || (expected < 0 && sign > 0 &&
                      !hpt_schema_accepts(self->amount.schema, large, HPT_AS_REQUEST)))
            json_object_set_new(entry, "stops_at_zero", json_true());
    }
    return true;
}

/* The entry (new) that explains two sends, or NULL. `was_refused` is set if the first one was. */
static json_t *entry_for(study *self, bool *was_refused)
{
    json_auto_t *a = sample(self, 1), *b = sample(self, 2), *first = moves_after(self, a),
                *second = json_object_size(first) ? moves_after(self, b) : NULL, *constant = NULL;
    *was_refused = !first;
    const char *field;
    json_t *move;
    json_object_foreach (second, field, move) {
        double one = hpt_amount_of(json_object_get(first, field)), other = hpt_amount_of(move),
               rate = one / hpt_amount_of(a);
        json_auto_t *entry = NULL;
        if (!hpt_json_equal(a, b) && hpt_same_amount(fabs(rate), 1) &&
            hpt_same_amount(other, round(rate) * hpt_amount_of(b))) {
            entry = json_pack("{s:s, s:o, s:s}", "field", field, "adds",
                              hpt_amount_new(round(rate)), "times", self->amount.place);
            return try_limits(self, entry) ? json_incref(entry) : NULL;
        }
        if (!constant && !self->amount.place && hpt_same_amount(one, other))
            constant = json_pack("{s:s, s:o, s:b}", "field", field, "adds", hpt_amount_new(one),
                                 "stops_at_zero", true);
    }
    return json_incref(constant);
}

/* `raiser` is NULL, or an action to send first, so that there is something to take from. */
static json_t *study_action(hpt_learner *self, const hpt_operation *operation,
                            const hpt_operation *raiser, bool *was_refused)
{
    g_autoptr(hpt_attempt) action = plain_action(self, operation),
                           raising = raiser ? plain_action(self, raiser) : NULL;
    json_auto_t *cast = json_object();
    study each = {self, cast, .label = hpt_make_specimen(self, cast, action->part.resource, AMPLE)};
    for (int i = 0; each.label && raising && i < 2; i++) {
        each.action = raising;
        each.amount = amount_of(self, &raising->part);
        json_auto_t *ample = sample(&each, AMPLE);
        json_decref(moves_after(&each, ample));
    }
    each.action = action;
    each.amount = amount_of(self, &action->part);
    each.item = each.item ? each.item : hpt_specimen_item(self, each.label);
    json_t *entry = json_is_object(each.item) ? entry_for(&each, was_refused) : NULL;
    json_decref(each.item);
    return entry;
}

static bool may_show_number(const hpt_resource *resource)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    for (const hpt_field *field = shown->fields;
         field && field < shown->fields + shown->field_count; field++)
        if (!g_str_equal(field->name, resource->id.shown_as) &&
            !json_object_get(resource->references, field->name) &&
            !hpt_name_has(field->name, HPT_WORDS_REVISION " " HPT_WORDS_COUNTER) &&
            hpt_input_is_numeric(&(hpt_input){.name = field->name, .schema = field->schema}))
            return true;
    return !shown->field_count;
}

void hpt_learn_adjustments(hpt_learner *self, const hpt_resource *resource, json_t *notes)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint i = 0; may_show_number(resource) && i < resource->actions->len; i++)
        if (hpt_may_experiment(self, resource->actions->pdata[i]))
            g_ptr_array_add(queue, resource->actions->pdata[i]);
    const hpt_operation *raiser = NULL;
    for (guint i = 0, first_round = queue->len; i < queue->len && (i < first_round || raiser);
         i++) {
        const hpt_operation *operation = queue->pdata[i];
        bool was_refused = false;
        json_t *entry =
            study_action(self, operation, i < first_round ? NULL : raiser, &was_refused);
        if (was_refused && i < first_round)
            g_ptr_array_add(queue, (void *)operation);
        if (!raiser && hpt_amount_of(json_object_get(entry, "adds")) > 0)
            raiser = operation;
        if (entry)
            hpt_propose(notes, (hpt_proposal){resource, "adjusts", operation->label, entry},
                        "it moved %s twice alike", hpt_json_text(entry, "/field"));
    }
}
